package server

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/fitledger/fitledger/internal/access/auth"
)

// Options configure the server's edge.
type Options struct {
	// GRPCAddr and HTTPAddr are host:port. Port 0 picks a free one.
	GRPCAddr, HTTPAddr string
	// MetricsAddr, if set, serves /metrics alone and without a token, for a scraper.
	MetricsAddr string
	// TLSCertFile and TLSKeyFile turn TLS on for every port. They are read again when they change.
	TLSCertFile, TLSKeyFile string
	// AllowPlaintext permits an address beyond loopback without TLS.
	AllowPlaintext bool
	// CORSOrigins are the other origins whose pages may call the REST API.
	CORSOrigins []string
	// RateLimit is the calls a second that each caller may make, in bursts of twice that. 0 is no limit.
	// It also caps the calls without a valid token from each address.
	RateLimit int

	// Authenticator is required.
	Authenticator authenticator
	// Ready says why the server cannot do its work. Only a apperr.Error's message is shown.
	Ready func(context.Context) error
	// Web serves every path that is not the API's.
	Web http.Handler
	// Metrics is where the server's own metrics go, and what /metrics serves.
	Metrics *prometheus.Registry
	logger  *slog.Logger
}

// An authenticator says whose a bearer token is.
type authenticator interface {
	Authenticate(ctx context.Context, token string) (auth.Principal, error)
	// WasValid reports, at no cost, whether a token was valid when it was last checked.
	WasValid(token string) bool
}

func (o Options) withDefaults() Options {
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
