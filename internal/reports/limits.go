package reports

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/quota"
)

// ReasonTooManyReports is the reason of a refusal by [Service.Admit].
const ReasonTooManyReports = "TOO_MANY_REPORTS"

// Limits bound the work of reading reports on one server.
type Limits struct {
	// CallsPerCaller and Calls are how many reports may be in progress. Any more are refused.
	CallsPerCaller int `mapstructure:"calls_per_caller"`
	Calls          int `mapstructure:"calls"`
	// QueriesPerCaller and Queries are how many of their queries may run at once. The others wait.
	QueriesPerCaller int `mapstructure:"queries_per_caller"`
	Queries          int `mapstructure:"queries"`
}

// DefaultLimits returns the default limits.
func DefaultLimits() Limits {
	return Limits{CallsPerCaller: 32, Calls: 2048, QueriesPerCaller: 4, Queries: 8}
}

// Check returns an error if a limit would let no report through.
func (l Limits) Check() error {
	if min(l.CallsPerCaller, l.Calls, l.QueriesPerCaller, l.Queries) < 1 {
		return errors.New("each of limits.reports must be at least 1")
	}
	return nil
}

// limiter admits calls, and gives their queries turns. A query first waits among its caller's, and only then among everyone's.
// So it never waits behind more than QueriesPerCaller queries of any other caller.
type limiter struct {
	limits Limits
	calls  *quota.Limiter
	turns  *semaphore.Weighted

	mu      sync.Mutex
	callers map[string]*callerTurns
}

// callerTurns exists while a caller has queries that are running or waiting.
type callerTurns struct {
	*semaphore.Weighted
	queries int
}

// These keys mark the context of an admitted call with its caller's id, and that of a query which has its turn.
type (
	admittedKey struct{}
	turnKey     struct{}
)

func newLimiter(limits Limits) *limiter {
	return &limiter{
		limits: limits, calls: quota.New(int64(limits.CallsPerCaller), int64(limits.Calls)),
		turns: semaphore.NewWeighted(int64(limits.Queries)), callers: map[string]*callerTurns{},
	}
}

// Admit counts a report as in progress until done is called, or refuses it at once. Reads with the returned context are part of
// that report, and are never refused.
func (s *Service) Admit(ctx context.Context, caller scope.Scope) (_ context.Context, done func(), _ error) {
	if ctx.Value(admittedKey{}) != nil {
		return ctx, func() {}, nil
	}
	l := s.limiter
	var refusal *apperr.Error
	switch err := l.calls.Acquire(caller.ID(), 1); {
	case err == nil:
		return context.WithValue(ctx, admittedKey{}, caller.ID()), func() { l.calls.Release(caller.ID(), 1) }, nil
	case errors.Is(err, quota.ErrKeyFull):
		refusal = apperr.Errorf(apperr.Exhausted, ReasonTooManyReports,
			"you already have %d reports in progress; try again when one has finished", l.limits.CallsPerCaller)
	default:
		refusal = apperr.Errorf(apperr.Exhausted, ReasonTooManyReports, "the server is busy with other reports; try again shortly")
	}
	refusal.Metadata = map[string]string{"retry_after_seconds": "1"}
	return ctx, nil, refusal
}

// InTurn runs a query of an admitted report, once it is the caller's turn.
func (s *Service) InTurn(ctx context.Context, query func(context.Context) error) error {
	ctx, endTurn, err := s.limiter.awaitTurn(ctx)
	if err != nil {
		return err
	}
	defer endTurn()
	return query(ctx)
}

// awaitTurn returns a context in which further queries need no turn. A nil limiter never waits.
func (l *limiter) awaitTurn(ctx context.Context) (_ context.Context, endTurn func(), _ error) {
	if l == nil || ctx.Value(turnKey{}) != nil {
		return ctx, func() {}, nil
	}
	caller, _ := ctx.Value(admittedKey{}).(string)
	own := l.countQuery(caller, 1)
	if err := own.Acquire(ctx, 1); err != nil {
		l.countQuery(caller, -1)
		return ctx, nil, err
	}
	leave := func() {
		own.Release(1)
		l.countQuery(caller, -1)
	}
	if err := l.turns.Acquire(ctx, 1); err != nil {
		leave()
		return ctx, nil, err
	}
	return context.WithValue(ctx, turnKey{}, true), func() { l.turns.Release(1); leave() }, nil
}

func (l *limiter) countQuery(caller string, change int) *callerTurns {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.callers[caller]
	if own == nil {
		own = &callerTurns{Weighted: semaphore.NewWeighted(int64(l.limits.QueriesPerCaller))}
		l.callers[caller] = own
	}
	if own.queries += change; own.queries == 0 {
		delete(l.callers, caller)
	}
	return own
}
