// Package pagetoken makes opaque page tokens that work only with the query that made them.
//
// A token is not signed. It holds only a position: every page applies the
// caller's scope again, so a forged token shows nothing more.
package pagetoken

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Page sizes.
const (
	DefaultSize = 100
	MaxSize     = 1000
)

const (
	format          = 1
	fingerprintSize = 8
	maxTokenLength  = 4096
)

// Query identifies one list: its method, its filters and the caller's scope.
type Query [1 + fingerprintSize]byte

// For returns the query made of those parts, which must be plain values and not pointers.
func For(method string, parts ...any) Query {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %#v", method, parts))
	query := Query{format}
	copy(query[1:], sum[:])
	return query
}

// Token returns the token of the page after position, which must encode as JSON.
func (q Query) Token(position any) string {
	encoded, err := json.Marshal(position)
	if err != nil {
		panic(err)
	}
	return base64.RawURLEncoding.EncodeToString(append(q[:], encoded...))
}

// Read fills position from a token. The empty token of a first page leaves it alone.
func (q Query) Read(token string, position any) error {
	if token == "" {
		return nil
	}
	if len(token) <= maxTokenLength {
		raw, err := base64.RawURLEncoding.DecodeString(token)
		if encoded, ours := bytes.CutPrefix(raw, q[:]); err == nil && ours && json.Unmarshal(encoded, position) == nil {
			return nil
		}
	}
	refusal := fitness.InvalidField("page_token", "is damaged, or belongs to another query; start again from the first page")
	refusal.Reason = "INVALID_PAGE_TOKEN"
	return refusal
}

// Size returns the page size to use for a requested one.
func Size(requested int32) (int, error) {
	switch {
	case requested < 0:
		return 0, fitness.InvalidField("page_size", "cannot be negative")
	case requested == 0:
		return DefaultSize, nil
	}
	return min(int(requested), MaxSize), nil
}
