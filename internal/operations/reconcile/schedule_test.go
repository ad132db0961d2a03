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
	assert.False(t, schedule.due(&campaignTimers{waitingSince: ago(30), lastChanged: ago(9)}, now), "an import has only just ended")
	assert.True(t, schedule.due(&campaignTimers{waitingSince: ago(30), lastChanged: ago(10)}, now))
	assert.False(t, schedule.due(&campaignTimers{waitingSince: ago(30), lastChanged: ago(30), lastTried: ago(59)}, now), "the campaign was compared recently")
	assert.True(t, schedule.due(&campaignTimers{waitingSince: ago(60), lastChanged: now, lastTried: ago(61)}, now), "the campaign never stops changing")
}

func TestScheduleIgnoresAComparisonThatEndedWithAFastClock(t *testing.T) {
	t.Parallel()
	now, schedule := time.Now(), Schedule{Interval: time.Hour}
	var timer campaignTimers
	ended := now.Add(24 * time.Hour).Round(0)
	timer.noteEnded(ended, ended)
	assert.False(t, schedule.due(&timer, ended))
	timer.noteEnded(ended, now)
	assert.True(t, schedule.due(&timer, now))
}
