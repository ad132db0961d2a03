// Package erasure removes a student's name, numbers and measurements from every store.
//
// The order of the steps matters. Tombstones are written first, so that no replayed event can restore the data. Then
// the outbox is drained and parked events are scrubbed. Only then are old versions purged from ClickHouse. Every step
// can be repeated.
package erasure

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

const jobKind = "erasure"

// Catalog is what erasure needs from the catalog.
type Catalog interface {
	Student(ctx context.Context, id fitness.StudentID) (fitness.Student, error)
	MergedStudents(ctx context.Context, into fitness.StudentID) ([]fitness.StudentID, error)
	CampaignIDs(ctx context.Context) ([]fitness.CampaignID, error)
	AuditPage(ctx context.Context, filter fitness.AuditFilter, before int64, limit int) ([]fitness.AuditEntry, error)
	ClearReasons(ctx context.Context, namesStudent func(reason string, school fitness.SchoolID) bool) error
	ClearGuardianNames(ctx context.Context, namesStudent func(text string, school fitness.SchoolID) bool) error
	EraseStudent(ctx context.Context, id fitness.StudentID) error
	ScrubFiles(ctx context.Context) error
}

// Reports removes an erased student's values from ClickHouse.
type Reports interface {
	PurgeStudent(ctx context.Context, caller scope.Scope, student fitness.StudentID, campaigns []fitness.CampaignID) error
}

// Eraser submits and runs erasures.
type Eraser struct {
	Catalog Catalog
	Router  *shardrouter.Router
	Ledger  *ledger.Ledger
	Reports Reports
	Jobs    *jobs.Queue
}

// Kind returns the kind of job to register with the queue.
func (e *Eraser) Kind() jobs.Kind { return jobs.Kind{Name: jobKind, Run: e.run, MustFinish: true} }

// Submit queues the erasure of a student. A student can be erased again, for example after a backup is restored.
// If the student is being erased already, or requestID repeats an earlier request, it returns that job.
func (e *Eraser) Submit(ctx context.Context, caller scope.Scope, student fitness.StudentID, requestID string) (jobs.Job, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return jobs.Job{}, err
	}
	if _, err := e.Catalog.Student(ctx, student); err != nil {
		return jobs.Job{}, err
	}
	return e.Jobs.SubmitOrJoin(ctx, jobs.Spec{
		Kind: jobKind, Details: &pb.ErasureDetails{StudentId: int32(student)}, Creator: caller.Actor(), CreatorID: caller.ID(),
		QueueKey: fmt.Sprintf("%s/%d", jobKind, student), RequestID: requestID,
	})
}

func (e *Eraser) run(ctx context.Context, run *jobs.Run) error {
	var details pb.ErasureDetails
	if err := run.Load(&details, nil); err != nil {
		return err
	}
	records, err := e.eraseIdentities(ctx, run, fitness.StudentID(details.GetStudentId()))
	if err != nil {
		return err
	}
	details.Scorecards = 0
	for _, student := range records {
		if err := e.eraseScorecards(ctx, run, student, &details); err != nil {
			return err
		}
	}
	return e.scrubFiles(ctx)
}

// eraseScorecards erases one record's scorecards from every store, and adds their number to details.
func (e *Eraser) eraseScorecards(ctx context.Context, run *jobs.Run, student fitness.StudentID, details *pb.ErasureDetails) error {
	system, earlier := scope.System(run.Job.Creator), details.GetScorecards()
	var campaigns []fitness.CampaignID
	// The second pass covers two races: a write that looked the student up just before their identity was erased, and a
	// parked event that was replayed just before it could be scrubbed.
	for range 2 {
		tombstones, err := e.writeTombstones(ctx, system, student)
		if err != nil {
			return err
		}
		campaigns = lists.Map(tombstones, func(card fitness.Scorecard) fitness.CampaignID { return card.ID.Campaign() })
		details.Scorecards = earlier + int32(len(tombstones))
		if err := run.Save(ctx, jobs.Update{Stage: "erasing", Details: details}); err != nil {
			return err
		}
		if err := e.propagateTombstones(ctx, tombstones); err != nil {
			return err
		}
	}
	if err := run.Save(ctx, jobs.Update{Stage: "purging"}); err != nil {
		return err
	}
	if err := e.Reports.PurgeStudent(ctx, system, student, campaigns); err != nil {
		return err
	}
	return run.PurgeLateMentions(ctx, student)
}

// eraseIdentity removes the student's name and numbers from the data of jobs and from reasons, and then from the catalog.
func (e *Eraser) eraseIdentity(ctx context.Context, run *jobs.Run, id fitness.StudentID) error {
	student, err := e.Catalog.Student(ctx, id)
	if err != nil {
		return err
	}
	aliases, err := e.aliasesOf(ctx, scope.System(run.Job.Creator), student)
	if err != nil {
		return err
	}
	if err := run.Purge(ctx, id, aliases, func(job *jobs.Job) bool { return clearJobReason(job, aliases) }); err != nil {
		return err
	}
	if err := e.clearReasons(ctx, aliases); err != nil {
		return err
	}
	if err := e.Catalog.ClearGuardianNames(ctx, aliases.NamedIn); err != nil {
		return err
	}
	return e.Catalog.EraseStudent(ctx, id)
}

// writeTombstones turns each of the student's scorecards into a tombstone. The same transaction deletes the scorecard's
// history.
//
// It also writes a tombstone in each campaign whose rosters are being filled, because that job may have read the student
// before the erasure. It lists those campaigns first: a job that has ended by then has written all its scorecards.
func (e *Eraser) writeTombstones(ctx context.Context, system scope.Scope, student fitness.StudentID) ([]fitness.Scorecard, error) {
	beingFilled, err := e.Jobs.CampaignsBeingFilled(ctx)
	if err != nil {
		return nil, err
	}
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
	for _, id := range ids {
		if _, exists := cards[id]; !exists && !slices.Contains(beingFilled, id.Campaign()) {
			continue
		}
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

// propagateTombstones returns once no pending or parked event contains the erased data, and both views have the
// tombstones.
func (e *Eraser) propagateTombstones(ctx context.Context, tombstones []fitness.Scorecard) error {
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
		for _, destination := range []store.Destination{store.CampaignView, store.StudentView} {
			if err := e.checkView(ctx, destination, &tombstones[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkView returns an error unless the view has the tombstone. The view lacks it if its event was parked, or if the
// view's copy has a higher revision than the shard's.
func (e *Eraser) checkView(ctx context.Context, destination store.Destination, tombstone *fitness.Scorecard) error {
	return e.Router.Route(ctx, func(m *shardrouter.Map) error {
		revisions, err := m.View(destination, tombstone.ID).Revisions(ctx, destination, []fitness.CardID{tombstone.ID})
		if err == nil && revisions[tombstone.ID] != tombstone.Revision {
			return apperr.Errorf(apperr.Precondition, "TOMBSTONE_MISSING",
				"the %s did not take a tombstone; reconcile campaign %d with repair, then erase again", destination, tombstone.ID.Campaign())
		}
		return err
	})
}

// scrubFiles removes what is left of deleted rows in the databases' files.
func (e *Eraser) scrubFiles(ctx context.Context) error {
	// While buckets are moving, the target shard may have copies of rows from before the tombstones.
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
