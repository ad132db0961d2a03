package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) resultCorrect() *cobra.Command {
	var write pb.ResultWrite
	req := pb.BatchWriteResultsRequest{Writes: []*pb.ResultWrite{&write}, RequestId: rand.Text()}
	cmd := &cobra.Command{
		Use:   "correct --campaign ID --student ID --item CODE (--value V | --absent | --exempt | --delete)",
		Short: "Enter, correct or delete one result; later uploads leave it alone",
	}
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "the campaign's id")
	cmd.Flags().Int32Var(&write.StudentId, "student", 0, "the student's id")
	cmd.Flags().StringVar(&write.Item, "item", "", "the item's code, such as pull_ups")
	value := cmd.Flags().Float64("value", 0, "the value, in the item's unit; a time is in seconds")
	statuses := map[pb.ResultStatus]*bool{
		pb.ResultStatus_RESULT_STATUS_ABSENT:  cmd.Flags().Bool("absent", false, "the student missed the test"),
		pb.ResultStatus_RESULT_STATUS_EXEMPT:  cmd.Flags().Bool("exempt", false, "the student is excused"),
		pb.ResultStatus_RESULT_STATUS_DELETED: cmd.Flags().Bool("delete", false, "delete the result"),
	}
	cmd.Flags().StringVar(&req.Reason, "reason", "", "why, for the result's history")
	markRequired(cmd, "campaign", "student", "item")
	cmd.MarkFlagsOneRequired("value", "absent", "exempt", "delete")
	cmd.MarkFlagsMutuallyExclusive("value", "absent", "exempt", "delete")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		if cmd.Flags().Changed("value") {
			write.Value = value
		}
		for resultStatus, given := range statuses {
			if *given {
				write.Status = resultStatus
			}
		}
		card, err := pb.NewScorecardServiceClient(conn).GetScorecard(ctx, &pb.GetScorecardRequest{CampaignId: req.GetCampaignId(), StudentId: write.GetStudentId()})
		if err != nil {
			return err
		}
		before := "blank"
		for _, result := range card.GetResults() {
			if result.GetItem() == write.GetItem() {
				write.Version, before = result.GetVersion(), valueOrStatus(result)
			}
		}
		if write.GetVersion() == 0 && write.GetStatus() == pb.ResultStatus_RESULT_STATUS_DELETED {
			return fmt.Errorf("student %d has no result for %q to delete", write.GetStudentId(), write.GetItem())
		}
		response, err := pb.NewResultServiceClient(conn).BatchWriteResults(ctx, &req)
		if err != nil {
			return err
		}
		outcome := response.GetOutcomes()[0]
		if outcome.GetError() != nil {
			return status.ErrorProto(outcome.GetError())
		}
		return r.printResult(fmt.Sprintf("%s, %s: %s -> %s (version %d)",
			cmp.Or(card.GetStudentName(), card.GetStudentNo()), write.GetItem(), before, valueOrStatus(outcome.GetResult()), outcome.GetResult().GetVersion()))
	})
}

// valueOrStatus returns a result's value, or its status if it has no value.
func valueOrStatus(result *pb.Result) string {
	if result.GetStatus() != pb.ResultStatus_RESULT_STATUS_MEASURED {
		return enumName(result.GetStatus(), "RESULT_STATUS_")
	}
	return strconv.FormatFloat(result.GetValue(), 'f', -1, 64)
}
