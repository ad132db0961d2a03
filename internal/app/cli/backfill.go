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

func (in *invocation) backfillCommand() *cobra.Command {
	opts := &pb.BackfillOptions{}
	cmd := &cobra.Command{Use: "backfill FILE --campaign ID", Short: "Load historical results, one a line, with their source's versions", Args: cobra.ExactArgs(1)}
	campaignFlag(cmd, &opts.CampaignId)
	cmd.Flags().StringVar(&opts.SchoolCode, "school", "", "the code of the school, for lines that name none")
	cmd.Flags().StringVar(&opts.Encoding, "encoding", "", "the encoding of a file without a byte-order mark (default UTF-8)")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		opts.FileName = strings.ToValidUTF8(filepath.Base(args[0]), "?")
		job, err := fileUpload[pb.CreateBackfillRequest]{
			maxBytes: backfill.MaxFileBytes,
			open:     pb.NewBackfillServiceClient(conn).CreateBackfill,
			first:    &pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Options{Options: opts}},
			chunk: func(chunk []byte) *pb.CreateBackfillRequest {
				return &pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Chunk{Chunk: chunk}}
			},
		}.send(ctx, in, args[0])
		if err != nil {
			return err
		}
		return in.followBackfill(ctx, conn, job)
	})
}

func (in *invocation) followBackfill(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	job, failure := in.followJob(ctx, conn, job)
	if !jobEnded(job) || job.GetProgress().GetDone() == 0 {
		return failure
	}
	if err := in.listBackfillProblems(ctx, conn, job.GetId()); err != nil {
		in.say("cannot list the problems: %s", in.describe(err))
	}
	d := job.GetBackfill()
	if err := in.print(fmt.Sprintf("%d lines applied, %d unchanged, %d derived and skipped, %d in conflict, %d rejected",
		d.GetLinesApplied(), d.GetLinesUnchanged(), d.GetLinesSkipped(), d.GetLinesInConflict(), d.GetLinesRejected())); err != nil {
		return err
	}
	if left := d.GetLinesInConflict() + d.GetLinesRejected(); failure == nil && left > 0 {
		return fmt.Errorf("%d of %d lines were not applied", left, job.GetProgress().GetTotal())
	}
	return failure
}

func (in *invocation) listBackfillProblems(ctx context.Context, conn *grpc.ClientConn, job int64) error {
	return everyPage(func(token string) (string, error) {
		page, err := pb.NewBackfillServiceClient(conn).ListBackfillProblems(ctx,
			&pb.ListBackfillProblemsRequest{JobId: job, PageSize: pagetoken.MaxSize, PageToken: token})
		for _, p := range page.GetProblems() {
			if p.GetConflict() {
				in.say("line %d: conflict: %s (result %d, version %d)", p.GetLine(), p.GetMessage(), p.GetDataId(), p.GetStoredVersion())
			} else {
				in.say("line %d: rejected: %s", p.GetLine(), p.GetMessage())
			}
		}
		return page.GetNextPageToken(), err
	})
}
