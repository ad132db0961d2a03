package accounts

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// mobileNumber matches a Chinese mobile number, with the country code and the hyphens that people add.
var mobileNumber = regexp.MustCompile(`^(?:\+86-?|0086-?)?(1\d\d)-?(\d{4})-?(\d{4})$`)

// NormalizeLogin returns the one form in which a login is stored and looked up. Case, width, spaces and invisible
// characters do not count, nor does the way that a mobile number is written.
func NormalizeLogin(login string) (string, error) {
	if err := fitness.CheckText("login", strings.TrimSpace(login), 4*fitness.MaxNameLength); err != nil {
		return "", err
	}
	if login = foldLogin(login); login == "" {
		return "", apperr.InvalidField("login", "is required")
	}
	// History names a person as "name (login)", and a provider's user as "name (oidc:…)". Neither may be imitated.
	if strings.ContainsAny(login, "():") {
		return "", apperr.InvalidField("login", "may not contain brackets or colons")
	}
	return login, fitness.CheckText("login", login, fitness.MaxNameLength)
}

func foldLogin(login string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKC.String(login)))
	return mobileNumber.ReplaceAllString(norm.NFKC.String(visible), "$1$2$3")
}
