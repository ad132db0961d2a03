package localize

import (
	"golang.org/x/text/language"
)

// Language is the BCP 47 tag of a language that the catalog has.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh-CN"
)

// maxHeaderLength bounds the work of parsing. A longer header states no preference.
const maxHeaderLength = 1000

// The matcher does not offer Simplified Chinese to a reader of Traditional, so both are listed.
var matcher = language.NewMatcher([]language.Tag{language.English, language.SimplifiedChinese, language.TraditionalChinese})

// Match returns the language that best suits an Accept-Language header. The default is English.
func Match(accepted string) Language {
	if accepted == "" || len(accepted) > maxHeaderLength {
		return English
	}
	tags, _, _ := language.ParseAcceptLanguage(accepted) // a malformed header has no tags
	if _, index, confidence := matcher.Match(tags...); index > 0 && confidence >= language.High {
		return Chinese
	}
	return English
}
