package reports

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

const (
	// idlePollInterval is how often the refresher checks for changes that another server delivered.
	idlePollInterval = time.Second
	// cooldownPollInterval is the polling interval while a due campaign is waiting for its cooldown to end.
	cooldownPollInterval = 100 * time.Millisecond
	retryDelay           = time.Second
	// cleanUpInterval is how often expired snapshots are dropped.
	cleanUpInterval = 20 * time.Second
)

// RunRefresher rebuilds the snapshots of due campaigns until ctx ends. Run it under a lease, on one server at a time. A
// second refresher does no harm: if two build a snapshot from the same state, only one snapshot is published.
func (s *Service) RunRefresher(ctx context.Context) {
	r := refresher{Service: s, cooldowns: map[fitness.CampaignID]*cooldown{}, cutoffsBehind: true}
	var failing bool
	for {
		delay, err := r.refreshOnce(ctx, failing)
		wake := s.wake
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			slog.WarnContext(ctx, "cannot refresh reports; retrying", "error", err)
			delay, wake = retryDelay, nil
		case failing:
			slog.InfoContext(ctx, "reports are being refreshed again")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-wake:
		case <-time.After(delay):
		}
	}
}

// refresher is the state of RunRefresher. The state only affects timing, so it is not stored.
type refresher struct {
	*Service
	cooldowns map[fitness.CampaignID]*cooldown
	// cooldownUntil delays the next rebuild of any campaign, so that rebuilds take at most half of the time.
	cooldownUntil time.Time
	// cutoffsBehind is true while the cutoff of some snapshot may still advance.
	cutoffsBehind bool
	lastCleanUp   time.Time
}

// refreshOnce rebuilds due snapshots, advances cutoffs and cleans up. It returns how long to wait before the next call.
func (r *refresher) refreshOnce(ctx context.Context, failing bool) (time.Duration, error) {
	if failing {
		// Finding a cutoff scans the outbox, which grows during an outage. Skip the scan until ClickHouse is back.
		if err := r.warehouse.Ping(ctx); err != nil {
			return 0, err
		}
	}
	coolingDown, err := r.rebuildDue(ctx)
	if r.cutoffsBehind {
		r.cutoffsBehind = !r.advanceCutoffs(ctx)
	}
	if time.Since(r.lastCleanUp) > cleanUpInterval {
		r.lastCleanUp = time.Now()
		err = errors.Join(err, r.cleanUpSnapshots(ctx, r.lastCleanUp))
	}
	if coolingDown {
		return cooldownPollInterval, err
	}
	return idlePollInterval, err
}

// rebuildDue rebuilds the snapshots of due campaigns. coolingDown is true if it skipped a campaign because of a
// cooldown.
func (r *refresher) rebuildDue(ctx context.Context) (coolingDown bool, err error) {
	due, err := r.catalog.DueReports(ctx)
	roundStart := time.Now()
	sharedCooldownOver := roundStart.After(r.cooldownUntil)
	for _, state := range due {
		if state.ShortAt == state.Changes || state.Held() {
			continue // ClickHouse lost data and has received nothing since, or a rebuild job is refilling it
		}
		campaignCooldown := r.cooldowns[state.Campaign]
		if campaignCooldown == nil {
			campaignCooldown = new(cooldown)
			r.cooldowns[state.Campaign] = campaignCooldown
		}
		started := time.Now()
		cooledDown := campaignCooldown.over(state, started) && sharedCooldownOver
		callerIsWaiting := state.Awaited > max(state.Covered, state.ShortAt) // in Refresh
		if !cooledDown && !callerIsWaiting {
			coolingDown = true
			continue
		}
		// Continue after an error, so that one failing campaign does not block the others.
		err = errors.Join(err, r.buildAndPublish(ctx, state))
		campaignCooldown.buildTime, campaignCooldown.buildEnded = time.Since(started), time.Now()
		busyTime := campaignCooldown.buildEnded.Sub(roundStart)
		r.cooldownUntil = campaignCooldown.buildEnded.Add(min(busyTime, maxCooldown))
		r.cutoffsBehind = true
	}
	return coolingDown, err
}

// buildAndPublish builds and publishes a snapshot that includes every change counted in state.
func (s *Service) buildAndPublish(ctx context.Context, state store.ReportState) error {
	started := time.Now()
	record, err := s.newSnapshotRecord(ctx, state)
	if err != nil {
		return err
	}
	// The serial is a timestamp, so that clean-up can tell an unpublished snapshot's age. It increases even if the
	// clock goes back.
	id := analytics.SnapshotID{Campaign: state.Campaign, Serial: max(time.Now().UnixMicro(), state.Published+1)}
	built, err := s.warehouse.BuildSnapshot(ctx, id)
	if err != nil {
		_ = s.warehouse.DropSnapshot(ctx, id) // otherwise each retry would leave a table behind
		return err
	}
	if built.Revisions < state.Revisions {
		if !state.Short() {
			slog.ErrorContext(ctx, "ClickHouse has lost scorecards; the report waits for `fitledger rebuild`", "campaign", state.Campaign)
		}
		return errors.Join(s.catalog.MarkReportShort(ctx, state), s.warehouse.DropSnapshot(ctx, id))
	}
	record.Serial, record.Cells, record.Standards, record.Bands = id.Serial, built.Cells, built.Standards, built.Bands
	record.Schema, record.Refreshed = built.Schema, time.Now()
	_, err = s.catalog.PublishReport(ctx, state, started, record, built.Revisions)
	return err
}

// newSnapshotRecord returns a record with the cutoff and the parked count for a snapshot that is about to be built. If
// a shard is unavailable, it copies both from the published snapshot.
func (s *Service) newSnapshotRecord(ctx context.Context, state store.ReportState) (store.ReportSnapshot, error) {
	if progress, err := s.deliveryProgress(ctx, state.Campaign); err == nil {
		return store.ReportSnapshot{Cutoff: progress.cutoff, Parked: progress.parked}, nil
	}
	previous, _, err := s.catalog.ReportSnapshot(ctx, state.Campaign, state.Published)
	return store.ReportSnapshot{Cutoff: previous.Cutoff, Parked: previous.Parked}, err
}
