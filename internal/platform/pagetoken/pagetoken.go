// Package pagetoken makes opaque page tokens that work only with the query that made them.
//
// A token is base64url of a format byte, the query's fingerprint, and the page's position as JSON.
// It is not signed: every page checks the caller's scope again, so a forged token reveals nothing.
package pagetoken

import (
	"encoding/base64"
	"encoding/json"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/fingerprint"
)

// Page sizes.
const (
	defaultSize = 100
	MaxSize     = 1000
)

const (
	currentFormat  = 2
	headerSize     = 1 + fingerprint.Size
	maxTokenLength = 4096
)

// Query identifies one list, with the filters that choose its rows.
type Query struct {
	list    string
	filters []fingerprint.Field
}

// For returns the query of a list. The list's name is part of its tokens: never change it.
func For(list string, filters ...fingerprint.Field) Query { return Query{list, filters} }

// Token returns the token of the page that follows position.
// The position is a number, or a struct whose fields all have JSON tags.
func (q Query) Token(position any) string {
	encoded, err := json.Marshal(position)
	if err != nil {
		panic(err)
	}
	sum := fingerprint.Of(q.list, q.filters...)
	token := append(append([]byte{currentFormat}, sum[:]...), encoded...)
	return base64.RawURLEncoding.EncodeToString(token)
}

// Read decodes a token into position. The first page has an empty token, which leaves position unchanged.
func (q Query) Read(token string, position any) error {
	if token == "" {
		return nil
	}
	if len(token) <= maxTokenLength {
		raw, err := base64.RawURLEncoding.DecodeString(token)
		if err == nil && q.matches(raw) && json.Unmarshal(raw[headerSize:], position) == nil {
			return nil
		}
	}
	invalid := apperr.InvalidField("page_token", "is damaged, or belongs to another query; start again from the first page")
	invalid.Reason = "INVALID_PAGE_TOKEN"
	return invalid
}

// matches reports whether a token was made for this query, by this release or an earlier release.
func (q Query) matches(token []byte) bool {
	if len(token) < headerSize {
		return false
	}
	switch format, sum := token[0], [fingerprint.Size]byte(token[1:]); format {
	case currentFormat:
		return sum == fingerprint.Of(q.list, q.filters...)
	case 1:
		return q.matchesFormat1(sum)
	}
	return false
}

// Size validates a requested page size, and applies the default and the maximum.
func Size(requested int32) (int, error) {
	switch {
	case requested < 0:
		return 0, apperr.InvalidField("page_size", "cannot be negative")
	case requested == 0:
		return defaultSize, nil
	}
	return min(int(requested), MaxSize), nil
}
