package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/reports"
)

func (s *scorecardService) GetScorecardAverages(ctx context.Context, req *pb.GetScorecardAveragesRequest) (*pb.ScorecardAverages, error) {
	id, err := cardIDOf(req.GetCampaignId(), req.GetStudentId())
	if err != nil {
		return nil, err
	}
	card, err := s.ledger.Scorecard(ctx, callerOf(ctx), id)
	if err != nil {
		return nil, err
	}
	averages, err := s.reports.Averages(ctx, callerOf(ctx), &card)
	return &pb.ScorecardAverages{
		CutoffTime: timestampIfSet(averages.Snapshot.Cutoff), MinGroupSize: int32(averages.MinGroupSize),
		Items: lists.Map(averages.Items, func(item reports.ItemAverages) *pb.ItemAverages {
			return &pb.ItemAverages{Item: item.Item, ClassAverage: averageProto(item.Class), GradeAverage: averageProto(item.Grade)}
		}),
	}, err
}

func averageProto(a *reports.Average) *pb.Average {
	if a == nil {
		return nil
	}
	return &pb.Average{Value: a.Value, Score: a.Score}
}
