// Package password checks new passwords, and hashes and verifies them.
package password

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// The limits on a password's length, in code points after NFC normalization. NIST SP 800-63B-4, section 3.1.1.2, requires
// 15 of a password that is the only factor, and asks that at least 64 be allowed.
const (
	MinLength = 15
	MaxLength = 256
)

// maxRepeatedUnit is the longest text whose repetition is refused, as in "abc123abc123abc123".
const maxRepeatedUnit = 7

// sequences are runs of the alphabet and the keyboard. Any part of one is refused, in either direction.
var sequences = []string{
	"0123456789", "abcdefghijklmnopqrstuvwxyz", "qwertyuiopasdfghjklzxcvbnm", "1234567890qwertyuiopasdfghjklzxcvbnm",
	"1qaz2wsx3edc4rfv5tgb6yhn7ujm8ik9ol0p", "1q2w3e4r5t6y7u8i9o0p", "qazwsxedcrfvtgbyhnujmikolp",
}

// commonWords are refused if a password has nothing but one of them, perhaps repeated, and a run of digits.
var commonWords = []string{
	"password", "passw0rd", "mypassword", "qwerty", "qwertyuiop", "iloveyou", "woaini", "letmein", "welcome", "changeme",
	"admin", "administrator", "teacher", "student", "fitledger", "abc", "abcdef",
}

// Check returns an error unless a person with that login may choose the password. field names it in the error.
func Check(field, password, login string) error {
	password = norm.NFC.String(password)
	switch length := utf8.RuneCountInString(password); {
	case length < MinLength:
		return apperr.FieldError("PASSWORD_TOO_SHORT", field, "must have at least %d characters; a few words make a good password", MinLength)
	case length > MaxLength:
		return apperr.FieldError("PASSWORD_TOO_LONG", field, "may have at most %d characters", MaxLength)
	case isGuessable(password, login):
		return apperr.FieldError("PASSWORD_TOO_COMMON", field, "is too easy to guess; avoid your login, common passwords, sequences and repetition")
	}
	return nil
}

// isGuessable judges the whole password. One that only contains a common word is allowed.
func isGuessable(password, login string) bool {
	if repeatsShortUnit([]rune(strings.ToLower(password))) {
		return true
	}
	text := lettersAndDigits(password)
	if utf8.RuneCountInString(text) > MinLength/2 && isSequence(text) {
		return true
	}
	return slices.ContainsFunc(append([]string{lettersAndDigits(login)}, commonWords...), func(word string) bool {
		if word == "" || !strings.Contains(text, word) {
			return false
		}
		rest := strings.ReplaceAll(text, word, "")
		isDigits := !strings.ContainsFunc(rest, func(r rune) bool { return !unicode.IsDigit(r) })
		return isDigits && (len(rest) <= len("2026") || isSequence(rest))
	})
}

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func repeatsShortUnit(text []rune) bool {
	for unit := 1; unit <= maxRepeatedUnit; unit++ {
		if slices.Equal(text[unit:], text[:len(text)-unit]) {
			return true
		}
	}
	return false
}

func isSequence(text string) bool {
	reversed := []rune(text)
	slices.Reverse(reversed)
	return slices.ContainsFunc(sequences, func(sequence string) bool {
		repeated := strings.Repeat(sequence, len(text)/len(sequence)+2)
		return strings.Contains(repeated, text) || strings.Contains(repeated, string(reversed))
	})
}
