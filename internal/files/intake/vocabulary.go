package intake

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fitledger/fitledger/internal/fitness"
)

//go:embed aliases.yaml
var aliasesYAML []byte

var aliases = mustDecode[struct {
	Fields       map[field][]string
	WeakFields   map[field][]string `yaml:"weak_fields"`
	Instructions []string
	Items        map[string][]string
	Units        map[string][]struct {
		Name  string
		Size  float64
		Words wordSet
	}
	Scores, Results, Fillers, Others, Ignored, Clock  wordSet
	Remarks                                           wordSet
	Absent, Exempt, Male, Female, Summaries, Examples wordSet
	NotTested                                         wordSet `yaml:"not_tested"`
	NotesSheets                                       wordSet `yaml:"notes_sheets"`
}](aliasesYAML)

func mustDecode[T any](data []byte) (value T) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&value); err != nil {
		panic(err)
	}
	return value
}

// wordSet holds keys.
type wordSet map[string]bool

// UnmarshalYAML reads a list of words.
func (s *wordSet) UnmarshalYAML(list *yaml.Node) error {
	*s = wordSet{}
	for _, word := range list.Content {
		(*s)[key(word.Value)] = true
	}
	return nil
}

// maxPhrase is the most atoms that are tried as one word. An item's longer name is matched as a whole header.
const maxPhrase = 10

// within reports whether one of the words stands anywhere in text.
func (s wordSet) within(text string) bool {
	parts := atoms(fold(text))
	for i := range parts {
		for j := i + 1; j <= min(i+4, len(parts)); j++ {
			if s[strings.Join(parts[i:j], "")] {
				return true
			}
		}
	}
	return false
}

// unitSize returns how many of an item's unit make one of the unit that a word names, or 0 if it names none of that kind.
func unitSize(word, itemUnit string) float64 {
	if word == itemUnit {
		return 1
	}
	for _, units := range aliases.Units {
		var from, to float64
		for _, unit := range units {
			if unit.Words[word] && from == 0 {
				from = unit.Size
			}
			// A standard's "m" is metres, though a header's may be minutes.
			if unit.Words[itemUnit] && (!unit.Words["min"] || itemUnit == "min") {
				to = unit.Size
			}
		}
		if from != 0 && to != 0 {
			return from / to
		}
	}
	if word == key(itemUnit) {
		return 1
	}
	return 0
}

// unitName returns the usual name of the unit that a word stands for.
func unitName(word, itemUnit string) string {
	for _, units := range aliases.Units {
		for _, unit := range units {
			if unit.Words[word] && unitSize(unit.Name, itemUnit) != 0 && unitSize(unit.Name, itemUnit) == unitSize(word, itemUnit) {
				return unit.Name
			}
		}
	}
	return word
}

// field is something other than a result that a column can hold.
type field string

const (
	nationalNo  field = "national_no"
	localNo     field = "local_no"
	studentName field = "name"
	sexField    field = "sex"
	gradeField  field = "grade"
	gradeCode   field = "grade_code"
	gradeNumber field = "grade_number"
	classField  field = "class"
	schoolField field = "school"
)

// word is what one entry of the vocabulary means. A filler means nothing.
type word struct {
	field         field
	weak          bool
	items         []*fitness.Item
	unit          string
	score, result bool
}

// vocabulary holds the words of headers under one standard.
type vocabulary struct {
	std   *fitness.Standard
	words map[string]word
}

func newVocabulary(std *fitness.Standard) *vocabulary {
	v := &vocabulary{std: std, words: map[string]word{}}
	define := func(set wordSet, meaning func(string) word) {
		for k := range set {
			v.words[k] = meaning(k)
		}
	}
	unit := func(k string) word { return word{unit: k} }
	for i := range std.Items {
		define(wordSet{key(std.Items[i].Unit): true}, unit)
	}
	for _, units := range aliases.Units {
		for _, u := range units {
			define(u.Words, unit)
		}
	}
	define(aliases.Clock, unit)
	define(aliases.Fillers, func(string) word { return word{} })
	define(aliases.Scores, func(k string) word { return word{score: true, unit: k} })
	define(aliases.Results, func(string) word { return word{result: true} })
	for weak, fields := range map[bool]map[field][]string{false: aliases.Fields, true: aliases.WeakFields} {
		for f, names := range fields {
			for _, name := range names {
				v.words[key(name)] = word{field: f, weak: weak}
			}
		}
	}
	v.defineItems(func(item *fitness.Item) []string { return aliases.Items[item.Code] })
	v.defineItems(func(item *fitness.Item) []string {
		return append([]string{item.Code, item.Name, item.NameZH}, item.Aliases...)
	})
	delete(v.words, "")
	return v
}

// defineItems adds names of items, in place of whatever they meant before. A name that several items have means all of them.
func (v *vocabulary) defineItems(names func(*fitness.Item) []string) {
	named := map[string][]*fitness.Item{}
	for i := range v.std.Items {
		item := &v.std.Items[i]
		for _, name := range names(item) {
			if k := key(name); !slices.Contains(named[k], item) {
				named[k] = append(named[k], item)
			}
		}
	}
	for k, items := range named {
		v.words[k] = word{items: items}
	}
}

// split reads text as known words, the longest first. It fails if anything is left over.
func (v *vocabulary) split(text string) ([]word, bool) {
	var words []word
	for parts := atoms(text); len(parts) > 0; {
		n := min(maxPhrase, len(parts))
		for ; n > 0; n-- {
			if w, known := v.words[strings.Join(parts[:n], "")]; known {
				words = append(words, w)
				break
			}
		}
		if n == 0 {
			return nil, false
		}
		parts = parts[n:]
	}
	return words, true
}
