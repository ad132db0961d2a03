package server

import (
	"context"
	"strings"

	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/operations/audit"
)

// auditReads returns an interceptor that records each successful unary call that shows one student's data, or a set of
// slips. If that fails, the answer is withheld. A download's handler records it instead, before it starts.
func auditReads(recorder *audit.Recorder) grpc.UnaryServerInterceptor {
	return func(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		resp, err := handler(ctx, req)
		if err != nil {
			return resp, err
		}
		if slips, isSlips := req.(*pb.CreateClassTokensRequest); isSlips {
			return resp, recordExport(ctx, recorder, fitness.SubjectSlips, slips, fitness.Grade(slips.GetGrade()))
		}
		read, err := readOf(req, resp)
		if err != nil || read.Student == 0 {
			return resp, err
		}
		return resp, recorder.RecordRead(ctx, callerOf(ctx), read)
	}
}

// readOf returns the zero Read for a call that is not audited.
func readOf(req, resp any) (audit.Read, error) {
	ofStudent := func(subject fitness.Subject, id string) (audit.Read, error) {
		student, err := studentIDOf(id)
		return audit.Read{Subject: subject, Student: student}, err
	}
	ofResult := func(dataID int64) (audit.Read, error) {
		id, err := dataIDOf(dataID)
		return audit.Read{Subject: fitness.SubjectResult, Student: id.Card().Student(), Campaign: id.Card().Campaign()}, err
	}
	switch req := req.(type) {
	case *pb.GetStudentRequest:
		return ofStudent(fitness.SubjectStudent, req.GetStudentId())
	case *pb.GetStudentHistoryRequest:
		return ofStudent(fitness.SubjectHistory, req.GetStudentId())
	case *pb.GetScorecardRequest:
		card, _ := resp.(*pb.Scorecard)
		return audit.Read{
			Subject: fitness.SubjectScorecard, Student: fitness.StudentID(card.GetStudentId()),
			School: fitness.SchoolID(card.GetPlacement().GetSchoolId()), Campaign: fitness.CampaignID(card.GetCampaignId()),
		}, nil
	case *pb.GetGraduationRecordRequest:
		record, _ := resp.(*pb.GraduationRecord)
		return audit.Read{
			Subject: fitness.SubjectGraduation, Student: fitness.StudentID(record.GetStudentId()),
			School: fitness.SchoolID(record.GetPlacement().GetSchoolId()), Campaign: fitness.CampaignID(req.GetCampaignId()),
		}, nil
	case *pb.GetResultRequest:
		return ofResult(req.GetDataId())
	case *pb.ListResultVersionsRequest:
		return ofResult(req.GetDataId())
	}
	return audit.Read{}, nil
}

func recordExport(ctx context.Context, recorder *audit.Recorder, subject fitness.Subject, req rosterRequest, grade fitness.Grade) error {
	return recorder.RecordExport(ctx, callerOf(ctx), fitness.ReadEntry{
		Subject: subject, Campaign: fitness.CampaignID(req.GetCampaignId()), School: fitness.SchoolID(req.GetSchoolId()),
		Grade: grade, Class: strings.TrimSpace(req.GetClassName()),
	})
}
