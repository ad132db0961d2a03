package campaigns

import (
	"context"
	"fmt"
	"maps"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	dateCorrectionKind = "date_correction"
	// cardsPerBatch keeps each transaction short, since teachers may be writing too.
	cardsPerBatch = 500
)

// dateCheckpoint is where a date correction resumes. Its JSON is a stored format.
type dateCheckpoint struct {
	After fitness.CardID `json:"after"`
}

func (s *Updater) submitDateCorrection(ctx context.Context, caller scope.Scope, before fitness.Campaign, u Update) (jobs.Job, error) {
	return s.queue.Submit(ctx, jobs.Spec{
		Kind: dateCorrectionKind, Creator: caller.Actor(), Title: u.Date.Value.String(), Campaign: before.ID,
		Details:  &pb.DateCorrectionDetails{FormerDate: before.Date.String(), Date: u.Date.Value.String(), Reason: u.Reason},
		QueueKey: fmt.Sprintf("date/%d", before.ID),
	})
}

// dateCorrection is one run of the job that copies a corrected date to a campaign's scorecards.
type dateCorrection struct {
	*Updater
	system       scope.Scope
	details      pb.DateCorrectionDetails
	former, date fitness.Date
	isSpotCheck  bool
}

func (s *Updater) runDateCorrection(ctx context.Context, run *jobs.Run) error {
	c := &dateCorrection{Updater: s, system: scope.System(run.Job.Creator)}
	var checkpoint dateCheckpoint
	if err := run.Load(&c.details, &checkpoint); err != nil {
		return err
	}
	ctx = fitness.WithReason(ctx, c.details.GetReason())
	// Save fails if another worker has taken over the job. That stops a stale worker from undoing a later correction.
	if err := run.Save(ctx, jobs.Update{Stage: "correcting"}); err != nil {
		return err
	}
	campaign := run.Job.Campaign
	if err := c.enforceDate(ctx, campaign); err != nil {
		return err
	}
	for page, err := range s.ledger.Scan(ctx, c.system, campaign, checkpoint.After) {
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(page, cardsPerBatch) {
			if err := c.correctBatch(ctx, batch); err != nil {
				return err
			}
			checkpoint.After = batch[len(batch)-1].ID
			if err := run.Save(ctx, jobs.Update{Done: c.details.GetScorecards(), Details: &c.details, Checkpoint: checkpoint}); err != nil {
				return err
			}
		}
		if err := jobs.AwaitViews(ctx, s.ledger, campaign); err != nil {
			return err
		}
	}
	return jobs.AwaitViews(ctx, s.ledger, campaign)
}

// enforceDate returns once every write gets the corrected date, so that the scan cannot miss a concurrent write. It sets
// the date in the catalog too, if the call that queued the job has not got that far.
func (c *dateCorrection) enforceDate(ctx context.Context, id fitness.CampaignID) error {
	former, formerErr := fitness.ParseDate(c.details.GetFormerDate())
	date, err := fitness.ParseDate(c.details.GetDate())
	if err := apperr.First(formerErr, err); err != nil {
		return err
	}
	campaign, err := c.ledger.ChangeWriteRules(ctx, c.system, id, c.details.GetReason(), func(campaign *fitness.Campaign) error {
		if campaign.Date == former {
			campaign.SetDate(date)
		}
		return nil
	})
	c.former, c.date, c.isSpotCheck = former, campaign.Date, campaign.IsSpotCheck()
	return err
}

// correctBatch rewrites tombstones too, because they can be restored. It leaves erased scorecards alone.
func (c *dateCorrection) correctBatch(ctx context.Context, cards []fitness.Scorecard) error {
	if err := c.correctSchoolSince(ctx, cards); err != nil {
		return err
	}
	write := &ledger.Write{Scope: c.system, Campaign: cards[0].ID.Campaign(), Cause: fitness.ByCampaignChange, Reason: c.details.GetReason(), IgnoreLock: true}
	for i := range cards {
		if cards[i].Live() {
			c.details.Scorecards++
		}
		if cards[i].Date != c.date && cards[i].Presence != fitness.Erased {
			write.Edits = append(write.Edits, ledger.Touch(cards[i].ID.Student()))
		}
	}
	_, err := c.ledger.Commit(ctx, write) // the outcomes can be ignored: an edit is refused only if its student has just been erased
	return err
}

// correctSchoolSince corrects SchoolSince for the students who got it from this campaign's wrong date. If it stayed far
// in the future, no later upload could transfer them.
func (c *dateCorrection) correctSchoolSince(ctx context.Context, cards []fitness.Scorecard) error {
	if c.isSpotCheck { // it gives no student a school
		return nil
	}
	cardOf := make(map[fitness.StudentID]*fitness.Scorecard, len(cards))
	for i := range cards {
		cardOf[cards[i].ID.Student()] = &cards[i]
	}
	isWrong := func(student *fitness.Student) bool {
		card, since := cardOf[student.ID], student.SchoolSince
		return !student.Erased && !student.SchoolByHand && student.School == card.School && since != c.date && (since == c.former || since == card.Date)
	}
	students, err := c.catalog.StudentsByID(ctx, slices.Collect(maps.Keys(cardOf)))
	if err != nil {
		return err
	}
	var ids []fitness.StudentID
	for i := range students {
		if isWrong(&students[i]) {
			ids = append(ids, students[i].ID)
		}
	}
	_, err = c.catalog.ChangeStudents(ctx, ids, func(student *fitness.Student) error {
		if isWrong(student) {
			student.SchoolSince = c.date
		}
		return nil
	})
	return err
}
