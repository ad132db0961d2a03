package reconcile

import (
	"context"
	"log/slog"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// Schedule says when to reconcile changed campaigns automatically.
type Schedule struct {
	// Interval is the minimum time between two comparisons of one campaign. Zero turns the schedule off.
	Interval time.Duration
	// Quiet is how long a campaign must stay unchanged first. A campaign that keeps changing is compared after a full Interval.
	Quiet  time.Duration
	Repair bool
}

const (
	scheduleActor    = "schedule"
	maxCheckInterval = 30 * time.Second
)

// campaignTimers are what the scheduler remembers about a campaign that needs a comparison. They are kept only in
// memory, because losing them merely delays the comparison.
type campaignTimers struct {
	changes int64
	// waitingSince is when the campaign began to need a comparison. lastChanged is when changes was last seen to rise.
	waitingSince, lastChanged time.Time
	// lastTried is when a comparison was last queued or finished. It keeps a failed comparison from being repeated at once.
	lastTried time.Time
}

// noteEnded takes in when the last comparison ended. It ignores a time in the future, which was recorded while a clock was fast.
func (t *campaignTimers) noteEnded(ended, now time.Time) {
	if t.lastTried.After(now) {
		t.lastTried = time.Time{}
	}
	if ended.After(t.lastTried) && !ended.After(now) {
		t.lastTried = ended
	}
}

func (s Schedule) due(timer *campaignTimers, now time.Time) bool {
	return now.Sub(timer.lastTried) >= s.Interval && (now.Sub(timer.lastChanged) >= s.Quiet || now.Sub(timer.waitingSince) >= max(s.Interval, s.Quiet))
}

// RunSchedule queues comparisons, one at a time, until ctx ends. Only one server should run it, under a
// lease, but a second does no harm.
func (s *Service) RunSchedule(ctx context.Context, schedule Schedule) {
	if schedule.Interval == 0 {
		return
	}
	timers := map[fitness.CampaignID]*campaignTimers{}
	wait.Every(ctx, min(schedule.Interval/2, maxCheckInterval), func() {
		if err := s.queueDue(ctx, schedule, timers); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot schedule a reconciliation", "error", err)
		}
	})
}

// queueDue queues a comparison of the due campaign that has waited longest, unless an earlier job is unfinished.
func (s *Service) queueDue(ctx context.Context, schedule Schedule, timers map[fitness.CampaignID]*campaignTimers) error {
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
		timer := timers[state.Campaign]
		if timer == nil {
			timer = new(campaignTimers)
			timers[state.Campaign] = timer
		}
		timer.noteEnded(ended[state.Campaign], now)
		if timer.changes != state.Changes {
			timer.changes, timer.lastChanged = state.Changes, now
		}
		if !timer.waitingSince.After(timer.lastTried) {
			timer.waitingSince = now
		}
		if schedule.due(timer, now) && (next == 0 || timer.waitingSince.Before(timers[next].waitingSince)) {
			next = state.Campaign
		}
	}
	if next == 0 {
		return nil
	}
	_, err = s.Reconcile(ctx, scope.System(scheduleActor), next, &pb.ReconcileDetails{Scheduled: true, Repair: schedule.Repair})
	if apperr.IsKind(err, apperr.Exists) {
		return nil
	}
	timers[next].lastTried = now
	return err
}
