package intake

import (
	"bytes"
	_ "embed"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed aliases.yaml
var aliasesYAML []byte

var aliases = loadAliases()

// aliasTable is the content of aliases.yaml, which explains each list.
type aliasTable struct {
	Fields     map[field][]string
	WeakFields map[field][]string `yaml:"weak_fields"`
	NameParts  struct {
		Family, Given wordSet
		GivenOrWhole  wordSet `yaml:"given_or_whole"`
		Prefixes      []string
	} `yaml:"name_parts"`
	Instructions []string
	Spellings    map[string]string
	Items        map[string][]string
	Units        map[string][]struct {
		Name  string
		Size  float64
		Words wordSet
	}
	Scores, Results, Fillers, Others, Ignored, Clock  wordSet
	Vision, Sprints                                   wordSet
	EntryYears                                        wordSet `yaml:"entry_years"`
	Remarks                                           wordSet
	Absent, Exempt, Male, Female, Summaries, Examples wordSet
	Deferred, Doubts                                  wordSet
	Excuses                                           excuseWords
	NotTested                                         wordSet `yaml:"not_tested"`
	Enrolment                                         enrolmentWords
	VisionItems                                       visionWords `yaml:"vision_items"`
	Devices                                           deviceWords
	PointsRows                                        wordSet `yaml:"points_rows"`
	NotesSheets                                       wordSet `yaml:"notes_sheets"`
}

// deviceWords are the words of tables that have attempts, or a line for each result.
type deviceWords struct {
	Item, Value, Unit, Attempt, Status wordSet
	Fouls, Valid, Yes, No              wordSet
	WeakItem                           wordSet `yaml:"weak_item"`
	WeakValue                          wordSet `yaml:"weak_value"`
	IsFoul                             wordSet `yaml:"is_foul"`
	IsValid                            wordSet `yaml:"is_valid"`
	OtherEvents                        wordSet `yaml:"other_events"`
}

func loadAliases() aliasTable {
	// The YAML decoder calls this method through reflection, which Go cannot see when it orders package variables.
	// Naming the method here makes Go initialize the variables that it uses before aliases.
	_ = (*wordSet).UnmarshalYAML
	return mustDecode[aliasTable](aliasesYAML)
}

var spellings = func() *strings.Replacer {
	var pairs []string
	// A replacer tries its pairs in order, and a longer text sorts after its prefix.
	for _, from := range slices.Backward(slices.Sorted(maps.Keys(aliases.Spellings))) {
		pairs = append(pairs, from, aliases.Spellings[from])
	}
	return strings.NewReplacer(pairs...)
}()

// simplify replaces the variant spellings in a normalized header.
func simplify(title string) string { return spellings.Replace(title) }

// headerKey returns the form in which a header's words are compared.
func headerKey(text string) string { return lookupKey(simplify(normalize(text))) }

func mustDecode[T any](data []byte) (value T) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&value); err != nil {
		panic(err)
	}
	return value
}

// wordSet is a set of words, each in the form that lookupKey returns.
type wordSet map[string]bool

// UnmarshalYAML reads a list of words.
func (s *wordSet) UnmarshalYAML(list *yaml.Node) error {
	*s = wordSet{}
	for _, word := range list.Content {
		(*s)[lookupKey(word.Value)] = true
	}
	return nil
}

// occursIn reports whether text contains one of the set's words.
func (s wordSet) occursIn(text string) bool {
	parts := tokenize(normalize(text))
	for i := range parts {
		for j := i + 1; j <= min(i+4, len(parts)); j++ {
			if s[strings.Join(parts[i:j], "")] {
				return true
			}
		}
	}
	return false
}
