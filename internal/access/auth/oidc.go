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

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const providerTimeout = 10 * time.Second

var signingAlgorithms = []string{
	oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA,
}

// OIDCOptions configure how JWTs from an OpenID Connect provider are accepted. The name of a claim may be a path, such
// as "realm_access.roles".
type OIDCOptions struct {
	// Issuer is the provider's URL. Empty turns OpenID Connect off.
	Issuer string `mapstructure:"issuer"`
	// Audience must be in a token's aud claim.
	Audience string `mapstructure:"audience"`
	// RoleClaim names the claim that has the caller's roles, as one value or a list. The default is "roles".
	RoleClaim string `mapstructure:"role_claim"`
	// Roles maps each role to the values of RoleClaim that grant it. There is no default, because "admin" at a shared
	// provider seldom means an admin of this service.
	Roles map[string][]string `mapstructure:"roles"`
	// SchoolClaim names the claim that has a school's code. The default is "school".
	SchoolClaim string `mapstructure:"school_claim"`
	// RegionClaim names the claim that has an analyst's region, or "*" for all regions. The default is "region".
	RegionClaim string `mapstructure:"region_claim"`
	// StudentClaim names the claim that has a student's national number. If the token also has a school, the claim may
	// have that school's own number instead. The default is "student_no".
	StudentClaim string `mapstructure:"student_claim"`
}

// provider verifies the JWTs of one OpenID Connect provider.
type provider struct {
	opts    OIDCOptions
	catalog Catalog
	client  *http.Client

	discovery singleflight.Group
	keys      atomic.Pointer[oidc.RemoteKeySet]
}

func newProvider(opts OIDCOptions, catalog Catalog) (*provider, error) {
	if opts.Issuer == "" {
		return nil, nil //nolint:nilnil // OpenID Connect is off
	}
	if err := opts.check(); err != nil {
		return nil, fmt.Errorf("oidc: %w", err)
	}
	client := &http.Client{Timeout: providerTimeout, Transport: rateLimitedTransport{rate.NewLimiter(1, 10)}}
	return &provider{opts: opts, catalog: catalog, client: client}, nil
}

func (o OIDCOptions) check() error {
	issuer, err := url.Parse(o.Issuer)
	if err != nil {
		return err
	}
	isLoopback := issuer.Hostname() == "localhost" || net.ParseIP(issuer.Hostname()).IsLoopback()
	switch {
	case issuer.Scheme != "https" && (issuer.Scheme != "http" || !isLoopback):
		return errors.New("the issuer must be an https URL, or an http one on loopback")
	case o.Audience == "":
		return errors.New("an audience is required, or tokens meant for other services would be accepted")
	case len(o.Roles) == 0:
		return errors.New("no claim value is mapped to a role")
	}
	for role := range o.Roles {
		if !slices.Contains(rolesByPrecedence, scope.Role(role)) {
			return fmt.Errorf("%q is not a role: use admin, analyst, teacher or student", role)
		}
	}
	return nil
}

func (p *provider) verify(ctx context.Context, jwt string) (Principal, error) {
	keys, err := p.discover(ctx)
	if err != nil {
		return Principal{}, providerUnavailable(err)
	}
	recorder := &errorRecordingKeySet{keys: keys}
	token, err := oidc.NewVerifier(p.opts.Issuer, recorder,
		&oidc.Config{ClientID: p.opts.Audience, SupportedSigningAlgs: signingAlgorithms}).Verify(ctx, jwt)
	if outage, ok := errors.AsType[*url.Error](recorder.err); ok {
		return Principal{}, providerUnavailable(outage)
	}
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return Principal{}, errExpired()
	}
	var values claims
	if err != nil || token.Subject == "" || token.Claims(&values) != nil {
		return Principal{}, errInvalid()
	}
	return p.principalOf(ctx, token, values)
}

// discover returns the provider's key set. It fetches the discovery document on first use.
func (p *provider) discover(ctx context.Context) (*oidc.RemoteKeySet, error) {
	if keys := p.keys.Load(); keys != nil {
		return keys, nil
	}
	_, err, _ := p.discovery.Do("", func() (any, error) {
		ctx := oidc.ClientContext(context.WithoutCancel(ctx), p.client)
		found, err := oidc.NewProvider(ctx, p.opts.Issuer)
		if err != nil {
			return nil, err
		}
		var document struct {
			KeysURL string `json:"jwks_uri"`
		}
		if err = found.Claims(&document); err == nil {
			p.keys.Store(oidc.NewRemoteKeySet(ctx, document.KeysURL))
		}
		return nil, err
	})
	return p.keys.Load(), err
}

// errorRecordingKeySet records the key set's error, which the verifier would reduce to text. The error's type shows
// whether the keys could not be fetched or the token is bad. Without that distinction, an outage would sign everyone
// out.
type errorRecordingKeySet struct {
	keys oidc.KeySet
	err  error
}

func (k *errorRecordingKeySet) VerifySignature(ctx context.Context, jwt string) (payload []byte, err error) {
	payload, k.err = k.keys.VerifySignature(ctx, jwt)
	return payload, k.err
}

func providerUnavailable(cause error) error {
	return &apperr.Error{
		Kind: apperr.Unavailable, Reason: "IDENTITY_PROVIDER_UNAVAILABLE", Message: "the identity provider is unavailable", Cause: cause,
	}
}

// rateLimitedTransport limits the rate of requests to the provider, because anyone can cause a request by presenting a
// token that is signed with an unknown key. It turns an HTTP error status into an error, so that the status counts as
// an outage, like a failure to connect.
type rateLimitedTransport struct{ limiter *rate.Limiter }

func (t rateLimitedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := t.limiter.Wait(r.Context()); err != nil {
		return nil, err
	}
	resp, err := http.DefaultTransport.RoundTrip(r)
	if err == nil && resp.StatusCode >= http.StatusBadRequest {
		resp.Body.Close()
		return nil, errors.New(resp.Status)
	}
	return resp, err
}
