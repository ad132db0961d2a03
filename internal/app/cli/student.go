package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) studentCommand() *cobra.Command {
	return commandGroup("student", "Find, correct, merge, transfer and erase students",
		r.studentList(), r.studentUpdate(), r.studentDuplicates(), r.studentMerge(), r.studentTransfer(), r.studentErase())
}

func (r *runner) studentList() *cobra.Command {
	var req pb.ListStudentsRequest
	cmd := &cobra.Command{Use: "list", Short: "List students, or find them by number or name"}
	school := cmd.Flags().String("school", "", "only students of the school with this code")
	cmd.Flags().StringVar(&req.NationalNo, "national-no", "", "only the student with this national number")
	cmd.Flags().StringVar(&req.LocalNo, "local-no", "", "only the student with this school-assigned number")
	cmd.Flags().StringVar(&req.Name, "name", "", "only students with this name; within 20 schools or fewer, any part of the name is enough")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		table := r.table("ID", "SCHOOL ID", "NATIONAL NO", "LOCAL NO", "NAME")
		return table.flush(forEachPage(func(token string) (string, error) {
			req.PageToken = token
			page, err := pb.NewStudentServiceClient(conn).ListStudents(ctx, &req)
			for _, s := range page.GetStudents() {
				table.row(s.GetId(), s.GetSchoolId(), s.GetNationalNo(), s.GetLocalNo(), s.GetName())
			}
			return page.GetNextPageToken(), err
		}))
	})
}

func (r *runner) studentTransfer() *cobra.Command {
	var req pb.UpdateStudentRequest
	cmd := &cobra.Command{Use: "transfer --student ID --school CODE", Short: "Move a student to another school; past scorecards stay with the old school"}
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "the student's id")
	school := cmd.Flags().String("school", "", "the new school's code")
	localNo := cmd.Flags().String("local-no", "", "the student's number in the new school")
	cmd.Flags().Int32Var(&req.ScorecardCampaignId, "campaign", 0, "also move the student's scorecard in this open campaign, with its results")
	cmd.Flags().StringVar(&req.ScorecardClassName, "class", "", "with --campaign, the student's class in the new school")
	markRequired(cmd, "student", "school")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		id, err := schoolID(ctx, conn, *school)
		if err != nil {
			return err
		}
		if req.SchoolId = &id; *localNo != "" {
			req.LocalNo = localNo
		}
		student, err := pb.NewStudentServiceClient(conn).UpdateStudent(ctx, &req)
		if err == nil && req.GetScorecardCampaignId() == 0 {
			r.adviseOnScorecard(ctx, conn, student)
		}
		return err
	})
}

func (r *runner) studentErase() *cobra.Command {
	var req pb.EraseStudentRequest
	cmd := &cobra.Command{Use: "erase --student ID --yes", Short: "Erase a student's name, numbers and measurements from every database"}
	cmd.Long = cmd.Short + ".\nThis also deletes the existing error workbooks and problem lists of every school, because a rejected row may name the student with any spelling."
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "the student's id")
	confirmed := cmd.Flags().Bool("yes", false, "confirm the erasure, which cannot be undone")
	markRequired(cmd, "student")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		if !*confirmed {
			return errors.New("an erasure cannot be undone; check the id with `fitledger student list`, then add --yes")
		}
		job, err := pb.NewStudentServiceClient(conn).EraseStudent(ctx, &req)
		if err == nil {
			job, err = r.followJob(ctx, conn, job)
		}
		if err != nil {
			return err
		}
		return r.printResult(fmt.Sprintf("student %d is erased, with %d scorecards", req.GetStudentId(), job.GetErasure().GetScorecards()))
	})
}
