package main

import (
	"context"
	"errors"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// revert reverts a campaign's only import. Like an import's, its time includes the refresh of the report.
func (d *deployment) revert(ctx context.Context, c *campaign) (time.Duration, error) {
	imports, err := pb.NewJobServiceClient(d.Admin).ListJobs(ctx, &pb.ListJobsRequest{Kind: "import", CampaignId: c.id})
	if err := errors.Join(err, expect("the number of imports", len(imports.GetJobs()), 1)); err != nil {
		return 0, err
	}
	start := time.Now()
	job, err := pb.NewRevertServiceClient(d.Admin).RevertImport(ctx, &pb.RevertImportRequest{JobId: imports.GetJobs()[0].GetId()})
	if err == nil {
		job, err = d.awaitJob(ctx, job)
	}
	if err == nil {
		_, err = d.refresh(ctx, c)
	}
	if err != nil {
		return 0, err
	}
	took := time.Since(start)
	jumps, _, err := d.reportedJumps(ctx, c)
	return took, errors.Join(err,
		expect("the number of students withdrawn", int(job.GetRevert().GetStudentsWithdrawn()), c.students), expect("the number of jumps left", jumps, 0))
}
