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

// maxPhraseTokens is the most tokens that split tries to match as one word. A longer item name still matches if it is
// the whole header.
const maxPhraseTokens = 10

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

// unitSize returns the factor that converts the unit named by word to itemUnit. It returns 0 if word is not a unit of
// the same quantity.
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
			// In a standard, "m" always means metres. In a header it may also mean minutes.
			if unit.Words[itemUnit] && (!unit.Words["min"] || itemUnit == "min") {
				to = unit.Size
			}
		}
		if from != 0 && to != 0 {
			return from / to
		}
	}
	if word == lookupKey(itemUnit) {
		return 1
	}
	return 0
}

// unitName returns the canonical name of the unit named by word.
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

// field identifies a column that describes the student and is not a result.
type field string

const (
	nationalNoField  field = "national_no"
	localNoField     field = "local_no"
	nameField        field = "name"
	sexField         field = "sex"
	gradeField       field = "grade"
	gradeCodeField   field = "grade_code"
	gradeNumberField field = "grade_number"
	classField       field = "class"
	schoolField      field = "school"
)

// wordMeaning is the meaning of one word of the vocabulary. A filler word has the zero value.
type wordMeaning struct {
	field                 field
	weak                  bool
	items                 []*fitness.Item
	unit                  string
	saysScore, saysResult bool
}

// vocabulary has the words that headers can use with one standard.
type vocabulary struct {
	std   *fitness.Standard
	words map[string]wordMeaning
}

func newVocabulary(std *fitness.Standard) *vocabulary {
	v := &vocabulary{std: std, words: map[string]wordMeaning{}}
	define := func(set wordSet, meaning func(string) wordMeaning) {
		for k := range set {
			v.words[k] = meaning(k)
		}
	}
	unit := func(k string) wordMeaning { return wordMeaning{unit: k} }
	for i := range std.Items {
		define(wordSet{lookupKey(std.Items[i].Unit): true}, unit)
	}
	for _, units := range aliases.Units {
		for _, u := range units {
			define(u.Words, unit)
		}
	}
	define(aliases.Clock, unit)
	define(aliases.Fillers, func(string) wordMeaning { return wordMeaning{} })
	define(aliases.Scores, func(k string) wordMeaning { return wordMeaning{saysScore: true, unit: k} })
	define(aliases.Results, func(string) wordMeaning { return wordMeaning{saysResult: true} })
	for weak, fields := range map[bool]map[field][]string{false: aliases.Fields, true: aliases.WeakFields} {
		for f, names := range fields {
			for _, name := range names {
				v.words[lookupKey(name)] = wordMeaning{field: f, weak: weak}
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

// defineItems adds the items' names, replacing any earlier meaning. A name that several items share means all of them.
func (v *vocabulary) defineItems(names func(*fitness.Item) []string) {
	named := map[string][]*fitness.Item{}
	for i := range v.std.Items {
		item := &v.std.Items[i]
		for _, name := range names(item) {
			if k := lookupKey(name); !slices.Contains(named[k], item) {
				named[k] = append(named[k], item)
			}
		}
	}
	for k, items := range named {
		v.words[k] = wordMeaning{items: items}
	}
}

// split divides text into known words, taking the longest match first. It returns false if any part is unknown.
func (v *vocabulary) split(text string) ([]wordMeaning, bool) {
	var words []wordMeaning
	for parts := tokenize(text); len(parts) > 0; {
		n := min(maxPhraseTokens, len(parts))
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
