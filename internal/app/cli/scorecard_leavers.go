package cli

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) scorecardMarkLeaver() *cobra.Command {
	req := pb.MarkLeaverRequest{RequestId: rand.Text()}
	cmd := &cobra.Command{Use: "mark-leaver --campaign ID --student ID", Short: "Mark a student as having left, which takes them off the campaign's roster"}
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "the campaign's id")
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "the student's id")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "why, for the audit")
	markRequired(cmd, "campaign", "student")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		card, err := pb.NewScorecardServiceClient(conn).MarkLeaver(ctx, &req)
		if err != nil {
			return err
		}
		r.printNotice("`fitledger scorecard restore --campaign %d --student %d` brings them back, with any results", req.GetCampaignId(), req.GetStudentId())
		return r.printResult(fmt.Sprintf("%s %s is marked as having left", card.GetStudentNo(), card.GetStudentName()))
	})
}

func (r *runner) scorecardLeavers() *cobra.Command {
	var req pb.ListLeaversRequest
	cmd := &cobra.Command{Use: "leavers --campaign ID [--school CODE]", Short: "List a school's students who are marked as having left"}
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "the campaign's id")
	code := cmd.Flags().String("school", "", "the school's code; default all your schools; an admin must give one")
	markRequired(cmd, "campaign")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.SchoolId, err = schoolID(ctx, conn, *code); err != nil {
			return err
		}
		table := r.table("STUDENT", "NUMBER", "NAME", "GRADE", "CLASS")
		return table.flush(forEachPage(func(token string) (string, error) {
			req.PageToken = token
			page, err := pb.NewScorecardServiceClient(conn).ListLeavers(ctx, &req)
			for _, card := range page.GetScorecards() {
				table.row(card.GetStudentId(), card.GetStudentNo(), card.GetStudentName(), card.GetPlacement().GetGrade(), card.GetPlacement().GetClassName())
			}
			return page.GetNextPageToken(), err
		}))
	})
}
