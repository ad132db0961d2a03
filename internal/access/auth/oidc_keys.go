package auth

import (
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"golang.org/x/time/rate"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	// keyRefreshInterval is the longest that a withdrawn key is trusted while the provider can be reached.
	keyRefreshInterval = time.Minute
	maxKeySetBytes     = 1 << 20
)

// published is what a provider publishes: its discovery document and its signing keys.
type published struct {
	*oidc.Provider
	keys      oidc.StaticKeySet
	checkedAt time.Time
}

// current returns what the provider publishes, and fetches it again when it is old. During an outage the last keys stay
// in use, so that the outage signs nobody out.
func (p *provider) current(ctx context.Context) (*published, error) {
	last := p.published.Load()
	if last != nil && p.now().Sub(last.checkedAt) < keyRefreshInterval {
		return last, nil
	}
	fresh, err := p.refresh(ctx)
	if err != nil && last != nil {
		slog.WarnContext(ctx, "cannot refresh the identity provider's keys", "error", err)
		kept := *last
		kept.checkedAt = p.now()
		p.published.CompareAndSwap(last, &kept)
		return last, nil
	}
	return fresh, err
}

func (p *provider) refresh(ctx context.Context) (*published, error) {
	_, err, _ := p.refreshing.Do("", func() (any, error) {
		fresh, err := p.fetch(oidc.ClientContext(context.WithoutCancel(ctx), p.keyClient))
		if err == nil {
			p.published.Store(fresh)
		}
		return nil, err
	})
	return p.published.Load(), err
}

func (p *provider) fetch(ctx context.Context) (*published, error) {
	found, err := oidc.NewProvider(ctx, p.opts.Issuer)
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return nil, withCause("issuer", nil, apperr.Errorf(apperr.Unavailable, reasonProviderDown,
			"the identity provider calls its issuer %q, but oidc.issuer is %q", mismatch.Discovered, p.opts.Issuer))
	}
	if err != nil {
		return nil, withCause("discovery", err, apperr.Errorf(apperr.Unavailable, reasonProviderDown,
			"the identity provider is unavailable: its discovery document, which leads to its keys, could not be fetched"))
	}
	keys, err := p.fetchKeys(ctx, found)
	if err != nil {
		return nil, withCause("keys", err, apperr.Errorf(apperr.Unavailable, reasonProviderDown,
			"the identity provider is unavailable: its signing keys could not be fetched"))
	}
	return &published{found, keys, p.now()}, nil
}

// fetchKeys does not use go-oidc's RemoteKeySet, which keeps a key until it meets an unknown one.
func (p *provider) fetchKeys(ctx context.Context, found *oidc.Provider) (keys oidc.StaticKeySet, err error) {
	var document struct {
		KeysURL string `json:"jwks_uri"`
	}
	if err := found.Claims(&document); err != nil {
		return keys, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, document.KeysURL, nil)
	if err != nil {
		return keys, err
	}
	req.Header.Set("Cache-Control", "no-cache")
	resp, err := p.keyClient.Do(req)
	if err != nil {
		return keys, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return keys, errors.New(resp.Status)
	}
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxKeySetBytes)).Decode(&set); err != nil {
		return keys, err
	}
	if set.Keys == nil {
		return keys, errors.New("the answer is not a key set")
	}
	for _, raw := range set.Keys {
		var key jose.JSONWebKey
		if key.UnmarshalJSON(raw) != nil { // a set may include kinds of key that are unknown here
			continue
		}
		switch public := key.Public().Key; public.(type) {
		case *rsa.PublicKey, *ecdsa.PublicKey, ed25519.PublicKey:
			keys.PublicKeys = append(keys.PublicKeys, public)
		}
	}
	return keys, nil
}

// signatureCheck verifies one JWT's signature and records the error, which the verifier would reduce to text.
type signatureCheck struct {
	provider *provider
	err      error
}

func (c *signatureCheck) VerifySignature(ctx context.Context, jwt string) (payload []byte, err error) {
	payload, c.err = c.provider.verifySignature(ctx, jwt)
	return payload, c.err
}

func (p *provider) verifySignature(ctx context.Context, jwt string) ([]byte, error) {
	known, err := p.current(ctx)
	if err != nil {
		return nil, err
	}
	if payload, err := known.keys.VerifySignature(ctx, jwt); err == nil {
		return payload, nil
	}
	// The provider may have added a key.
	if known, err = p.refresh(ctx); err != nil {
		return nil, err
	}
	payload, err := known.keys.VerifySignature(ctx, jwt)
	if err != nil {
		return nil, withCause("signature", nil, apperr.Errorf(apperr.Unauthenticated, reasonInvalid,
			"the token is not valid: it is not signed with a key that the identity provider publishes"))
	}
	return payload, nil
}

// rateLimitedTransport limits the rate of requests to the provider, because anyone can cause a request by presenting a
// token that is signed with an unknown key.
type rateLimitedTransport struct{ limiter *rate.Limiter }

func (t rateLimitedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := t.limiter.Wait(r.Context()); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(r)
}
