package server

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/backfill"
	"github.com/fitledger/fitledger/internal/platform/upload"
)

type backfillService struct {
	pb.UnimplementedBackfillServiceServer
	backfill *backfill.Service
}

func (s *backfillService) CreateBackfill(stream grpc.ClientStreamingServer[pb.CreateBackfillRequest, pb.Job]) error {
	options, file, err := upload.Receive(stream.Recv)
	if err != nil {
		return err
	}
	job, err := s.backfill.Submit(stream.Context(), callerOf(stream.Context()), options, file)
	return finishUpload(stream, job, err)
}

var backfillRoute = jobUploadRoute("POST /v1/campaigns/{campaign_id}/backfills", backfill.MaxFileBytes,
	func(ctx context.Context, conn *grpc.ClientConn) (grpc.ClientStreamingClient[pb.CreateBackfillRequest, pb.Job], error) {
		return pb.NewBackfillServiceClient(conn).CreateBackfill(ctx)
	},
	func() (*pb.CreateBackfillRequest, proto.Message) {
		options := &pb.BackfillOptions{}
		return &pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Options{Options: options}}, options
	},
	func(chunk []byte) *pb.CreateBackfillRequest {
		return &pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Chunk{Chunk: chunk}}
	},
)

func (s *backfillService) ListBackfillProblems(ctx context.Context, req *pb.ListBackfillProblemsRequest) (*pb.ListBackfillProblemsResponse, error) {
	problems, next, err := readNumberedPage(req, jobEntriesQuery(req.GetJobId(), backfill.ProblemList), func(from int64, limit int) ([]*pb.BackfillProblem, error) {
		return s.backfill.Problems(ctx, callerOf(ctx), req.GetJobId(), from, limit)
	})
	return &pb.ListBackfillProblemsResponse{Problems: problems, NextPageToken: next}, err
}
