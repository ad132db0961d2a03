package merge

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// checkpoint is the last campaign whose results were copied and counted. It is a stored format: a JSON number.
type checkpoint fitness.CampaignID

// mergeRun is one worker's run of a merge job.
type mergeRun struct {
	*Merger
	job     *jobs.Run
	system  scope.Scope
	details pb.MergeDetails
	copied  checkpoint
	source  fitness.StudentID
	target  fitness.Student
	items   map[fitness.ItemID]*fitness.Item
}

func (m *Merger) run(ctx context.Context, job *jobs.Run) error {
	r := &mergeRun{Merger: m, job: job, system: scope.System(job.Job.Creator)}
	if err := job.Load(&r.details, &r.copied); err != nil {
		return err
	}
	if err := r.joinInCatalog(ctx); err != nil {
		return err
	}
	// The campaigns are listed after the catalog's change. A campaign that is created later gets no write for the source.
	campaigns, err := m.catalog.CampaignIDs(ctx)
	if err != nil {
		return err
	}
	if err := job.Save(ctx, jobs.Update{Stage: "merging", Total: int64(len(campaigns))}); err != nil {
		return err
	}
	var changed []fitness.CampaignID
	for i, campaign := range campaigns {
		hadScorecard, err := r.mergeCampaign(ctx, campaign, int64(i+1))
		if err != nil {
			return err
		}
		if hadScorecard {
			changed = append(changed, campaign)
		}
	}
	if err := m.identities.CopyIdentities(ctx, r.system, []fitness.StudentID{r.target.ID}); err != nil {
		return err
	}
	if err := job.Save(ctx, jobs.Update{Done: int64(len(campaigns))}); err != nil {
		return err
	}
	return r.awaitViews(ctx, changed)
}

// joinInCatalog points the source at the target. Before that, it repeats Submit's checks, because the job may have
// waited. A failure up to this point changes nothing. After it, the merge always goes on to its end.
func (r *mergeRun) joinInCatalog(ctx context.Context) error {
	r.source = fitness.StudentID(r.details.GetStudentId())
	plan, err := r.Preview(ctx, r.system, r.source, fitness.StudentID(r.details.GetIntoStudentId()))
	if err != nil {
		return err
	}
	if r.items, r.target = plan.items, plan.Target; plan.Source.MergedInto != 0 {
		return nil
	}
	if !plan.isWithin(r.job.Job.School, r.details.GetSchoolIds()) {
		return errOtherSchool
	}
	if err := apperr.First(plan.checkDecided(&r.details), r.claimSchools(ctx, plan)); err != nil {
		return err
	}
	r.target, err = r.catalog.ChangeStudentPair(ctx, r.source, plan.Target.ID, joinStudents)
	return err
}

// mergeCampaign takes the three steps in one campaign, and reports whether the source ever had a scorecard there.
func (r *mergeRun) mergeCampaign(ctx context.Context, campaign fitness.CampaignID, done int64) (hadScorecard bool, err error) {
	sealed, err := r.seal(ctx, campaign)
	if err != nil || !sealed.Live() {
		return sealed.School != 0, err
	}
	if checkpoint(campaign) > r.copied {
		if err := r.copyResults(ctx, &sealed); err != nil {
			return true, err
		}
		r.copied = checkpoint(campaign)
		if err := r.job.Save(ctx, jobs.Update{Done: done, Details: &r.details, Checkpoint: r.copied}); err != nil {
			return true, err
		}
	}
	_, err = r.commit(ctx, sealed.ID, "", ledger.Edit{Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
		card.Withdraw(fitness.Withdrawn, fitness.FromImport)
		return nil, nil
	}})
	return true, err
}

