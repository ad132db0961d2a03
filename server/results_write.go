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
	})
	if err != nil {
		return nil, err
	}
	return s.writeOne(ctx, requestOf(ctx, campaign, req), write)
}

func (s *resultService) CorrectResult(ctx context.Context, req *pb.CorrectResultRequest) (*pb.Result, error) {
	if req.GetStatus() == pb.ResultStatus_RESULT_STATUS_DELETED {
		return nil, apperr.InvalidField("status", "must be absent or exempt; DeleteResult deletes")
	}
	return s.replace(ctx, req, req.Value, req.GetStatus())
}

func (s *resultService) DeleteResult(ctx context.Context, req *pb.DeleteResultRequest) (*pb.Result, error) {
	return s.replace(ctx, req, nil, pb.ResultStatus_RESULT_STATUS_DELETED)
}

type replaceRequest interface {
	writeRequest
	GetDataId() int64
	GetVersion() int64
}

func (s *resultService) replace(ctx context.Context, req replaceRequest, value *float64, status pb.ResultStatus) (*pb.Result, error) {
	if req.GetVersion() <= 0 {
		return nil, apperr.InvalidField("version", "is required")
	}
	id, idErr := dataIDOf(req.GetDataId())
	reading, err := readingOf(id.Item(), value, status)
	if err := apperr.First(err, idErr); err != nil {
		return nil, err
	}
	write := ledger.ResultWrite{Student: id.Card().Student(), Reading: reading, Version: req.GetVersion()}
	return s.writeOne(ctx, requestOf(ctx, id.Card().Campaign(), req), write)
}

func (s *resultService) writeOne(ctx context.Context, request ledger.Request, write ledger.ResultWrite) (*pb.Result, error) {
	outcomes, err := s.ledger.WriteResults(ctx, request, []ledger.ResultWrite{write})
	if err != nil {
		return nil, err
	}
	if outcomes[0].Err != nil {
		return nil, outcomes[0].Err
	}
	p := newPresenter(ctx, s.standards)
	result := p.result(&outcomes[0].Card, write.Item)
	result.ConsistencyToken = ledger.ConsistencyToken(&outcomes[0].Card)
	return result, p.err
}

func (s *resultService) BatchWriteResults(ctx context.Context, req *pb.BatchWriteResultsRequest) (*pb.BatchWriteResultsResponse, error) {
	campaign := fitness.CampaignID(req.GetCampaignId())
	writes := make([]ledger.ResultWrite, len(req.GetWrites()))
	for i, wire := range req.GetWrites() {
		var err error
		if writes[i], err = s.resultWriteOf(ctx, campaign, wire); err != nil {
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

	p := newPresenter(ctx, s.standards)
	response := &pb.BatchWriteResultsResponse{Outcomes: make([]*pb.ResultWriteOutcome, len(writes))}
	var written []*fitness.Scorecard
	var internal error
	for i := range outcomes {
		if outcomes[i].Err == nil {
			written = append(written, &outcomes[i].Card)
			response.Outcomes[i] = &pb.ResultWriteOutcome{Outcome: &pb.ResultWriteOutcome_Result{Result: p.result(&outcomes[i].Card, writes[i].Item)}}
			continue
		}
		status := statusOf(outcomes[i].Err)
		if status.Code() == codes.Internal {
			internal = outcomes[i].Err
		}
		response.Outcomes[i] = &pb.ResultWriteOutcome{Outcome: &pb.ResultWriteOutcome_Error{Error: status.Proto()}}
	}
	if internal != nil {
		slog.ErrorContext(ctx, "part of a batch failed", "error", internal)
	}
	response.ConsistencyToken = ledger.ConsistencyToken(written...)
	return response, p.err
}

func (s *resultService) resultWriteOf(ctx context.Context, campaign fitness.CampaignID, wire *pb.ResultWrite) (ledger.ResultWrite, error) {
	item, err := s.ledger.ItemID(ctx, campaign, wire.GetItem())
	reading, readingErr := readingOf(item, wire.Value, wire.GetStatus())
	placement, placementErr := placementOf(wire.GetPlacement())
	write := ledger.ResultWrite{Student: fitness.StudentID(wire.GetStudentId()), Reading: reading, Version: wire.GetVersion(), Enrol: placement}
	return write, apperr.First(err, readingErr, placementErr)
}
