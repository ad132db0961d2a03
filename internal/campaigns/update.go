package campaigns

import (
	"context"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Updater renames campaigns and corrects their dates.
type Updater struct {
	catalog Catalog
	ledger  *ledger.Ledger
	queue   *jobs.Queue
}

// NewUpdater returns an Updater, and registers its kind of job.
func NewUpdater(catalog Catalog, l *ledger.Ledger, queue *jobs.Queue) *Updater {
	s := &Updater{catalog, l, queue}
	queue.Register(jobs.Kind{Name: dateCorrectionKind, Run: s.runDateCorrection, MustFinish: true})
	return s
}

// Update asks to rename a campaign, to correct its date, or to change its deadline.
type Update struct {
	Name ledger.Optional[string]
	Date ledger.Optional[fitness.Date]
	// Deadline 0 removes the deadline.
	Deadline ledger.Optional[fitness.Date]
	Reason   string
	DryRun   bool
}

func (u Update) applyTo(c *fitness.Campaign) error {
	c.Name = strings.TrimSpace(u.Name.Or(c.Name))
	c.SetDate(u.Date.Or(c.Date))
	c.Deadline = u.Deadline.Or(c.Deadline)
	return apperr.First(c.CheckExists(), fitness.RequireText("name", c.Name, fitness.MaxNameLength))
}

// Update changes a campaign, even a locked one. dateJob is the id of the job that copies the date to the scorecards, or
// 0 if none is needed.
func (s *Updater) Update(ctx context.Context, caller scope.Scope, id fitness.CampaignID, u Update) (_ fitness.Campaign, dateJob int64, _ error) {
	if err := apperr.First(caller.Require(scope.Administer), fitness.CheckText("reason", u.Reason, fitness.MaxNoteLength)); err != nil {
		return fitness.Campaign{}, 0, err
	}
	before, err := s.catalog.Campaign(ctx, id)
	after := before
	if err := apperr.First(err, u.applyTo(&after)); err != nil || u.DryRun {
		return after, 0, err
	}
	// The job is queued before the catalog changes, so that a crash cannot leave a corrected date without a job.
	// Repeating a date correction queues another job, which finishes the work of a job that was cancelled before it
	// began.
	if u.Date.Set && after.FirstDate != 0 {
		job, err := s.submitDateCorrection(ctx, caller, before, u)
		if err != nil {
			return after, 0, err
		}
		dateJob = job.ID
	}
	defer s.ledger.InvalidateCampaign(id)
	after, err = s.catalog.ChangeCampaign(ctx, id, fitness.Audit{Actor: caller.Actor(), Reason: u.Reason}, u.applyTo)
	return after, dateJob, err
}
