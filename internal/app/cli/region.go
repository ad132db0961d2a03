package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) regionCommand() *cobra.Command {
	return commandGroup("region", "Add, move, rename, delete and list regions",
		r.regionCreate(), r.regionMove(), r.regionRename(), r.regionDelete(), r.regionList())
}

func (r *runner) regionRename() *cobra.Command {
	var req pb.RenameRegionRequest
	cmd := &cobra.Command{Use: "rename --region NAME --to NAME", Short: "Rename a region in schools, scorecards and tokens, and wait until that is done"}
	cmd.Flags().StringVar(&req.Region, "region", "", "the region's name")
	cmd.Flags().StringVar(&req.NewName, "to", "", "the region's new name")
	cmd.Flags().BoolVar(&req.Merge, "merge", false, "allow the new name to be another existing region, and make the two one")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "show what would change, and change nothing")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "the reason to record")
	markRequired(cmd, "region", "to")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		plan, err := pb.NewSchoolServiceClient(conn).RenameRegion(ctx, &req)
		if err != nil {
			return err
		}
		region, action := plan.GetRegion(), "renamed to"
		if plan.GetMerges() {
			action = "merged into"
		}
		counts := fmt.Sprintf("%d schools and %d analysts' tokens", region.GetSchools(), region.GetTokens())
		for _, line := range accessChangeLines(plan.GetAccessChanges()) {
			r.printNotice("%s", line)
		}
		if req.GetDryRun() {
			return r.printResult(fmt.Sprintf("%q would be %s %q, with %s", region.GetName(), action, plan.GetNewName(), counts))
		}
		job, err := r.followJob(ctx, conn, plan.GetJob())
		if err != nil {
			return err
		}
		return r.printResult(fmt.Sprintf("%q is %s %q, with %d scorecards, %s",
			region.GetName(), action, plan.GetNewName(), job.GetRegionRename().GetScorecards(), counts))
	})
}
