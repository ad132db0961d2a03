package revert

import (
	"context"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Changes reports whether a job is a revert that has started, and may still change the school's scorecards. A submission would
// leave it half done.
func Changes(job jobs.Job, school fitness.SchoolID) bool {
	var details pb.RevertDetails
	return job.Kind == kind && job.Fence > 0 && (job.School == school || job.School == 0) && job.Stage != stagePublishing &&
		proto.Unmarshal(job.Details, &details) == nil && !details.GetDryRun()
}

// checkSchoolsOpen refuses the revert, before it writes anything, if a school of the import has submitted.
func (j *revertJob) checkSchoolsOpen(ctx context.Context) error {
	campaign := j.importJob.Campaign
	if err := j.catalog.AwaitSubmissions(ctx, campaign); err != nil {
		return err
	}
	if j.importJob.School != 0 {
		return j.ledger.CheckSchoolsOpen(ctx, campaign, j.importJob.School)
	}
	// Finding the schools of an import for several means reading its scorecards, which is needless while all schools are open.
	if err := j.catalog.CheckNoSchoolClosed(ctx, campaign); !apperr.IsKind(err, apperr.Precondition) {
		return err
	}
	schools := map[fitness.SchoolID]bool{}
	for after, more := j.checkpoint.AfterCard, true; more; more = after != 0 {
		ids, next, err := j.ledger.JobCards(ctx, j.scope, j.importJob.ID, campaign, after, batchSize)
		if err != nil {
			return err
		}
		cards, err := j.ledger.Cards(ctx, j.scope, ids)
		if err != nil {
			return err
		}
		for _, card := range cards {
			if card.Live() || card.Presence == fitness.Left {
				schools[card.School] = true
			}
		}
		after = next
	}
	return j.ledger.CheckSchoolsOpen(ctx, campaign, slices.Sorted(maps.Keys(schools))...)
}
