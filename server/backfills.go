package server

import (
	"cmp"
	"context"
	"net/http"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/files/backfill"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

type backfillService struct {
	pb.UnimplementedBackfillServiceServer
	backfill *backfill.Service
	queue    *jobs.Queue
}

func (s *backfillService) CreateBackfill(stream grpc.ClientStreamingServer[pb.CreateBackfillRequest, pb.Job]) error {
	options, file, err := receiveUpload(stream.Recv)
	if err != nil {
		return err
	}
	job, err := jobAnswer(s.backfill.Submit(stream.Context(), auth.FromContext(stream.Context()).Actor, options, file))
	if err != nil {
		return err
	}
	return stream.SendAndClose(job)
}

var backfillUpload = upload{
	pattern:  "POST /v1/campaigns/{campaign_id}/backfills",
	maxBytes: backfill.MaxFileBytes + multipartOverhead,
	forward: func(ctx context.Context, conn *grpc.ClientConn, r *http.Request) (proto.Message, error) {
		opts := &pb.BackfillOptions{}
		if err := readParameters(r, opts, "campaign_id"); err != nil {
			return nil, err
		}
		file, err := openFormFile(r)
		if err != nil {
			return nil, err
		}
		opts.FileName = cmp.Or(opts.GetFileName(), file.name())
		stream, err := pb.NewBackfillServiceClient(conn).CreateBackfill(ctx)
		if err != nil {
			return nil, err
		}
		return sendFile(stream, &pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Options{Options: opts}}, file,
			func(chunk []byte) *pb.CreateBackfillRequest {
				return &pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Chunk{Chunk: chunk}}
			})
	},
}

func (s *backfillService) ListBackfillProblems(ctx context.Context, req *pb.ListBackfillProblemsRequest) (*pb.ListBackfillProblemsResponse, error) {
	job, err := jobInScope(ctx, s.queue, req.GetJobId())
	if err != nil {
		return nil, err
	}
	if job.Kind != backfill.Kind {
		return nil, apperr.Errorf(apperr.NotFound, "JOB_NOT_FOUND", "job %d is not a backfill", job.ID)
	}
	problems, next, err := entryPage[pb.BackfillProblem](ctx, s.queue, job, backfill.ProblemList, req)
	return &pb.ListBackfillProblemsResponse{Problems: problems, NextPageToken: next}, err
}
