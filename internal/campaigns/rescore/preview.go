package rescore

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
)

// savePreview counts what rescoring would change, and saves the counts in the job's details. It writes no scorecard.
func (r *Rescorer) savePreview(ctx context.Context, run *jobs.Run, std *fitness.Standard, details *pb.RescoreDetails) error {
	if err := run.Save(ctx, jobs.Update{Stage: "counting"}); err != nil {
		return err
	}
	preview := &pb.RescorePreview{}
	for page, err := range r.ledger.Scan(ctx, scope.System(run.Job.Creator), run.Job.Campaign, 0) {
		if err != nil {
			return err
		}
		for i := range page {
			if page[i].Live() {
				addToPreview(preview, &page[i], std)
			}
		}
	}
	details.Preview = preview
	update := jobs.Update{Total: preview.GetScorecards(), Details: details}
	if details.GetDryRun() {
		update.Done = update.Total
	}
	return run.Save(ctx, update)
}

func addToPreview(preview *pb.RescorePreview, card *fitness.Scorecard, std *fitness.Standard) {
	preview.Scorecards++
	if !std.Covers(card.Sex, card.Grade) {
		preview.Uncovered++
	}
	rescored := card.Clone()
	std.Score(&rescored)
	for _, after := range rescored.Results {
		switch before := card.Result(after.Item); {
		case before.Rating == after.Rating:
		case after.Scored():
			preview.ChangedScores++
		case after.Item == fitness.TotalItem:
			preview.LostTotals++
			preview.LostScores++
		default:
			preview.LostScores++
		}
	}
}
