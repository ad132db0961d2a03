package reports

import (
	"time"

	"github.com/fitledger/fitledger/store"
)

// A cooldown is the pause between two builds of one campaign's snapshot. A build uses every core, so a longer build
// gets a longer cooldown.
const (
	minCooldown = 500 * time.Millisecond
	maxCooldown = 15 * time.Second
	// A campaign counts as being bulk-loaded while at least bulkLoadChanges changes are waiting, and the newest arrived
	// within bulkLoadQuietTime.
	bulkLoadChanges   = 2000
	bulkLoadQuietTime = 750 * time.Millisecond
)

// cooldown decides when the snapshot of a campaign that keeps changing may be built again.
type cooldown struct {
	buildTime  time.Duration
	buildEnded time.Time
	// changes is the last value read from the change counter, and changedAt is when that value was first read.
	changes   int64
	changedAt time.Time
}

// over reports whether the cooldown has ended. A bulk load makes the cooldown ten times as long, up to maxCooldown.
func (c *cooldown) over(state store.ReportState, now time.Time) bool {
	if state.Changes != c.changes {
		c.changes, c.changedAt = state.Changes, now
	}
	length := max(c.buildTime, minCooldown)
	if state.Changes-max(state.Covered, state.ShortAt) >= bulkLoadChanges && now.Sub(c.changedAt) < bulkLoadQuietTime {
		length *= 10
	}
	return now.Sub(c.buildEnded) >= min(length, maxCooldown)
}
