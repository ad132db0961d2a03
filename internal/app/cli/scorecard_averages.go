package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) scorecardAverages() *cobra.Command {
	var req pb.GetScorecardAveragesRequest
	cmd := &cobra.Command{Use: "averages --campaign ID [--student ID]", Short: "Show the averages of a student's class and grade"}
	campaignFlag(cmd, &req.CampaignId)
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "the student's id, which a student may leave out")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		averages, err := pb.NewScorecardServiceClient(conn).GetScorecardAverages(ctx, &req)
		if err != nil {
			return err
		}
		table := r.table("ITEM", "CLASS VALUE", "CLASS SCORE", "GRADE VALUE", "GRADE SCORE")
		for _, item := range averages.GetItems() {
			classValue, classScore := averageCells(item.GetClassAverage())
			gradeValue, gradeScore := averageCells(item.GetGradeAverage())
			table.row(item.GetItem(), classValue, classScore, gradeValue, gradeScore)
		}
		return table.flush(nil)
	})
}

func averageCells(average *pb.Average) (value, score string) {
	if average == nil {
		return "withheld", "withheld"
	}
	text := func(mean *float64) string {
		if mean == nil {
			return "-"
		}
		return strconv.FormatFloat(*mean, 'f', 1, 64)
	}
	return text(average.Value), text(average.Score)
}
