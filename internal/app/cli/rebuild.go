package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) rebuildCommand() *cobra.Command {
	var req pb.RebuildDestinationsRequest
	cmd := &cobra.Command{Use: "rebuild", Short: "Refill the views or ClickHouse from the shards; the server keeps running"}
	names := cmd.Flags().StringSlice("destination", nil, "what to refill: campaign_view, student_view or analytics (ClickHouse); the default is all three")
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "only the campaign with this id")
	cmd.Flags().BoolVar(&req.FullSpeed, "full-speed", false, "run without pauses; by default the job pauses for half of the time, to leave room for other work")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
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
		if job, err = r.followJob(ctx, conn, job); err != nil {
			return err
		}
		return r.printResult(fmt.Sprintf("copied %d scorecards (job %d)", job.GetRebuild().GetScorecards(), job.GetId()))
	})
}
