package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

func (s *scorecardService) MarkLeaver(ctx context.Context, req *pb.MarkLeaverRequest) (*pb.Scorecard, error) {
	id, err := cardIDOf(req.GetCampaignId(), req.GetStudentId())
	if err != nil {
		return nil, err
	}
	card, err := s.ledger.MarkLeaver(ctx, requestOf(ctx, id.Campaign(), req), id.Student(), req.GetRevision())
	return s.writtenScorecard(ctx, &card, err)
}

func (s *scorecardService) ListLeavers(ctx context.Context, req *pb.ListLeaversRequest) (*pb.ListLeaversResponse, error) {
	cards, next, err := s.listOffRoster(ctx, req, fitness.Left, leaversQuery)
	return &pb.ListLeaversResponse{Scorecards: cards, NextPageToken: next}, err
}
