package localize

import (
	"regexp"
	"strconv"
	"strings"
)

// A placeholder is {name} for a value that is shown as it is, or {@name} for a value that is itself a message.
var placeholder = regexp.MustCompile(`\{(@?)(\w+)\}`)

// A template is an English message with placeholders, and its translation.
type template struct {
	english, chinese string
	// literals are the texts around the parameters, so there is one more of them.
	literals []string
	params   []param
}

type param struct {
	name      string
	isMessage bool
}

func newTemplate(english, chinese string) *template {
	t := &template{english: english, chinese: chinese, literals: placeholder.Split(english, -1)}
	for _, found := range placeholder.FindAllStringSubmatch(english, -1) {
		t.params = append(t.params, param{name: found[2], isMessage: found[1] != ""})
	}
	return t
}

// literalLength measures how specific the template is.
func (t *template) literalLength() int { return len(strings.Join(t.literals, "")) }

// match returns the values that turn the template into text.
func (t *template) match(text string) (values map[string]string, ok bool) {
	rest, ok := strings.CutPrefix(text, t.literals[0])
	if !ok || !strings.HasSuffix(rest, t.literals[len(t.params)]) {
		return nil, false
	}
	values = make(map[string]string, len(t.params))
	for i := range t.params {
		if values[t.params[i].name], rest, ok = t.cutValue(i, rest); !ok {
			return nil, false
		}
	}
	return values, rest == ""
}

// cutValue removes the value of parameter i, and the literal that follows it, from the start of text.
func (t *template) cutValue(i int, text string) (value, rest string, ok bool) {
	before, after := t.literals[i], t.literals[i+1]
	// A value that %q wrote has a certain end, whatever a user put in it.
	if strings.HasSuffix(before, `"`) && strings.HasPrefix(after, `"`) {
		if quoted, err := strconv.QuotedPrefix(`"` + text); err == nil {
			value, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
			value = strings.ToValidUTF8(value, "\uFFFD")
			rest, ok = strings.CutPrefix(text[len(quoted)-2:], after)
			return value, rest, ok
		}
	}
	if i == len(t.params)-1 {
		value, ok = strings.CutSuffix(text, after)
		return value, "", ok
	}
	return strings.Cut(text, after)
}
