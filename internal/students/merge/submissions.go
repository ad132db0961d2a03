package merge

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
)

// Changes reports whether a job is a merge that has started, and may change the school's scorecards. A submission would leave
// the child's results split between two records.
func Changes(job jobs.Job, school fitness.SchoolID) bool {
	var details pb.MergeDetails
	return job.Kind == jobKind && job.Fence > 0 && proto.Unmarshal(job.Details, &details) == nil &&
		(job.School == 0 || job.School == school || slices.Contains(details.GetSchoolIds(), int32(school)))
}

// claimSchools is checkSchoolsOpen for a job that has started. Once it passes, the schools cannot submit until the job has ended.
func (m *Merger) claimSchools(ctx context.Context, plan *Plan) error {
	for i := range plan.Campaigns {
		if err := m.catalog.AwaitSubmissions(ctx, plan.Campaigns[i].Campaign.ID); err != nil {
			return err
		}
	}
	return m.checkSchoolsOpen(ctx, plan)
}

// checkSchoolsOpen refuses a plan that would change a scorecard of a school that has submitted. Unlike a campaign's lock, nobody
// can override that.
func (m *Merger) checkSchoolsOpen(ctx context.Context, plan *Plan) error {
	for i := range plan.Campaigns {
		step := &plan.Campaigns[i]
		schools := []fitness.SchoolID{step.Source.School}
		if step.Target.Live() {
			schools = append(schools, step.Target.School)
		}
		if err := m.ledger.CheckSchoolsOpen(ctx, step.Campaign.ID, schools...); err != nil {
			return err
		}
	}
	return nil
}
