package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// resultFlags name one result.
type resultFlags struct {
	card pb.GetScorecardRequest
	item string
}

func addResultFlags(cmd *cobra.Command) *resultFlags {
	f := &resultFlags{}
	cmd.Flags().Int32Var(&f.card.CampaignId, "campaign", 0, "the campaign's id")
	cmd.Flags().Int32Var(&f.card.StudentId, "student", 0, "the student's id")
	cmd.Flags().StringVar(&f.item, "item", "", "the item's code, such as pull_ups")
	markRequired(cmd, "campaign", "student", "item")
	return f
}

// find returns the result, which may be deleted.
func (f *resultFlags) find(ctx context.Context, conn *grpc.ClientConn) (*pb.Result, error) {
	card, err := pb.NewScorecardServiceClient(conn).GetScorecard(ctx, &f.card)
	if err != nil {
		return nil, err
	}
	for _, result := range slices.Concat(card.GetResults(), card.GetDeletedResults()) {
		if result.GetItem() == f.item {
			return result, nil
		}
	}
	return nil, fmt.Errorf("student %d has never had a result for %q in campaign %d", f.card.GetStudentId(), f.item, f.card.GetCampaignId())
}

func (r *runner) resultVersions() *cobra.Command {
	cmd := &cobra.Command{Use: "versions --campaign ID --student ID --item CODE", Short: "List a result's versions, newest first, even if it is deleted"}
	flags := addResultFlags(cmd)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		result, err := flags.find(ctx, conn)
		if err != nil {
			return err
		}
		table := r.table("VERSION", "VALUE", "CHANGED", "BY", "CAUSE", "REASON")
		return table.flush(forEachPage(func(token string) (string, error) {
			page, err := pb.NewResultServiceClient(conn).ListResultVersions(ctx, &pb.ListResultVersionsRequest{DataId: result.GetDataId(), PageToken: token})
			for _, v := range page.GetVersions() {
				table.row(v.GetResult().GetVersion(), describeResult(v.GetResult()), v.GetChangeTime().AsTime().Format(time.RFC3339),
					v.GetActor(), enumName(v.GetCause(), "CHANGE_CAUSE_"), v.GetReason())
			}
			return page.GetNextPageToken(), err
		}))
	})
}

func (r *runner) resultRestore() *cobra.Command {
	req := pb.RestoreResultRequest{RequestId: rand.Text()}
	cmd := &cobra.Command{Use: "restore --campaign ID --student ID --item CODE --version N", Short: "Give a result the value of an earlier version, as a change by hand"}
	flags := addResultFlags(cmd)
	cmd.Flags().Int64Var(&req.RestoreVersion, "version", 0, "the version to restore, as listed by: fitledger result versions")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "why, for the result's history")
	markRequired(cmd, "version")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		before, err := flags.find(ctx, conn)
		if err != nil {
			return err
		}
		req.DataId, req.Version = before.GetDataId(), before.GetVersion()
		after, err := pb.NewResultServiceClient(conn).RestoreResult(ctx, &req)
		if err != nil {
			return err
		}
		return r.printResult(fmt.Sprintf("%s: %s -> %s (version %d)", flags.item, describeResult(before), describeResult(after), after.GetVersion()))
	})
}
