package server

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/fitledger/fitledger/internal/access/auth"
)

// Options configure a Server.
type Options struct {
	// GRPCAddr and HTTPAddr are host:port. Port 0 picks a free one.
	GRPCAddr, HTTPAddr string
	// MetricsAddr is an optional port for a Prometheus scraper. It serves only /metrics, and needs no token.
	MetricsAddr string
	// TLSCertFile and TLSKeyFile turn TLS on for every port. They are read again when they change.
	TLSCertFile, TLSKeyFile string
	// AllowPlaintext permits an address beyond loopback without TLS.
	AllowPlaintext bool
	// CORSOrigins are the origins of other sites that may call the REST API from a browser.
	CORSOrigins []string
	// RateLimit is how many calls each caller may make in a second. Bursts of twice as many are allowed, and 0 means no
	// limit. It also limits each address's calls without a valid token.
	RateLimit int
	// Limits bound what calls hold at once.
	Limits Limits
	// TrustedProxies are the networks whose X-Forwarded-For header is believed on the HTTP port.
	TrustedProxies []netip.Prefix

	// Authenticator is required.
	Authenticator authenticator
	// Ready returns an error if the server cannot serve calls. /readyz shows the message only of an apperr.Error.
	Ready func(context.Context) error
	// CountCall, if it is set, is told of each unary call that succeeds, and of its caller's school or other group.
	CountCall func(group string, now time.Time)
	// Web serves every path outside the API.
	Web http.Handler
	// Metrics is the registry that /metrics serves. The server registers its own metrics there.
	Metrics         *prometheus.Registry
	logger          *slog.Logger
	browser         browser
	recheckInterval time.Duration
}

// An authenticator finds the owner of a bearer token.
type authenticator interface {
	Authenticate(ctx context.Context, token string) (auth.Principal, error)
	// WasValid reports whether a token was valid when it was last checked. It makes no query.
	WasValid(token string) bool
}

func (o Options) withDefaults() Options {
	o.Limits, o.recheckInterval = o.Limits.withDefaults(), cmp.Or(o.recheckInterval, defaultRecheckInterval)
	if o.Ready == nil {
		o.Ready = func(context.Context) error { return nil }
	}
	if o.Web == nil {
		o.Web = http.NotFoundHandler()
	}
	if o.Metrics == nil {
		o.Metrics = prometheus.NewRegistry()
	}
	if o.logger == nil {
		o.logger = slog.Default()
	}
	return o
}
