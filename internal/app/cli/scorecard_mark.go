package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// addExcuseFlags adds the flags for an excuse's details. The returned function gives the stored excuse with those
// details changed, or nil if no such flag was given.
func addExcuseFlags(cmd *cobra.Command) func(stored *pb.Excuse) *pb.Excuse {
	flags := cmd.Flags()
	reason := flags.String("excuse", "", "why the student is exempt or deferred, such as asthma")
	certificate := flags.String("certificate", "", "a reference to the medical certificate, such as its number")
	approver := flags.String("approved-by", "", "who at the school approved the exemption or deferral")
	return func(stored *pb.Excuse) *pb.Excuse {
		if !slices.ContainsFunc([]string{"excuse", "certificate", "approved-by"}, flags.Changed) {
			return nil
		}
		return &pb.Excuse{
			Reason:      ifElse(flags.Changed("excuse"), *reason, stored.GetReason()),
			Certificate: ifElse(flags.Changed("certificate"), *certificate, stored.GetCertificate()),
			ApprovedBy:  ifElse(flags.Changed("approved-by"), *approver, stored.GetApprovedBy()),
		}
	}
}

func (r *runner) scorecardMark() *cobra.Command {
	req := pb.MarkUntestedRequest{RequestId: rand.Text()}
	cmd := &cobra.Command{
		Use:   "mark --campaign ID --student ID (--absent | --deferred | --exempt | --clear)",
		Short: "Mark a student as absent, deferred or exempt for the whole test, or take that back",
	}
	flags := cmd.Flags()
	flags.Int32Var(&req.CampaignId, "campaign", 0, "the campaign's id")
	flags.Int32Var(&req.StudentId, "student", 0, "the student's id")
	flags.StringSliceVar(&req.Items, "item", nil, "only this item, such as run_800m; may be repeated")
	statuses := map[pb.ResultStatus]*bool{
		pb.ResultStatus_RESULT_STATUS_ABSENT:   flags.Bool("absent", false, "the student missed the test"),
		pb.ResultStatus_RESULT_STATUS_DEFERRED: flags.Bool("deferred", false, "the student will take the test later"),
		pb.ResultStatus_RESULT_STATUS_EXEMPT:   flags.Bool("exempt", false, "the student is excused"),
		pb.ResultStatus_RESULT_STATUS_DELETED:  flags.Bool("clear", false, "take the marks back, so that the items are still to be tested"),
	}
	excuse := addExcuseFlags(cmd)
	flags.BoolVar(&req.ReplaceValues, "replace-values", false, "replace measured values too")
	flags.BoolVar(&req.DryRun, "dry-run", false, "show what would change, without changing it")
	flags.StringVar(&req.Reason, "reason", "", "why, for the results' history")
	markRequired(cmd, "campaign", "student")
	cmd.MarkFlagsOneRequired("absent", "deferred", "exempt", "clear")
	cmd.MarkFlagsMutuallyExclusive("absent", "deferred", "exempt", "clear")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		for status, given := range statuses {
			if *given {
				req.Status = status
			}
		}
		client := pb.NewScorecardServiceClient(conn)
		before, err := client.GetScorecard(ctx, &pb.GetScorecardRequest{CampaignId: req.GetCampaignId(), StudentId: req.GetStudentId()})
		if err != nil {
			return err
		}
		var stored *pb.Excuse
		for _, result := range before.GetResults() {
			if result.GetStatus() == req.GetStatus() && (req.Items == nil || slices.Contains(req.GetItems(), result.GetItem())) {
				stored = cmp.Or(stored, result.GetExcuse())
			}
		}
		req.Revision, req.Excuse = before.GetRevision(), excuse(stored)
		after, err := client.MarkUntested(ctx, &req)
		if err != nil {
			return err
		}
		if req.GetDryRun() {
			r.printNotice("dry run, nothing was written")
		}
		return r.printChangedResults(before, after)
	})
}

func (r *runner) printChangedResults(before, after *pb.Scorecard) error {
	table := r.table("ITEM", "BEFORE", "AFTER")
	for _, result := range slices.Concat(after.GetResults(), after.GetDeletedResults()) {
		i := slices.IndexFunc(before.GetResults(), func(old *pb.Result) bool { return old.GetItem() == result.GetItem() })
		switch {
		case i >= 0 && !proto.Equal(before.GetResults()[i], result):
			table.row(result.GetItem(), describeResult(before.GetResults()[i]), describeResult(result))
		case i < 0 && result.GetStatus() != pb.ResultStatus_RESULT_STATUS_DELETED:
			table.row(result.GetItem(), "blank", describeResult(result))
		}
	}
	return table.flush(nil)
}
