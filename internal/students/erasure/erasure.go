// Package erasure removes a student's name, numbers and measurements from every store.
//
// Order matters. Tombstones go first, so that no replay can bring anything
// back. Then the outbox is drained and parked events are scrubbed, and only
// then are old versions purged. Every step can be repeated.
package erasure

import (
	"context"
	"maps"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

const kind = "erasure"

// Catalog is what erasure needs from the catalog.
type Catalog interface {
	Student(ctx context.Context, id fitness.StudentID) (fitness.Student, error)
	CampaignIDs(ctx context.Context) ([]fitness.CampaignID, error)
	EraseStudent(ctx context.Context, id fitness.StudentID) error
	ScrubFiles(ctx context.Context) error
}

// Reports removes an erased student's values from ClickHouse.
type Reports interface {
	PurgeStudent(ctx context.Context, caller scope.Scope, student fitness.StudentID) error
}

// Eraser submits and runs erasures.
type Eraser struct {
	Catalog Catalog
	Router  *shardrouter.Router
	Ledger  *ledger.Ledger
	Reports Reports
	Jobs    *jobs.Queue
}

// Kind is the kind of job to register.
func (e *Eraser) Kind() jobs.Kind { return jobs.Kind{Name: kind, Run: e.run, MustFinish: true} }

// Submit queues the erasure of a student. It may be repeated, as after restoring a backup.
func (e *Eraser) Submit(ctx context.Context, caller scope.Scope, student fitness.StudentID) (jobs.Job, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return jobs.Job{}, err
	}
	if _, err := e.Catalog.Student(ctx, student); err != nil {
		return jobs.Job{}, err
	}
	return e.Jobs.Submit(ctx, jobs.Spec{Kind: kind, Details: &pb.ErasureDetails{StudentId: int32(student)}, Creator: caller.Actor()})
}

func (e *Eraser) run(ctx context.Context, run *jobs.Run) error {
	var details pb.ErasureDetails
	if err := run.Load(&details, nil); err != nil {
		return err
	}
	student, system := fitness.StudentID(details.GetStudentId()), scope.System(run.Job.Creator)
	if err := e.forgetIdentity(ctx, run, student); err != nil {
		return err
	}
	// The second round catches a write that had looked the student up just
	// before, and an event that was replayed just before it could be scrubbed.
	for range 2 {
		tombstones, err := e.writeTombstones(ctx, system, student)
		if err != nil {
			return err
		}
		details.Scorecards = int32(len(tombstones))
		if err := run.Save(ctx, jobs.Update{Stage: "erasing", Details: &details}); err != nil {
			return err
		}
		if err := e.flush(ctx, tombstones); err != nil {
			return err
		}
	}
	if err := run.Save(ctx, jobs.Update{Stage: "purging"}); err != nil {
		return err
	}
	if err := e.Reports.PurgeStudent(ctx, system, student); err != nil {
		return err
	}
	return e.scrubFiles(ctx)
}

func (e *Eraser) forgetIdentity(ctx context.Context, run *jobs.Run, id fitness.StudentID) error {
	student, err := e.Catalog.Student(ctx, id)
	if err != nil {
		return err
	}
	if err := run.Purge(ctx, student.Identity); err != nil {
		return err
	}
	return e.Catalog.EraseStudent(ctx, id)
}

// writeTombstones turns each of the student's scorecards into a tombstone. The shard drops its history in the same transaction.
func (e *Eraser) writeTombstones(ctx context.Context, system scope.Scope, student fitness.StudentID) ([]fitness.Scorecard, error) {
	campaigns, err := e.Catalog.CampaignIDs(ctx)
	if err != nil {
		return nil, err
	}
	ids := make([]fitness.CardID, len(campaigns))
	for i, campaign := range campaigns {
		ids[i] = fitness.NewCardID(campaign, student)
	}
	cards, err := e.Ledger.Cards(ctx, system, ids)
	if err != nil {
		return nil, err
	}
	var tombstones []fitness.Scorecard
	for _, id := range slices.Sorted(maps.Keys(cards)) {
		outcomes, err := e.Ledger.Commit(ctx, &ledger.Write{
			Scope: system, Campaign: id.Campaign(), Cause: fitness.ByErasure, Maintenance: true,
			Edits: []ledger.Edit{{Student: student, Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
				card.Withdraw(fitness.Erased, fitness.FromHand)
				return nil, nil
			}}},
		})
		if err != nil {
			return nil, err
		}
		tombstones = append(tombstones, outcomes[0].Card)
	}
	return tombstones, nil
}

// flush returns once no event holds what the tombstones replaced, and both views hold the tombstones.
func (e *Eraser) flush(ctx context.Context, tombstones []fitness.Scorecard) error {
	for i := range tombstones {
		id := tombstones[i].ID
		err := jobs.Await(ctx, "the outbox to drain", func(ctx context.Context) error {
			return e.Ledger.AwaitDelivery(ctx, id.Campaign(), store.CampaignView, store.StudentView, store.Analytics)
		})
		if err != nil {
			return err
		}
		for _, shard := range e.Router.Map().AllShards() {
			if err := shard.ScrubParked(ctx, id); err != nil {
				return err
			}
		}
		for _, d := range []store.Destination{store.CampaignView, store.StudentView} {
			if err := e.checkView(ctx, d, &tombstones[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkView fails if the tombstone was parked, or lost to a copy that is ahead of its shard.
func (e *Eraser) checkView(ctx context.Context, d store.Destination, tombstone *fitness.Scorecard) error {
	return e.Router.Route(ctx, func(m *shardrouter.Map) error {
		held, err := m.View(d, tombstone.ID).Revisions(ctx, d, []fitness.CardID{tombstone.ID})
		if err == nil && held[tombstone.ID] != tombstone.Revision {
			return apperr.Errorf(apperr.Precondition, "TOMBSTONE_MISSING",
				"the %s did not take a tombstone; reconcile campaign %d with repair, then erase again", d, tombstone.ID.Campaign())
		}
		return err
	})
}

func (e *Eraser) scrubFiles(ctx context.Context) error {
	// A move under way holds a second copy of some rows, from before the tombstones.
	if err := e.Router.AwaitMove(ctx); err != nil {
		return err
	}
	errs := []error{e.Catalog.ScrubFiles(ctx)}
	for _, shard := range e.Router.Map().AllShards() {
		errs = append(errs, shard.ScrubFiles(ctx))
	}
	for _, view := range e.Router.Map().AllViews() {
		errs = append(errs, view.ScrubFiles(ctx))
	}
	return apperr.First(errs...)
}
