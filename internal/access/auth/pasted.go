package auth

import (
	"regexp"
	"strings"
)

var (
	// tokenInLink matches a built-in token or a JWT in a sign-in link, whatever follows it.
	tokenInLink = regexp.MustCompile(`#token=(flt_[a-z2-7]{26}\b|[\w-]+\.[\w-]+\.[\w-]+)`)
	// tokenInPunctuation matches a built-in token that has no letter or digit around it.
	tokenInPunctuation = regexp.MustCompile(`^[^\pL\pN]*(flt_[a-z2-7]{26})[^\pL\pN]*$`)
)

// TokenFromPaste returns the token in text that was copied from a message: a link or a token, perhaps with the
// punctuation around it. Other text is only trimmed, because a configured admin token may contain punctuation.
func TokenFromPaste(text string) string {
	for _, pattern := range []*regexp.Regexp{tokenInLink, tokenInPunctuation} {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return match[1]
		}
	}
	if address, token, isLink := strings.Cut(text, "#token="); isLink && strings.Contains(address, "://") {
		text = token
	}
	return strings.TrimSpace(text)
}
