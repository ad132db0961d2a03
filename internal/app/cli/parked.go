package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) parkedCommand() *cobra.Command {
	return commandGroup("parked", "List, replay and discard the events that a destination could not accept",
		r.parkedList(), r.parkedReplay(), r.parkedDiscard())
}

func parkedFlags(cmd *cobra.Command, campaign *int32, shard *string) {
	cmd.Flags().Int32Var(campaign, "campaign", 0, "only events of the campaign with this id")
	cmd.Flags().StringVar(shard, "shard", "", "only events of the shard with this name")
}

func (r *runner) parkedList() *cobra.Command {
	var req pb.ListParkedEventsRequest
	cmd := &cobra.Command{Use: "list", Short: "List parked events"}
	parkedFlags(cmd, &req.CampaignId, &req.Shard)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		table := r.table("SHARD", "EVENT", "DESTINATION", "CAMPAIGN", "SCORECARDS", "PARKED", "PROBLEM")
		return table.flush(forEachPage(func(token string) (string, error) {
			req.PageToken = token
			page, err := pb.NewOperationsServiceClient(conn).ListParkedEvents(ctx, &req)
			for _, e := range page.GetEvents() {
				table.row(e.GetShard(), e.GetId(), destinationName(e.GetDestination()), e.GetCampaignId(), e.GetScorecards(),
					e.GetParkTime().AsTime().Format(time.RFC3339), e.GetProblem())
			}
			return page.GetNextPageToken(), err
		}))
	})
}

func (r *runner) parkedReplay() *cobra.Command {
	var req pb.ReplayParkedEventsRequest
	cmd := &cobra.Command{Use: "replay", Short: "Put parked events back in the outbox, and print how many"}
	parkedFlags(cmd, &req.CampaignId, &req.Shard)
	cmd.Flags().Int64Var(&req.EventId, "event", 0, "only the event with this id; also give --shard")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		response, err := pb.NewOperationsServiceClient(conn).ReplayParkedEvents(ctx, &req)
		if err != nil {
			return err
		}
		return r.printResult(response.GetReplayed())
	})
}

func (r *runner) parkedDiscard() *cobra.Command {
	req := pb.ReconcileCampaignRequest{Repair: true, DiscardParked: true}
	cmd := &cobra.Command{
		Use:   "discard --campaign ID",
		Short: "Delete a campaign's parked events, after republishing their scorecards from the shards",
	}
	campaignFlag(cmd, &req.CampaignId)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		outcome, err := r.reconcile(ctx, conn, &req, 0)
		if err == nil {
			err = r.printResult(fmt.Sprintf("parked events discarded: %d", outcome.GetDiscardedEvents()))
		}
		if err != nil {
			return err
		}
		return differencesLeft(outcome.GetLeft(), true)
	})
}
