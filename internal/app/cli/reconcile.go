package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (in *invocation) reconcileCommand() *cobra.Command {
	var req pb.ReconcileCampaignRequest
	cmd := &cobra.Command{
		Use:   "reconcile (--campaign ID | --all) [--repair]",
		Short: "Compare the views and ClickHouse with the shards, and fail if a difference is left",
	}
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "the campaign's id")
	all := cmd.Flags().Bool("all", false, "every campaign, newest first")
	cmd.Flags().BoolVar(&req.Repair, "repair", false, "republish from the shards whatever differs")
	shown := cmd.Flags().Int("show", 20, "how many differences to list, of the first 10000")
	cmd.MarkFlagsOneRequired("campaign", "all")
	cmd.MarkFlagsMutuallyExclusive("campaign", "all")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		campaigns := []int32{req.GetCampaignId()}
		if *all {
			if campaigns, err = campaignIDs(ctx, conn); err != nil {
				return err
			}
		}
		var left int64
		for _, req.CampaignId = range campaigns {
			outcome, err := in.reconcile(ctx, conn, &req, *shown)
			if err != nil {
				return err
			}
			left += outcome.GetLeft()
		}
		return differencesLeft(left, req.GetRepair())
	})
}

func campaignIDs(ctx context.Context, conn *grpc.ClientConn) (ids []int32, err error) {
	err = everyPage(func(token string) (string, error) {
		page, err := pb.NewCampaignServiceClient(conn).ListCampaigns(ctx, &pb.ListCampaignsRequest{PageToken: token})
		for _, campaign := range page.GetCampaigns() {
			ids = append(ids, campaign.GetId())
		}
		return page.GetNextPageToken(), err
	})
	return ids, err
}

func differencesLeft(left int64, repaired bool) error {
	switch {
	case left == 0:
		return nil
	case repaired:
		return fmt.Errorf("differences left after the repair: %d; see `fitledger parked list`", left)
	}
	return fmt.Errorf("differences left: %d; run again with --repair", left)
}

// reconcile runs one reconciliation and prints its outcome.
func (in *invocation) reconcile(ctx context.Context, conn *grpc.ClientConn, req *pb.ReconcileCampaignRequest, shown int) (*pb.ReconcileDetails, error) {
	job, err := pb.NewOperationsServiceClient(conn).ReconcileCampaign(ctx, req)
	if err != nil {
		return nil, err
	}
	if job, err = in.followJob(ctx, conn, job); err != nil {
		return nil, err
	}
	outcome := job.GetReconcile()
	summary := fmt.Sprintf("campaign %d: compared %d scorecards and %d results (job %d): ",
		job.GetCampaignId(), outcome.GetScorecards(), outcome.GetResults(), job.GetId())
	if outcome.GetFound() == 0 && outcome.GetLeft() == 0 {
		return outcome, in.print(summary + "no differences")
	}
	err = in.print(fmt.Sprintf("%s%d differed, %d left\n", summary, outcome.GetFound(), outcome.GetLeft()))
	counts := in.table("DESTINATION", "CLASS", "FOUND", "LEFT")
	for _, count := range outcome.GetCounts() {
		counts.row(destinationName(count.GetDestination()), className(count.GetClass()), count.GetFound(), count.GetLeft())
	}
	if err = counts.end(err); err != nil || shown <= 0 {
		return outcome, err
	}
	return outcome, errors.Join(in.print(""), in.listDifferences(ctx, conn, job.GetId(), shown))
}

func (in *invocation) listDifferences(ctx context.Context, conn *grpc.ClientConn, job int64, wanted int) error {
	const largestPage = 1000
	table := in.table("DATA_ID", "STUDENT_ID", "DESTINATION", "CLASS", "SHARD_VERSION", "COPY_VERSION")
	return table.end(everyPage(func(token string) (string, error) {
		page, err := pb.NewOperationsServiceClient(conn).ListDifferences(ctx,
			&pb.ListDifferencesRequest{JobId: job, PageSize: int32(min(wanted, largestPage)), PageToken: token})
		for _, d := range page.GetDifferences() {
			table.row(d.GetDataId(), d.GetStudentId(), destinationName(d.GetDestination()), className(d.GetClass()), d.GetShardVersion(), d.GetCopyVersion())
		}
		if wanted -= len(page.GetDifferences()); wanted == 0 {
			return "", err
		}
		return page.GetNextPageToken(), err
	}))
}

func destinationName(d pb.Destination) string {
	return enumName(d, "DESTINATION_")
}

func className(c pb.DifferenceClass) string {
	return enumName(c, "DIFFERENCE_CLASS_")
}

func (in *invocation) rebuildCommand() *cobra.Command {
	var req pb.RebuildDestinationsRequest
	cmd := &cobra.Command{Use: "rebuild", Short: "Refill the views or ClickHouse from the shards, while serving"}
	names := cmd.Flags().StringSlice("destination", nil, "campaign_view, student_view or analytics, which is ClickHouse (default all three)")
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "only the campaign with this id")
	cmd.Flags().BoolVar(&req.FullSpeed, "full-speed", false, "do not leave half of the time to other work")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		for _, name := range *names {
			d := pb.Destination_value["DESTINATION_"+strings.ToUpper(name)]
			if d == 0 {
				return fmt.Errorf("--destination must be campaign_view, student_view or analytics, not %q", name)
			}
			req.Destinations = append(req.Destinations, pb.Destination(d))
		}
		job, err := pb.NewOperationsServiceClient(conn).RebuildDestinations(ctx, &req)
		if err != nil {
			return err
		}
		if job, err = in.followJob(ctx, conn, job); err != nil {
			return err
		}
		return in.print(fmt.Sprintf("copied %d scorecards (job %d)", job.GetRebuild().GetScorecards(), job.GetId()))
	})
}
