package monitor

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"
)

// checkInterval is the shortest pause between two runs of a sharedCheck.
const checkInterval = 200 * time.Millisecond

// A sharedCheck runs one check for all the callers that wait for it, so its cost does not grow with their number. A caller
// who comes during the pause waits for the next run, and so never gets an old answer.
type sharedCheck[T any] struct {
	running singleflight.Group
	ended   time.Time
}

// run returns check's answer, or ctx's error. It gives check probeTimeout.
func (s *sharedCheck[T]) run(ctx context.Context, check func(context.Context) (T, error)) (T, error) {
	done := s.running.DoChan("", func() (any, error) {
		time.Sleep(checkInterval - time.Since(s.ended))
		defer func() { s.ended = time.Now() }()
		// One caller's cancellation must not fail the others.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
		defer cancel()
		return check(ctx)
	})
	select {
	case result := <-done:
		return result.Val.(T), result.Err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
