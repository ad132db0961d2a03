package auth

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	providerTimeout    = 10 * time.Second
	reasonProviderDown = "IDENTITY_PROVIDER_UNAVAILABLE"
)

var signingAlgorithms = []string{
	oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA,
}

// OIDCOptions configure how JWTs from an OpenID Connect provider are accepted. The name of a claim may be a path, such
// as "realm_access.roles".
type OIDCOptions struct {
	// Issuer is the provider's URL. Empty turns OpenID Connect off.
	Issuer string `mapstructure:"issuer"`
	// Audience must be in a bearer token's aud claim. It may be empty if ClientID is set, and bearer JWTs are then refused.
	Audience string `mapstructure:"audience"`
	// RoleClaim names the claim that has the caller's roles, as a list, an object or a string. The default is "roles".
	RoleClaim string `mapstructure:"role_claim"`
	// Roles maps each role to the values of RoleClaim that grant it. There is no default, because "admin" at a shared
	// provider seldom means an admin of this service.
	Roles map[string][]string `mapstructure:"roles"`
	// SchoolClaim names the claim that has a school's code. The default is "school".
	SchoolClaim string `mapstructure:"school_claim"`
	// RegionClaim names the claim that has an officer's or an analyst's region. For an analyst, "*" means all.
	// The default is "region".
	RegionClaim string `mapstructure:"region_claim"`
	// StudentClaim names the claim that has a student's national number. If the token also has a school, the claim may
	// have that school's own number instead. The default is "student_no".
	StudentClaim string `mapstructure:"student_claim"`
	// ChildrenClaim names the claim that has the national numbers of a guardian's children. The default is "children".
	ChildrenClaim string `mapstructure:"children_claim"`

	// ClientID is the web app's client at the provider. Setting it turns on signing in from the browser.
	ClientID string `mapstructure:"client_id"`
	// ClientSecret is empty for a public client.
	ClientSecret string `mapstructure:"client_secret"`
	// Scopes are requested together with "openid". The default is "profile" and "email".
	Scopes []string `mapstructure:"scopes"`
	// Name is shown on the sign-in button.
	Name string `mapstructure:"name"`
	// SingleSignOn lets the provider skip its sign-in page for a browser that it knows. On a shared computer, the next
	// person would then get the last person's account.
	SingleSignOn bool `mapstructure:"single_sign_on"`
}

// provider verifies the JWTs of one OpenID Connect provider.
type provider struct {
	opts      OIDCOptions
	catalog   Catalog
	keyClient *http.Client
	now       func() time.Time

	refreshing singleflight.Group
	published  atomic.Pointer[published]
}

func newProvider(opts OIDCOptions, catalog Catalog) (*provider, error) {
	if opts.Issuer == "" {
		return nil, nil //nolint:nilnil // OpenID Connect is off
	}
	if err := opts.check(); err != nil {
		return nil, fmt.Errorf("oidc: %w", err)
	}
	client := &http.Client{Timeout: providerTimeout, Transport: rateLimitedTransport{rate.NewLimiter(2, 20)}}
	return &provider{opts: opts, catalog: catalog, keyClient: client, now: time.Now}, nil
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
	case o.Audience == "" && o.ClientID == "":
		return errors.New("an audience is required, or tokens meant for other services would be accepted")
	case len(o.Roles) == 0:
		return errors.New("no claim value is mapped to a role")
	}
	for role := range o.Roles {
		if !slices.Contains(scope.Roles(), scope.Role(role)) {
			return fmt.Errorf("%q is not a role: use admin, officer, school-admin, teacher, analyst, guardian or student", role)
		}
	}
	return nil
}

// verify returns the caller that a bearer JWT belongs to.
func (p *provider) verify(ctx context.Context, jwt string) (Principal, error) {
	if p.opts.Audience == "" {
		return Principal{}, errInvalid()
	}
	token, values, err := p.verifyJWT(ctx, jwt, p.opts.Audience)
	if err != nil {
		return Principal{}, err
	}
	return p.principalOf(ctx, token, values)
}

func (p *provider) verifyJWT(ctx context.Context, jwt, audience string) (*oidc.IDToken, claims, error) {
	signature := &signatureCheck{provider: p}
	token, err := oidc.NewVerifier(p.opts.Issuer, signature,
		&oidc.Config{ClientID: audience, SupportedSigningAlgs: signingAlgorithms}).Verify(ctx, jwt)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return nil, nil, errExpired()
	}
	if err != nil {
		return nil, nil, p.explainRefusal(jwt, audience, signature.err)
	}
	var values claims
	if token.Subject == "" || token.Claims(&values) != nil {
		return nil, nil, errInvalid()
	}
	return token, values, nil
}

// explainRefusal finds why the verifier refused a JWT. It reads unverified claims, but only to choose the error.
func (p *provider) explainRefusal(jwt, audience string, signatureErr error) error {
	if apperr.IsKind(signatureErr, apperr.Unavailable) {
		return signatureErr
	}
	var unverified claims
	_, rest, _ := strings.Cut(jwt, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	if payload, err := base64.RawURLEncoding.DecodeString(encoded); err != nil || json.Unmarshal(payload, &unverified) != nil {
		return errInvalid()
	}
	switch issuer, audiences := unverified.single("iss"), unverified.values("aud"); {
	case issuer != p.opts.Issuer:
		return withCause("issuer", nil, apperr.Errorf(apperr.Unauthenticated, reasonInvalid,
			"the token is not valid: its issuer is %q, but this server trusts %q", clip(issuer), p.opts.Issuer))
	case signatureErr != nil:
		return signatureErr
	case !slices.Contains(audiences, audience):
		return withCause("audience", nil, apperr.Errorf(apperr.Unauthenticated, reasonInvalid,
			"the token is not valid: its audience is %q, but must include %q", clip(strings.Join(audiences, " ")), audience))
	}
	return errInvalid()
}

// withCause names, for programs, which of a reason's causes applies. detail is for the log.
func withCause(cause string, detail error, err *apperr.Error) error {
	err.Metadata, err.Cause = map[string]string{"cause": cause}, detail
	return err
}

// clip makes a stranger's text fit to store or quote.
func clip(text string) string {
	return fmt.Sprintf("%.200s", strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text))
}
