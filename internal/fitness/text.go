package fitness

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Limits on users' text, in characters.
const (
	MaxCodeLength = 64  // school codes, student numbers, request ids
	MaxNameLength = 100 // names of people, schools, classes, regions and campaigns
	MaxNoteLength = 500 // reasons and titles
)

// NormalizeCode trims a school's code and converts it to upper case, so that comparisons ignore case on every engine.
func NormalizeCode(code string) string { return strings.ToUpper(strings.TrimSpace(code)) }

// CheckText refuses text that is too long, is not UTF-8 or contains control characters.
func CheckText(field, text string, limit int) error {
	switch {
	case utf8.RuneCountInString(text) > limit:
		return apperr.InvalidField(field, "is longer than %d characters", limit)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return apperr.InvalidField(field, "must be one line of text, without control characters")
	}
	return nil
}

// RequireText is CheckText for a field that must not be empty.
func RequireText(field, text string, limit int) error {
	if text == "" {
		return apperr.InvalidField(field, "is required")
	}
	return CheckText(field, text, limit)
}
