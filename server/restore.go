package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
	"github.com/fitledger/fitledger/store"
)

func (s *resultService) RestoreResult(ctx context.Context, req *pb.RestoreResultRequest) (*pb.Result, error) {
	id, err := dataIDOf(req.GetDataId())
	if err != nil {
		return nil, err
	}
	card, err := s.ledger.RestoreResult(ctx, requestOf(ctx, id.Card().Campaign(), req),
		ledger.ResultRestore{ID: id, Version: req.GetVersion(), Earlier: req.GetRestoreVersion()})
	return s.writtenResult(ctx, id.Item(), []ledger.Outcome{{Card: card}}, err)
}

func (s *scorecardService) RestoreScorecard(ctx context.Context, req *pb.RestoreScorecardRequest) (*pb.Scorecard, error) {
	id, err := cardIDOf(req.GetCampaignId(), req.GetStudentId())
	if err != nil {
		return nil, err
	}
	card, err := s.ledger.RestoreScorecard(ctx, requestOf(ctx, id.Campaign(), req), id.Student(), req.GetRevision())
	return s.writtenScorecard(ctx, &card, err)
}

func (s *scorecardService) ListRemovedScorecards(ctx context.Context, req *pb.ListRemovedScorecardsRequest) (*pb.ListRemovedScorecardsResponse, error) {
	cards, next, err := s.listOffRoster(ctx, req, fitness.Removed, removedScorecardsQuery)
	return &pb.ListRemovedScorecardsResponse{Scorecards: cards, NextPageToken: next}, err
}

type offRosterRequest interface {
	rosterRequest
	pageRequest
	GetConsistencyToken() string
}

// listOffRoster returns a page of the scorecards that have a presence, and the next page's token.
func (s *scorecardService) listOffRoster(
	ctx context.Context, req offRosterRequest, presence fitness.Presence, queryOf func(scope.Scope, store.CampaignFilter) pagetoken.Query,
) ([]*pb.Scorecard, string, error) {
	filter, err := campaignFilterOf(req)
	if err != nil {
		return nil, "", err
	}
	caller := callerOf(ctx)
	cards, next, err := readPage(req, queryOf(caller, filter),
		func(after schoolPosition[fitness.CardID], limit int) ([]fitness.Scorecard, error) {
			query := ledger.CampaignQuery{CampaignFilter: filter, Consistency: req.GetConsistencyToken(), AfterSchool: after.School, Limit: limit}
			return s.ledger.RemovedScorecards(ctx, caller, query, presence, after.ID)
		},
		func(card *fitness.Scorecard) schoolPosition[fitness.CardID] {
			return positionIn(caller, filter.School, card.School, card.ID)
		})
	converter := newScorecardConverter(ctx, s.standards)
	messages := lists.Map(cards, func(card fitness.Scorecard) *pb.Scorecard { return converter.scorecard(&card) })
	return messages, next, apperr.First(err, converter.err)
}
