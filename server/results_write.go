package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"google.golang.org/grpc/codes"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func (s *resultService) CreateResult(ctx context.Context, req *pb.CreateResultRequest) (*pb.Result, error) {
	campaign := fitness.CampaignID(req.GetCampaignId())
	write, err := s.resultWriteOf(ctx, campaign, &pb.ResultWrite{
		StudentId: req.GetStudentId(), Item: req.GetItem(), Value: req.Value, Status: req.GetStatus(), Placement: req.GetPlacement(),
		Excuse: req.GetExcuse(),
	})
	if err != nil {
		return nil, err
	}
	outcomes, err := s.ledger.WriteResults(ctx, requestOf(ctx, campaign, req), []ledger.ResultWrite{write})
	return s.writtenResult(ctx, write.Item, outcomes, err)
}

func (s *resultService) CorrectResult(ctx context.Context, req *pb.CorrectResultRequest) (*pb.Result, error) {
	if req.GetStatus() == pb.ResultStatus_RESULT_STATUS_DELETED {
		return nil, apperr.InvalidField("status", "must be absent, deferred or exempt; DeleteResult deletes")
	}
	campaign, write, err := replacementOf(req, req.Value, req.GetStatus())
	if err := apperr.First(err, addExcuseAndRetake(&write, req)); err != nil {
		return nil, err
	}
	outcomes, err := s.ledger.WriteResults(ctx, requestOf(ctx, campaign, req), []ledger.ResultWrite{write})
	return s.writtenResult(ctx, write.Item, outcomes, err)
}

func (s *resultService) DeleteResult(ctx context.Context, req *pb.DeleteResultRequest) (*pb.Result, error) {
	campaign, write, err := replacementOf(req, nil, pb.ResultStatus_RESULT_STATUS_DELETED)
	if err != nil {
		return nil, err
	}
	outcomes, err := s.ledger.WriteResults(ctx, requestOf(ctx, campaign, req), []ledger.ResultWrite{write})
	return s.writtenResult(ctx, write.Item, outcomes, err)
}

type replaceRequest interface {
	GetDataId() int64
	GetVersion() int64
}

// replacementOf converts a request that replaces one version of a result.
func replacementOf(req replaceRequest, value *float64, status pb.ResultStatus) (fitness.CampaignID, ledger.ResultWrite, error) {
	if req.GetVersion() <= 0 {
		return 0, ledger.ResultWrite{}, apperr.InvalidField("version", "is required")
	}
	id, idErr := dataIDOf(req.GetDataId())
	reading, err := readingOf(id.Item(), value, status)
	write := ledger.ResultWrite{Student: id.Card().Student(), Reading: reading, Version: req.GetVersion()}
	return id.Card().Campaign(), write, apperr.First(err, idErr)
}

// writtenResult converts the outcome of a single write to a response.
func (s *resultService) writtenResult(ctx context.Context, item fitness.ItemID, outcomes []ledger.Outcome, err error) (*pb.Result, error) {
	if err != nil {
		return nil, err
	}
	if outcomes[0].Err != nil {
		return nil, outcomes[0].Err
	}
	converter := newScorecardConverter(ctx, s.standards)
	result := converter.result(&outcomes[0].Card, item)
	result.ConsistencyToken = ledger.ConsistencyToken(&outcomes[0].Card)
	return result, converter.err
}

func (s *resultService) BatchWriteResults(ctx context.Context, req *pb.BatchWriteResultsRequest) (*pb.BatchWriteResultsResponse, error) {
	campaign := fitness.CampaignID(req.GetCampaignId())
	writes := make([]ledger.ResultWrite, len(req.GetWrites()))
	for i, message := range req.GetWrites() {
		var err error
		if writes[i], err = s.resultWriteOf(ctx, campaign, message); err != nil {
			if invalid, ok := errors.AsType[*apperr.Error](err); ok && len(invalid.Violations) > 0 {
				err = apperr.InvalidField(fmt.Sprintf("writes[%d].%s", i, invalid.Violations[0].Field), "%s", invalid.Violations[0].Description)
			}
			return nil, err
		}
	}
	outcomes, err := s.ledger.WriteResults(ctx, requestOf(ctx, campaign, req), writes)
	if err != nil {
		return nil, err
	}

	converter := newScorecardConverter(ctx, s.standards)
	response := &pb.BatchWriteResultsResponse{Outcomes: make([]*pb.ResultWriteOutcome, len(writes))}
	var written []*fitness.Scorecard
	var internalErr error
	for i := range outcomes {
		if outcomes[i].Err == nil {
			written = append(written, &outcomes[i].Card)
			response.Outcomes[i] = &pb.ResultWriteOutcome{Outcome: &pb.ResultWriteOutcome_Result{Result: converter.result(&outcomes[i].Card, writes[i].Item)}}
			continue
		}
		status := statusOf(outcomes[i].Err)
		if status.Code() == codes.Internal {
			internalErr = outcomes[i].Err
		}
		response.Outcomes[i] = &pb.ResultWriteOutcome{Outcome: &pb.ResultWriteOutcome_Error{Error: status.Proto()}}
	}
	if internalErr != nil {
		slog.ErrorContext(ctx, "part of a batch failed", "error", internalErr)
	}
	response.ConsistencyToken = ledger.ConsistencyToken(written...)
	return response, converter.err
}

func (s *resultService) resultWriteOf(ctx context.Context, campaign fitness.CampaignID, message *pb.ResultWrite) (ledger.ResultWrite, error) {
	item, err := s.ledger.ItemID(ctx, campaign, message.GetItem())
	reading, readingErr := readingOf(item, message.Value, message.GetStatus())
	placement, placementErr := placementOf(message.GetPlacement())
	write := ledger.ResultWrite{Student: fitness.StudentID(message.GetStudentId()), Reading: reading, Version: message.GetVersion(), Enrol: placement}
	markErr := addExcuseAndRetake(&write, message)
	return write, apperr.First(err, readingErr, placementErr, markErr)
}
