package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/revert"
)

type revertService struct {
	pb.UnimplementedRevertServiceServer
	reverter *revert.Reverter
}

func (s *revertService) RevertImport(ctx context.Context, req *pb.RevertImportRequest) (*pb.Job, error) {
	return jobResponse(s.reverter.Submit(ctx, callerOf(ctx), req.GetJobId(), req.GetDryRun()))
}

func (s *revertService) ListRevertLines(ctx context.Context, req *pb.ListRevertLinesRequest) (*pb.ListRevertLinesResponse, error) {
	list := revert.RestoredList
	if req.GetKept() {
		list = revert.KeptList
	}
	lines, next, err := readNumberedPage(req, jobEntriesQuery(req.GetJobId(), list), func(from int64, limit int) ([]*pb.RevertLine, error) {
		return s.reverter.Lines(ctx, callerOf(ctx), req.GetJobId(), list, from, limit)
	})
	return &pb.ListRevertLinesResponse{Lines: lines, NextPageToken: next}, err
}
