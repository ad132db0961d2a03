package server

import (
	"context"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students/transfers"
	"github.com/fitledger/fitledger/store"
)

type transferService struct {
	pb.UnimplementedTransferServiceServer
	transfers *transfers.Service
}

// transferStates is indexed by pb.TransferState.
var transferStates = []fitness.TransferState{
	"", fitness.TransferPending, fitness.TransferConfirmed, fitness.TransferCompleted, fitness.TransferDeclined, fitness.TransferCancelled,
}

func (s *transferService) RequestTransfers(ctx context.Context, req *pb.RequestTransfersRequest) (*pb.TransferOutcomes, error) {
	return transferOutcomesProto(s.transfers.Request(ctx, callerOf(ctx), transfers.Request{
		Campaign: fitness.CampaignID(req.GetCampaignId()), School: fitness.SchoolID(req.GetSchoolId()),
		ImportJob: req.GetImportJobId(), Reason: req.GetReason(), ID: req.GetRequestId(),
		Candidates: lists.Map(req.GetStudents(), func(student *pb.RequestedStudent) transfers.Candidate {
			identity := fitness.Identity{NationalNo: student.GetNationalNo(), LocalNo: student.GetLocalNo(), Name: student.GetName()}
			return transfers.Candidate{Identity: identity, Class: student.GetClassName()}
		}),
	}))
}

func (s *transferService) ConfirmTransfers(ctx context.Context, req *pb.ConfirmTransfersRequest) (*pb.TransferOutcomes, error) {
	return transferOutcomesProto(s.transfers.Confirm(ctx, callerOf(ctx), req.GetTransferIds(), req.GetReason()))
}

func (s *transferService) DeclineTransfers(ctx context.Context, req *pb.DeclineTransfersRequest) (*pb.TransferOutcomes, error) {
	return transferOutcomesProto(s.transfers.Decline(ctx, callerOf(ctx), req.GetTransferIds(), req.GetReason()))
}

func (s *transferService) CancelTransfers(ctx context.Context, req *pb.CancelTransfersRequest) (*pb.TransferOutcomes, error) {
	return transferOutcomesProto(s.transfers.Cancel(ctx, callerOf(ctx), req.GetTransferIds(), req.GetReason()))
}

func (s *transferService) ListTransfers(ctx context.Context, req *pb.ListTransfersRequest) (*pb.ListTransfersResponse, error) {
	if req.GetState() < 0 || int(req.GetState()) >= len(transferStates) {
		return nil, apperr.InvalidField("state", "is not a known state")
	}
	caller := callerOf(ctx)
	filter := store.TransferFilter{
		School: fitness.SchoolID(req.GetSchoolId()), Campaign: fitness.CampaignID(req.GetCampaignId()), State: transferStates[req.GetState()],
	}
	found, next, err := readPage(req, transfersQuery(caller, filter),
		func(before int64, limit int) ([]transfers.Outcome, error) {
			return s.transfers.List(ctx, caller, filter, before, limit)
		},
		func(t *transfers.Outcome) int64 { return t.ID })
	return &pb.ListTransfersResponse{Transfers: lists.Map(found, transferProto), NextPageToken: next}, err
}

func transferOutcomesProto(outcomes []transfers.Outcome, err error) (*pb.TransferOutcomes, error) {
	return &pb.TransferOutcomes{Outcomes: lists.Map(outcomes, func(o transfers.Outcome) *pb.TransferOutcome {
		message := &pb.TransferOutcome{}
		if o.Err != nil {
			message.Outcome = &pb.TransferOutcome_Error{Error: statusOf(o.Err).Proto()}
		} else {
			message.Outcome = &pb.TransferOutcome_Transfer{Transfer: transferProto(o)}
		}
		if c := o.Candidate; c != nil {
			message.Student = &pb.RequestedStudent{NationalNo: c.NationalNo, LocalNo: c.LocalNo, Name: c.Name, ClassName: c.Class}
		}
		return message
	})}, err
}

func transferProto(t transfers.Outcome) *pb.Transfer {
	school := func(s fitness.School) *pb.TransferSchool {
		return &pb.TransferSchool{Id: int32(s.ID), Code: s.Code, Name: s.Name}
	}
	message := &pb.Transfer{
		Id: t.ID, State: pb.TransferState(slices.Index(transferStates, t.State)), CampaignId: int32(t.Campaign),
		StudentId: int32(t.Student), NationalNo: t.NationalNo, StudentName: t.Name, ClassName: t.Class,
		FromSchool: school(t.FromSchool), ToSchool: school(t.ToSchool), ScorecardOnly: t.ScorecardOnly, ScorecardMoved: t.ScorecardMoved,
		Requester: t.Requested.Actor, RequestTime: timestamppb.New(t.Requested.Time), RequestReason: t.Requested.Reason,
		Decider: t.Decided.Actor, DecideReason: t.Decided.Reason,
	}
	if !t.Decided.Time.IsZero() {
		message.DecideTime = timestamppb.New(t.Decided.Time)
	}
	return message
}
