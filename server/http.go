package server

import (
	"fmt"
	"net/http"
	"net/http/pprof"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/rs/cors"

	"github.com/fitledger/fitledger/api"
	"github.com/fitledger/fitledger/internal/access/scope"
)

// httpRoutes returns the handler of the HTTP port.
func httpRoutes(opts Options, interceptor *interceptor, rest http.Handler) http.Handler {
	mux := http.NewServeMux()
	// Responses contain children's health data, which must not be cached.
	mux.Handle("/v1/", withCORS(opts.CORSOrigins, withHeader("Cache-Control", "no-store",
		opts.browser.withCookie(dropNonASCIIToken(interceptor.admitREST(withCompression(rest)))))))
	mux.Handle("/auth/oidc/", opts.browser.providerRoutes(interceptor))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.Handle("GET /readyz", readyHandler(opts))
	mux.Handle("GET /openapi.json", documentHandler("application/json", api.OpenAPI))
	mux.Handle("GET /openapi.v3.json", documentHandler("application/json", api.OpenAPIV3))
	mux.HandleFunc("GET /descriptors.binpb", serveDescriptors)

	mux.Handle("/metrics", adminOnly(interceptor, metricsRoutes(opts)))
	mux.Handle("/debug/pprof/", adminOnly(interceptor, http.HandlerFunc(pprof.Index)))
	mux.Handle("/debug/pprof/profile", adminOnly(interceptor, http.HandlerFunc(pprof.Profile)))
	mux.Handle("/debug/pprof/trace", adminOnly(interceptor, http.HandlerFunc(pprof.Trace)))

	mux.Handle("/", opts.Web)
	return withHeader("X-Content-Type-Options", "nosniff", withLanguage(mux))
}

func metricsRoutes(opts Options) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(opts.Metrics, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
	return mux
}

func adminOnly(interceptor *interceptor, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		address := func() string { return addressKey(r.RemoteAddr) }
		if _, err := interceptor.authorize(r.Context(), address, r.Header.Values("Authorization"), scope.Administer); err != nil {
			writeError(w, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// dropNonASCIIToken removes an Authorization header that gRPC cannot carry, such as a token pasted with curly quotes.
// The call then fails as unauthenticated, instead of with an internal error.
func dropNonASCIIToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.ContainsFunc(strings.Join(r.Header.Values("Authorization"), ""), func(c rune) bool { return c < ' ' || c > '~' }) {
			r.Header.Del("Authorization")
		}
		next.ServeHTTP(w, r)
	})
}

func withHeader(name, value string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(name, value)
		next.ServeHTTP(w, r)
	})
}

func withCORS(origins []string, next http.Handler) http.Handler {
	if len(origins) == 0 { // the cors library treats an empty list as "allow all"
		return next
	}
	return cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete},
		AllowedHeaders: []string{"Authorization", "Content-Type", "Grpc-Timeout"},
		ExposedHeaders: []string{"Content-Disposition", "Retry-After"},
		MaxAge:         int(time.Hour.Seconds()),
	}).Handler(next)
}
