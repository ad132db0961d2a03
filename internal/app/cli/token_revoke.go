package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) tokenRevoke() *cobra.Command {
	var req pb.RevokeStudentTokensRequest
	cmd := &cobra.Command{
		Use:   "revoke {--id ID | --student ID | --campaign ID --school CODE --grade N --class NAME}",
		Short: "Revoke a token, or the links of a student or a class",
	}
	id := cmd.Flags().Int64("id", 0, "the token's id, from \"fitledger token list\"")
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "revoke the links of the student with this id")
	school := cmd.Flags().String("school", "", "the code of the class's school")
	optionalClassFlags(cmd, &req.CampaignId, &req.Grade, &req.ClassName)
	role := cmd.Flags().String("role", "", "only the links of this role: student or guardian")
	yes := cmd.Flags().Bool("yes", false, "revoke a student's or a class's links; without it, they are only counted")
	cmd.MarkFlagsOneRequired("id", "student", "class")
	cmd.MarkFlagsMutuallyExclusive("id", "student", "class")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		client := pb.NewTokenServiceClient(conn)
		if cmd.Flags().Changed("id") {
			_, err := client.RevokeToken(ctx, &pb.RevokeTokenRequest{TokenId: *id})
			return err
		}
		if req.Role, err = parseOptionalRole(*role); err != nil {
			return err
		}
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		req.ValidateOnly = !*yes
		counts, err := client.RevokeStudentTokens(ctx, &req)
		if err != nil {
			return err
		}
		summary := fmt.Sprintf("%d links of %d students", counts.GetTokenCount(), counts.GetStudentCount())
		if !*yes && counts.GetTokenCount() > 0 {
			return errors.New("this would revoke " + summary + "; add --yes to do it")
		}
		return r.printResult("revoked " + summary)
	})
}

// optionalClassFlags adds the flags that name a class on a roster. They must be given together.
func optionalClassFlags(cmd *cobra.Command, campaign, grade *int32, name *string) {
	cmd.Flags().Int32Var(campaign, "campaign", 0, "the id of the campaign whose roster has the class")
	cmd.Flags().Var((*gradeFlag)(grade), "grade", "the class's grade: 1-16, or words such as 初二")
	cmd.Flags().StringVar(name, "class", "", `the class's name, or "" for a class with no name`)
	cmd.MarkFlagsRequiredTogether("campaign", "grade", "class")
}
