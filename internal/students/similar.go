package students

import (
	"slices"
	"strings"
	"unicode"

	"github.com/fitledger/fitledger/internal/fitness"
)

// NameKey returns the form in which names are compared. It ignores case and spaces, because rosters pad two-character
// names with a space. Likely duplicates have the same key, so a search needs to compare only the students who share one.
func NameKey(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "")) }

// LikelyDuplicate reports whether two records of one school are probably the same child. They must have the same name.
// In addition, their numbers must be nearly the same, or be of different kinds so that they cannot be compared.
func LikelyDuplicate(a, b fitness.Student) bool {
	if name := NameKey(a.Name); name == "" || name != NameKey(b.Name) {
		return false
	}
	switch {
	case a.NationalNo != "" && b.NationalNo != "":
		return SimilarCode(a.NationalNo, b.NationalNo)
	case a.LocalNo != "" && b.LocalNo != "":
		return SimilarCode(a.LocalNo, b.LocalNo)
	}
	return true
}

// SimilarCode reports whether one normalized number or code could be a mistyped form of the other.
func SimilarCode(a, b string) bool { return LookAlike(a, b) || oneEditApart([]rune(a), []rune(b)) }

// LookAlike reports whether two normalized codes differ only in punctuation, in leading zeros, or in letters that look
// like digits.
func LookAlike(a, b string) bool { return codeKey(a) == codeKey(b) }

func codeKey(code string) string {
	var key []rune
	for _, r := range code {
		switch r {
		case 'O':
			r = '0'
		case 'I', 'L':
			r = '1'
		}
		leadingZero := r == '0' && (len(key) == 0 || !unicode.IsDigit(key[len(key)-1]))
		if !leadingZero && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			key = append(key, r)
		}
	}
	return string(key)
}

// oneEditApart reports whether a becomes b when one character is added, dropped or replaced, or two neighbours are swapped.
func oneEditApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= 1 || (len(a) == 2 && slices.Equal(b, []rune{a[1], a[0]}))
}
