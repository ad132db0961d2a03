package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const (
	// cacheTTL is how long a valid token is accepted without another check. It is therefore the longest that a
	// revocation takes to reach other servers.
	cacheTTL  = 5 * time.Second
	cacheSize = 50_000
)

// ReasonExpired is the reason for refusing a token whose time is up.
const ReasonExpired = "TOKEN_EXPIRED"

// The other reasons for refusing a token.
const (
	reasonInvalid = "TOKEN_INVALID"
	reasonRevoked = "TOKEN_REVOKED"
)

// Catalog is what this package needs from the catalog.
type Catalog interface {
	AddTokens(ctx context.Context, tokens []*store.Token) error
	TokenByHash(ctx context.Context, hash string) (store.Token, error)
	TokenByID(ctx context.Context, id int64) (store.Token, error)
	StudentTokens(ctx context.Context, students []fitness.StudentID) ([]store.Token, error)
	ReplaceTokens(ctx context.Context, tokens []*store.Token, at time.Time) ([]store.Token, error)
	RevokeTokens(ctx context.Context, ids []int64, at time.Time) ([]store.Token, error)
	RevokeToken(ctx context.Context, id int64, revokedAt time.Time) (store.Token, error)

	School(ctx context.Context, id fitness.SchoolID) (fitness.School, error)
	SchoolByCode(ctx context.Context, code string) (fitness.School, error)
	RegionSpelling(ctx context.Context, name string) (string, error)
	Regions(ctx context.Context) ([]fitness.Region, error)
	RegionTree(ctx context.Context) (*fitness.RegionTree, error)
	StudentsByID(ctx context.Context, ids []fitness.StudentID) ([]fitness.Student, error)
	StudentsByNumber(ctx context.Context, school fitness.SchoolID, national, local []string) ([]fitness.Student, error)
}

// Options configure an [Authenticator].
type Options struct {
	Catalog Catalog
	// AdminToken is the configured token that is used to issue the others. It is not stored, does not expire, and works while
	// the catalog is down. Empty means that there is none.
	AdminToken string
	OIDC       OIDCOptions
}

// An Authenticator issues built-in tokens, and identifies the caller from a built-in token or a JWT.
type Authenticator struct {
	catalog   Catalog
	adminHash string
	provider  *provider // nil without OpenID Connect
	cache     *lru.Cache[string, cachedToken]
	// revocations counts the tokens that this server has revoked.
	revocations atomic.Uint64
	now         func() time.Time
}

type cachedToken struct {
	principal  Principal
	verifiedAt time.Time
}

// New validates the options. It makes no network call, so a server can start while its identity provider is down.
func New(opts Options) (*Authenticator, error) {
	a := &Authenticator{catalog: opts.Catalog, now: time.Now}
	if opts.AdminToken != "" {
		if strings.ContainsFunc(opts.AdminToken, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return nil, errors.New("the admin token must be printable ASCII without spaces, to fit in a header")
		}
		a.adminHash = hashOf(opts.AdminToken)
	}
	var err error
	if a.provider, err = newProvider(opts.OIDC, opts.Catalog); err != nil {
		return nil, err
	}
	a.cache, err = lru.New[string, cachedToken](cacheSize)
	return a, err
}

// Authenticate returns the caller that a token belongs to.
func (a *Authenticator) Authenticate(ctx context.Context, token string) (Principal, error) {
	hash := hashOf(token)
	if a.isConfiguredAdminToken(hash) {
		return configuredAdmin()
	}
	return a.authenticateCached(ctx, hash, func() (Principal, error) { return a.verify(ctx, token, hash) })
}

func configuredAdmin() (Principal, error) {
	return newPrincipal("admin", "admin", time.Time{}, scope.Grant{Role: scope.Admin})
}

// authenticateCached calls verify unless the token with that hash was verified a moment ago.
func (a *Authenticator) authenticateCached(ctx context.Context, hash string, verify func() (Principal, error)) (Principal, error) {
	now := a.now()
	cached, ok := a.cache.Get(hash)
	if !ok || now.Sub(cached.verifiedAt) >= cacheTTL {
		revocations := a.revocations.Load()
		principal, err := verify()
		if apperr.IsKind(err, apperr.Unauthenticated) {
			a.cache.Remove(hash)
		}
		if err != nil {
			return Principal{}, err
		}
		cached = cachedToken{principal, now}
		a.cache.Add(hash, cached)
		if a.revocations.Load() != revocations {
			// The token may have been revoked after it was read, so the next call must read it again.
			a.cache.Add(hash, cachedToken{})
		}
	}
	if !now.Before(cached.principal.Expires) {
		a.cache.Remove(hash)
		return Principal{}, errExpired()
	}
	return a.WithRegions(ctx, cached.principal)
}

// WithRegions gives a regional scope the current region tree. The tree is not cached with the token, so that an officer
// can use a school as soon as it is added, and loses it as soon as it moves.
func (a *Authenticator) WithRegions(ctx context.Context, p Principal) (Principal, error) {
	if !p.Scope.NeedsRegions() {
		return p, nil
	}
	regions, err := a.catalog.RegionTree(ctx)
	if err != nil {
		return Principal{}, err
	}
	p.Scope = p.Scope.WithRegions(regions)
	return p, nil
}

// WasValid reports whether a token was valid when this server last checked it. It reads only the cache.
func (a *Authenticator) WasValid(token string) bool {
	hash := hashOf(token)
	return a.isConfiguredAdminToken(hash) || a.cache.Contains(hash)
}

func (a *Authenticator) isConfiguredAdminToken(hash string) bool {
	return subtle.ConstantTimeCompare([]byte(hash), []byte(a.adminHash)) == 1
}

func (a *Authenticator) verify(ctx context.Context, token, hash string) (Principal, error) {
	switch {
	case strings.HasPrefix(token, secretPrefix):
		return a.verifyBuiltIn(ctx, hash)
	case a.provider != nil && strings.Count(token, ".") == 2:
		return a.provider.verify(ctx, token)
	}
	return Principal{}, errInvalid()
}

// hashOf returns the form in which a secret is stored. A fast hash is enough, because secrets are too random to guess.
func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func errInvalid() error {
	return apperr.Errorf(apperr.Unauthenticated, reasonInvalid, "the token is not valid")
}

func errExpired() error {
	return apperr.Errorf(apperr.Unauthenticated, ReasonExpired, "the token has expired")
}
