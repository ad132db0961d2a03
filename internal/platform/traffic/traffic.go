// Package traffic slows bulk work down while a server is busy answering people. Go has no priorities for goroutines, so an
// import that runs at full speed would make every call wait for a core.
package traffic

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// For each core, a server is busy above busyCallsPerSecond, and bulk work then writes busyRowsPerSecond in all.
const (
	busyCallsPerSecond = 100
	busyRowsPerSecond  = 500
	// window is the period over which calls are counted.
	window = 250 * time.Millisecond
	// busyPeriod is how long a server counts as busy after a busy window.
	busyPeriod = 2 * time.Second
)

// Gauge counts a server's calls, and paces its bulk work. It is safe for concurrent use.
type Gauge struct {
	busyCalls int
	rows      *rate.Limiter

	mu                     sync.Mutex
	calls                  int
	byGroup                map[string]int
	windowStart, busyUntil time.Time
}

// NewGauge returns the Gauge of a server with some cores.
func NewGauge(cores int) *Gauge {
	rowsPerSecond := busyRowsPerSecond * cores
	return &Gauge{
		busyCalls: int(float64(busyCallsPerSecond*cores) * window.Seconds()),
		rows:      rate.NewLimiter(rate.Limit(rowsPerSecond), rowsPerSecond/4), byGroup: map[string]int{},
	}
}

// CountCall records a call that was answered. A group of callers, such as a school, counts for at most half of what makes a
// server busy, so it cannot slow everyone's imports alone. Calls with an empty group all count.
func (g *Gauge) CountCall(group string, now time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if now.Sub(g.windowStart) >= window {
		g.windowStart, g.calls = now, 0
		clear(g.byGroup)
	}
	if g.byGroup[group]++; group != "" && g.byGroup[group] > g.busyCalls/2 {
		return
	}
	if g.calls++; g.calls > g.busyCalls {
		g.busyUntil = now.Add(busyPeriod)
	}
}

// Busy reports whether many calls have come lately.
func (g *Gauge) Busy(now time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return now.Before(g.busyUntil)
}

// GiveWay waits until bulk work may write some rows. It returns at once unless the server is busy.
func (g *Gauge) GiveWay(ctx context.Context, rows int) error {
	for ; rows > 0 && g.Busy(time.Now()); rows -= g.rows.Burst() {
		if err := g.rows.WaitN(ctx, min(rows, g.rows.Burst())); err != nil {
			return err
		}
	}
	return nil
}
