package cli

import (
	"context"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) studentUpdate() *cobra.Command {
	var req pb.UpdateStudentRequest
	cmd := &cobra.Command{Use: "update --student ID", Short: "Correct a student's name or numbers, in every campaign"}
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "the student's id")
	cmd.Flags().String("name", "", "the correct name")
	cmd.Flags().String("national-no", "", "the correct national number; an empty one removes it")
	cmd.Flags().String("local-no", "", "the correct school-assigned number; an empty one removes it")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "why, for the audit log")
	markRequired(cmd, "student")
	cmd.MarkFlagsOneRequired("name", "national-no", "local-no")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		for name, field := range map[string]**string{"name": &req.Name, "national-no": &req.NationalNo, "local-no": &req.LocalNo} {
			if flag := cmd.Flags().Lookup(name); flag.Changed {
				*field = new(flag.Value.String())
			}
		}
		s, err := pb.NewStudentServiceClient(conn).UpdateStudent(ctx, &req)
		table := r.table("ID", "SCHOOL ID", "NATIONAL NO", "LOCAL NO", "NAME")
		table.row(s.GetId(), s.GetSchoolId(), s.GetNationalNo(), s.GetLocalNo(), s.GetName())
		return table.flush(err)
	})
}
