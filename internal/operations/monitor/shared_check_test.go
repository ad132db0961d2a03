package monitor

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAFloodOfCallersSharesFewChecks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shared sharedCheck[int]
		var runs int
		check := func(context.Context) (int, error) { runs++; return runs, nil }
		_, _ = shared.run(t.Context(), check)
		var callers sync.WaitGroup
		for range 100 {
			callers.Go(func() {
				for last, end := 1, time.Now().Add(5*checkInterval); time.Now().Before(end); {
					answer, err := shared.run(t.Context(), check)
					assert.NoError(t, err)
					assert.Greater(t, answer, last, "an answer is never old")
					last = answer
				}
			})
		}
		callers.Wait()
		assert.Equal(t, 6, runs)
	})
}

func TestACallerWhoLeavesDoesNotFailTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shared sharedCheck[bool]
		check := func(ctx context.Context) (bool, error) { time.Sleep(time.Second); return true, ctx.Err() }
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		_, err := shared.run(impatient, check)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		_, err = shared.run(t.Context(), check)
		assert.NoError(t, err)
	})
}
