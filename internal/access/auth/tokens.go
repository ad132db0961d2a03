package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Limits on built-in tokens.
const (
	DefaultLifetime = 180 * 24 * time.Hour
	maxLifetime     = 5 * 366 * 24 * time.Hour
	// MaxTokens is the most tokens that one call of Issue makes.
	MaxTokens = 1000
	// maxLinks is how many valid links a student may have before only an administrator can issue more.
	maxLinks = 50
)

// secretPrefix distinguishes a built-in token from a JWT, and lets secret scanners recognise the token.
const secretPrefix = "flt_"

// GrantOf returns the grant that a token gives.
func GrantOf(t *store.Token) scope.Grant {
	grant := scope.Grant{Role: scope.Role(t.Role), Region: t.Region, School: t.School, Student: t.Student}
	for _, class := range t.Classes {
		grant.Classes = append(grant.Classes, scope.Class(class))
	}
	return grant
}

func (a *Authenticator) verifyBuiltIn(ctx context.Context, hash string) (Principal, error) {
	token, err := a.catalog.TokenByHash(ctx, hash)
	switch {
	case apperr.IsKind(err, apperr.NotFound):
		return Principal{}, errInvalid()
	case err != nil:
		return Principal{}, err
	case !token.Revoked.IsZero():
		return Principal{}, apperr.Errorf(apperr.Unauthenticated, reasonRevoked, "the token has been revoked")
	}
	var school fitness.School
	if token.School != 0 {
		if school, err = a.catalog.School(ctx, token.School); err != nil {
			return Principal{}, schoolRefusal(err)
		}
	}
	// The token may be older than its region's first school.
	if token.Region, err = a.catalog.RegionSpelling(ctx, token.Region); err != nil {
		return Principal{}, err
	}
	id, actor := fmt.Sprintf("token:%d", token.ID), actorOf(&token, school.Code)
	grant := GrantOf(&token)
	if token.Student != 0 {
		// The token of a merged record is for the student that remains.
		students, err := a.catalog.StudentsByID(ctx, []fitness.StudentID{token.Student})
		if err != nil {
			return Principal{}, err
		}
		if len(students) == 1 {
			grant.Student = cmp.Or(students[0].MergedInto, token.Student)
		}
	}
	principal, err := newPrincipal(id, actor, token.Expires, grant)
	principal.Token = token.ID
	return principal, err
}

// schoolRefusal converts the error from looking up a teacher's school into the refusal of their token.
func schoolRefusal(err error) error {
	switch {
	case apperr.ReasonOf(err) == fitness.ReasonSchoolHidden:
		return apperr.Errorf(apperr.Denied, fitness.ReasonSchoolHidden, "your school was deleted and is hidden; an admin can restore it")
	case apperr.IsKind(err, apperr.NotFound):
		return errInvalid()
	}
	return err
}

// AdminTokenFile reads the first admin token from a file. If the file is missing or empty, it writes a new token there.
func AdminTokenFile(path string) (string, error) {
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if token := strings.TrimSpace(string(stored)); token != "" {
		return token, nil
	}
	token := newSecret()
	return token, os.WriteFile(path, []byte(token+"\n"), 0o600)
}

func newSecret() string { return secretPrefix + strings.ToLower(rand.Text()) }
