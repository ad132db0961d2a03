package auth

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Revoke invalidates a token: at once on this server, and within five seconds on the others. Only an administrator
// revokes staff tokens.
func (a *Authenticator) Revoke(ctx context.Context, caller scope.Scope, id int64) (store.Token, error) {
	if err := caller.Require(scope.ManagePeople); err != nil {
		return store.Token{}, err
	}
	token, err := a.catalog.TokenByID(ctx, id)
	if err != nil {
		return store.Token{}, err
	}
	students, err := a.StudentsOf(ctx, []fitness.StudentID{token.Student})
	if err != nil {
		return store.Token{}, err
	}
	if student := students[token.Student]; caller.Require(scope.Administer) != nil && !caller.MayRevokeLink(GrantOf(&token), &student) {
		return store.Token{}, apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "that token is outside your scope")
	}
	token, err = a.catalog.RevokeToken(ctx, id, a.now())
	a.uncache([]store.Token{token})
	return token, err
}

// RevokeAll revokes several tokens in one transaction.
func (a *Authenticator) RevokeAll(ctx context.Context, caller scope.Scope, ids []int64) error {
	if err := caller.Require(scope.Administer); err != nil {
		return err
	}
	revoked, err := a.catalog.RevokeTokens(ctx, ids, a.now())
	a.uncache(revoked)
	return err
}

func (a *Authenticator) uncache(tokens []store.Token) {
	for i := range tokens {
		a.revocations.Add(1)
		a.cache.Remove(tokens[i].SecretHash)
	}
}

// StudentsOf returns the student that a token for each id would show. For a merged record, that is the student who
// remains. It skips unknown ids, and checks no scope.
func (a *Authenticator) StudentsOf(ctx context.Context, ids []fitness.StudentID) (map[fitness.StudentID]fitness.Student, error) {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id fitness.StudentID) bool { return id == 0 })
	students := make(map[fitness.StudentID]fitness.Student, len(ids))
	for chunk := range slices.Chunk(ids, MaxTokens) {
		records, err := a.catalog.StudentsByID(ctx, chunk)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			students[record.ID] = record
			if record.MergedInto == 0 {
				continue
			}
			remaining, err := a.catalog.StudentsByID(ctx, []fitness.StudentID{record.MergedInto})
			if err != nil {
				return nil, err
			}
			if len(remaining) == 1 {
				students[record.ID] = remaining[0]
			}
		}
	}
	return students, nil
}
