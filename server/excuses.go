package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func (s *scorecardService) MarkUntested(ctx context.Context, req *pb.MarkUntestedRequest) (*pb.Scorecard, error) {
	id, idErr := cardIDOf(req.GetCampaignId(), req.GetStudentId())
	status, statusErr := resultStatusOf(req.GetStatus())
	excuse, isBlank, excuseErr := excuseOf(req.GetExcuse(), status)
	if err := apperr.First(idErr, statusErr, excuseErr); err != nil {
		return nil, err
	}
	card, err := s.ledger.MarkUntested(ctx, requestOf(ctx, id.Campaign(), req), ledger.UntestedMark{
		Student: id.Student(), Revision: req.GetRevision(), Status: status, Excuse: excuse, ClearExcuse: isBlank,
		Items: req.GetItems(), ReplaceValues: req.GetReplaceValues(), DryRun: req.GetDryRun(),
	})
	message, err := s.writtenScorecard(ctx, &card, err)
	if err == nil && req.GetDryRun() {
		message.ConsistencyToken = ""
	}
	return message, err
}

func resultStatusOf(field pb.ResultStatus) (fitness.Status, error) {
	if field < 0 || field > pb.ResultStatus_RESULT_STATUS_DEFERRED {
		return 0, apperr.InvalidField("status", "is not a known status")
	}
	return fitness.Status(field), nil
}

// excuseOf converts the excuse of a result with that status. isBlank is set if the message is there, but has no details.
func excuseOf(message *pb.Excuse, status fitness.Status) (excuse fitness.Excuse, isBlank bool, _ error) {
	details, err := fitness.ExcuseDetails{Reason: message.GetReason(), Certificate: message.GetCertificate(), ApprovedBy: message.GetApprovedBy()}.Normalized()
	switch {
	case err != nil:
		return excuse, false, err
	case details == (fitness.ExcuseDetails{}):
		return excuse, message != nil, nil
	case !status.Excused():
		return excuse, false, apperr.InvalidField("excuse", "is only for the status exempt or deferred")
	}
	return fitness.NewExcuse(details), false, nil
}

type excuseAndRetakeRequest interface {
	GetExcuse() *pb.Excuse
	GetRetake() bool
	GetClearRetake() bool
}

// addExcuseAndRetake completes a write that has its status.
func addExcuseAndRetake(write *ledger.ResultWrite, req excuseAndRetakeRequest) (err error) {
	write.MarkRetake, write.ClearRetake = req.GetRetake(), req.GetClearRetake()
	switch {
	case write.MarkRetake && write.ClearRetake:
		return apperr.InvalidField("retake", "cannot be given with clear_retake")
	case write.MarkRetake && write.Status != fitness.Measured:
		return apperr.InvalidField("retake", "needs a value")
	}
	write.Excuse, write.ClearExcuse, err = excuseOf(req.GetExcuse(), write.Status)
	return err
}
