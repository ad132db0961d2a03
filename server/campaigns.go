package server

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/campaigns/rescore"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

type campaignService struct {
	pb.UnimplementedCampaignServiceServer
	campaigns *campaigns.Service
	rescorer  *rescore.Rescorer
}

func (s *campaignService) CreateCampaign(ctx context.Context, req *pb.CreateCampaignRequest) (*pb.Campaign, error) {
	date, err := fitness.ParseDate(req.GetDate())
	if err != nil {
		return nil, apperr.InvalidField("date", "%v", err)
	}
	campaign, err := s.campaigns.Create(ctx, callerOf(ctx), req.GetName(), date, req.GetStandard())
	return campaignProto(campaign), err
}

func (s *campaignService) GetCampaign(ctx context.Context, req *pb.GetCampaignRequest) (*pb.Campaign, error) {
	campaign, err := s.campaigns.Get(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()))
	return campaignProto(campaign), err
}

func (s *campaignService) ListCampaigns(ctx context.Context, req *pb.ListCampaignsRequest) (*pb.ListCampaignsResponse, error) {
	found, next, err := readPage(req, campaignsQuery,
		func(after campaignPosition, limit int) ([]fitness.Campaign, error) {
			return s.campaigns.List(ctx, callerOf(ctx), fitness.Campaign{Date: after.Date, ID: after.ID}, limit)
		},
		func(c *fitness.Campaign) campaignPosition { return campaignPosition{c.Date, c.ID} })
	return &pb.ListCampaignsResponse{Campaigns: lists.Map(found, campaignProto), NextPageToken: next}, err
}

func (s *campaignService) UpdateCampaign(ctx context.Context, req *pb.UpdateCampaignRequest) (*pb.Campaign, error) {
	campaign, err := s.campaigns.Rename(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()), optional(req.Name))
	return campaignProto(campaign), err
}

func (s *campaignService) LockCampaign(ctx context.Context, req *pb.LockCampaignRequest) (*pb.Campaign, error) {
	campaign, err := s.campaigns.SetLocked(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()), true, req.GetReason())
	return campaignProto(campaign), err
}

func (s *campaignService) ReopenCampaign(ctx context.Context, req *pb.ReopenCampaignRequest) (*pb.Campaign, error) {
	campaign, err := s.campaigns.SetLocked(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()), false, req.GetReason())
	return campaignProto(campaign), err
}

func (s *campaignService) RescoreCampaign(ctx context.Context, req *pb.RescoreCampaignRequest) (*pb.Job, error) {
	return jobResponse(s.rescorer.Submit(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()), req.GetStandard(), req.GetReason()))
}

func (s *campaignService) ListCampaignChanges(ctx context.Context, req *pb.ListCampaignChangesRequest) (*pb.ListCampaignChangesResponse, error) {
	campaign := fitness.CampaignID(req.GetCampaignId())
	changes, next, err := readPage(req, campaignChangesQuery(campaign),
		func(before int64, limit int) ([]fitness.CampaignChange, error) {
			return s.campaigns.Changes(ctx, callerOf(ctx), campaign, before, limit)
		},
		func(c *fitness.CampaignChange) int64 { return c.RulesVersion })
	return &pb.ListCampaignChangesResponse{NextPageToken: next, Changes: lists.Map(changes, func(c fitness.CampaignChange) *pb.CampaignChange {
		return &pb.CampaignChange{Locked: c.Locked, Standard: c.Standard, Actor: c.Actor, Reason: c.Reason, ChangeTime: timestamppb.New(c.Time)}
	})}, err
}

func campaignProto(c fitness.Campaign) *pb.Campaign {
	return &pb.Campaign{
		Id: int32(c.ID), Name: c.Name, Date: c.Date.String(), Standard: c.Standard, Locked: c.Locked, AcademicYear: int32(c.Date.AcademicYear()),
	}
}
