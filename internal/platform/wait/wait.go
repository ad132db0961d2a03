// Package wait provides a sleep, a periodic loop, a poll and a retry delay. Each wait stops when its context ends.
package wait

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Sleep returns nil once d has passed, or ctx's error if ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Every sleeps for interval and then calls work, over and over, until ctx ends.
func Every(ctx context.Context, interval time.Duration, work func()) {
	for Sleep(ctx, interval) == nil {
		work()
	}
}

// NowAndEvery is Every with a first call before the first sleep.
func NowAndEvery(ctx context.Context, interval time.Duration, work func()) {
	work()
	Every(ctx, interval, work)
}

// Until calls check until check reports true or fails. The interval between calls grows from first to longest. It grows
// slowly, so polling lengthens a long wait by about a tenth at most.
func Until(ctx context.Context, first, longest time.Duration, check func() (done bool, err error)) error {
	delay := backoff.ExponentialBackOff{InitialInterval: first, Multiplier: 1.1, MaxInterval: longest}
	for {
		if done, err := check(); done || err != nil {
			return err
		}
		if err := Sleep(ctx, delay.NextBackOff()); err != nil {
			return err
		}
	}
}

// Backoff returns the delays between retries. They double from first to longest, with jitter, so that
// callers who failed together do not retry together.
func Backoff(first, longest time.Duration) backoff.BackOff {
	return &backoff.ExponentialBackOff{InitialInterval: first, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: longest}
}
