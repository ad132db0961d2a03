package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/backfill"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

func (r *runner) backfillCommand() *cobra.Command {
	opts := &pb.BackfillOptions{}
	cmd := &cobra.Command{Use: "backfill FILE --campaign ID", Short: "Load historical results from a file with one result per line, keeping their version numbers", Args: cobra.ExactArgs(1)}
	campaignFlag(cmd, &opts.CampaignId)
	cmd.Flags().StringVar(&opts.SchoolCode, "school", "", "the school's code, for lines that have no school")
	cmd.Flags().StringVar(&opts.Encoding, "encoding", "", "the encoding of a file without a byte-order mark (default UTF-8)")
	uploadIDFlag(cmd, &opts.RequestId)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		opts.FileName = strings.ToValidUTF8(filepath.Base(args[0]), "?")
		job, err := fileUpload[pb.CreateBackfillRequest]{
			maxBytes: backfill.MaxFileBytes,
			open:     pb.NewBackfillServiceClient(conn).CreateBackfill,
			first:    &pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Options{Options: opts}},
			chunk: func(chunk []byte) *pb.CreateBackfillRequest {
				return &pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Chunk{Chunk: chunk}}
			},
		}.send(ctx, r, args[0])
		if err != nil {
			return err
		}
		return r.followBackfill(ctx, conn, job)
	})
}

func (r *runner) followBackfill(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	job, jobErr := r.followJob(ctx, conn, job)
	if !jobEnded(job) || job.GetProgress().GetDone() == 0 {
		return jobErr
	}
	if err := r.listBackfillProblems(ctx, conn, job.GetId()); err != nil {
		r.printNotice("cannot list the problems: %s", r.describeError(err))
	}
	details := job.GetBackfill()
	if err := r.printResult(fmt.Sprintf("%d lines applied, %d unchanged, %d derived and skipped, %d in conflict, %d rejected",
		details.GetLinesApplied(), details.GetLinesUnchanged(), details.GetLinesSkipped(), details.GetLinesInConflict(), details.GetLinesRejected())); err != nil {
		return err
	}
	if notApplied := details.GetLinesInConflict() + details.GetLinesRejected(); jobErr == nil && notApplied > 0 {
		return fmt.Errorf("%d of %d lines were not applied", notApplied, job.GetProgress().GetTotal())
	}
	return jobErr
}

func (r *runner) listBackfillProblems(ctx context.Context, conn *grpc.ClientConn, job int64) error {
	return forEachPage(func(token string) (string, error) {
		page, err := pb.NewBackfillServiceClient(conn).ListBackfillProblems(ctx,
			&pb.ListBackfillProblemsRequest{JobId: job, PageSize: pagetoken.MaxSize, PageToken: token})
		for _, p := range page.GetProblems() {
			if p.GetConflict() {
				r.printNotice("line %d: conflict: %s (result %d, version %d)", p.GetLine(), p.GetMessage(), p.GetDataId(), p.GetStoredVersion())
			} else {
				r.printNotice("line %d: rejected: %s", p.GetLine(), p.GetMessage())
			}
		}
		return page.GetNextPageToken(), err
	})
}