// seal closes the source's scorecard to writes, and returns it. If the source has none in an open campaign, seal writes
// a tombstone, because a write that looked the source up before the catalog's change could still create one.
func (r *mergeRun) seal(ctx context.Context, id fitness.CampaignID) (fitness.Scorecard, error) {
	campaign, err := r.catalog.Campaign(ctx, id)
	if err != nil {
		return fitness.Scorecard{}, err
	}
	outcome, err := r.commit(ctx, fitness.NewCardID(id, r.source), "", ledger.Edit{Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
		if card.Presence == 0 && ledger.CheckOpen(campaign) == nil {
			card.Presence = fitness.Withdrawn
		}
		if card.MergedInto == 0 {
			card.MergedInto = r.target.ID
		}
		return nil, nil
	}})
	return outcome.Card, err
}

// copyResults adds a sealed scorecard's results to the target's scorecard, and counts them in the job's details.
//
// The write has a request id, so a repeat cannot undo what a person has changed since. Its note is a stored format: a
// MergeDetails with this scorecard's results and conflicts.
func (r *mergeRun) copyResults(ctx context.Context, sealed *fitness.Scorecard) error {
	campaign, ref := sealed.ID.Campaign(), jobs.Ref(r.job.Job)
	options, target := &pb.MergeDetails{Choices: r.details.GetChoices(), Keep: r.details.GetKeep()}, r.target
	requestID := fmt.Sprintf("merge:%d:%d", ref.ID, ref.Created)
	apply := func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
		if !card.Live() {
			card.Enrol(sealed.Identity, sealed.Placement)
			card.IdentityVersion, card.PlacedByHand = 0, sealed.PlacedByHand
			card.ReplaceIdentity(&target)
		}
		taken, conflicts := compareResults(sealed, card)
		var note pb.MergeDetails
		for _, item := range conflicts {
			decided := &pb.DecidedConflict{CampaignId: int32(campaign), Item: r.items[item].Code}
			if decided.Kept = choiceFor(options, campaign, decided.GetItem()); !isSide(decided.GetKept()) {
				decided.Kept, decided.Unforeseen = pb.MergeSide_MERGE_SIDE_INTO, true
			}
			other := sealed
			if decided.GetKept() == pb.MergeSide_MERGE_SIDE_STUDENT {
				taken, other = append(taken, item), card
			}
			decided.OtherDataId, decided.OtherVersion = int64(other.ID.Result(item)), other.Result(item).Version
			note.Conflicts = append(note.Conflicts, decided)
		}
		for _, item := range taken {
			card.Record(sealed.Result(item).Reading(), sealed.Result(item).Source)
		}
		note.Results = int32(len(taken))
		return proto.Marshal(&note)
	}
	outcome, err := r.commit(ctx, fitness.NewCardID(campaign, target.ID), requestID, ledger.Edit{Apply: apply, Confirms: sealed.ConfirmsByMerge})
	var note pb.MergeDetails
	if err := apperr.First(err, proto.Unmarshal(outcome.Note, &note)); err != nil {
		return err
	}
	r.details.Scorecards++
	r.details.Results += note.GetResults()
	r.details.Conflicts = append(r.details.Conflicts, note.GetConflicts()...)
	return nil
}

// commit applies one edit. It ignores the campaign's lock, which was checked before the merge began: a campaign that is
// locked later must not leave the child's results split between two records.
func (r *mergeRun) commit(
	ctx context.Context, id fitness.CardID, requestID string, edit ledger.Edit,
) (ledger.Outcome, error) {
	edit.Student = id.Student()
	outcomes, err := r.ledger.Commit(ctx, &ledger.Write{
		Scope: r.system, Campaign: id.Campaign(), Cause: fitness.ByMerge, Reason: fmt.Sprintf("student %d merged into %d", r.source, r.target.ID),
		RequestID: requestID, IgnoreLock: true, Edits: []ledger.Edit{edit},
	})
	return outcomes[0], apperr.First(err, outcomes[0].Err)
}

func (r *mergeRun) awaitViews(ctx context.Context, campaigns []fitness.CampaignID) error {
	for _, campaign := range campaigns {
		if err := jobs.AwaitViews(ctx, r.ledger, campaign); err != nil {
			return err
		}
	}
	return nil
}
