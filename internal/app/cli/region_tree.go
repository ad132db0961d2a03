package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) regionList() *cobra.Command {
	return r.withConnection(&cobra.Command{Use: "list", Short: "List regions as a tree"}, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		list, err := pb.NewSchoolServiceClient(conn).ListRegions(ctx, &pb.ListRegionsRequest{})
		children := map[string][]*pb.Region{}
		for _, region := range list.GetRegions() {
			children[region.GetParent()] = append(children[region.GetParent()], region)
		}
		table := r.table("SCHOOLS", "TOKENS", "NAME")
		var addRows func(parent, indent string)
		addRows = func(parent, indent string) {
			for _, region := range children[parent] {
				table.row(region.GetSchools(), region.GetTokens(), indent+region.GetName())
				addRows(region.GetName(), indent+"  ")
			}
		}
		addRows("", "")
		return table.flush(err)
	})
}

func (r *runner) regionCreate() *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME [--parent NAME]", Short: "Add a region, and print its name", Args: cobra.ExactArgs(1)}
	parent := cmd.Flags().String("parent", "", "the region to put it in")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		region, err := pb.NewSchoolServiceClient(conn).CreateRegion(ctx, &pb.CreateRegionRequest{Name: args[0], Parent: *parent})
		if err != nil {
			return err
		}
		if region.GetTokens()+region.GetPeople() > 0 {
			r.printNotice("%d tokens and %d people already have access to this region", region.GetTokens(), region.GetPeople())
		}
		return r.printResult(region.GetName())
	})
}

func (r *runner) regionMove() *cobra.Command {
	var req pb.MoveRegionRequest
	cmd := &cobra.Command{Use: "move NAME --parent NAME", Short: "Move a region into another, and list whose access changes", Args: cobra.ExactArgs(1)}
	cmd.Flags().StringVar(&req.Parent, "parent", "", `the region to put it in, or "" for the top`)
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "show whose access would change, and change nothing")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "the reason to record")
	markRequired(cmd, "parent")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		req.Region = args[0]
		plan, err := pb.NewSchoolServiceClient(conn).MoveRegion(ctx, &req)
		if err != nil {
			return err
		}
		verb, place := "is", "at the top"
		if req.GetDryRun() {
			verb = "would be"
		}
		if parent := plan.GetRegion().GetParent(); parent != "" {
			place = fmt.Sprintf("in %q", parent)
		}
		return r.printResult(strings.Join(
			append([]string{fmt.Sprintf("%q %s %s", plan.GetRegion().GetName(), verb, place)}, accessChangeLines(plan.GetAccessChanges())...), "\n"))
	})
}

func (r *runner) regionDelete() *cobra.Command {
	cmd := &cobra.Command{Use: "delete NAME", Short: "Delete an empty region", Args: cobra.ExactArgs(1)}
	reason := cmd.Flags().String("reason", "", "the reason to record")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		region, err := pb.NewSchoolServiceClient(conn).DeleteRegion(ctx, &pb.DeleteRegionRequest{Region: args[0], Reason: *reason})
		if err != nil {
			return err
		}
		return r.printResult(fmt.Sprintf("%q is deleted", region.GetName()))
	})
}

func accessChangeLines(changes []*pb.RegionAccessChange) (lines []string) {
	for _, change := range changes {
		effect := "see more"
		switch {
		case change.GetGains() && change.GetLoses():
			effect = "see other regions"
		case change.GetLoses():
			effect = "see less"
		}
		lines = append(lines, fmt.Sprintf("grants for %q %s: people %q, tokens %q, %d students' tokens",
			change.GetRegion(), effect, change.GetPeople(), change.GetTokens(), change.GetStudentTokens()))
	}
	return lines
}
