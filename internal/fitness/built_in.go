package fitness

import (
	_ "embed"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var (
	//go:embed standards/cn-2014.yaml
	cn2014 []byte
	//go:embed standards/cn-2014-vision.yaml
	cn2014Vision []byte
)

// builtIn is a standard that is parsed when it is first needed.
type builtIn struct {
	once sync.Once
	std  *Standard
}

var defaultStandard, visionStandard builtIn

func (b *builtIn) parse(data []byte) *Standard {
	b.once.Do(func() {
		var err error
		if b.std, err = ParseStandard(data); err != nil {
			panic(err)
		}
	})
	return b.std
}

// DefaultStandard returns cn-2014. Every catalog loads it first, so its item ids are the same in every deployment.
func DefaultStandard() *Standard { return defaultStandard.parse(cn2014) }

// VisionStandard returns cn-2014-vision. The ids of its own items are provisional, as those of any parsed standard are.
func VisionStandard() *Standard { return visionStandard.parse(cn2014Vision) }

// BuiltInStandard returns the built-in standard with that name or reference, or nil.
func BuiltInStandard(ref string) *Standard {
	// The second is parsed only if the first does not match, because parsing it looks up the first.
	for _, load := range []func() *Standard{DefaultStandard, VisionStandard} {
		if std := load(); ref == std.Name || ref == std.Ref {
			return std
		}
	}
	return nil
}

// extend returns a built-in standard with the name and the further items of a definition. The two share their tables.
func extend(def definition, data []byte) (*Standard, error) {
	base := BuiltInStandard(def.Extends)
	// A name alone could mean another version in a later release, and a stored definition must never change its meaning.
	if base == nil || base.Ref != def.Extends {
		return nil, invalidStandard("extends", "must be a built-in standard with its version, such as %s", DefaultStandard().Ref)
	}
	var keys map[string]yaml.Node
	_ = yaml.Unmarshal(data, &keys) // it has been decoded once already
	for key := range keys {
		if !slices.Contains([]string{"name", "version", "title", "extends", "items"}, key) {
			return nil, invalidStandard("extends", "allows only name, version, title and items beside it")
		}
	}
	s := *base
	s.Name, s.Version, s.Title, s.Ref, s.Definition = def.Name, def.Version, def.Title, StandardRef(def.Name, def.Version), data
	s.Items = slices.Concat(base.Items[:len(base.Items)-1], def.Items) // compileItems adds the total again
	if err := apperr.First(s.checkTopLevelFields(), s.compileItems(), s.checkUnscoredItems()); err != nil {
		return nil, err
	}
	return &s, nil
}
