package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// Limits on built-in tokens.
const (
	DefaultLifetime = 180 * 24 * time.Hour
	maxLifetime     = 5 * 366 * 24 * time.Hour
	// MaxTokens is the most tokens that one call of Issue makes.
	MaxTokens = 1000
)

// secretPrefix distinguishes a built-in token from a JWT, and lets secret scanners recognise the token.
const secretPrefix = "flt_"

// A TokenSpec describes a token to issue: its role, and the school, region or student that it is limited to.
type TokenSpec struct {
	Role scope.Role
	// Name identifies the token's user in history. A student's token has no name, so erasure has no name to remove.
	Name    string
	School  fitness.SchoolID
	Region  string
	Classes []scope.Class
	Student fitness.StudentID
}

// Issued is a new token with its secret. Only a hash of the secret is stored, so it cannot be shown again.
type Issued struct {
	store.Token
	Secret string
	// RegionUnknown is set if the token is for a region that does not exist.
	RegionUnknown bool
}

// Issue creates a token for each spec. If any spec is invalid, it creates none. A lifetime of 0 means
// DefaultLifetime.
func (a *Authenticator) Issue(ctx context.Context, caller scope.Scope, lifetime time.Duration, specs ...TokenSpec) ([]Issued, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return nil, err
	}
	if lifetime < 0 || lifetime > maxLifetime {
		return nil, apperr.InvalidField("ttl", "must be positive, and at most five years")
	}
	if len(specs) > MaxTokens {
		return nil, apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "at most %d tokens can be issued at once", MaxTokens)
	}
	now := a.now().UTC().Truncate(time.Microsecond)
	issued := make([]Issued, len(specs))
	records := make([]*store.Token, len(specs))
	for i, spec := range specs {
		spec.Name, spec.Region = strings.TrimSpace(spec.Name), strings.TrimSpace(spec.Region)
		spec.Classes = normalizedClasses(spec.Classes)
		if err := spec.check(); err != nil {
			return nil, err
		}
		var err error
		if spec.Region, err = a.catalog.RegionSpelling(ctx, spec.Region); err != nil {
			return nil, err
		}
		unknown, err := a.isUnknownRegion(ctx, spec.Region)
		if err != nil {
			return nil, err
		}
		if unknown && spec.Role == scope.Officer {
			return nil, apperr.Errorf(apperr.NotFound, "REGION_NOT_FOUND", "there is no region %q", spec.Region)
		}
		secret := newSecret()
		issued[i] = Issued{Secret: secret, RegionUnknown: unknown, Token: store.Token{
			SecretHash: hashOf(secret), Name: spec.Name, Role: string(spec.Role),
			School: spec.School, Region: spec.Region, Student: spec.Student,
			CreatedBy: caller.Actor(), Created: now, Expires: now.Add(cmp.Or(lifetime, DefaultLifetime)),
		}}
		for _, class := range spec.Classes {
			issued[i].Classes = append(issued[i].Classes, store.TokenClass(class))
		}
		records[i] = &issued[i].Token
	}
	if err := a.checkOwnersExist(ctx, specs); err != nil {
		return nil, err
	}
	if err := a.catalog.AddTokens(ctx, records); err != nil {
		return nil, err
	}
	return issued, nil
}

// normalizedClasses returns the classes in order, without repeats or spaces around their names.
func normalizedClasses(classes []scope.Class) []scope.Class {
	trimmed := lists.Map(classes, func(c scope.Class) scope.Class { return scope.Class{Grade: c.Grade, Name: strings.TrimSpace(c.Name)} })
	slices.SortFunc(trimmed, func(a, b scope.Class) int { return cmp.Or(cmp.Compare(a.Grade, b.Grade), cmp.Compare(a.Name, b.Name)) })
	return slices.Compact(trimmed)
}

func (a *Authenticator) isUnknownRegion(ctx context.Context, region string) (bool, error) {
	if region == "" {
		return false, nil
	}
	regions, err := a.catalog.Regions(ctx)
	return !slices.ContainsFunc(regions, func(r fitness.Region) bool { return r.Name == region }), err
}

// GrantOf returns the grant that a token gives.
func GrantOf(t *store.Token) scope.Grant {
	grant := scope.Grant{Role: scope.Role(t.Role), Region: t.Region, School: t.School, Student: t.Student}
	for _, class := range t.Classes {
		grant.Classes = append(grant.Classes, scope.Class(class))
	}
	return grant
}

func (g TokenSpec) check() error {
	if err := (scope.Grant{Role: g.Role, Region: g.Region, School: g.School, Classes: g.Classes, Student: g.Student}).Check(); err != nil {
		return err
	}
	if g.Student != 0 && g.Name != "" {
		return apperr.InvalidField("name", "is not kept for a student")
	}
	return fitness.CheckText("name", g.Name, fitness.MaxNameLength)
}

// checkOwnersExist returns an error if a spec names a school or student that does not exist.
func (a *Authenticator) checkOwnersExist(ctx context.Context, specs []TokenSpec) error {
	var ids []fitness.StudentID
	for _, spec := range specs {
		if spec.Student != 0 {
			ids = append(ids, spec.Student)
		}
		if spec.School != 0 {
			if _, err := a.catalog.School(ctx, spec.School); err != nil {
				return err
			}
		}
	}
	students, err := a.catalog.StudentsByID(ctx, ids)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(students, func(s fitness.Student) bool { return s.ID == id && !s.Erased }) {
			return fitness.StudentNotFound(id)
		}
	}
	return nil
}

// Tokens returns up to limit tokens after an id. They match the filter's role, school and student, if those are set.
func (a *Authenticator) Tokens(ctx context.Context, caller scope.Scope, filter store.Token, after int64, limit int) ([]store.Token, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return nil, err
	}
	return a.catalog.Tokens(ctx, filter, after, limit)
}

// Revoke invalidates a token: at once on this server, and within five seconds on the others.
func (a *Authenticator) Revoke(ctx context.Context, caller scope.Scope, id int64) (store.Token, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return store.Token{}, err
	}
	token, err := a.catalog.RevokeToken(ctx, id, a.now())
	a.cache.Remove(token.SecretHash)
	return token, err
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
