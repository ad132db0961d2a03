package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) campaignUpdate() *cobra.Command {
	var req pb.UpdateCampaignRequest
	cmd := &cobra.Command{
		Use:   "update --campaign ID [--name NAME] [--date YYYY-MM-DD] [--deadline YYYY-MM-DD]",
		Short: "Change a campaign's name, date or deadline, and wait until that is done",
	}
	campaignFlag(cmd, &req.CampaignId)
	name := cmd.Flags().String("name", "", "the campaign's new name")
	date := cmd.Flags().String("date", "", "the campaign's right date")
	deadline := cmd.Flags().String("deadline", "", `the day by which schools should submit, or "" for none`)
	cmd.Flags().StringVar(&req.Reason, "reason", "", "the reason to record")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "show the campaign as it would be, and change nothing")
	cmd.MarkFlagsOneRequired("name", "date", "deadline")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		if cmd.Flags().Changed("name") {
			req.Name = name
		}
		if cmd.Flags().Changed("date") {
			req.Date = date
		}
		if cmd.Flags().Changed("deadline") {
			req.Deadline = deadline
		}
		campaign, err := pb.NewCampaignServiceClient(conn).UpdateCampaign(ctx, &req)
		if err != nil {
			return err
		}
		r.printDateWarnings(campaign)
		if campaign.GetDateJobId() != 0 {
			if _, err := r.followJob(ctx, conn, &pb.Job{Id: campaign.GetDateJobId()}); err != nil {
				return err
			}
		}
		verb, year := "is", campaign.GetAcademicYear()
		if req.GetDryRun() {
			verb = "would be"
		}
		text := fmt.Sprintf("campaign %d %s %q, on %s, in the academic year %d-%d", campaign.GetId(), verb, campaign.GetName(), campaign.GetDate(), year, year+1)
		if campaign.GetDeadline() != "" {
			text += ", with the deadline " + campaign.GetDeadline()
		}
		return r.printResult(text)
	})
}

func (r *runner) printDateWarnings(campaign *pb.Campaign) {
	for _, warning := range campaign.GetWarnings() {
		r.printNotice("warning: %s; if that is wrong, run `fitledger campaign update --campaign %d --date YYYY-MM-DD`", warning.GetMessage(), campaign.GetId())
	}
}

// deletionFlags are the flags of the commands that delete a campaign or a school.
type deletionFlags struct {
	confirmed, dryRun bool
	reason            string
}

func addDeletionFlags(cmd *cobra.Command) *deletionFlags {
	var f deletionFlags
	cmd.Flags().BoolVar(&f.confirmed, "yes", false, "confirm the deletion")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show what it contains, and change nothing")
	cmd.Flags().StringVar(&f.reason, "reason", "", "the reason to record")
	return &f
}

func (f *deletionFlags) previewOnly() bool { return f.dryRun || !f.confirmed }

// reportDeletion prints what a campaign or school contains and what happened to it. It returns an error if the deletion
// was neither confirmed nor a dry run.
func (r *runner) reportDeletion(f *deletionFlags, contents string, hidden bool, restoreCommand string) error {
	verb, outcome := "is", "deleted for good"
	if f.previewOnly() {
		verb = "would be"
	}
	if hidden {
		outcome = fmt.Sprintf("hidden; `fitledger %s` brings it back", restoreCommand)
	}
	if err := r.printResult(fmt.Sprintf("%s\nit %s %s", contents, verb, outcome)); err != nil || f.confirmed || f.dryRun {
		return err
	}
	return errors.New("nothing was changed; add --yes to go ahead")
}

func (r *runner) campaignDelete() *cobra.Command {
	var id int32
	cmd := &cobra.Command{Use: "delete --campaign ID --yes", Short: "Delete an empty campaign, or hide one that has scorecards"}
	campaignFlag(cmd, &id)
	flags := addDeletionFlags(cmd)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		req := &pb.DeleteCampaignRequest{CampaignId: id, DryRun: flags.previewOnly(), Reason: flags.reason}
		deletion, err := pb.NewCampaignServiceClient(conn).DeleteCampaign(ctx, req)
		if err != nil {
			return err
		}
		has := "has"
		if deletion.GetCountsTruncated() {
			has = "has at least"
		}
		contents := fmt.Sprintf("campaign %d, %q on %s, %s %d scorecards with %d results from %d schools", id,
			deletion.GetCampaign().GetName(), deletion.GetCampaign().GetDate(), has, deletion.GetScorecards(), deletion.GetResults(), deletion.GetSchools())
		return r.reportDeletion(flags, contents, deletion.GetHidden(), fmt.Sprintf("campaign restore --campaign %d", id))
	})
}

// withHiddenColumn returns a table row's cells, followed by hidden if the list shows hidden records.
func withHiddenColumn(show bool, hidden any, cells ...any) []any {
	if show {
		return append(cells, hidden)
	}
	return cells
}
