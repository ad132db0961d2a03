package server

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
)

const (
	// defaultCallTime is the deadline of a unary call whose client set none.
	defaultCallTime = time.Minute
	// maxCallTime bounds every call, streams included.
	maxCallTime = time.Hour
	// maxRefusals is how many calls a second an address may make without a valid token.
	maxRefusals = 100
)

// The guard is what every RPC passes through: deadline, token, rate limit and access table on the way
// in; panic recovery, error mapping, metrics and log on the way out.
type guard struct {
	opts              Options
	access            accessTable
	callers, refusals *limiters
	calls             *prometheus.CounterVec
	durations         *prometheus.HistogramVec
}

func newGuard(opts Options, access accessTable) (*guard, error) {
	g := &guard{
		opts:     opts,
		access:   access,
		callers:  newLimiters(opts.RateLimit),
		refusals: newLimiters(min(opts.RateLimit, maxRefusals)),
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "fitledger_rpc_calls_total",
			Help: "Calls finished, over gRPC and REST, by method and status code.",
		}, []string{"method", "code"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "fitledger_rpc_duration_seconds",
			Help:    "How long calls took, by method.",
			Buckets: prometheus.ExponentialBuckets(0.0005, 2, 17),
		}, []string{"method"}),
	}
	return g, errors.Join(opts.Metrics.Register(g.calls), opts.Metrics.Register(g.durations))
}

func (g *guard) unary(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	limit := defaultCallTime
	if _, set := ctx.Deadline(); set {
		limit = maxCallTime
	}
	var resp any
	err := g.run(ctx, info.FullMethod, limit, func(ctx context.Context) (err error) {
		resp, err = handler(ctx, req)
		return err
	})
	return resp, err
}

func (g *guard) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	return g.run(stream.Context(), info.FullMethod, maxCallTime, func(ctx context.Context) error {
		return handler(service, guardedStream{stream, ctx})
	})
}

type guardedStream struct {
	grpc.ServerStream
	ctx context.Context //nolint:containedctx // a stream's context can be replaced in no other way
}

func (s guardedStream) Context() context.Context { return s.ctx }

func (g *guard) run(ctx context.Context, method string, limit time.Duration, handle func(context.Context) error) error {
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var caller auth.Principal
	err := panics.Recover(func() (err error) {
		if needed := g.access[method]; needed != public {
			address := func() string { return addressOfCall(ctx) }
			if caller, err = g.admit(ctx, address, metadata.ValueFromIncomingContext(ctx, "authorization"), needed); err != nil {
				return err
			}
		}
		return handle(auth.NewContext(ctx, caller))
	})
	return g.finish(ctx, method, caller, time.Since(started), err)
}

// admit returns the caller whose Authorization headers these are, if they may make a call now.
func (g *guard) admit(ctx context.Context, address func() string, authorization []string, needed scope.Permission) (auth.Principal, error) {
	caller, err := g.authenticate(ctx, address, authorization)
	switch {
	case err != nil:
		return auth.Principal{}, err
	case !g.callers.allow(caller.ID):
		return caller, apperr.Errorf(apperr.Exhausted, reasonRateLimited,
			"more than %d calls a second; slow down", g.opts.RateLimit)
	}
	return caller, caller.Scope.Require(needed)
}

// authenticate limits refusals by address. Past the limit it checks no new token, which would cost a query,
// but those who share the address and were let in before go on.
func (g *guard) authenticate(ctx context.Context, address func() string, authorization []string) (auth.Principal, error) {
	token := bearerToken(authorization)
	if !g.opts.Authenticator.WasValid(token) && g.refusals.spent(address()) {
		return auth.Principal{}, apperr.Errorf(apperr.Exhausted, reasonRateLimited, "too many calls without a valid token from this address; slow down")
	}
	caller, err := auth.Principal{}, error(errNoToken)
	if token != "" {
		caller, err = g.opts.Authenticator.Authenticate(ctx, token)
	}
	if apperr.IsKind(err, apperr.Unauthenticated) {
		g.refusals.allow(address())
	}
	return caller, err
}

var errNoToken = apperr.Errorf(apperr.Unauthenticated, reasonNoToken, `this call needs one header "Authorization: Bearer TOKEN"`)

func bearerToken(authorization []string) string {
	if len(authorization) != 1 {
		return ""
	}
	fields := strings.Fields(authorization[0])
	if len(fields) != 2 || !strings.EqualFold(fields[0], "Bearer") {
		return ""
	}
	return fields[1]
}

// finish records a call, and returns the error that its client may see.
func (g *guard) finish(ctx context.Context, method string, caller auth.Principal, took time.Duration, err error) error {
	answer := statusOf(err)
	serverFault := answer.Code() == codes.Internal || answer.Code() == codes.Unavailable
	if serverFault && ctx.Err() != nil {
		// Drivers report an interrupted statement in many ways.
		answer, serverFault = statusOf(ctx.Err()), false
	}
	code := answer.Code().String()
	method = strings.TrimPrefix(method, "/")
	g.calls.WithLabelValues(method, code).Inc()
	g.durations.WithLabelValues(method).Observe(took.Seconds())

	attrs := []slog.Attr{
		slog.String("method", method), slog.String("code", code),
		slog.String("caller", caller.ID), slog.Duration("took", took),
	}
	if serverFault {
		g.opts.logger.LogAttrs(ctx, slog.LevelError, "call failed", append(attrs, slog.Any("error", err))...)
	} else {
		// A refusal's message may quote a student's name or number, so only its reason is logged.
		g.opts.logger.LogAttrs(ctx, slog.LevelDebug, "call", append(attrs, slog.String("reason", apperr.ReasonOf(err)))...)
	}
	return answer.Err()
}
