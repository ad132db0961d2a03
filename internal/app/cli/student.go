package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (in *invocation) studentCommand() *cobra.Command {
	return group("student", "Find, transfer and erase students", in.studentList(), in.studentTransfer(), in.studentErase())
}

func (in *invocation) studentList() *cobra.Command {
	var req pb.ListStudentsRequest
	cmd := &cobra.Command{Use: "list", Short: "List students, or find one by number"}
	school := cmd.Flags().String("school", "", "only this school's, by its code")
	cmd.Flags().StringVar(&req.NationalNo, "national-no", "", "only the student with this national number")
	cmd.Flags().StringVar(&req.LocalNo, "local-no", "", "only the student with this number in the school")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		table := in.table("ID", "SCHOOL ID", "NATIONAL NO", "LOCAL NO", "NAME")
		return table.end(everyPage(func(token string) (string, error) {
			req.PageToken = token
			page, err := pb.NewStudentServiceClient(conn).ListStudents(ctx, &req)
			for _, s := range page.GetStudents() {
				table.row(s.GetId(), s.GetSchoolId(), s.GetNationalNo(), s.GetLocalNo(), s.GetName())
			}
			return page.GetNextPageToken(), err
		}))
	})
}

func (in *invocation) studentTransfer() *cobra.Command {
	var req pb.UpdateStudentRequest
	cmd := &cobra.Command{Use: "transfer --student ID --school CODE", Short: "Move a student to another school; past scorecards stay where they are"}
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "the student's id")
	school := cmd.Flags().String("school", "", "the new school's code")
	localNo := cmd.Flags().String("local-no", "", "the student's number in the new school")
	required(cmd, "student", "school")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		id, err := schoolID(ctx, conn, *school)
		if err != nil {
			return err
		}
		if req.SchoolId = &id; *localNo != "" {
			req.LocalNo = localNo
		}
		_, err = pb.NewStudentServiceClient(conn).UpdateStudent(ctx, &req)
		return err
	})
}

func (in *invocation) studentErase() *cobra.Command {
	var req pb.EraseStudentRequest
	cmd := &cobra.Command{Use: "erase --student ID --yes", Short: "Erase a student's name, numbers and measurements from every store"}
	cmd.Long = cmd.Short + ".\nEvery school's earlier error workbooks and problem lists go too, since a rejected row can spell the student in any way."
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "the student's id")
	confirmed := cmd.Flags().Bool("yes", false, "confirm; an erasure cannot be undone")
	required(cmd, "student")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		if !*confirmed {
			return errors.New("an erasure cannot be undone; check the id with `fitledger student list`, then add --yes")
		}
		job, err := pb.NewStudentServiceClient(conn).EraseStudent(ctx, &req)
		if err == nil {
			job, err = in.followJob(ctx, conn, job)
		}
		if err != nil {
			return err
		}
		return in.print(fmt.Sprintf("student %d is erased, with %d scorecards", req.GetStudentId(), job.GetErasure().GetScorecards()))
	})
}
