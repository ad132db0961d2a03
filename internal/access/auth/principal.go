// Package auth issues tokens, and identifies the caller that a token belongs to. Package scope decides what that caller
// may do.
package auth

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
)

// Principal is an authenticated caller. The zero Principal may do nothing.
type Principal struct {
	// ID identifies the caller in logs and rate limits, as in "token:12". It contains no personal data.
	ID    string
	Scope scope.Scope
	// Expires is when the caller's token expires. It is zero for the first admin token.
	Expires time.Time
	// User is set if the caller signed in to an account.
	User User
	// Token is the id of the built-in token that the caller's rights come from, or 0.
	Token int64
	// Session is the id of the session that the call was made in, or empty.
	Session string
}

// User is a caller's account.
type User struct {
	ID          int64
	Login, Name string
}

// newPrincipal treats the token as invalid if a grant's role and limits do not fit together. A later release might have issued
// such a token.
func newPrincipal(id, actor string, expires time.Time, grants ...scope.Grant) (Principal, error) {
	s, err := scope.New(actor, grants...)
	if err != nil {
		return Principal{}, errInvalid()
	}
	return Principal{ID: id, Scope: s.WithID(id), Expires: expires}, nil
}

type contextKey struct{}

// NewContext returns a context that carries p.
func NewContext(ctx context.Context, p Principal) context.Context {
	return context.WithValue(ctx, contextKey{}, p)
}

// FromContext returns the caller of an RPC.
func FromContext(ctx context.Context) Principal {
	p, _ := ctx.Value(contextKey{}).(Principal)
	return p
}
