package reconcile

import (
	"context"
	"log/slog"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// Schedule says when campaigns that have changed are reconciled without being asked.
type Schedule struct {
	// Interval is the least time between two runs of one campaign. Zero turns the schedule off.
	Interval time.Duration
	// Quiet is how long a campaign must have gone unchanged. One that never does waits for a whole Interval.
	Quiet  time.Duration
	Repair bool
}

const (
	scheduleActor = "schedule"
	longestTick   = 30 * time.Second
)

// watch is what the schedule remembers of a campaign that needs a run. Losing it only delays the run.
type watch struct {
	changes int64
	// since is when the wait for a run began, and changed is when the counter was last seen to rise.
	since, changed time.Time
	// tried is when a run was last queued or recorded, so that one that fails is not repeated at once.
	tried time.Time
}

func (s Schedule) due(w *watch, now time.Time) bool {
	return now.Sub(w.tried) >= s.Interval && (now.Sub(w.changed) >= s.Quiet || now.Sub(w.since) >= max(s.Interval, s.Quiet))
}

// RunSchedule queues runs, one at a time, until ctx ends. One server should call it, under a lease, but two do no harm.
func (s *Service) RunSchedule(ctx context.Context, schedule Schedule) {
	if schedule.Interval == 0 {
		return
	}
	watches := map[fitness.CampaignID]*watch{}
	wait.Every(ctx, min(schedule.Interval/2, longestTick), func() {
		if err := s.queueDue(ctx, schedule, watches); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot schedule a reconciliation", "error", err)
		}
	})
}

// queueDue queues a run of the campaign that has waited longest, unless the last one has not ended.
func (s *Service) queueDue(ctx context.Context, schedule Schedule, watches map[fitness.CampaignID]*watch) error {
	states, err := s.Catalog.UnreconciledReports(ctx)
	if err != nil {
		return err
	}
	runs, err := s.Catalog.Reconciliations(ctx)
	if err != nil {
		return err
	}
	ended := map[fitness.CampaignID]time.Time{}
	for _, run := range runs {
		ended[run.Campaign] = run.Ended
	}
	now := time.Now()
	var next fitness.CampaignID
	for _, state := range states {
		w := watches[state.Campaign]
		if w == nil {
			w = new(watch)
			watches[state.Campaign] = w
		}
		if last := ended[state.Campaign]; last.After(w.tried) {
			w.tried = last
		}
		if w.changes != state.Changes {
			w.changes, w.changed = state.Changes, now
		}
		if !w.since.After(w.tried) {
			w.since = now
		}
		if schedule.due(w, now) && (next == 0 || w.since.Before(watches[next].since)) {
			next = state.Campaign
		}
	}
	if next == 0 {
		return nil
	}
	_, err = s.Reconcile(ctx, scheduleActor, next, &pb.ReconcileDetails{Scheduled: true, Repair: schedule.Repair})
	if apperr.IsKind(err, apperr.Exists) {
		return nil
	}
	watches[next].tried = now
	return err
}
