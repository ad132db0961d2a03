package server

import (
	"cmp"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/listen"
	"github.com/fitledger/fitledger/internal/platform/quota"
)

// Limits bound what calls hold at once in one server. A zero field gets its value from [DefaultLimits].
type Limits struct {
	// Calls counts the calls in progress, Streams those of them that stream, and Downloads the streams that send a file.
	Calls, Streams, Downloads quota.Shares
	// BodyMiB is the memory for requests, and for responses that wait for their client.
	BodyMiB     quota.Shares
	Connections listen.ConnectionLimits
	// ListsPerCaller and ListsPerSchool are how many List calls may run at once. The others wait.
	ListsPerCaller, ListsPerSchool int
	// StallTimeout is how long a client may take to send or read 64 KiB.
	StallTimeout time.Duration
}

// DefaultLimits returns the default limits.
func DefaultLimits() Limits {
	return Limits{
		Calls:        quota.Shares{PerCaller: 256, PerSchool: 1024, Total: 3000},
		Streams:      quota.Shares{PerCaller: 128, PerSchool: 256, Total: 1000},
		Downloads:    quota.Shares{PerCaller: 8, PerSchool: 12, Total: 32},
		BodyMiB:      quota.Shares{PerCaller: 48, PerSchool: 64, Total: 192},
		Connections:  listen.ConnectionLimits{PerAddress: 2500, Total: 8000},
		StallTimeout: time.Minute,

		ListsPerCaller: 4, ListsPerSchool: 8,
	}
}

func (l Limits) withDefaults() Limits {
	d := DefaultLimits()
	return Limits{
		Calls: cmp.Or(l.Calls, d.Calls), Streams: cmp.Or(l.Streams, d.Streams), Downloads: cmp.Or(l.Downloads, d.Downloads),
		BodyMiB: cmp.Or(l.BodyMiB, d.BodyMiB), Connections: cmp.Or(l.Connections, d.Connections),
		ListsPerCaller: cmp.Or(l.ListsPerCaller, d.ListsPerCaller), ListsPerSchool: cmp.Or(l.ListsPerSchool, d.ListsPerSchool),
		StallTimeout: cmp.Or(l.StallTimeout, d.StallTimeout),
	}
}

// Health checks and reflection have pools of their own, so that no other traffic can crowd them out. Health checks have no
// total, which other addresses could use up.
var (
	healthCheckShares  = quota.Shares{PerSchool: 100}
	publicStreamShares = quota.Shares{PerSchool: 16, Total: 128}
)

var (
	errTooManyCalls     = retryLater(apperr.Errorf(apperr.Exhausted, "TOO_MANY_CALLS", "too many calls are in progress; try again when some have ended"))
	errTooManyStreams   = retryLater(apperr.Errorf(apperr.Exhausted, "TOO_MANY_STREAMS", "too many uploads, downloads and watches are open; try again when some have ended"))
	errTooManyDownloads = retryLater(apperr.Errorf(apperr.Exhausted, "TOO_MANY_DOWNLOADS", "too many downloads are in progress; try again when some have ended"))
	errTooManyBytes     = retryLater(apperr.Errorf(apperr.Exhausted, "TOO_MANY_BYTES", "too much data is being sent at once; try again when some calls have ended"))
)

func retryLater(err *apperr.Error) error {
	err.Metadata = map[string]string{"retry_after_seconds": "1"}
	return err
}

// A holder is who a call is counted for.
type holder struct{ caller, group string }

func holderOf(caller auth.Principal) holder { return holder{caller.ID, caller.Scope.Group()} }

// anonymousAt returns the holder of calls without a known caller. One address may be a whole school, so it is a group.
func anonymousAt(address string) holder { return holder{group: address} }

// A pool is one limited resource.
type pool struct {
	callers, groups *quota.Limiter
	refusal         error
	refusals        prometheus.Counter
}

func (p *pool) acquire(who holder, n int64) error {
	if !p.tryAcquire(who, n) {
		p.refusals.Inc()
		return p.refusal
	}
	return nil
}

func (p *pool) tryAcquire(who holder, n int64) bool {
	// The caller's share comes first, so that a caller who is over it never holds any of the others', even for a moment.
	if who.caller != "" && p.callers.Acquire(who.caller, n) != nil {
		return false
	}
	err := p.groups.Acquire(who.group, n)
	if err != nil && who.caller != "" {
		p.callers.Release(who.caller, n)
	}
	return err == nil
}

