package auth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

const providerTimeout = 10 * time.Second

// OIDCOptions say how to accept JWTs from an OpenID Connect provider. A claim's name may be a path,
// as in "realm_access.roles".
type OIDCOptions struct {
	// Issuer is the provider's URL. Empty turns OpenID Connect off.
	Issuer string
	// Audience must be in a token's aud claim.
	Audience string
	// RoleClaim holds one value or a list. The default is "roles".
	RoleClaim string
	// Roles gives, for each role, the values of RoleClaim that confer it. There is no default: a
	// shared provider's "admin" is seldom meant for this service.
	Roles map[string][]string
	// SchoolClaim holds a school's code. The default is "school".
	SchoolClaim string
	// RegionClaim holds an analyst's region, or "*" for all. The default is "region".
	RegionClaim string
	// StudentClaim holds a student's national number or, beside SchoolClaim, either of their
	// numbers. The default is "student_no".
	StudentClaim string
}

type provider struct {
	opts    OIDCOptions
	catalog *store.Catalog
	client  *http.Client

	discovering singleflight.Group
	verifier    atomic.Pointer[oidc.IDTokenVerifier]
}

func newProvider(opts OIDCOptions, catalog *store.Catalog) (*provider, error) {
	if opts.Issuer == "" {
		return nil, nil //nolint:nilnil // OpenID Connect is off
	}
	if err := opts.check(); err != nil {
		return nil, fmt.Errorf("oidc: %w", err)
	}
	client := &http.Client{Timeout: providerTimeout, Transport: politeTransport{rate.NewLimiter(1, 10)}}
	return &provider{opts: opts, catalog: catalog, client: client}, nil
}

func (o OIDCOptions) check() error {
	issuer, err := url.Parse(o.Issuer)
	if err != nil {
		return err
	}
	local := issuer.Hostname() == "localhost" || net.ParseIP(issuer.Hostname()).IsLoopback()
	switch {
	case issuer.Scheme != "https" && (issuer.Scheme != "http" || !local):
		return errors.New("the issuer must be an https URL, or an http one on loopback")
	case o.Audience == "":
		return errors.New("an audience is required, or tokens meant for other services would be accepted")
	case len(o.Roles) == 0:
		return errors.New("no claim value is mapped to a role")
	}
	for role := range o.Roles {
		if !slices.Contains(rolesByPrecedence, Role(role)) {
			return fmt.Errorf("%q is not a role: use admin, analyst, teacher or student", role)
		}
	}
	return nil
}

func (p *provider) check(ctx context.Context, jwt string) (Principal, error) {
	verifier, err := p.discover(ctx)
	if err != nil {
		return Principal{}, &fitness.Error{
			Kind: fitness.Unavailable, Reason: "IDENTITY_PROVIDER_UNAVAILABLE", Message: "the identity provider is unavailable", Cause: err,
		}
	}
	token, err := verifier.Verify(ctx, jwt)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return Principal{}, errExpired()
	}
	var values claims
	if err != nil || token.Subject == "" || token.Claims(&values) != nil {
		return Principal{}, errInvalid()
	}
	principal, err := p.principalOf(ctx, token.Subject, values)
	principal.Expires = token.Expiry
	return principal, err
}

func (p *provider) discover(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	if verifier := p.verifier.Load(); verifier != nil {
		return verifier, nil
	}
	_, err, _ := p.discovering.Do("", func() (any, error) {
		found, err := oidc.NewProvider(oidc.ClientContext(context.WithoutCancel(ctx), p.client), p.opts.Issuer)
		if err == nil {
			p.verifier.Store(found.Verifier(&oidc.Config{ClientID: p.opts.Audience}))
		}
		return nil, err
	})
	return p.verifier.Load(), err
}

// A politeTransport spaces out requests to the provider. Anyone can cause one, by presenting a token
// that is signed with an unknown key.
type politeTransport struct{ limiter *rate.Limiter }

func (t politeTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := t.limiter.Wait(r.Context()); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(r)
}
