package intake

import (
	"strings"

	"golang.org/x/text/language"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Language is the language of a workbook's headers and notes. The zero value leaves the choice to the standard.
type Language string

// The languages.
const (
	Chinese Language = "zh"
	English Language = "en"
)

// LanguageOf returns the language of a tag such as zh-CN, or a locale such as en_GB.UTF-8. It returns the zero value for
// any other language.
func LanguageOf(tag string) Language {
	if end := strings.IndexAny(tag, "-_.@"); end >= 0 {
		tag = tag[:end]
	}
	if l := Language(strings.ToLower(strings.TrimSpace(tag))); l == Chinese || l == English {
		return l
	}
	return ""
}

// ChooseLanguage returns the requested language. If none is requested, it returns the most preferred language of an
// Accept-Language header that a workbook can have.
func ChooseLanguage(requested, accepted string) (Language, error) {
	if requested != "" {
		if LanguageOf(requested) == "" {
			return "", apperr.InvalidField("language", "must be zh or en")
		}
		return LanguageOf(requested), nil
	}
	// A header that is too long or malformed states no preference.
	const maxHeaderLength = 1000
	if len(accepted) > maxHeaderLength {
		return "", nil
	}
	tags, _, _ := language.ParseAcceptLanguage(accepted)
	for _, tag := range tags {
		if l := LanguageOf(tag.String()); l != "" {
			return l, nil
		}
	}
	return "", nil
}
