package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/operations/audit"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

type auditService struct {
	pb.UnimplementedAuditServiceServer
	audit *audit.Service
}

func (s *auditService) ListAuditEntries(ctx context.Context, req *pb.ListAuditEntriesRequest) (*pb.ListAuditEntriesResponse, error) {
	caller := callerOf(ctx)
	filter := fitness.AuditFilter{
		Student: fitness.StudentID(req.GetStudentId()), School: fitness.SchoolID(req.GetSchoolId()),
		Campaign: fitness.CampaignID(req.GetCampaignId()), Job: fitness.JobRef{ID: req.GetJobId()},
	}
	var from auditPosition
	query := auditQuery(caller, filter, req.GetKind())
	size, err := pagetoken.Size(req.GetPageSize())
	if err := apperr.First(err, query.Read(req.GetPageToken(), &from)); err != nil {
		return nil, err
	}
	entries, next, err := s.audit.List(ctx, caller, filter, req.GetKind(), audit.Position{
		Reads: from.Reads, Log: from.Log, OldCampaigns: from.OldCampaigns, History: fitness.RevisionKey{Time: from.Time, Card: from.Card, Revision: from.Revision},
	}, size)
	response := &pb.ListAuditEntriesResponse{Entries: entries}
	if next != nil {
		response.NextPageToken = query.Token(auditPosition{next.Log, next.OldCampaigns, next.History.Time, next.History.Card, next.History.Revision, next.Reads})
	}
	return response, err
}
