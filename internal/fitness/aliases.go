package fitness

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Alias is a name and numbers under which a school has known a student.
type Alias struct {
	School SchoolID
	Identity
}

// Aliases are all the names and numbers that a student has had.
type Aliases []Alias

// DistinctiveLength is the length in bytes from which a name or number is unlikely to appear in other text by chance.
const DistinctiveLength = 5

// Attended reports whether the student has been at the school.
func (a Aliases) Attended(school SchoolID) bool {
	return slices.ContainsFunc(a, func(alias Alias) bool { return alias.School == school })
}

// NamedIn reports whether free text, such as a title or a reason, names the student. school is the school that the text
// belongs to, or 0.
//
// A name or number must be a whole word. A school's own number counts only in that school's text. A short number counts
// only there too, and only if it mixes letters and digits, because "d" or "12" says nothing about a student.
func (a Aliases) NamedIn(text string, school SchoolID) bool {
	text = FoldText(text)
	return slices.ContainsFunc(a, func(alias Alias) bool {
		hasNumber := func(number string, uniqueEverywhere bool) bool {
			long := len(number) >= DistinctiveLength
			mixed := strings.ContainsFunc(number, unicode.IsLetter) && strings.ContainsFunc(number, unicode.IsDigit)
			return (long && uniqueEverywhere || (long || mixed) && alias.School == school) && containsWord(text, FoldText(number))
		}
		return hasNumber(alias.NationalNo, true) || hasNumber(alias.LocalNo, false) ||
			utf8.RuneCountInString(alias.Name) > 1 && containsWord(text, FoldText(alias.Name))
	})
}

// FoldText returns the form in which text is searched for a name or number. That form has upper-case letters of normal
// width. One space separates its words, and none stands between Chinese characters.
func FoldText(text string) string {
	const fullWidthOffset = '！' - '!'
	var folded strings.Builder
	var last rune
	separated := false
	for _, r := range text {
		if r >= '！' && r <= '～' {
			r -= fullWidthOffset
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			separated = last != 0
			continue
		}
		// Chinese has no spaces, so a change of script ends a word too.
		if han, lastHan := isHan(r), isHan(last); last != 0 && (han != lastHan || separated && !han) {
			folded.WriteByte(' ')
		}
		folded.WriteRune(unicode.ToUpper(r))
		last, separated = r, false
	}
	return folded.String()
}

func isHan(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) }

// containsWord reports whether text has word as a whole word. Both must come from FoldText. A Chinese word may begin
// and end anywhere.
func containsWord(text, word string) bool {
	if word == "" {
		return false
	}
	if first, _ := utf8.DecodeRuneInString(word); !isHan(first) {
		word = " " + word
	}
	if last, _ := utf8.DecodeLastRuneInString(word); !isHan(last) {
		word += " "
	}
	return strings.Contains(" "+text+" ", word)
}
