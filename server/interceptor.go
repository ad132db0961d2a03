package server

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
	"github.com/fitledger/fitledger/store"
)

const (
	// defaultCallTimeout is the deadline of a unary call whose client set none.
	defaultCallTimeout = time.Minute
	// maxCallTimeout limits every call, including streams.
	maxCallTimeout = time.Hour
	// maxAuthFailures is how many calls without a valid token one address may make each second.
	maxAuthFailures = 100
)

type callKind int

const (
	unaryCall callKind = iota
	streamingCall
)

// The interceptor wraps every RPC. Before a request is read, it sets the deadline and checks the token, the rate limit, the
// access table and the limits. After the handler, it recovers any panic, maps the error to a status, and records metrics and
// a log line.
type interceptor struct {
	opts                          Options
	access                        accessTable
	pools                         *pools
	callerLimit, authFailureLimit *rateLimiter
	publicLimit                   *rateLimiter
	calls                         *prometheus.CounterVec
	durations                     *prometheus.HistogramVec
}

func newInterceptor(opts Options, access accessTable) (*interceptor, error) {
	pools, err := newPools(opts)
	if err != nil {
		return nil, err
	}
	in := &interceptor{
		pools:            pools,
		opts:             opts,
		access:           access,
		callerLimit:      newRateLimiter(opts.RateLimit),
		authFailureLimit: newRateLimiter(min(opts.RateLimit, maxAuthFailures)),
		publicLimit:      newRateLimiter(min(opts.RateLimit, maxPublicCalls)),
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
	return in, errors.Join(opts.Metrics.Register(in.calls), opts.Metrics.Register(in.durations))
}

func (in *interceptor) intercept(ctx context.Context, method string, kind callKind, handle func(context.Context, *receiver) error) error {
	started, timeout := time.Now(), maxCallTimeout
	if _, set := ctx.Deadline(); !set && kind == unaryCall {
		timeout = defaultCallTimeout
	}
	ctx, cancel := context.WithTimeout(store.WithUrgentWrites(ctx), timeout)
	defer cancel()
	var caller auth.Principal
	err := panics.Recover(func() (err error) {
		if permission := in.access[method]; permission != public {
			address := func() string { return clientAddress(ctx) }
			if caller, err = in.authorize(ctx, address, metadata.ValueFromIncomingContext(ctx, "authorization"), permission); err != nil {
				return err
			}
			if from := directPeer(ctx); from != nil {
				defer in.pools.connections.Use(from)()
			}
		}
		held := &claim{}
		defer held.release()
		maxBytes, err := in.admit(ctx, method, kind, caller, held)
		if err != nil {
			return err
		}
		requests, err := newReceiver(ctx, held, maxBytes, in.opts.Limits.StallTimeout)
		if err != nil {
			return err
		}
		return handle(fitness.WithOrigin(auth.NewContext(ctx, caller), fitness.Origin{Actor: caller.Scope.Actor()}), requests)
	})
	return in.recordCall(ctx, method, caller, time.Since(started), err)
}

// authorize authenticates the Authorization headers, and then checks the caller's rate limit and permission.
func (in *interceptor) authorize(ctx context.Context, address func() string, authorization []string, permission scope.Permission) (auth.Principal, error) {
	caller, err := in.authenticate(ctx, address, authorization)
	switch {
	case err != nil:
		return auth.Principal{}, err
	case !in.callerLimit.allow(caller.ID):
		return caller, apperr.Errorf(apperr.Exhausted, reasonRateLimited,
			"more than %d calls a second; slow down", in.opts.RateLimit)
	}
	return caller, caller.Scope.Require(permission)
}

// authenticate returns the token's owner, and limits failed attempts for each address. Once an address is over the
// limit, unknown tokens are refused without a database query. Tokens that were valid before still work from that
// address.
func (in *interceptor) authenticate(ctx context.Context, address func() string, authorization []string) (auth.Principal, error) {
	token := bearerToken(authorization)
	if !in.opts.Authenticator.WasValid(token) {
		if in.authFailureLimit.exhausted(address()) {
			return auth.Principal{}, errTooManyWithoutToken
		}
		// While the token is looked up, the transport buffers the start of the request.
		lookup := claim{who: holder{address(), address()}}
		defer lookup.release()
		if err := lookup.take(in.pools.anonymousCalls); err != nil {
			return auth.Principal{}, err
		}
	}
	caller, err := auth.Principal{}, error(errNoToken)
	if token != "" {
		caller, err = in.opts.Authenticator.Authenticate(ctx, token)
	}
	if apperr.IsKind(err, apperr.Unauthenticated) {
		in.authFailureLimit.allow(address())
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

// recordCall updates the metrics and logs the call. It returns the error to send to the client.
func (in *interceptor) recordCall(ctx context.Context, method string, caller auth.Principal, elapsed time.Duration, err error) error {
	result := statusOf(err)
	serverFault := result.Code() == codes.Internal || result.Code() == codes.Unavailable
	if serverFault && ctx.Err() != nil {
		// The call was cancelled or timed out. Drivers report that as many different errors, so use the context's
		// error.
		result, serverFault = statusOf(ctx.Err()), false
	}
	code := result.Code().String()
	method = strings.TrimPrefix(method, "/")
	in.calls.WithLabelValues(method, code).Inc()
	in.durations.WithLabelValues(method).Observe(elapsed.Seconds())

	attrs := []slog.Attr{
		slog.String("method", method), slog.String("code", code),
		slog.String("caller", caller.ID), slog.Duration("took", elapsed),
	}
	if serverFault {
		in.opts.logger.LogAttrs(ctx, slog.LevelError, "call failed", append(attrs, slog.Any("error", err))...)
	} else {
		// An error message may quote a student's name or number, so only the reason is logged.
		in.opts.logger.LogAttrs(ctx, slog.LevelDebug, "call", append(attrs, slog.String("reason", apperr.ReasonOf(err)))...)
	}
	return result.Err()
}