// overdraw takes units that cannot be refused. Past a limit they count only for their caller, who must not use up the total.
func (p *pool) overdraw(who holder, n int64) (release func()) {
	if p.tryAcquire(who, n) {
		return func() { p.release(who, n) }
	}
	shares, key := p.callers, who.caller
	if key == "" { // only its address can stop an anonymous client, whose responses are small
		shares, key = p.groups, who.group
	}
	shares.Overdraw(key, n)
	return func() { shares.Release(key, n) }
}

func (p *pool) release(who holder, n int64) {
	p.groups.Release(who.group, n)
	if who.caller != "" {
		p.callers.Release(who.caller, n)
	}
}

// pools has all that calls can hold. Calls without a token have their own, so they cannot crowd out those with one.
type pools struct {
	calls, streams, downloads, bytes *pool
	anonymousCalls, anonymousBytes   *pool
	healthChecks, publicStreams      *pool
	http2Requests                    *pool
	lists                            *listTurns
	compressedBytes                  *quota.Limiter
	connections                      *listen.Connections
}

func newPools(opts Options) (*pools, error) {
	refusals := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "fitledger_limit_refusals_total", Help: "Calls refused because a limit was reached, by limit.",
	}, []string{"limit"})
	errs := []error{opts.Metrics.Register(refusals)}
	reportUse := func(name string, used func() float64) {
		errs = append(errs, opts.Metrics.Register(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "fitledger_limit_used", Help: "How much of a limit is in use.", ConstLabels: prometheus.Labels{"limit": name},
		}, used)))
	}
	newPool := func(name string, shares quota.Shares, unit int64, refusal error) *pool {
		p := &pool{
			callers: quota.New(shares.PerCaller*unit, 0), groups: quota.New(shares.PerSchool*unit, shares.Total*unit),
			refusal: refusal, refusals: refusals.WithLabelValues(name),
		}
		reportUse(name, func() float64 { return float64(p.groups.Used()) / float64(unit) })
		return p
	}
	limits := opts.Limits
	p := &pools{
		calls:          newPool("calls", limits.Calls, 1, errTooManyCalls),
		streams:        newPool("streams", limits.Streams, 1, errTooManyStreams),
		downloads:      newPool("downloads", limits.Downloads, 1, errTooManyDownloads),
		bytes:          newPool("body_mib", limits.BodyMiB, 1<<20, errTooManyBytes),
		anonymousCalls: newPool("anonymous_calls", limits.Calls, 1, errTooManyCalls),
		anonymousBytes: newPool("anonymous_body_mib", limits.BodyMiB, 1<<20, errTooManyBytes),
		healthChecks:   newPool("health_checks", healthCheckShares, 1, errTooManyCalls),
		publicStreams:  newPool("anonymous_streams", publicStreamShares, 1, errTooManyStreams),
		http2Requests:  newPool("http2_requests", quota.Shares{PerSchool: int64(limits.Connections.PerAddress)}, 1, errTooManyCalls),

		lists:           newListTurns(limits),
		compressedBytes: quota.New(limits.BodyMiB.PerSchool<<20, limits.BodyMiB.Total<<20),
		connections:     listen.NewConnections(limits.Connections, opts.TrustedProxies),
	}
	reportUse("connections", func() float64 { return float64(p.connections.Open()) })
	return p, errors.Join(errs...)
}

// A claim is what one call holds. It is not safe for concurrent use.
type claim struct {
	who   holder
	slots []*pool
	// memory is the pool that bytes come from. It is nil if the call's bytes are not counted here.
	memory *pool
	bytes  int64
	// holdUnsent counts a response until gRPC has sent it. It is nil for the gateway, which always reads.
	holdUnsent func(bytes int) (release func())
	// lists is nil if the call takes no turn here. releaseTurn is set while it has one.
	lists       *listTurns
	releaseTurn func()
}

// take takes one unit of each pool.
func (c *claim) take(pools ...*pool) error {
	for _, p := range pools {
		if err := p.acquire(c.who, 1); err != nil {
			return err
		}
		c.slots = append(c.slots, p)
	}
	return nil
}

func (c *claim) takeBytes(n int) error {
	if c.memory == nil || n == 0 {
		return nil
	}
	if err := c.memory.acquire(c.who, int64(n)); err != nil {
		return err
	}
	c.bytes += int64(n)
	return nil
}

func (c *claim) releaseBytes() {
	if c.bytes > 0 {
		c.memory.release(c.who, c.bytes)
		c.bytes = 0
	}
}

func (c *claim) release() {
	c.releaseBytes()
	for _, p := range c.slots {
		p.release(c.who, 1)
	}
	c.endTurn()
	c.slots = nil
}
