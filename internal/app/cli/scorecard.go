package cli

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) scorecardCommand() *cobra.Command {
	return commandGroup("scorecard", "Mark a whole test or a leaver, compare a scorecard with its class, or restore one that was removed from a roster",
		r.scorecardMark(), r.scorecardAverages(), r.scorecardMarkLeaver(), r.scorecardLeavers(), r.scorecardRemoved(), r.scorecardRestore())
}

func eachRemovedScorecard(ctx context.Context, conn *grpc.ClientConn, campaign, school int32, visit func(*pb.Scorecard)) error {
	return forEachPage(func(token string) (string, error) {
		page, err := pb.NewScorecardServiceClient(conn).ListRemovedScorecards(ctx,
			&pb.ListRemovedScorecardsRequest{CampaignId: campaign, SchoolId: school, PageToken: token})
		for _, card := range page.GetScorecards() {
			visit(card)
		}
		return page.GetNextPageToken(), err
	})
}

func (r *runner) scorecardRemoved() *cobra.Command {
	cmd := &cobra.Command{Use: "removed --campaign ID [--school CODE]", Short: "List the students who were removed from a school's roster"}
	campaign := cmd.Flags().Int32("campaign", 0, "the campaign's id")
	code := cmd.Flags().String("school", "", "the school's code; default all your schools; an admin must give one")
	markRequired(cmd, "campaign")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		school, err := schoolID(ctx, conn, *code)
		if err != nil {
			return err
		}
		table := r.table("STUDENT", "NUMBER", "NAME", "GRADE", "CLASS")
		return table.flush(eachRemovedScorecard(ctx, conn, *campaign, school, func(card *pb.Scorecard) {
			table.row(card.GetStudentId(), card.GetStudentNo(), card.GetStudentName(), card.GetPlacement().GetGrade(), card.GetPlacement().GetClassName())
		}))
	})
}

func (r *runner) scorecardRestore() *cobra.Command {
	req := pb.RestoreScorecardRequest{RequestId: rand.Text()}
	cmd := &cobra.Command{Use: "restore --campaign ID --student ID", Short: "Put a removed student or a leaver back on the roster, with their results"}
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "the campaign's id")
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "the student's id")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "why, for the results' history")
	markRequired(cmd, "campaign", "student")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		card, err := pb.NewScorecardServiceClient(conn).RestoreScorecard(ctx, &req)
		if err != nil {
			return err
		}
		return r.printResult(fmt.Sprintf("%s %s is back on the roster, with %d results", card.GetStudentNo(), card.GetStudentName(), len(card.GetResults())))
	})
}
