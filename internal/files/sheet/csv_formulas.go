package sheet

import (
	"strings"
	"unicode/utf8"
)

// looksLikeFormula reports whether a spreadsheet program could evaluate text as a formula. It ignores leading
// apostrophes and spaces.
func looksLikeFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "' "))
	return strings.ContainsRune("=+-@\t\r\n＝＋－＠", first)
}

// escapeFormula prevents CSV injection by putting an apostrophe before text that looks like a formula.
func escapeFormula(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

// unescapeFormula reverses escapeFormula. It also unwraps ="007", which other systems write to keep leading zeros.
func unescapeFormula(field string) string {
	if rest, ok := strings.CutPrefix(field, "'"); ok && looksLikeFormula(rest) {
		return rest
	}
	if rest, ok := strings.CutPrefix(field, `="`); ok && rest != "" && strings.IndexByte(rest, '"') == len(rest)-1 {
		return rest[:len(rest)-1]
	}
	return field
}
