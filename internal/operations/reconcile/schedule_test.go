package reconcile

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestScheduleWaitsForQuietButNotForEver(t *testing.T) {
	t.Parallel()
	now := time.Now()
	ago := func(minutes int) time.Time { return now.Add(-time.Duration(minutes) * time.Minute) }
	schedule := Schedule{Interval: time.Hour, Quiet: 10 * time.Minute}
	assert.False(t, schedule.due(&watch{since: ago(30), changed: ago(9)}, now), "an import has only just ended")
	assert.True(t, schedule.due(&watch{since: ago(30), changed: ago(10)}, now))
	assert.False(t, schedule.due(&watch{since: ago(30), changed: ago(30), tried: ago(59)}, now), "it was compared recently")
	assert.True(t, schedule.due(&watch{since: ago(60), changed: now, tried: ago(61)}, now), "it never stops changing")
}
