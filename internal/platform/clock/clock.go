// Package clock limits the harm of a system clock that is, or was, wrong.
package clock

import (
	"sync"
	"time"
)

const (
	// tolerance is how far the system's clock may run ahead of the elapsed time without counting as a jump.
	tolerance = time.Minute
	// probation is how long a jump must last before it is believed.
	probation = 24 * time.Hour
)

var (
	started = time.Now()
	system  = guard{origin: started.Round(0)}
)

// Trusted is for work that deletes old data. It returns the time, but ignores a forward jump of the system's clock until the
// jump has lasted a day. It is never later than time.Now. It cannot know of a jump from before the process started.
func Trusted() time.Time {
	now := time.Now()
	return system.trusted(now.Round(0), now.Sub(started))
}

// InFuture reports whether a stored time is so far after now that the clock which gave it was fast.
func InFuture(stored, now time.Time) bool { return stored.Sub(now) > tolerance }

// LongestLease returns the most time that another server's lease can have left, unless a fast clock took it. own is this
// server's lease duration, and other servers' may be longer.
func LongestLease(own time.Duration) time.Duration { return max(2*own, 10*time.Minute) }

// guard compares the system's clock with the monotonic one.
type guard struct {
	mu sync.Mutex
	// origin is the trusted time at which the process started.
	origin time.Time
	// ahead is set while the system's clock is ahead, and aheadSince is the elapsed time when that was first seen.
	ahead      bool
	aheadSince time.Duration
}

func (g *guard) trusted(now time.Time, elapsed time.Duration) time.Time {
	g.mu.Lock()
	defer g.mu.Unlock()
	if expected := g.origin.Add(elapsed); now.Sub(expected) > tolerance {
		if !g.ahead {
			g.ahead, g.aheadSince = true, elapsed
		}
		if elapsed-g.aheadSince < probation {
			return expected
		}
	}
	g.origin, g.ahead = now.Add(-elapsed), false
	return now
}
