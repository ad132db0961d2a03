package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students/regions"
)

func (s *schoolService) CorrectSchoolRegion(ctx context.Context, req *pb.CorrectSchoolRegionRequest) (*pb.CorrectSchoolRegionResponse, error) {
	plan, err := s.regions.Correct(ctx, callerOf(ctx), regions.Correction{
		School: fitness.SchoolID(req.GetSchoolId()), Region: req.GetRegion(), DryRun: req.GetDryRun(), Reason: req.GetReason(),
		Campaigns:    lists.Map(req.GetCampaignIds(), func(id int32) fitness.CampaignID { return fitness.CampaignID(id) }),
		AllCampaigns: req.GetAllCampaigns(),
	})
	response := &pb.CorrectSchoolRegionResponse{Region: plan.Region, Campaigns: lists.Map(plan.Campaigns, schoolCampaignProto), Scorecards: plan.Scorecards}
	if plan.Job != nil {
		response.Job, err = jobResponse(*plan.Job, err)
	}
	return response, err
}

func (s *schoolService) ListRegions(ctx context.Context, _ *pb.ListRegionsRequest) (*pb.ListRegionsResponse, error) {
	found, err := s.regions.List(ctx, callerOf(ctx))
	return &pb.ListRegionsResponse{Regions: lists.Map(found, regionProto)}, err
}

func (s *schoolService) CreateRegion(ctx context.Context, req *pb.CreateRegionRequest) (*pb.Region, error) {
	region, err := s.regions.Create(ctx, callerOf(ctx), req.GetName(), req.GetParent())
	return regionProto(region), err
}

func (s *schoolService) MoveRegion(ctx context.Context, req *pb.MoveRegionRequest) (*pb.MoveRegionResponse, error) {
	plan, err := s.regions.Move(ctx, callerOf(ctx), regions.Move{Region: req.GetRegion(), Parent: req.GetParent(), DryRun: req.GetDryRun(), Reason: req.GetReason()})
	return &pb.MoveRegionResponse{Region: regionProto(plan.Region), AccessChanges: lists.Map(plan.AccessChanges, accessChangeProto)}, err
}

func (s *schoolService) DeleteRegion(ctx context.Context, req *pb.DeleteRegionRequest) (*pb.Region, error) {
	region, err := s.regions.Delete(ctx, callerOf(ctx), req.GetRegion(), req.GetReason())
	return regionProto(region), err
}

func (s *schoolService) RenameRegion(ctx context.Context, req *pb.RenameRegionRequest) (*pb.RenameRegionResponse, error) {
	plan, err := s.regions.Rename(ctx, callerOf(ctx), regions.Renaming{
		Region: req.GetRegion(), NewName: req.GetNewName(), Merge: req.GetMerge(), DryRun: req.GetDryRun(), Reason: req.GetReason(),
	})
	response := &pb.RenameRegionResponse{
		Region: regionProto(plan.Region), NewName: plan.NewName, Merges: plan.Merges,
		AccessChanges: lists.Map(plan.AccessChanges, accessChangeProto),
	}
	if plan.Job != nil {
		response.Job, err = jobResponse(*plan.Job, err)
	}
	return response, err
}

func regionProto(r fitness.Region) *pb.Region {
	return &pb.Region{Name: r.Name, Parent: r.Parent, Schools: int32(r.Schools), Tokens: int32(len(r.Grants.Tokens)), People: int32(len(r.Grants.People))}
}

func accessChangeProto(c fitness.AccessChange) *pb.RegionAccessChange {
	return &pb.RegionAccessChange{
		Region: c.Region, Gains: c.Gains, Loses: c.Loses, People: c.Grants.People, Tokens: c.Grants.Tokens, StudentTokens: int32(c.Grants.StudentTokens),
	}
}
