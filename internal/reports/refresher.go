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
	// idlePoll is how soon the refresher learns of a change that another server delivered.
	idlePoll = time.Second
	// busyPoll is how often it looks again at campaigns that are due but resting.
	busyPoll   = 100 * time.Millisecond
	retryDelay = time.Second
	// tidyInterval is how often snapshots that nobody can read any more are dropped.
	tidyInterval = 20 * time.Second
)

// Run rebuilds the snapshots of campaigns that are due, until ctx ends. One server at a time should
// call it, under a lease, but two do no harm: of snapshots built from the same state, one is published.
func (s *Service) Run(ctx context.Context) {
	r := refresher{Service: s, paces: map[fitness.CampaignID]*pace{}, unsettled: true}
	var failing bool
	for {
		delay, err := r.step(ctx, failing)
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

// refresher is what Run remembers between steps. Losing it costs only time.
type refresher struct {
	*Service
	paces map[fitness.CampaignID]*pace
	// restUntil keeps rebuilds of all campaigns together from taking more than half the time.
	restUntil time.Time
	// unsettled is set while some snapshot's cutoff may still advance.
	unsettled bool
	tidied    time.Time
}

// step does what is due, and returns how long to wait before the next.
func (r *refresher) step(ctx context.Context, failing bool) (time.Duration, error) {
	if failing {
		// The outbox grows during an outage, so it is not asked for a cutoff until that is of use.
		if err := r.warehouse.Ping(ctx); err != nil {
			return 0, err
		}
	}
	resting, err := r.rebuildDue(ctx)
	if r.unsettled {
		r.unsettled = !r.settle(ctx)
	}
	if time.Since(r.tidied) > tidyInterval {
		r.tidied = time.Now()
		err = errors.Join(err, r.tidy(ctx, r.tidied))
	}
	if resting {
		return busyPoll, err
	}
	return idlePoll, err
}

func (r *refresher) rebuildDue(ctx context.Context) (resting bool, err error) {
	due, err := r.catalog.DueReports(ctx)
	began := time.Now()
	rested := began.After(r.restUntil)
	for _, state := range due {
		if state.ShortAt == state.Changes || state.Held() {
			continue // nothing has arrived since it was found short, or it is being refilled
		}
		p := r.paces[state.Campaign]
		if p == nil {
			p = new(pace)
			r.paces[state.Campaign] = p
		}
		started := time.Now()
		ready, awaited := p.ready(state, started) && rested, state.Awaited > max(state.Covered, state.ShortAt)
		if !ready && !awaited {
			resting = true
			continue
		}
		// One campaign that cannot be built must not hold up the rest.
		err = errors.Join(err, r.rebuild(ctx, state))
		p.took, p.ended = time.Since(started), time.Now()
		r.restUntil, r.unsettled = p.ended.Add(min(p.ended.Sub(began), maxRest)), true
	}
	return resting, err
}

// rebuild builds a snapshot of everything that the state has counted, and publishes it.
func (s *Service) rebuild(ctx context.Context, state store.ReportState) error {
	started := time.Now()
	record, err := s.recordFor(ctx, state)
	if err != nil {
		return err
	}
	// The serial says how old an unpublished snapshot is, and rises even if the clock does not.
	id := analytics.SnapshotID{Campaign: state.Campaign, Serial: max(time.Now().UnixMicro(), state.Published+1)}
	built, err := s.warehouse.BuildSnapshot(ctx, id)
	if err != nil {
		_ = s.warehouse.DropSnapshot(ctx, id) // or every retry would leave a table for tidy
		return err
	}
	if built.Revisions < state.Revisions {
		if !state.Short() {
			slog.ErrorContext(ctx, "ClickHouse has lost scorecards; the report waits for `fitledger rebuild`", "campaign", state.Campaign)
		}
		return errors.Join(s.catalog.MarkReportShort(ctx, state), s.warehouse.DropSnapshot(ctx, id))
	}
	record.Serial, record.Cells, record.Standards, record.Bands = id.Serial, built.Cells, built.Standards, built.Bands
	record.Refreshed = time.Now()
	_, err = s.catalog.PublishReport(ctx, state, started, record, built.Revisions)
	return err
}

// recordFor returns the cutoff and parked count of a snapshot that is about to be built.
// With a shard out of reach, they stay those of the published one.
func (s *Service) recordFor(ctx context.Context, state store.ReportState) (store.ReportSnapshot, error) {
	if d, err := s.delivered(ctx, state.Campaign); err == nil {
		return store.ReportSnapshot{Cutoff: d.cutoff, Parked: d.parked}, nil
	}
	previous, _, err := s.catalog.ReportSnapshot(ctx, state.Campaign, state.Published)
	return store.ReportSnapshot{Cutoff: previous.Cutoff, Parked: previous.Parked}, err
}

// Rests between two rebuilds of one campaign. A rebuild uses every core, so the rest grows with it.
const (
	minRest = 500 * time.Millisecond
	maxRest = 15 * time.Second
	// A campaign is being loaded in bulk while this many scorecards wait, and more keep coming.
	bulkChanges = 2000
	bulkQuiet   = 750 * time.Millisecond
)

// pace decides when a campaign that keeps changing is rebuilt again.
type pace struct {
	took  time.Duration
	ended time.Time
	// changes is the last reading of the counter, and rose is when that was first seen.
	changes int64
	rose    time.Time
}

func (p *pace) ready(state store.ReportState, now time.Time) bool {
	if state.Changes != p.changes {
		p.changes, p.rose = state.Changes, now
	}
	rest := max(p.took, minRest)
	if state.Changes-max(state.Covered, state.ShortAt) >= bulkChanges && now.Sub(p.rose) < bulkQuiet {
		rest *= 10
	}
	return now.Sub(p.ended) >= min(rest, maxRest)
}
