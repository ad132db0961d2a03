package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (in *invocation) campaignCommand() *cobra.Command {
	return group("campaign", "Create, list, lock and rescore rounds of testing",
		in.campaignCreate(),
		in.campaignList(),
		in.campaignRescore(),
		in.campaignGate("lock", "Refuse writes to a campaign until it is reopened",
			func(ctx context.Context, c pb.CampaignServiceClient, id int32, reason string) (*pb.Campaign, error) {
				return c.LockCampaign(ctx, &pb.LockCampaignRequest{CampaignId: id, Reason: reason})
			}),
		in.campaignGate("reopen", "Allow writes to a locked campaign again",
			func(ctx context.Context, c pb.CampaignServiceClient, id int32, reason string) (*pb.Campaign, error) {
				return c.ReopenCampaign(ctx, &pb.ReopenCampaignRequest{CampaignId: id, Reason: reason})
			}),
	)
}

// campaignFlag adds the required --campaign.
func campaignFlag(cmd *cobra.Command, id *int32) {
	cmd.Flags().Int32Var(id, "campaign", 0, "the campaign's id")
	required(cmd, "campaign")
}

func (in *invocation) campaignCreate() *cobra.Command {
	var req pb.CreateCampaignRequest
	cmd := &cobra.Command{Use: "create --name NAME --date YYYY-MM-DD", Short: "Create a campaign, and print its id"}
	cmd.Flags().StringVar(&req.Name, "name", "", "its name")
	cmd.Flags().StringVar(&req.Date, "date", "", "its date, which cannot be changed later")
	cmd.Flags().StringVar(&req.Standard, "standard", "cn-2014", "the standard that scores it, as NAME or NAME@VERSION")
	required(cmd, "name", "date")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		campaign, err := pb.NewCampaignServiceClient(conn).CreateCampaign(ctx, &req)
		if err != nil {
			return err
		}
		return in.print(campaign.GetId())
	})
}

func (in *invocation) campaignList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List campaigns, newest first"}
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		table := in.table("ID", "DATE", "STANDARD", "LOCKED", "NAME")
		return table.end(everyPage(func(token string) (string, error) {
			page, err := pb.NewCampaignServiceClient(conn).ListCampaigns(ctx, &pb.ListCampaignsRequest{PageToken: token})
			for _, c := range page.GetCampaigns() {
				table.row(c.GetId(), c.GetDate(), c.GetStandard(), c.GetLocked(), c.GetName())
			}
			return page.GetNextPageToken(), err
		}))
	})
}

func (in *invocation) campaignRescore() *cobra.Command {
	var req pb.RescoreCampaignRequest
	cmd := &cobra.Command{Use: "rescore --campaign ID --standard NAME[@VERSION]", Short: "Score a campaign under another standard, and wait for it"}
	campaignFlag(cmd, &req.CampaignId)
	cmd.Flags().StringVar(&req.Standard, "standard", "", "the standard, as NAME for its latest version or NAME@VERSION")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "why, for the results' history")
	required(cmd, "standard")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		job, err := pb.NewCampaignServiceClient(conn).RescoreCampaign(ctx, &req)
		if err == nil {
			job, err = in.followJob(ctx, conn, job)
		}
		if err != nil {
			return err
		}
		done := job.GetRescore()
		if done.GetUncovered() > 0 {
			in.say("%d scorecards have no scores, because %s does not cover their sex and grade", done.GetUncovered(), done.GetStandard())
		}
		return in.print(fmt.Sprintf("%d scorecards are scored under %s", done.GetScorecards(), done.GetStandard()))
	})
}

func (in *invocation) campaignGate(
	verb, short string, call func(ctx context.Context, c pb.CampaignServiceClient, id int32, reason string) (*pb.Campaign, error),
) *cobra.Command {
	var id int32
	cmd := &cobra.Command{Use: verb + " --campaign ID", Short: short}
	campaignFlag(cmd, &id)
	reason := cmd.Flags().String("reason", "", "why, for the campaign's record")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		_, err := call(ctx, pb.NewCampaignServiceClient(conn), id, *reason)
		return err
	})
}
