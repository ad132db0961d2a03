package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// requiredSchoolFlag adds the required flag --school, and returns a function that looks up the school's id.
func requiredSchoolFlag(cmd *cobra.Command) func(context.Context, *grpc.ClientConn) (int32, error) {
	code := cmd.Flags().String("school", "", "the school's code")
	markRequired(cmd, "school")
	return func(ctx context.Context, conn *grpc.ClientConn) (int32, error) { return schoolID(ctx, conn, *code) }
}

func (r *runner) schoolUpdate() *cobra.Command {
	var correction pb.CorrectSchoolRegionRequest
	cmd := &cobra.Command{Use: "update --school CODE", Short: "Change a school's name or region"}
	school := requiredSchoolFlag(cmd)
	name := cmd.Flags().String("name", "", "the school's new name")
	cmd.Flags().StringVar(&correction.Region, "region", "", "the school's new region; campaigns that have its scorecards keep the old one unless you choose them")
	cmd.Flags().Int32SliceVar(&correction.CampaignIds, "campaign", nil, "correct the region in the campaigns with these ids too")
	cmd.Flags().BoolVar(&correction.AllCampaigns, "all-campaigns", false, "correct the region in every campaign too")
	cmd.Flags().BoolVar(&correction.DryRun, "dry-run", false, "show the school's region in each campaign, and change nothing")
	cmd.Flags().StringVar(&correction.Reason, "reason", "", "the reason to record for the change of region")
	cmd.MarkFlagsOneRequired("name", "region")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		changesRegion := cmd.Flags().Changed("region")
		if !changesRegion && (correction.GetDryRun() || correction.GetAllCampaigns() || len(correction.GetCampaignIds()) > 0) {
			return errors.New("--campaign, --all-campaigns and --dry-run need --region")
		}
		if correction.SchoolId, err = school(ctx, conn); err != nil {
			return err
		}
		if cmd.Flags().Changed("name") && !correction.GetDryRun() {
			_, err = pb.NewSchoolServiceClient(conn).UpdateSchool(ctx, &pb.UpdateSchoolRequest{SchoolId: correction.GetSchoolId(), Name: name})
		}
		if err != nil || !changesRegion {
			return err
		}
		return r.correctSchoolRegion(ctx, conn, &correction)
	})
}

func (r *runner) correctSchoolRegion(ctx context.Context, conn *grpc.ClientConn, req *pb.CorrectSchoolRegionRequest) error {
	plan, err := pb.NewSchoolServiceClient(conn).CorrectSchoolRegion(ctx, req)
	if status.Code(err) == codes.PermissionDenied && !req.GetDryRun() && !req.GetAllCampaigns() && len(req.GetCampaignIds()) == 0 {
		// An officer cannot correct past campaigns, but can move the school for those to come.
		_, err = pb.NewSchoolServiceClient(conn).UpdateSchool(ctx, &pb.UpdateSchoolRequest{SchoolId: req.GetSchoolId(), Region: &req.Region})
		return err
	}
	if err != nil {
		return err
	}
	table := r.table("CAMPAIGN", "DATE", "SCORECARDS", "REGION", "NEW REGION")
	var kept []string
	for _, campaign := range plan.GetCampaigns() {
		chosen := req.GetAllCampaigns() || slices.Contains(req.GetCampaignIds(), campaign.GetCampaignId())
		for _, region := range slices.Sorted(maps.Keys(campaign.GetRegions())) {
			newRegion := region
			if chosen {
				newRegion = plan.GetRegion()
			}
			table.row(campaign.GetCampaignId(), campaign.GetCampaignDate(), campaign.GetRegions()[region], cmp.Or(region, "-"), cmp.Or(newRegion, "-"))
		}
		if !chosen && campaign.GetRegions()[plan.GetRegion()] < campaign.GetScorecards() {
			kept = append(kept, fmt.Sprint(campaign.GetCampaignId()))
		}
	}
	if len(kept) > 0 {
		r.printNotice("the school keeps its old region in some campaigns; to correct them too, add --campaign %s", strings.Join(kept, ","))
	}
	if req.GetDryRun() {
		return table.flush(nil)
	}
	job, err := r.followJob(ctx, conn, plan.GetJob())
	if err != nil || len(job.GetRegionCorrection().GetCampaignIds()) == 0 {
		return err
	}
	return r.printResult(fmt.Sprintf("%d scorecards moved to the region %q", job.GetRegionCorrection().GetScorecards(), plan.GetRegion()))
}

func (r *runner) schoolDelete() *cobra.Command {
	cmd := &cobra.Command{Use: "delete --school CODE --yes", Short: "Delete an empty school, or hide one that has students or scorecards"}
	school, flags := requiredSchoolFlag(cmd), addDeletionFlags(cmd)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		id, err := school(ctx, conn)
		if err != nil {
			return err
		}
		deletion, err := pb.NewSchoolServiceClient(conn).DeleteSchool(ctx, &pb.DeleteSchoolRequest{SchoolId: id, DryRun: flags.previewOnly(), Reason: flags.reason})
		if err != nil {
			return err
		}
		var scorecards int64
		for _, campaign := range deletion.GetCampaigns() {
			scorecards += campaign.GetScorecards()
		}
		code := deletion.GetSchool().GetCode()
		contents := fmt.Sprintf("school %s, %q, has %d students, %d scorecards in %d campaigns, and %d teachers' tokens",
			code, deletion.GetSchool().GetName(), deletion.GetStudents(), scorecards, len(deletion.GetCampaigns()), deletion.GetTokens())
		return r.reportDeletion(flags, contents, deletion.GetHidden(), "school restore --school "+code)
	})
}

func (r *runner) schoolRestore() *cobra.Command {
	cmd := &cobra.Command{Use: "restore --school CODE", Short: "Bring back a school that was deleted while it had students or scorecards"}
	school := requiredSchoolFlag(cmd)
	reason := cmd.Flags().String("reason", "", "the reason to record")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		id, err := school(ctx, conn)
		if err == nil {
			_, err = pb.NewSchoolServiceClient(conn).RestoreSchool(ctx, &pb.RestoreSchoolRequest{SchoolId: id, Reason: *reason})
		}
		return err
	})
}
