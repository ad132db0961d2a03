package reports

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

const (
	// idlePollInterval is how often the refresher checks for changes that another server delivered.
	idlePollInterval = time.Second
	// busyPollInterval replaces idlePollInterval until busyPeriod after a campaign was last due.
	busyPollInterval = 50 * time.Millisecond
	busyPeriod       = 2 * time.Second
	retryDelay       = time.Second
	// cleanUpInterval is how often expired snapshots are dropped.
	cleanUpInterval = 20 * time.Second
	// maxBuilds is how many bases may be built at once. With two, one large campaign does not hold up the others.
	maxBuilds = 2
)

// RunRefresher publishes new snapshots of due campaigns until ctx ends. Run it under a lease, on one server at a time. A
// second refresher does no harm: if two start from the same state, only one snapshot is published.
func (s *Service) RunRefresher(ctx context.Context) {
	r := newRefresher(s)
	defer r.awaitBuilds()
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

// refresher is the state of RunRefresher. Losing the state only costs time, so it is not stored.
type refresher struct {
	*Service
	cooldowns map[fitness.CampaignID]*cooldown
	// builds has the bases that are being built in the background.
	builds map[fitness.CampaignID]*build
	// cutoffsBehind is true while the cutoff of some snapshot may still advance.
	cutoffsBehind        bool
	lastDue, lastCleanUp time.Time
}

func newRefresher(s *Service) *refresher {
	return &refresher{Service: s, cooldowns: map[fitness.CampaignID]*cooldown{}, builds: map[fitness.CampaignID]*build{}, cutoffsBehind: true}
}

// refreshOnce refreshes due campaigns, advances cutoffs and cleans up. It returns how long to wait before the next call.
func (r *refresher) refreshOnce(ctx context.Context, failing bool) (time.Duration, error) {
	if failing {
		// Finding a cutoff scans the outbox, which grows during an outage. Skip the scan until ClickHouse is back.
		if err := r.warehouse.Ping(ctx); err != nil {
			return 0, err
		}
	}
	err := errors.Join(r.publishFinishedBuilds(ctx), r.refreshDue(ctx))
	if r.cutoffsBehind {
		r.cutoffsBehind = !r.advanceCutoffs(ctx)
	}
	if time.Since(r.lastCleanUp) > cleanUpInterval {
		r.lastCleanUp = time.Now()
		// A base that is being built will need the changes since its start.
		err = errors.Join(err, r.cleanUpSnapshots(ctx, r.lastCleanUp), r.catalog.ForgetReportChanges(ctx, slices.Collect(maps.Keys(r.builds))))
	}
	if time.Since(r.lastDue) < busyPeriod {
		return busyPollInterval, err
	}
	return idlePollInterval, err
}

func (r *refresher) refreshDue(ctx context.Context) error {
	due, err := r.catalog.DueReports(ctx)
	// Campaigns take turns to build. Otherwise those whose builds keep failing could take every slot.
	slices.SortStableFunc(due, func(a, b store.ReportState) int {
		return r.cooldownOf(a.Campaign).build.ended.Compare(r.cooldownOf(b.Campaign).build.ended)
	})
	for _, state := range due {
		if state.ShortAt == state.Changes || state.Held() {
			continue // ClickHouse lost data and has received nothing since, or a rebuild job is refilling it
		}
		r.lastDue = time.Now()
		// Continue after an error, so that one failing campaign does not block the others.
		err = errors.Join(err, r.refreshCampaign(ctx, state))
	}
	return err
}

// refreshCampaign extends the published snapshot if it can, and otherwise starts to build a new base.
func (r *refresher) refreshCampaign(ctx context.Context, state store.ReportState) error {
	cooldown := r.cooldownOf(state.Campaign)
	started := time.Now()
	cooldown.observe(state, started)
	if !cooldown.mayExtend(started) {
		return nil
	}
	extended, err := r.extendPublished(ctx, state)
	if err != nil {
		return err
	}
	if extended == nil {
		if r.builds[state.Campaign] == nil && len(r.builds) < maxBuilds && cooldown.mayBuild(started) {
			return r.startBuild(ctx, state.Campaign, r.buildBase)
		}
		return nil
	}
	cooldown.extension, r.cutoffsBehind = spanSince(started), true
	if extended.NeedsCompaction() && len(r.builds) == 0 && cooldown.mayCompact(time.Now()) {
		return r.startBuild(ctx, state.Campaign, r.compact)
	}
	return nil
}

func (r *refresher) cooldownOf(campaign fitness.CampaignID) *cooldown {
	if r.cooldowns[campaign] == nil {
		r.cooldowns[campaign] = new(cooldown)
	}
	return r.cooldowns[campaign]
}

func (r *refresher) startBuild(ctx context.Context, campaign fitness.CampaignID, run func(context.Context, *build)) error {
	b, err := r.newBuild(ctx, campaign)
	if err != nil {
		return err
	}
	r.builds[campaign] = b
	go func() {
		defer r.wakeRefresher()
		defer close(b.done)
		run(ctx, b)
	}()
	return nil
}

func (r *refresher) publishFinishedBuilds(ctx context.Context) (err error) {
	for campaign, b := range r.builds {
		select {
		case <-b.done:
			delete(r.builds, campaign)
			err = errors.Join(err, r.publishBuild(ctx, b))
			r.cooldownOf(campaign).build, r.cutoffsBehind = spanSince(b.started), true
		default:
		}
	}
	return err
}

func (r *refresher) awaitBuilds() {
	for _, b := range r.builds {
		<-b.done
	}
}
