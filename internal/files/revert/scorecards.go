package revert

import (
	"context"
	"errors"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// maxPlanAttempts is how often a scorecard that keeps changing is planned before the job frees its worker.
const maxPlanAttempts = 5

var errPlanIsStale = errors.New("the scorecard has changed since its history was read")

// revertScorecards restores, in batches, every scorecard that the import changed or confirmed.
func (j *revertJob) revertScorecards(ctx context.Context) error {
	for j.checkpoint.Import == 0 {
		if err := j.waitForViewBacklog(ctx); err != nil {
			return err
		}
		ids, next, err := j.ledger.JobCards(ctx, j.scope, j.importJob.ID, j.importJob.Campaign, j.checkpoint.AfterCard, batchSize)
		if err != nil {
			return err
		}
		plans, err := j.revertBatch(ctx, ids)
		if err != nil {
			return err
		}
		if err := j.finishBatch(ctx, ids, plans); err != nil {
			return err
		}
		if j.checkpoint.AfterCard, j.checkpoint.Cards = next, j.checkpoint.Cards+int64(len(ids)); next == 0 {
			j.checkpoint.Import = j.importJob.ID
		}
		if err := j.save(ctx, jobs.Update{}); err != nil {
			return err
		}
	}
	return nil
}

// waitForViewBacklog pauses the revert where an import would pause.
func (j *revertJob) waitForViewBacklog(ctx context.Context) error {
	if j.details.GetDryRun() {
		return nil
	}
	return jobs.AwaitViewBacklog(ctx, j.ledger, j.importJob.Campaign)
}

// revertBatch plans and writes scorecards. A scorecard that changes in between is planned again.
func (j *revertJob) revertBatch(ctx context.Context, ids []fitness.CardID) (map[fitness.CardID]*scorecardPlan, error) {
	plans := make(map[fitness.CardID]*scorecardPlan, len(ids))
	for attempt := 0; len(ids) > 0; attempt++ {
		if attempt == maxPlanAttempts {
			return nil, jobs.RetryLater("waiting for a scorecard that keeps changing")
		}
		timelines, err := j.readTimelines(ctx, ids)
		if err != nil {
			return nil, err
		}
		var edits []ledger.Edit
		for i, t := range timelines {
			// If an earlier run has written the scorecard, its plan is made again only for its counts and lines.
			written := slices.IndexFunc(t, func(s step) bool { return s.cause == fitness.ByRevert && s.job == jobs.Ref(j.run.Job) })
			if written >= 0 {
				t = t[:written]
			}
			plan := planScorecard(t, j.items, j.sender)
			if plans[ids[i]] = plan; written < 0 && len(plan.restores) > 0 && !j.details.GetDryRun() {
				edits = append(edits, ledger.Edit{Student: ids[i].Student(), Apply: plan.apply})
			}
		}
		if ids, err = j.commit(ctx, edits); err != nil {
			return nil, err
		}
	}
	return plans, nil
}

// apply is the plan's edit. The check of the revision also makes it safe to run twice, or late.
func (p *scorecardPlan) apply(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
	if card.Revision != p.current.Revision {
		return nil, errPlanIsStale
	}
	for _, h := range p.restores {
		h.restore(card, h.earlier)
	}
	return nil, nil
}

// commit writes the edits, and returns the scorecards that must be planned again.
func (j *revertJob) commit(ctx context.Context, edits []ledger.Edit) (stale []fitness.CardID, _ error) {
	if len(edits) == 0 {
		return nil, nil
	}
	outcomes, err := j.ledger.Commit(ctx, &ledger.Write{
		Scope: j.scope, Campaign: j.importJob.Campaign, Cause: fitness.ByRevert, Reason: fitness.OriginOf(ctx).Reason, Edits: edits,
	})
	if err != nil {
		return nil, err
	}
	for i := range outcomes {
		switch err := outcomes[i].Err; {
		case errors.Is(err, errPlanIsStale), apperr.ReasonOf(err) == fitness.ReasonStudentErased, apperr.ReasonOf(err) == fitness.ReasonStudentMerged:
			stale = append(stale, fitness.NewCardID(j.importJob.Campaign, edits[i].Student))
		case err != nil:
			return nil, err
		}
	}
	return stale, nil
}

// finishBatch adds a written batch to the counts and lines, and restores the identities on its scorecards.
func (j *revertJob) finishBatch(ctx context.Context, ids []fitness.CardID, plans map[fitness.CardID]*scorecardPlan) error {
	var outdated []fitness.StudentID
	for _, id := range ids {
		plan := plans[id]
		plan.addCounts(j.details)
		j.lines = append(j.lines, plan.lines...)
		if j.details.GetDryRun() && plan.current.Presence != plan.restored.Presence {
			j.offRoster[id] = plan.restored.Presence
		}
		// A scorecard that goes back to another school gets that school's old copy of the identity.
		if plan.cardIdentityDiffers || plan.restored.School != plan.current.School {
			outdated = append(outdated, id.Student())
		}
	}
	return j.restoreIdentities(ctx, outdated)
}
