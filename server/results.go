package server

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

type resultService struct {
	pb.UnimplementedResultServiceServer
	standards standardSource
	ledger    *ledger.Ledger
}

func (s *resultService) GetResult(ctx context.Context, req *pb.GetResultRequest) (*pb.Result, error) {
	id, err := dataIDOf(req.GetDataId())
	if err != nil {
		return nil, err
	}
	card, err := s.ledger.Result(ctx, callerOf(ctx), id)
	if err != nil {
		return nil, err
	}
	converter := newScorecardConverter(ctx, s.standards)
	result := converter.result(&card, id.Item())
	return result, converter.err
}

func (s *resultService) ListResultVersions(ctx context.Context, req *pb.ListResultVersionsRequest) (*pb.ListResultVersionsResponse, error) {
	id, err := dataIDOf(req.GetDataId())
	if err != nil {
		return nil, err
	}
	caller := callerOf(ctx)
	entries, next, err := readPage(req, resultVersionsQuery(caller, id),
		func(before int64, limit int) ([]fitness.HistoryEntry, error) {
			return s.ledger.ResultVersions(ctx, caller, id, before, limit)
		},
		func(entry *fitness.HistoryEntry) int64 { return entry.Card.Revision })
	converter := newScorecardConverter(ctx, s.standards)
	versions := lists.Map(entries, func(entry fitness.HistoryEntry) *pb.ResultVersion {
		return &pb.ResultVersion{
			Result: converter.result(&entry.Card, id.Item()), ChangeTime: timestamppb.New(entry.Time),
			Actor: entry.Actor, Cause: pb.ChangeCause(entry.Cause), Reason: entry.Reason,
		}
	})
	return &pb.ListResultVersionsResponse{Versions: versions, NextPageToken: next}, apperr.First(err, converter.err)
}

func (s *resultService) ListResults(ctx context.Context, req *pb.ListResultsRequest) (*pb.ListResultsResponse, error) {
	caller := callerOf(ctx)
	filter, filterErr := campaignFilterOf(req)
	size, sizeErr := pagetoken.Size(req.GetPageSize())
	query := resultsQuery(caller, filter, req.GetItem())
	var after schoolPosition[fitness.DataID]
	var item fitness.ItemID
	err := apperr.First(filterErr, sizeErr, query.Read(req.GetPageToken(), &after))
	if err == nil && req.GetItem() != "" {
		item, err = s.ledger.ItemID(ctx, filter.Campaign, req.GetItem())
	}
	if err != nil {
		return nil, err
	}
	results, next, err := s.ledger.Results(ctx, caller,
		ledger.CampaignQuery{CampaignFilter: filter, Consistency: req.GetConsistencyToken(), AfterSchool: after.School, Limit: size}, item, after.ID)
	converter := newScorecardConverter(ctx, s.standards)
	response := &pb.ListResultsResponse{Results: lists.Map(results, func(r ledger.CardResult) *pb.Result { return converter.result(r.Card, r.Item) })}
	if next.ID != 0 {
		response.NextPageToken = query.Token(positionIn(caller, filter.School, next.School, next.ID))
	}
	return response, apperr.First(err, converter.err)
}
