// Package rescore scores a campaign under another standard, through the ordinary write path.
package rescore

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
)

const (
	jobKind = "rescore"
	// cardsPerBatch keeps each transaction short, since teachers may be writing too.
	cardsPerBatch = 500
)

// checkpoint is the id of the last scorecard that was rescored. It is a stored format: a JSON number.
type checkpoint fitness.CardID

// Catalog is what rescoring needs from the catalog.
type Catalog interface {
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	Standard(ctx context.Context, ref string) (*fitness.Standard, error)
	CheckNoSchoolClosed(ctx context.Context, campaign fitness.CampaignID) error
}

// Rescorer submits and runs rescoring jobs.
type Rescorer struct {
	catalog Catalog
	ledger  *ledger.Ledger
	queue   *jobs.Queue
}

// New returns a Rescorer, and registers its kind of job.
func New(catalog Catalog, l *ledger.Ledger, queue *jobs.Queue) *Rescorer {
	r := &Rescorer{catalog, l, queue}
	queue.Register(jobs.Kind{Name: jobKind, Run: r.run})
	return r
}

// Request asks to rescore a campaign.
type Request struct {
	Campaign         fitness.CampaignID
	Standard, Reason string
	// DryRun only counts what would change.
	DryRun bool
}

// Submit queues the rescoring of an open campaign. Only one rescoring of a campaign can be queued or running, besides
// dry runs.
func (r *Rescorer) Submit(ctx context.Context, caller scope.Scope, req Request) (jobs.Job, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return jobs.Job{}, err
	}
	campaign, campaignErr := r.catalog.Campaign(ctx, req.Campaign)
	std, err := r.catalog.Standard(ctx, req.Standard)
	stateErr, queueKey := ledger.CheckOpen(campaign), "rescore"
	if req.DryRun {
		stateErr, queueKey = campaign.CheckExists(), "rescore-preview"
	}
	if err := apperr.First(campaignErr, err, stateErr, fitness.CheckText("reason", req.Reason, fitness.MaxNoteLength)); err != nil {
		return jobs.Job{}, err
	}
	// The catalog checks this again when the job changes the standard. A school that submits after that is rescored first.
	if !req.DryRun && std.Ref != campaign.Standard {
		if err := r.catalog.CheckNoSchoolClosed(ctx, campaign.ID); err != nil {
			return jobs.Job{}, err
		}
	}
	details := &pb.RescoreDetails{Standard: std.Ref, FormerStandard: campaign.Standard, Reason: req.Reason, DryRun: req.DryRun}
	return r.queue.Submit(ctx, jobs.Spec{
		Kind: jobKind, Details: details, Creator: caller.Actor(), Title: std.Ref,
		Campaign: campaign.ID, QueueKey: fmt.Sprintf("%s/%d", queueKey, campaign.ID), Unique: !req.DryRun,
	})
}

func (r *Rescorer) run(ctx context.Context, run *jobs.Run) error {
	err := r.rescore(ctx, run)
	if apperr.ReasonOf(err) == fitness.ReasonCampaignLocked {
		return jobs.RetryLater("the campaign is locked; rescoring goes on when it is reopened")
	}
	return err
}

func (r *Rescorer) rescore(ctx context.Context, run *jobs.Run) error {
	var details pb.RescoreDetails
	var after checkpoint
	if err := run.Load(&details, &after); err != nil {
		return err
	}
	std, err := r.catalog.Standard(ctx, details.GetStandard())
	if err != nil {
		return err
	}
	campaign, system := run.Job.Campaign, scope.System(run.Job.Creator)
	if details.GetPreview() == nil && after == 0 {
		if err := r.savePreview(ctx, run, std, &details); err != nil {
			return err
		}
	}
	if details.GetDryRun() {
		return nil
	}
	// Save fails if another worker has taken over the job. That stops a stale worker from undoing a later change of
	// standard.
	if err := run.Save(ctx, jobs.Update{Stage: "rescoring"}); err != nil {
		return err
	}
	// After this call every write is scored under the new standard, so the scan cannot miss a concurrent write.
	_, err = r.ledger.ChangeWriteRules(ctx, system, campaign, details.GetReason(), func(c *fitness.Campaign) error {
		c.Standard = std.Ref
		return ledger.CheckOpen(*c)
	})
	if err != nil {
		return err
	}
	for page, err := range r.ledger.Scan(ctx, system, campaign, fitness.CardID(after)) {
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(page, cardsPerBatch) {
			if err := r.rescoreBatch(ctx, system, std, batch, &details); err != nil {
				return err
			}
			update := jobs.Update{Done: details.GetScorecards(), Details: &details, Checkpoint: checkpoint(batch[len(batch)-1].ID)}
			if err := run.Save(ctx, update); err != nil {
				return err
			}
		}
		if err := jobs.AwaitViews(ctx, r.ledger, campaign); err != nil {
			return err
		}
	}
	return nil
}

func (r *Rescorer) rescoreBatch(ctx context.Context, system scope.Scope, std *fitness.Standard, cards []fitness.Scorecard, details *pb.RescoreDetails) error {
	write := &ledger.Write{Scope: system, Campaign: cards[0].ID.Campaign(), Cause: fitness.ByRescore, Reason: details.GetReason()}
	for i := range cards {
		if !cards[i].Live() {
			continue
		}
		details.Scorecards++
		if !std.Covers(cards[i].Sex, cards[i].Grade) {
			details.Uncovered++
		}
		if cards[i].Standard != std.Ref {
			write.Edits = append(write.Edits, ledger.Touch(cards[i].ID.Student()))
		}
	}
	_, err := r.ledger.Commit(ctx, write) // the outcomes can be ignored: an edit is refused only if its student has just been erased
	return err
}
