package localize

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

func TestCatalogMatchesTheSource(t *testing.T) {
	source := readSource(t)
	assert.Greater(t, len(source.messages), 300, "the source was not read")

	var unlisted map[string]string
	data, err := files.ReadFile("zh/unlisted.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(data, &unlisted))

	var missing, unused []string
	translated := map[shape]string{}
	for english := range builtInEntries() {
		s := shapeOfTemplate(english)
		assert.Empty(t, translated[s], "the same message as %q", english)
		if translated[s] = english; !source.texts[s] && unlisted[english] == "" {
			unused = append(unused, english)
		}
	}
	for s, position := range source.messages {
		if translated[s] == "" {
			missing = append(missing, position+": "+string(s))
		}
	}
	if slices.Sort(missing); len(missing) > 0 {
		t.Errorf("Add these to a file in internal/platform/localize/zh, with a name in each {}:\n%s", strings.Join(missing, "\n"))
	}
	if slices.Sort(unused); len(unused) > 0 {
		t.Errorf("No code writes these entries of internal/platform/localize/zh:\n%s", strings.Join(unused, "\n"))
	}
}

// The catalog merges its files, so a second translation would silently replace the first.
func TestNoMessageIsInTwoFiles(t *testing.T) {
	names, err := fs.Glob(files, "zh/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	fileOf := map[string]string{}
	for _, name := range names {
		data, err := files.ReadFile(name)
		require.NoError(t, err)
		var entries map[string]string
		require.NoError(t, yaml.Unmarshal(data, &entries))
		for english := range entries {
			assert.Empty(t, fileOf[english], "%q is also in %s", english, name)
			fileOf[english] = name
		}
	}
}

func paramNames(template string) []string {
	names := map[string]bool{}
	for _, p := range newTemplate(template, "").params {
		names[p.name] = true
	}
	return slices.Sorted(maps.Keys(names))
}

func TestTranslationsHaveTheSameParameters(t *testing.T) {
	for english, chinese := range builtInEntries() {
		want := slices.DeleteFunc(paramNames(english), func(name string) bool { return name == diagnosticParam })
		assert.ElementsMatch(t, want, paramNames(chinese), english)
		assert.True(t, strings.ContainsFunc(chinese, func(r rune) bool { return r > unicode.MaxASCII }), "not Chinese: %s", chinese)
	}
}

func TestEveryMessageFindsItsOwnTemplate(t *testing.T) {
	catalog := NewCatalog(nil)
	for english, chinese := range builtInEntries() {
		values := map[string]string{}
		for i, name := range paramNames(english) {
			values[name] = fmt.Sprint(700 + i)
			if name == diagnosticParam {
				values[name] = "words from some library"
			}
		}
		fill := func(template string) string {
			return placeholder.ReplaceAllStringFunc(template, func(found string) string { return values[strings.Trim(found, "{@}")] })
		}
		assert.Equal(t, Message{fill(chinese), values}, catalog.Translate(fill(english), Chinese), english)
	}
}

func TestTranslate(t *testing.T) {
	catalog := NewCatalog(nil)
	name := `x", and not to "{name}`
	for english, want := range map[string]Message{
		"writes[2].value: is not a number in range": {"writes[2].value：不是有效范围内的数字", map[string]string{"field": "writes[2].value"}},
		"the campaign could not be compared: the report database is unavailable": {
			"无法核对该批次：报表数据库暂时无法访问", map[string]string{"cause": "the report database is unavailable"},
		},
		fmt.Sprintf("this number belongs to a student with another name, %q, and not to %q; check the number, or correct that student's name first", name, "李明"): {
			"该号码属于“" + name + "”，而不是“李明”：请核对号码，或先更正该生的姓名", map[string]string{"owner_name": name, "name": "李明"},
		},
		"words from some library": {unknownInChinese, map[string]string{"diagnostic": "words from some library"}},
	} {
		assert.Equal(t, want, catalog.Translate(english, Chinese))
		assert.Equal(t, Message{english, want.Params}, catalog.Translate(english, English))
	}
}

func TestMatch(t *testing.T) {
	for header, want := range map[string]Language{
		"": English, "*": English, "fr": English, "en-GB,zh;q=0.8": English, ";;=": English, strings.Repeat("zh,", 400): English,
		"zh": Chinese, "zh-CN,zh;q=0.9,en;q=0.8": Chinese, "zh-TW": Chinese, "zh-HK": Chinese, "fr,zh;q=0.5": Chinese, "en;q=0.1,zh-Hans": Chinese,
	} {
		assert.Equal(t, want, Match(header), header)
	}
}
