package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

type schoolService struct {
	pb.UnimplementedSchoolServiceServer
	catalog *store.Catalog
}

func (s *schoolService) CreateSchool(ctx context.Context, req *pb.CreateSchoolRequest) (*pb.School, error) {
	school, err := s.catalog.AddSchool(ctx, fitness.School{Code: req.GetCode(), Name: req.GetName(), Region: req.GetRegion()})
	return schoolProto(school), err
}

func (s *schoolService) GetSchool(ctx context.Context, req *pb.GetSchoolRequest) (*pb.School, error) {
	p := auth.FromContext(ctx)
	id, err := p.SchoolFilter(fitness.SchoolID(req.GetSchoolId()))
	if err != nil {
		return nil, err
	}
	school, err := s.catalog.School(ctx, id)
	if err == nil && p.Region != "" && p.Region != school.Region {
		return nil, auth.OutOfScope("school")
	}
	return schoolProto(school), err
}

func (s *schoolService) ListSchools(ctx context.Context, req *pb.ListSchoolsRequest) (*pb.ListSchoolsResponse, error) {
	p := auth.FromContext(ctx)
	region, err := p.RegionFilter(req.GetRegion())
	err = apperr.First(err,
		fitness.CheckText("code", req.GetCode(), fitness.MaxCodeLength), fitness.CheckText("region", region, fitness.MaxNameLength))
	if err != nil {
		return nil, err
	}
	like := fitness.School{ID: p.School, Code: req.GetCode(), Region: region}
	schools, next, err := page(req, schoolsQuery(p, like),
		func(after fitness.SchoolID, limit int) ([]fitness.School, error) {
			return s.catalog.Schools(ctx, like, after, limit)
		},
		func(school *fitness.School) fitness.SchoolID { return school.ID })
	return &pb.ListSchoolsResponse{Schools: lists.Map(schools, schoolProto), NextPageToken: next}, err
}

func (s *schoolService) UpdateSchool(ctx context.Context, req *pb.UpdateSchoolRequest) (*pb.School, error) {
	school, err := s.catalog.ChangeSchool(ctx, fitness.SchoolID(req.GetSchoolId()), func(school *fitness.School) {
		school.Name, school.Region = optional(req.Name).Or(school.Name), optional(req.Region).Or(school.Region)
	})
	return schoolProto(school), err
}

func schoolProto(s fitness.School) *pb.School {
	return &pb.School{Id: int32(s.ID), Code: s.Code, Name: s.Name, Region: s.Region}
}
