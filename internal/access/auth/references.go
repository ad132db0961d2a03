package auth

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

const adminReferencePrefix = "admin:"

// Reference returns text that a session can store in place of the token that it was made from. It is empty for a JWT,
// which cannot be checked again without storing it.
//
// An operator may have chosen an admin token that can be guessed, so its reference also depends on key, a secret that is
// not stored.
func (a *Authenticator) Reference(token, key string) string {
	switch hash := hashOf(token); {
	case a.isConfiguredAdminToken(hash):
		return a.adminReference(key)
	case strings.HasPrefix(token, secretPrefix):
		return hash
	}
	return ""
}

func (a *Authenticator) adminReference(key string) string {
	return adminReferencePrefix + hashOf(key+" "+a.adminHash)
}

// AuthenticateReference is Authenticate for the token that a reference stands for.
func (a *Authenticator) AuthenticateReference(ctx context.Context, reference, key string) (Principal, error) {
	switch {
	case !strings.HasPrefix(reference, adminReferencePrefix):
		return a.authenticateCached(ctx, reference, func() (Principal, error) { return a.verifyBuiltIn(ctx, reference) })
	case reference == a.adminReference(key):
		return configuredAdmin()
	}
	return Principal{}, errInvalid()
}

// Restore returns a caller whose grants came from a provider's claims some time ago. Since then, a school may have been
// hidden, or a student merged or erased.
func (a *Authenticator) Restore(ctx context.Context, id, actor string, expires time.Time, claimed []scope.Grant) (Principal, error) {
	var grants []scope.Grant
	for _, grant := range claimed {
		if grant.School != 0 {
			if _, err := a.catalog.School(ctx, grant.School); err != nil {
				return Principal{}, schoolRefusal(err)
			}
		}
		if grant.Student != 0 {
			students, err := a.catalog.StudentsByID(ctx, []fitness.StudentID{grant.Student})
			if err != nil {
				return Principal{}, err
			}
			if len(students) == 0 || students[0].Erased {
				continue
			}
			grant.Student = cmp.Or(students[0].MergedInto, grant.Student)
		}
		grants = append(grants, grant)
	}
	if len(grants) == 0 {
		return Principal{}, errInvalid()
	}
	return newPrincipal(id, actor, expires, grants...)
}
