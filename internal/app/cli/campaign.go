package cli

import (
	"context"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) campaignCommand() *cobra.Command {
	return commandGroup("campaign", "Create, correct, delete, lock and rescore campaigns (rounds of testing)",
		r.campaignCreate(),
		r.campaignList(),
		r.campaignUpdate(),
		r.campaignDelete(),
		r.campaignRescore(),
		r.campaignStateCommand("lock", "Refuse writes to a campaign until it is reopened",
			func(ctx context.Context, c pb.CampaignServiceClient, id int32, reason string) (*pb.Campaign, error) {
				return c.LockCampaign(ctx, &pb.LockCampaignRequest{CampaignId: id, Reason: reason})
			}),
		r.campaignStateCommand("restore", "Bring back a campaign that was deleted while it had scorecards",
			func(ctx context.Context, c pb.CampaignServiceClient, id int32, reason string) (*pb.Campaign, error) {
				return c.RestoreCampaign(ctx, &pb.RestoreCampaignRequest{CampaignId: id, Reason: reason})
			}),
		r.campaignStateCommand("reopen", "Allow writes to a locked campaign again",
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
	cmd.Flags().StringVar(&req.Date, "date", "", "the campaign's date")
	cmd.Flags().StringVar(&req.Standard, "standard", "", "the scoring standard, as NAME or NAME@VERSION (default: the source campaign's, or cn-2014)")
	cmd.Flags().StringVar(&req.Deadline, "deadline", "", "the day by which schools should submit")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "check the request, count the rosters that it would fill, and create nothing")
	readSource := campaignSourceFlags(cmd, &req)
	requestIDFlag(cmd, &req.RequestId)
	markRequired(cmd, "name", "date")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		if err := readSource(ctx, conn); err != nil {
			return err
		}
		campaign, err := createWithRetries(ctx, pb.NewCampaignServiceClient(conn).CreateCampaign, &req, &req.RequestId)
		if err != nil {
			return err
		}
		r.printDateWarnings(campaign)
		if req.GetDryRun() {
			return r.previewRosters(ctx, conn, campaign)
		}
		if err := r.printResult(campaign.GetId()); err != nil {
			return err
		}
		return r.awaitRosters(ctx, conn, campaign)
	})
}

func (r *runner) campaignList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List campaigns, newest first"}
	showHidden := cmd.Flags().Bool("hidden", false, "list hidden campaigns too")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		table := r.table(withHiddenColumn(*showHidden, "HIDDEN", "ID", "DATE", "STANDARD", "LOCKED", "NAME", "SOURCE")...)
		return table.flush(forEachPage(func(token string) (string, error) {
			page, err := pb.NewCampaignServiceClient(conn).ListCampaigns(ctx, &pb.ListCampaignsRequest{PageToken: token, ShowHidden: *showHidden})
			for _, c := range page.GetCampaigns() {
				table.row(withHiddenColumn(*showHidden, c.GetHidden(), c.GetId(), c.GetDate(), c.GetStandard(), c.GetLocked(), c.GetName(), campaignSource(c))...)
			}
			return page.GetNextPageToken(), err
		}))
	})
}

// campaignStateCommand builds the lock, reopen and restore commands, which differ only in the RPC that they call.
func (r *runner) campaignStateCommand(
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
