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
		Use:   "correct --campaign ID --student ID --item CODE (--value V | --absent | --deferred | --exempt | --delete)",
		Short: "Enter, correct or delete one result; later uploads leave it alone",
	}
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "the campaign's id")
	cmd.Flags().Int32Var(&write.StudentId, "student", 0, "the student's id")
	cmd.Flags().StringVar(&write.Item, "item", "", "the item's code, such as pull_ups")
	value := cmd.Flags().Float64("value", 0, "the value, in the item's unit; a time is in seconds")
	statuses := map[pb.ResultStatus]*bool{
		pb.ResultStatus_RESULT_STATUS_ABSENT:   cmd.Flags().Bool("absent", false, "the student missed the test"),
		pb.ResultStatus_RESULT_STATUS_DEFERRED: cmd.Flags().Bool("deferred", false, "the student will take the test later"),
		pb.ResultStatus_RESULT_STATUS_EXEMPT:   cmd.Flags().Bool("exempt", false, "the student is excused"),
		pb.ResultStatus_RESULT_STATUS_DELETED:  cmd.Flags().Bool("delete", false, "delete the result"),
	}
	excuse := addExcuseFlags(cmd)
	cmd.Flags().BoolVar(&write.Retake, "retake", false, "the value is a retake, and the first result is kept beside it")
	cmd.Flags().BoolVar(&write.ClearRetake, "clear-retake", false, "take back a mistaken retake mark; the value stays unless --value is given")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "why, for the result's history")
	markRequired(cmd, "campaign", "student", "item")
	cmd.MarkFlagsOneRequired("value", "absent", "deferred", "exempt", "delete", "clear-retake")
	cmd.MarkFlagsMutuallyExclusive("value", "absent", "deferred", "exempt", "delete")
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
		var stored *pb.Result
		for _, result := range card.GetResults() {
			if result.GetItem() == write.GetItem() {
				stored, write.Version, before = result, result.GetVersion(), describeResult(result)
			}
		}
		if write.GetVersion() == 0 && write.GetStatus() == pb.ResultStatus_RESULT_STATUS_DELETED {
			return fmt.Errorf("student %d has no result for %q to delete", write.GetStudentId(), write.GetItem())
		}
		switch {
		case write.GetClearRetake() && stored.GetRetake() == nil:
			return fmt.Errorf("student %d has no retake of %q", write.GetStudentId(), write.GetItem())
		case write.GetClearRetake() && write.Value == nil && write.GetStatus() == 0:
			write.Value, write.Status = stored.Value, stored.GetStatus()
		case write.GetRetake() && stored.GetRetake() != nil && stored.GetValue() == write.GetValue():
			return r.printResult(write.GetItem() + " is already " + before) // the command was run twice
		}
		if write.Excuse = excuse(nil); stored.GetStatus() == write.GetStatus() {
			write.Excuse = excuse(stored.GetExcuse())
		}
		response, err := pb.NewResultServiceClient(conn).BatchWriteResults(ctx, &req)
		if err != nil {
			return err
		}
		outcome := response.GetOutcomes()[0]
		if outcome.GetError() != nil {
			return status.ErrorProto(outcome.GetError())
		}
		if outcome.GetResult().GetRetake().GetCount() > max(1, stored.GetRetake().GetCount()) {
			r.printNotice("warning: this item was retaken before, and the standard allows one retake a year; --clear-retake takes the mark back")
		}
		return r.printResult(fmt.Sprintf("%s, %s: %s -> %s (version %d)",
			cmp.Or(card.GetStudentName(), card.GetStudentNo()), write.GetItem(), before, describeResult(outcome.GetResult()), outcome.GetResult().GetVersion()))
	})
}

// describeResult returns a result's value or status, with its reason or first result.
func describeResult(result *pb.Result) string {
	reason := result.GetExcuse().GetReason()
	return valueOrStatus(result) + ifElse(reason != "", " ("+reason+")", "") + retakeNote(result)
}

// retakeNote is empty unless the result is a retake, or is derived from one.
func retakeNote(result *pb.Result) string {
	retake := result.GetRetake()
	if retake == nil {
		return ""
	}
	return " (before retake: " + valueOrStatus(&pb.Result{Status: retake.GetFirstStatus(), Value: retake.FirstValue}) + ")"
}

// valueOrStatus returns a result's value, or its status if it has no value.
func valueOrStatus(result *pb.Result) string {
	if result.GetStatus() != pb.ResultStatus_RESULT_STATUS_MEASURED {
		return enumName(result.GetStatus(), "RESULT_STATUS_")
	}
	return strconv.FormatFloat(result.GetValue(), 'f', -1, 64)
}
