package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/campaigns/quality"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

type findingService struct {
	pb.UnimplementedFindingServiceServer
	quality *quality.Service
}

func (s *findingService) ListFindings(ctx context.Context, req *pb.ListFindingsRequest) (*pb.ListFindingsResponse, error) {
	caller, campaign, school := callerOf(ctx), fitness.CampaignID(req.GetCampaignId()), fitness.SchoolID(req.GetSchoolId())
	query := findingsQuery(caller, campaign, school)
	var after quality.Position
	size, err := pagetoken.Size(req.GetPageSize())
	if err := apperr.First(err, query.Read(req.GetPageToken(), &after)); err != nil {
		return nil, err
	}
	page, err := s.quality.Findings(ctx, caller, campaign, school, after, size)
	resp := &pb.ListFindingsResponse{Findings: page.Findings, FindingCount: int32(page.FindingCount), StudentsChecked: int32(page.StudentsChecked)}
	if page.Next != nil {
		resp.NextPageToken = query.Token(page.Next)
	}
	return resp, err
}

func (s *importService) ListImportFindings(ctx context.Context, req *pb.ListImportFindingsRequest) (*pb.ListImportFindingsResponse, error) {
	query := jobEntriesQuery(req.GetJobId(), importer.FindingList)
	var from int64
	size, err := pagetoken.Size(req.GetPageSize())
	if err := apperr.First(err, query.Read(req.GetPageToken(), &from)); err != nil {
		return nil, err
	}
	findings, more, err := s.importer.Findings(ctx, callerOf(ctx), req.GetJobId(), from, size)
	resp := &pb.ListImportFindingsResponse{Findings: findings}
	if more {
		resp.NextPageToken = query.Token(from + int64(len(findings)))
	}
	return resp, err
}
