package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) campaignCommand() *cobra.Command {
	return commandGroup("campaign", "Create, list, lock and rescore campaigns (rounds of testing)",
		r.campaignCreate(),
		r.campaignList(),
		r.campaignRescore(),
		r.campaignLockCommand("lock", "Refuse writes to a campaign until it is reopened",
			func(ctx context.Context, c pb.CampaignServiceClient, id int32, reason string) (*pb.Campaign, error) {
				return c.LockCampaign(ctx, &pb.LockCampaignRequest{CampaignId: id, Reason: reason})
			}),
		r.campaignLockCommand("reopen", "Allow writes to a locked campaign again",
			func(ctx context.Context, c pb.CampaignServiceClient, id int32, reason string) (*pb.Campaign, error) {
				return c.ReopenCampaign(ctx, &pb.ReopenCampaignRequest{CampaignId: id, Reason: reason})
			}),
	)
}

// campaignFlag adds the required flag --campaign.
func campaignFlag(cmd *cobra.Command, id *int32) {
	cmd.Flags().Int32Var(id, "campaign", 0, "the campaign's id")
	markRequired(cmd, "campaign")
}

func (r *runner) campaignCreate() *cobra.Command {
	var req pb.CreateCampaignRequest
	cmd := &cobra.Command{Use: "create --name NAME --date YYYY-MM-DD", Short: "Create a campaign, and print its id"}
	cmd.Flags().StringVar(&req.Name, "name", "", "the campaign's name")
	cmd.Flags().StringVar(&req.Date, "date", "", "the campaign's date, which cannot be changed later")
	cmd.Flags().StringVar(&req.Standard, "standard", "cn-2014", "the scoring standard, as NAME or NAME@VERSION")
	markRequired(cmd, "name", "date")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		campaign, err := pb.NewCampaignServiceClient(conn).CreateCampaign(ctx, &req)
		if err != nil {
			return err
		}
		return r.printResult(campaign.GetId())
	})
}

func (r *runner) campaignList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List campaigns, newest first"}
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		table := r.table("ID", "DATE", "STANDARD", "LOCKED", "NAME")
		return table.flush(forEachPage(func(token string) (string, error) {
			page, err := pb.NewCampaignServiceClient(conn).ListCampaigns(ctx, &pb.ListCampaignsRequest{PageToken: token})
			for _, c := range page.GetCampaigns() {
				table.row(c.GetId(), c.GetDate(), c.GetStandard(), c.GetLocked(), c.GetName())
			}
			return page.GetNextPageToken(), err
		}))
	})
}

func (r *runner) campaignRescore() *cobra.Command {
	var req pb.RescoreCampaignRequest
	cmd := &cobra.Command{Use: "rescore --campaign ID --standard NAME[@VERSION]", Short: "Score a campaign under another standard, and wait until that is done"}
	campaignFlag(cmd, &req.CampaignId)
	cmd.Flags().StringVar(&req.Standard, "standard", "", "the standard, as NAME for its latest version or NAME@VERSION")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "the reason to record in each result's history")
	markRequired(cmd, "standard")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		job, err := pb.NewCampaignServiceClient(conn).RescoreCampaign(ctx, &req)
		if err == nil {
			job, err = r.followJob(ctx, conn, job)
		}
		if err != nil {
			return err
		}
		details := job.GetRescore()
		if details.GetUncovered() > 0 {
			r.printNotice("%d scorecards have no scores, because %s does not cover their sex and grade", details.GetUncovered(), details.GetStandard())
		}
		return r.printResult(fmt.Sprintf("%d scorecards are scored under %s", details.GetScorecards(), details.GetStandard()))
	})
}

// campaignLockCommand builds the lock and reopen commands, which differ only in the RPC that they call.
func (r *runner) campaignLockCommand(
	verb, short string, call func(ctx context.Context, c pb.CampaignServiceClient, id int32, reason string) (*pb.Campaign, error),
) *cobra.Command {
	var id int32
	cmd := &cobra.Command{Use: verb + " --campaign ID", Short: short}
	campaignFlag(cmd, &id)
	reason := cmd.Flags().String("reason", "", "the reason to record in the campaign's history")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		_, err := call(ctx, pb.NewCampaignServiceClient(conn), id, *reason)
		return err
	})
}
