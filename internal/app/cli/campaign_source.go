package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// campaignSourceFlags adds the flags that make a new campaign from another. The returned function completes req from them.
func campaignSourceFlags(cmd *cobra.Command, req *pb.CreateCampaignRequest) func(context.Context, *grpc.ClientConn) error {
	flags, sample := cmd.Flags(), &pb.Sample{}
	flags.Int32Var(&req.PromoteFromId, "promote-from", 0, "carry forward the rosters of the campaign with this id")
	flags.Int32Var(&req.SpotCheckOfId, "spot-check-of", 0, "retest a random sample of the campaign with this id")
	flags.Int32Var(&sample.Size, "sample-size", 0, "in a spot check, the students to draw from each school (default 30)")
	flags.Int32Var(&sample.Percent, "sample-percent", 0, "in a spot check, the share of each school's students to draw, from 1 to 100")
	seed := flags.Uint32("seed", 0, "in a spot check, the number that decides the draw (default: a random one)")
	flags.StringVar(&sample.Region, "region", "", "in a spot check, only the schools of this region")
	schools := flags.StringSlice("school", nil, "in a spot check, only the schools with these codes")
	cmd.MarkFlagsMutuallyExclusive("promote-from", "spot-check-of")
	cmd.MarkFlagsMutuallyExclusive("sample-size", "sample-percent")
	cmd.MarkFlagsMutuallyExclusive("region", "school")
	return func(ctx context.Context, conn *grpc.ClientConn) error {
		// The API takes 0 for a field that is not set.
		for _, name := range []string{"promote-from", "spot-check-of", "sample-size", "sample-percent"} {
			if flags.Changed(name) && flags.Lookup(name).Value.String() == "0" {
				return fmt.Errorf("--%s cannot be 0", name)
			}
		}
		for _, name := range []string{"sample-size", "sample-percent", "seed", "region", "school"} {
			if flags.Changed(name) && req.GetSpotCheckOfId() == 0 {
				return fmt.Errorf("--%s needs --spot-check-of", name)
			}
		}
		if req.Sample = sample; flags.Changed("seed") {
			sample.Seed = seed
		}
		for _, code := range *schools {
			id, err := schoolID(ctx, conn, code)
			if err != nil {
				return err
			}
			sample.SchoolIds = append(sample.SchoolIds, id)
		}
		return nil
	}
}

// campaignSource says what a campaign was made from.
func campaignSource(c *pb.Campaign) string {
	switch {
	case c.GetSpotCheckOfId() != 0:
		return fmt.Sprintf("spot check of %d, seed %d", c.GetSpotCheckOfId(), c.GetSampleSeed())
	case c.GetPromotedFromId() != 0:
		return fmt.Sprintf("promoted from %d", c.GetPromotedFromId())
	}
	return "-"
}

// awaitRosters follows the job that fills a new campaign's rosters, if there is one, and says what it did.
func (r *runner) awaitRosters(ctx context.Context, conn *grpc.ClientConn, campaign *pb.Campaign) error {
	if campaign.GetRosterJobId() == 0 {
		return nil
	}
	job, err := r.followJob(ctx, conn, &pb.Job{Id: campaign.GetRosterJobId()})
	if err == nil {
		r.printNotice("%s", describeRosters(job))
	} else if jobEnded(job) {
		r.printNotice("the rosters are incomplete; run `fitledger campaign delete --campaign %d --yes`, and create the campaign again", campaign.GetId())
	}
	return err
}

// previewRosters prints what a dry run counts, by school and grade.
func (r *runner) previewRosters(ctx context.Context, conn *grpc.ClientConn, campaign *pb.Campaign) error {
	if campaign.GetRosterJobId() == 0 {
		r.printNotice("dry run: the campaign would start with no students, and was not created")
		return nil
	}
	job, err := r.followJob(ctx, conn, &pb.Job{Id: campaign.GetRosterJobId()})
	if err != nil {
		return err
	}
	columns := []any{"SCHOOL", "GRADE", "STUDENTS", "NEW GRADE", "ENROLLED", "LEAVERS", "TRANSFERS IN", "TRANSFERS OUT", "SKIPPED"}
	if job.GetSpotCheck() != nil {
		columns = []any{"SCHOOL", "GRADE", "STUDENTS", "DRAWN", "SKIPPED"}
	}
	table := r.table(columns...)
	err = table.flush(forEachPage(func(token string) (string, error) {
		page, err := pb.NewCampaignServiceClient(conn).ListRosterCounts(ctx, &pb.ListRosterCountsRequest{JobId: job.GetId(), PageToken: token})
		for _, school := range page.GetSchools() {
			for _, grade := range school.GetGrades() {
				table.row(rosterCountCells(school, grade, job.GetSpotCheck() != nil)...)
			}
		}
		return page.GetNextPageToken(), err
	}))
	if err == nil {
		r.printNotice("dry run, so nothing was created: %s", describeRosters(job))
	}
	return err
}

func rosterCountCells(school *pb.SchoolRosterCounts, grade *pb.SchoolRosterCounts_Grade, isSample bool) []any {
	c := grade.GetCounts()
	cells := []any{school.GetSchoolCode(), grade.GetSourceGrade(), c.GetSourceCount()}
	if isSample {
		return append(cells, c.GetEnrolledCount(), c.GetSkippedCount())
	}
	var newGrade any = grade.GetGrade()
	if grade.GetGrade() == 0 {
		newGrade = "-"
	}
	return append(cells, newGrade, c.GetEnrolledCount(), c.GetLeaverCount(), c.GetTransferInCount(), c.GetTransferOutCount(), c.GetSkippedCount())
}

func describeRosters(job *pb.Job) string {
	if check := job.GetSpotCheck(); check != nil {
		c := check.GetCounts()
		return fmt.Sprintf("%d of %d students drawn with --seed %d", c.GetEnrolledCount()+c.GetKeptCount(), c.GetSourceCount(), check.GetSample().GetSeed())
	}
	c := job.GetPromotion().GetCounts()
	text := fmt.Sprintf("%d of %d students carried forward, %d of them to another school; %d finished a stage, and %d were skipped",
		c.GetEnrolledCount(), c.GetSourceCount(), c.GetTransferInCount(), c.GetLeaverCount(), c.GetSkippedCount())
	if c.GetKeptCount() > 0 {
		text += fmt.Sprintf("; %d already had a scorecard", c.GetKeptCount())
	}
	switch years := job.GetPromotion().GetYears(); {
	case years == 0:
		text += "; grades stay, because both dates are in one academic year (which starts on 1 September)"
	case years > 1:
		text += fmt.Sprintf("; grades advance by %d years", years)
	}
	return text
}
