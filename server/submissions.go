package server

import (
	"context"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/campaigns/submissions"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
	"github.com/fitledger/fitledger/internal/reports/board"
)

type submissionService struct {
	pb.UnimplementedSubmissionServiceServer
	submissions *submissions.Service
	board       *board.Service
}

// schoolInCampaign is a request that names one school's submission.
type schoolInCampaign interface {
	GetCampaignId() int32
	GetSchoolId() int32
}

func submissionRequest(req schoolInCampaign, number int32, reason string) submissions.Request {
	return submissions.Request{Campaign: fitness.CampaignID(req.GetCampaignId()), School: fitness.SchoolID(req.GetSchoolId()), Number: number, Reason: reason}
}

func (s *submissionService) SubmitSchool(ctx context.Context, req *pb.SubmitSchoolRequest) (*pb.SubmitSchoolResponse, error) {
	submit := s.submissions.Submit
	if req.GetDryRun() {
		submit = s.submissions.Preview
	}
	status, check, err := submit(ctx, callerOf(ctx), submissionRequest(req, 0, req.GetReason()))
	if err != nil {
		return nil, err
	}
	response := &pb.SubmitSchoolResponse{Submission: submissionProto(status), Check: submissionCheckProto(check)}
	if status.Submission.State == "" && check.Results == 0 {
		response.Submission.State = pb.SubmissionState_SUBMISSION_STATE_NOT_STARTED
	}
	return response, nil
}

func (s *submissionService) WithdrawSubmission(ctx context.Context, req *pb.WithdrawSubmissionRequest) (*pb.Submission, error) {
	status, err := s.submissions.Withdraw(ctx, callerOf(ctx), submissionRequest(req, req.GetNumber(), req.GetReason()))
	return submissionProto(status), err
}

func (s *submissionService) ApproveSubmission(ctx context.Context, req *pb.ApproveSubmissionRequest) (*pb.Submission, error) {
	status, err := s.submissions.Approve(ctx, callerOf(ctx), submissionRequest(req, req.GetNumber(), req.GetReason()))
	return submissionProto(status), err
}

func (s *submissionService) ReturnSubmission(ctx context.Context, req *pb.ReturnSubmissionRequest) (*pb.Submission, error) {
	status, err := s.submissions.Return(ctx, callerOf(ctx), submissionRequest(req, req.GetNumber(), req.GetReason()))
	return submissionProto(status), err
}

func (s *submissionService) GetSubmission(ctx context.Context, req *pb.GetSubmissionRequest) (*pb.Submission, error) {
	status, err := s.submissions.Get(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()), fitness.SchoolID(req.GetSchoolId()))
	return submissionProto(status), err
}

func (s *submissionService) ListSubmissionSteps(ctx context.Context, req *pb.ListSubmissionStepsRequest) (*pb.ListSubmissionStepsResponse, error) {
	caller, target := callerOf(ctx), submissionRequest(req, 0, "")
	steps, next, err := readPage(req, submissionStepsQuery(caller, target.Campaign, target.School),
		func(before int32, limit int) ([]fitness.Submission, error) {
			return s.submissions.Steps(ctx, caller, target, before, limit)
		},
		func(step *fitness.Submission) int32 { return step.Step })
	return &pb.ListSubmissionStepsResponse{Steps: lists.Map(steps, submissionStepProto), NextPageToken: next}, err
}

func (s *submissionService) ListSubmissions(ctx context.Context, req *pb.ListSubmissionsRequest) (*pb.ListSubmissionsResponse, error) {
	if pb.SubmissionState_name[int32(req.GetState())] == "" {
		return nil, apperr.InvalidField("state", "is not a known state")
	}
	size, err := pagetoken.Size(req.GetPageSize())
	query := board.Query{
		Campaign: fitness.CampaignID(req.GetCampaignId()), School: fitness.SchoolID(req.GetSchoolId()), Region: req.GetRegion(),
		State: board.State(req.GetState()), Limit: size, Today: fitness.DateOf(time.Now()), Fresh: req.GetFresh(), WithFindings: req.GetIncludeFindings(),
	}
	tokens := boardQuery(callerOf(ctx), query)
	if err := apperr.First(err, tokens.Read(req.GetPageToken(), &query.After)); err != nil {
		return nil, err
	}
	page, err := s.board.List(ctx, callerOf(ctx), query)
	if err != nil {
		return nil, err
	}
	response := boardProto(page)
	if page.More {
		response.NextPageToken = tokens.Token(page.Rows[len(page.Rows)-1].School.ID)
	}
	return response, nil
}
