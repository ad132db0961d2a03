package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/internal/students/regions"
)

type schoolService struct {
	pb.UnimplementedSchoolServiceServer
	students *students.Service
	regions  *regions.Service
}

func (s *schoolService) CreateSchool(ctx context.Context, req *pb.CreateSchoolRequest) (*pb.School, error) {
	school, err := s.students.CreateSchool(ctx, callerOf(ctx), req.GetRequestId(), fitness.School{Code: req.GetCode(), Name: req.GetName(), Region: req.GetRegion()})
	return schoolProto(school), err
}

func (s *schoolService) GetSchool(ctx context.Context, req *pb.GetSchoolRequest) (*pb.School, error) {
	school, err := s.students.School(ctx, callerOf(ctx), fitness.SchoolID(req.GetSchoolId()))
	return schoolProto(school), err
}

func (s *schoolService) ListSchools(ctx context.Context, req *pb.ListSchoolsRequest) (*pb.ListSchoolsResponse, error) {
	caller, filter := callerOf(ctx), fitness.School{Code: req.GetCode(), Region: req.GetRegion()}
	if req.GetShowHidden() {
		filter.State = fitness.StateHidden
	}
	schools, next, err := readPage(req, schoolsQuery(caller, filter),
		func(after fitness.SchoolID, limit int) ([]fitness.School, error) {
			return s.students.Schools(ctx, caller, filter, after, limit)
		},
		func(school *fitness.School) fitness.SchoolID { return school.ID })
	return &pb.ListSchoolsResponse{Schools: lists.Map(schools, schoolProto), NextPageToken: next}, err
}

func (s *schoolService) UpdateSchool(ctx context.Context, req *pb.UpdateSchoolRequest) (*pb.School, error) {
	change := students.SchoolChange{Name: optional(req.Name), Region: optional(req.Region)}
	school, err := s.students.ChangeSchool(ctx, callerOf(ctx), fitness.SchoolID(req.GetSchoolId()), change)
	return schoolProto(school), err
}

func (s *schoolService) DeleteSchool(ctx context.Context, req *pb.DeleteSchoolRequest) (_ *pb.DeleteSchoolResponse, err error) {
	var contents students.SchoolContents
	var hidden bool
	if id := fitness.SchoolID(req.GetSchoolId()); req.GetDryRun() {
		contents, err = s.students.SchoolContents(ctx, callerOf(ctx), id)
		hidden = !contents.Empty()
	} else {
		contents, err = s.students.DeleteSchool(ctx, callerOf(ctx), id, req.GetReason())
		hidden = contents.School.State != fitness.StateDeleted
	}
	return &pb.DeleteSchoolResponse{
		School: schoolProto(contents.School), Hidden: hidden, Students: contents.Students, Tokens: int32(contents.Tokens),
		Campaigns: lists.Map(contents.Campaigns, schoolCampaignProto),
	}, err
}

func (s *schoolService) RestoreSchool(ctx context.Context, req *pb.RestoreSchoolRequest) (*pb.School, error) {
	school, err := s.students.RestoreSchool(ctx, callerOf(ctx), fitness.SchoolID(req.GetSchoolId()), req.GetReason())
	return schoolProto(school), err
}

func schoolCampaignProto(c students.SchoolCampaign) *pb.SchoolCampaign {
	return &pb.SchoolCampaign{CampaignId: int32(c.ID), CampaignName: c.Name, CampaignDate: c.Date.String(), Scorecards: c.Scorecards, Regions: c.ByRegion}
}

func schoolProto(s fitness.School) *pb.School {
	return &pb.School{Id: int32(s.ID), Code: s.Code, Name: s.Name, Region: s.Region, Hidden: s.State == fitness.StateHidden}
}
