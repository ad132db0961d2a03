package auth

import (
	"context"
	"crypto/subtle"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// A CodeFlow is one browser's sign-in through the provider, by authorization code with PKCE.
type CodeFlow struct {
	// RedirectURL is where the provider sends the browser back to.
	RedirectURL string
	// Verifier is PKCE's secret, which the browser keeps in a cookie. The state and the nonce are derived from it, so any
	// server can finish the flow.
	Verifier string
}

// NewCodeFlow returns a flow with a new verifier.
func NewCodeFlow(redirectURL string) CodeFlow {
	return CodeFlow{redirectURL, oauth2.GenerateVerifier()}
}

func (f CodeFlow) state() string { return hashOf("state " + f.Verifier) }
func (f CodeFlow) nonce() string { return hashOf("nonce " + f.Verifier) }

// BrowserProvider reports whether browsers can sign in through a provider, and returns the name to show for it.
func (a *Authenticator) BrowserProvider() (name string, configured bool) {
	if a.provider == nil || a.provider.opts.ClientID == "" {
		return "", false
	}
	return a.provider.opts.Name, true
}

// AuthorizationURL returns the address at the provider where a flow begins.
func (a *Authenticator) AuthorizationURL(ctx context.Context, flow CodeFlow) (string, error) {
	config, _, err := a.clientConfig(ctx, flow)
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(flow.Verifier), oidc.Nonce(flow.nonce())}
	if !a.provider.opts.SingleSignOn {
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	return config.AuthCodeURL(flow.state(), options...), nil
}

func (a *Authenticator) clientConfig(ctx context.Context, flow CodeFlow) (*oauth2.Config, *published, error) {
	if _, configured := a.BrowserProvider(); !configured {
		return nil, nil, apperr.Errorf(apperr.NotFound, "OIDC_NOT_CONFIGURED", "no identity provider is set up for signing in")
	}
	known, err := a.provider.current(ctx)
	if err != nil {
		return nil, nil, err
	}
	opts := &a.provider.opts
	config := &oauth2.Config{
		ClientID: opts.ClientID, ClientSecret: opts.ClientSecret, Endpoint: known.Endpoint(), RedirectURL: flow.RedirectURL, Scopes: opts.Scopes,
	}
	if len(opts.Scopes) == 0 {
		config.Scopes = []string{"profile", "email"}
	}
	if !slices.Contains(config.Scopes, oidc.ScopeOpenID) {
		config.Scopes = append([]string{oidc.ScopeOpenID}, config.Scopes...)
	}
	if opts.ClientSecret == "" {
		config.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return config, known, nil
}

// FinishCodeFlow returns the person whom the provider signed in. answer is the query of the redirect from the provider.
func (a *Authenticator) FinishCodeFlow(ctx context.Context, flow CodeFlow, answer url.Values) (Principal, error) {
	if flow.Verifier == "" || subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(flow.state())) != 1 {
		return Principal{}, errOtherFlow()
	}
	if refusal := answer.Get("error"); refusal != "" {
		return Principal{}, errProviderRefused(refusal)
	}
	config, known, err := a.clientConfig(ctx, flow)
	if err != nil {
		return Principal{}, err
	}
	ctx = oidc.ClientContext(ctx, &http.Client{Timeout: providerTimeout})
	tokens, err := config.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(flow.Verifier))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.ErrorCode != "" {
		return Principal{}, errProviderRefused(refusal.ErrorCode)
	}
	if err != nil {
		return Principal{}, errNoAnswer(err)
	}
	jwt, _ := tokens.Extra("id_token").(string)
	token, values, err := a.provider.verifyJWT(ctx, jwt, config.ClientID)
	if err != nil {
		return Principal{}, err
	}
	if token.Nonce != flow.nonce() {
		return Principal{}, errOtherFlow()
	}
	// Some providers keep the ID token small, and give the other claims only at their UserInfo endpoint.
	if len(a.provider.rolesOf(values)) == 0 && known.UserInfoEndpoint() != "" {
		info, err := known.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
		if err != nil {
			return Principal{}, errNoAnswer(err)
		}
		var more claims
		if info.Subject != token.Subject || info.Claims(&more) != nil {
			return Principal{}, errInvalid()
		}
		maps.Copy(values, more)
	}
	return a.provider.principalOf(ctx, token, values)
}

func errOtherFlow() error {
	return apperr.Errorf(apperr.Unauthenticated, "OIDC_STATE_MISMATCH", "this sign-in took too long, or began in another browser; start again")
}

func errProviderRefused(code string) error {
	return apperr.Errorf(apperr.Unauthenticated, "OIDC_REFUSED", "the identity provider refused the sign-in with %q", clip(code))
}

func errNoAnswer(cause error) error {
	return withCause("exchange", cause, apperr.Errorf(apperr.Unavailable, reasonProviderDown, "the identity provider is unavailable"))
}
