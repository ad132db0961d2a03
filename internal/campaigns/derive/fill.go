package derive

import (
	"context"
	"iter"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
)

const (
	// cardsPerBatch is about one page of a scan. The scorecards have no results, so a batch is still a short transaction.
	cardsPerBatch = 2500
	// maxPlanAge is how long a batch's students stay usable. It is well below the delay of a rename's second pass, which
	// therefore finds any scorecard that was written with the old name.
	maxPlanAge = 2 * time.Second
)

// checkpoint is where a job resumes. Its JSON is a stored format.
type checkpoint struct {
	// After is the id of the last scorecard that a promotion has read, or of the last school that a spot check has sampled.
	After int64 `json:"after"`
}

// planner decides who goes on the new campaign's rosters.
type planner interface {
	// batches yields the source's students, starting after a checkpoint. It leaves each batch's moves to plan.
	batches(ctx context.Context, after int64) iter.Seq2[batch, error]
	// plan returns the moves of the source's scorecards, from what the catalog says now.
	plan(ctx context.Context, cards []fitness.Scorecard) ([]move, error)
}

// batch is the students of one commit.
type batch struct {
	cards []fitness.Scorecard
	// passedOver are only counted.
	passedOver []move
	// checkpoint is 0 if the job cannot resume right after this batch.
	checkpoint int64

	moves     []move
	plannedAt time.Time
}

// fill is one run of a job that fills a campaign's rosters.
type fill struct {
	*Service
	planner
	run    *jobs.Run
	system scope.Scope
	cause  fitness.Cause
	// details are saved with each checkpoint, and contain total.
	details proto.Message
	total   *pb.RosterCounts
	// bySchool is set only in a dry run.
	bySchool schoolCounts
}

// fillRosters runs a job to its end. A dry run saves no checkpoint, and so starts again if it is interrupted.
func (f *fill) fillRosters(ctx context.Context, from checkpoint, dryRun bool) error {
	stage := "enrolling"
	if dryRun {
		stage, f.bySchool = "counting", schoolCounts{}
	}
	if err := f.run.Save(ctx, jobs.Update{Stage: stage}); err != nil {
		return err
	}
	switch err := f.processBatches(ctx, from); {
	case apperr.ReasonOf(err) == fitness.ReasonCampaignLocked:
		return jobs.RetryLater("the campaign is locked; its rosters are filled when it is reopened")
	case err != nil:
		return err
	case dryRun:
		return f.saveSchoolCounts(ctx)
	}
	return jobs.AwaitViews(ctx, f.ledger, f.run.Job.Campaign)
}

// processBatches reads and plans the next batch while the previous one commits.
func (f *fill) processBatches(ctx context.Context, from checkpoint) error {
	group, ctx := errgroup.WithContext(ctx)
	planned := make(chan batch)
	group.Go(panics.Recovering(func() error {
		defer close(planned)
		for b, err := range f.batches(ctx, from.After) {
			if err == nil {
				err = f.planBatch(ctx, &b)
			}
			if err != nil {
				return err
			}
			select {
			case planned <- b:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	}))
	group.Go(panics.Recovering(func() error {
		for b := range planned {
			if err := f.processBatch(ctx, &b); err != nil {
				return err
			}
		}
		return nil
	}))
	return group.Wait()
}

func (f *fill) planBatch(ctx context.Context, b *batch) (err error) {
	b.plannedAt = time.Now()
	b.moves, err = f.plan(ctx, b.cards)
	return err
}

func (f *fill) processBatch(ctx context.Context, b *batch) error {
	if f.bySchool != nil {
		f.count(b)
		return f.run.Save(ctx, jobs.Update{Done: f.total.GetSourceCount()})
	}
	if err := jobs.AwaitViewBacklog(ctx, f.ledger, f.run.Job.Campaign); err != nil {
		return err
	}
	if time.Since(b.plannedAt) > maxPlanAge {
		if err := f.planBatch(ctx, b); err != nil {
			return err
		}
	}
	if err := f.beforeCommit(); err != nil {
		return err
	}
	if err := f.enrol(ctx, b.moves); err != nil {
		return err
	}
	if err := f.afterCommit(); err != nil {
		return err
	}
	if f.count(b); b.checkpoint == 0 {
		return nil
	}
	return f.run.Save(ctx, jobs.Update{Done: f.total.GetSourceCount(), Details: f.details, Checkpoint: checkpoint{b.checkpoint}})
}

// enrol writes the scorecards of the students who are to be enrolled, and corrects the fate of those who were not. It never
// touches a scorecard that exists, even as a tombstone. So it is safe to repeat, and an upload that came first stands.
func (f *fill) enrol(ctx context.Context, moves []move) error {
	write := &ledger.Write{Scope: f.system, Campaign: f.run.Job.Campaign, Cause: f.cause, Edits: make([]ledger.Edit, 0, len(moves))}
	written := make([]*move, 0, len(moves))
	for i := range moves {
		if m := &moves[i]; m.fate == enrolled {
			written = append(written, m)
			write.Edits = append(write.Edits, ledger.Edit{Student: m.student.ID, Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
				if card.Revision == 0 {
					card.Enrol(m.student.Identity, m.to)
					card.ReplaceIdentity(&m.student)
				}
				return nil, nil
			}})
		}
	}
	outcomes, err := f.ledger.Commit(ctx, write)
	if err != nil {
		return err
	}
	var existing []*move
	for i, m := range written {
		if outcomes[i].Err != nil { // the student has just been erased or merged
			m.fate = skipped
		} else if outcomes[i].Before.Revision != 0 {
			existing = append(existing, m)
		}
	}
	return f.markKept(ctx, existing)
}

// markKept takes the moves whose scorecard already existed. History tells which of them this job wrote in an earlier run,
// which saves storing an outcome for every student.
func (f *fill) markKept(ctx context.Context, existing []*move) error {
	ids := make([]fitness.CardID, len(existing))
	for i, m := range existing {
		ids[i] = fitness.NewCardID(f.run.Job.Campaign, m.student.ID)
	}
	histories, err := f.ledger.Histories(ctx, f.system, ids)
	if err != nil {
		return err
	}
	for i, history := range histories {
		if len(history.Entries) == 0 || history.Entries[0].Job != jobs.Ref(f.run.Job) {
			existing[i].fate = kept
		}
	}
	return nil
}
