package reports

import (
	"context"
	"errors"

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
	// Queries and its shares are how many of their queries may run at once. The others wait.
	QueriesPerCaller int `mapstructure:"queries_per_caller"`
	QueriesPerSchool int `mapstructure:"queries_per_school"`
	Queries          int `mapstructure:"queries"`
}

// DefaultLimits returns the default limits.
func DefaultLimits() Limits {
	return Limits{CallsPerCaller: 32, Calls: 2048, QueriesPerCaller: 4, QueriesPerSchool: 6, Queries: 8}
}

// Check returns an error if a limit would let no report through.
func (l Limits) Check() error {
	if min(l.CallsPerCaller, l.Calls, l.QueriesPerCaller, l.QueriesPerSchool, l.Queries) < 1 {
		return errors.New("each of limits.reports must be at least 1")
	}
	return nil
}

// limiter admits calls, and gives their queries turns. A query waits among its caller's, then among its school's, and only then
// among everyone's. So it never waits behind more than a share of any other caller or school.
type limiter struct {
	limits                Limits
	calls                 *quota.Limiter
	callers, schools, all *quota.Turns
}

// These keys mark the context of an admitted call with its caller's scope, and that of a query which has its turn.
type (
	admittedKey struct{}
	turnKey     struct{}
)

func newLimiter(limits Limits) *limiter {
	return &limiter{
		limits: limits, calls: quota.New(int64(limits.CallsPerCaller), int64(limits.Calls)),
		callers: quota.NewTurns(limits.QueriesPerCaller), schools: quota.NewTurns(limits.QueriesPerSchool), all: quota.NewTurns(limits.Queries),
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
		return context.WithValue(ctx, admittedKey{}, caller), func() { l.calls.Release(caller.ID(), 1) }, nil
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
	caller, _ := ctx.Value(admittedKey{}).(scope.Scope)
	endTurn, err := quota.AwaitAll(ctx,
		quota.Turn{In: l.callers, Key: caller.ID()}, quota.Turn{In: l.schools, Key: caller.Group()}, quota.Turn{In: l.all})
	if err != nil {
		return ctx, nil, err
	}
	return context.WithValue(ctx, turnKey{}, true), endTurn, nil
}
