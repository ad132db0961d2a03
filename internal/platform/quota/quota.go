// Package quota bounds how much of something is in use at once, for each key and in all. It counts within one server.
package quota

import (
	"errors"
	"sync"
)

// The errors of [Limiter.Acquire].
var (
	ErrKeyFull = errors.New("the key's share is in use")
	ErrFull    = errors.New("the total is in use")
)

// Shares is a limit as it is configured: for each caller, for the callers of one school together, and in all.
type Shares struct {
	PerCaller int64 `mapstructure:"per_caller"`
	PerSchool int64 `mapstructure:"per_school"`
	Total     int64 `mapstructure:"total"`
}

// A Limiter hands out units, such as streams or bytes. It is safe for concurrent use.
type Limiter struct {
	perKey, total int64

	mu    sync.Mutex
	used  int64
	byKey map[string]int64
}

// New returns a Limiter that allows perKey units for each key, and total in all. A limit of 0 means no limit.
func New(perKey, total int64) *Limiter {
	return &Limiter{perKey: perKey, total: total, byKey: map[string]int64{}}
}

// Acquire takes n units for a key, or fails at once. The caller must later pass the same values to Release.
func (l *Limiter) Acquire(key string, n int64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.perKey > 0 && l.byKey[key]+n > l.perKey:
		return ErrKeyFull
	case l.total > 0 && l.used+n > l.total:
		return ErrFull
	}
	l.add(key, n)
	return nil
}

// Overdraw takes n units for a key even beyond the limits, for what exists already and cannot be refused.
func (l *Limiter) Overdraw(key string, n int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.add(key, n)
}

// Release gives back units that were taken.
func (l *Limiter) Release(key string, n int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.add(key, -n)
}

func (l *Limiter) add(key string, n int64) {
	l.used += n
	if l.byKey[key] += n; l.byKey[key] == 0 {
		delete(l.byKey, key)
	}
}

// Used returns how many units are in use in all.
func (l *Limiter) Used() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.used
}
