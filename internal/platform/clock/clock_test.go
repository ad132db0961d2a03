package clock

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAForwardJumpIsBelievedOnlyAfterADay(t *testing.T) {
	const year = 365 * 24 * time.Hour
	origin := time.Date(2026, 9, 1, 8, 0, 0, 0, time.UTC)
	g := guard{origin: origin}
	for _, step := range []struct {
		name                 string
		elapsed, wrong, want time.Duration
	}{
		{"a small adjustment", time.Hour, time.Second, time.Second},
		{"a jump", 2 * time.Hour, year, time.Second},
		{"its correction", 20 * time.Hour, 0, 0},
		{"another jump", 30 * time.Hour, year, 0},
		{"within the day", 53 * time.Hour, year, 0},
		{"after the day", 54 * time.Hour, year, year},
		{"a jump back", 55 * time.Hour, 0, 0},
	} {
		actual := origin.Add(step.elapsed)
		assert.Equal(t, step.want, g.trusted(actual.Add(step.wrong), step.elapsed).Sub(actual), step.name)
	}
	assert.False(t, Trusted().After(time.Now()))
}
