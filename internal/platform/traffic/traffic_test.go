package traffic

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// The test runs on synctest's clock, so it takes no real time.
func TestBulkWorkIsPacedOnlyWhileCallsAreMany(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewGauge(2)
		timeToWrite := func(rows int) time.Duration {
			start := time.Now()
			require.NoError(t, g.GiveWay(t.Context(), rows))
			return time.Since(start)
		}
		callForASecond := func(calls int) {
			for range calls {
				g.CountCall("", time.Now())
				time.Sleep(time.Second / time.Duration(calls))
			}
		}
		callForASecond(200)
		require.Zero(t, timeToWrite(100_000))

		callForASecond(250)
		require.Equal(t, time.Second, timeToWrite(1250), "250 rows go at once, and then 1,000 a second")
		require.LessOrEqual(t, timeToWrite(100_000), busyPeriod, "the pace ends when the calls do")
		require.Zero(t, timeToWrite(100_000))
	})
}

func TestOneSchoolAloneCannotMakeAServerBusy(t *testing.T) {
	g, now := NewGauge(2), time.Now()
	for range 10_000 {
		g.CountCall("school:1", now)
		g.CountCall("school:2", now)
	}
	require.False(t, g.Busy(now))
	g.CountCall("school:3", now)
	require.True(t, g.Busy(now))
}
