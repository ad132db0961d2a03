// Package localize translates the server's messages, and names the values in them.
//
// Code writes a message once, in English, from a constant format string. The catalog has a template for each format
// string, and finds it again from the finished text. A message that was stored, perhaps by an earlier release, is
// therefore read in the same way as one that was just made.
package localize

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Each file maps English templates to Chinese ones.
//
//go:embed zh/*.yaml
var files embed.FS

const (
	// diagnosticParam names a value that a library or a database wrote in English. Translations leave it out.
	diagnosticParam = "diagnostic"
	// maxDepth limits how deep messages are translated inside each other.
	maxDepth = 5
	// unknownInChinese stands for a message that has no template.
	unknownInChinese = "出现了问题，详情见技术信息"
)

// fieldPrefix matches the name of the field that a message is about, as in "writes[2].value: is required".
var fieldPrefix = regexp.MustCompile(`^([^\s:\d][^\s:]*): `)

// A Catalog translates messages. It is safe for concurrent use.
type Catalog struct {
	constants map[string]string
	// templates have parameters. The most specific comes first.
	templates []*template
}

// A Message is a text in one language, and the values in it by name.
type Message struct {
	Text   string
	Params map[string]string
}

// NewCatalog returns the built-in templates together with more, which maps English templates to Chinese ones.
func NewCatalog(more map[string]string) *Catalog {
	entries := map[string]string{}
	maps.Copy(entries, more)
	maps.Copy(entries, builtInEntries())
	c := &Catalog{constants: map[string]string{}}
	for english, chinese := range entries {
		if t := newTemplate(english, chinese); len(t.params) > 0 {
			c.templates = append(c.templates, t)
		} else {
			c.constants[english] = chinese
		}
	}
	slices.SortFunc(c.templates, func(a, b *template) int {
		return cmp.Or(cmp.Compare(b.literalLength(), a.literalLength()), cmp.Compare(a.english, b.english))
	})
	return c
}

func builtInEntries() map[string]string {
	entries := map[string]string{}
	names, _ := fs.Glob(files, "zh/*.yaml") // the pattern is valid
	for _, name := range names {
		data, _ := files.ReadFile(name) // embedded files are always readable
		if err := yaml.Unmarshal(data, entries); err != nil {
			panic(fmt.Sprintf("%s: %v", name, err))
		}
	}
	return entries
}

// Translate returns an English message in a language. A message that the catalog does not know becomes a general
// sentence in Chinese, and is kept as the parameter "diagnostic".
func (c *Catalog) Translate(english string, language Language) Message {
	message := Message{Text: english, Params: map[string]string{}}
	if chinese := c.translate(english, message.Params, maxDepth); language == Chinese {
		message.Text = chinese
	}
	return message
}

// translate returns the Chinese for text, and adds its values to params. An outer message's values take precedence.
func (c *Catalog) translate(text string, params map[string]string, depth int) string {
	if chinese, ok := c.constants[text]; ok {
		return chinese
	}
	if !strings.Contains(text, " ") { // an identifier, such as a field's name
		return text
	}
	if depth > 0 {
		if field := fieldPrefix.FindStringSubmatch(text); field != nil {
			inner := map[string]string{"field": field[1]}
			if problem := c.translate(text[len(field[0]):], inner, depth-1); problem != unknownInChinese {
				addParams(params, inner)
				return cmp.Or(c.constants[field[1]], field[1]) + "：" + problem
			}
		}
		for _, t := range c.templates {
			if values, ok := t.match(text); ok {
				return c.fill(t, values, params, depth)
			}
		}
	}
	addParams(params, map[string]string{diagnosticParam: text})
	return unknownInChinese
}

func (c *Catalog) fill(t *template, values, params map[string]string, depth int) string {
	addParams(params, values)
	for _, p := range t.params {
		if p.isMessage {
			values[p.name] = c.translate(values[p.name], params, depth-1)
		}
	}
	return placeholder.ReplaceAllStringFunc(t.chinese, func(found string) string { return values[strings.Trim(found, "{@}")] })
}

func addParams(params, more map[string]string) {
	for name, value := range more {
		if _, taken := params[name]; !taken {
			params[name] = value
		}
	}
}
