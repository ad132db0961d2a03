package server

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/campaigns/rescore"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

type campaignService struct {
	pb.UnimplementedCampaignServiceServer
	catalog  *store.Catalog
	ledger   *ledger.Ledger
	rescorer *rescore.Rescorer
}

func (s *campaignService) CreateCampaign(ctx context.Context, req *pb.CreateCampaignRequest) (*pb.Campaign, error) {
	date, err := fitness.ParseDate(req.GetDate())
	if err != nil {
		return nil, apperr.InvalidField("date", "%v", err)
	}
	campaign, err := s.ledger.CreateCampaign(ctx, callerOf(ctx), req.GetName(), date, req.GetStandard())
	return campaignProto(campaign), err
}

func (s *campaignService) GetCampaign(ctx context.Context, req *pb.GetCampaignRequest) (*pb.Campaign, error) {
	campaign, err := s.catalog.Campaign(ctx, fitness.CampaignID(req.GetCampaignId()))
	return campaignProto(campaign), err
}

func (s *campaignService) ListCampaigns(ctx context.Context, req *pb.ListCampaignsRequest) (*pb.ListCampaignsResponse, error) {
	campaigns, next, err := page(req, campaignsQuery,
		func(after campaignPosition, limit int) ([]fitness.Campaign, error) {
			return s.catalog.Campaigns(ctx, fitness.Campaign{Date: after.Date, ID: after.ID}, limit)
		},
		func(c *fitness.Campaign) campaignPosition { return campaignPosition{c.Date, c.ID} })
	return &pb.ListCampaignsResponse{Campaigns: lists.Map(campaigns, campaignProto), NextPageToken: next}, err
}

func (s *campaignService) UpdateCampaign(ctx context.Context, req *pb.UpdateCampaignRequest) (*pb.Campaign, error) {
	if req.Name == nil {
		return s.GetCampaign(ctx, &pb.GetCampaignRequest{CampaignId: req.GetCampaignId()})
	}
	campaign, err := s.ledger.RenameCampaign(ctx, fitness.CampaignID(req.GetCampaignId()), req.GetName())
	return campaignProto(campaign), err
}

func (s *campaignService) LockCampaign(ctx context.Context, req *pb.LockCampaignRequest) (*pb.Campaign, error) {
	return s.setLocked(ctx, req.GetCampaignId(), req.GetReason(), true)
}

func (s *campaignService) ReopenCampaign(ctx context.Context, req *pb.ReopenCampaignRequest) (*pb.Campaign, error) {
	return s.setLocked(ctx, req.GetCampaignId(), req.GetReason(), false)
}

func (s *campaignService) setLocked(ctx context.Context, id int32, reason string, locked bool) (*pb.Campaign, error) {
	campaign, err := s.ledger.SetLocked(ctx, fitness.Audit{Actor: callerOf(ctx).Actor, Reason: reason}, fitness.CampaignID(id), locked)
	return campaignProto(campaign), err
}

func (s *campaignService) RescoreCampaign(ctx context.Context, req *pb.RescoreCampaignRequest) (*pb.Job, error) {
	audit := fitness.Audit{Actor: callerOf(ctx).Actor, Reason: req.GetReason()}
	return jobAnswer(s.rescorer.Submit(ctx, audit, fitness.CampaignID(req.GetCampaignId()), req.GetStandard()))
}

func (s *campaignService) ListCampaignChanges(ctx context.Context, req *pb.ListCampaignChangesRequest) (*pb.ListCampaignChangesResponse, error) {
	campaign, err := s.catalog.Campaign(ctx, fitness.CampaignID(req.GetCampaignId()))
	if err != nil {
		return nil, err
	}
	changes, next, err := page(req, campaignChangesQuery(campaign.ID),
		func(before int64, limit int) ([]fitness.CampaignChange, error) {
			return s.catalog.CampaignChanges(ctx, campaign.ID, before, limit)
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
