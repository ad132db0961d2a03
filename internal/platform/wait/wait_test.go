package wait

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// These tests run on synctest's clock, so their times are exact and cost nothing.

func TestPeriodicLoopsStopWithTheirContext(t *testing.T) {
	callsOf := func(loop func(context.Context, time.Duration, func())) (calls []time.Duration) {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 150*time.Second)
			defer cancel()
			start := time.Now()
			loop(ctx, time.Minute, func() { calls = append(calls, time.Since(start)) })
		})
		return calls
	}
	assert.Equal(t, []time.Duration{time.Minute, 2 * time.Minute}, callsOf(Every))
	assert.Equal(t, []time.Duration{0, time.Minute, 2 * time.Minute}, callsOf(NowAndEvery))
}

func TestUntilBacksOffWithoutAddingMuchDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, polls := time.Now(), 0
		err := Until(t.Context(), time.Millisecond, time.Minute, func() (bool, error) {
			polls++
			return time.Since(start) >= 10*time.Second, nil
		})
		assert.NoError(t, err)
		assert.Less(t, polls, 100)
		assert.LessOrEqual(t, time.Since(start), 11*time.Second)
	})
}

func TestUntilStopsAtAnErrorOrADeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		broken := errors.New("broken")
		assert.ErrorIs(t, Until(ctx, time.Second, time.Minute, func() (bool, error) { return false, broken }), broken)
		assert.ErrorIs(t, Until(ctx, time.Second, time.Minute, func() (bool, error) { return false, nil }), context.DeadlineExceeded)
	})
}
