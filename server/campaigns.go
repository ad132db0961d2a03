package server

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/campaigns/derive"
	"github.com/fitledger/fitledger/internal/campaigns/rescore"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

type campaignService struct {
	pb.UnimplementedCampaignServiceServer
	campaigns *campaigns.Service
	deriver   *derive.Service
	updater   *campaigns.Updater
	rescorer  *rescore.Rescorer
}

func (s *campaignService) CreateCampaign(ctx context.Context, req *pb.CreateCampaignRequest) (*pb.Campaign, error) {
	date, err := fitness.ParseDate(req.GetDate())
	if err != nil {
		return nil, apperr.InvalidField("date", "%v", err)
	}
	deadline, err := parseDeadline(req.GetDeadline())
	if err != nil {
		return nil, err
	}
	campaign, rosterJob, err := s.deriver.Create(ctx, callerOf(ctx), campaigns.Creation{
		Name: req.GetName(), Date: date, Deadline: deadline, Standard: req.GetStandard(), RequestID: req.GetRequestId(), DryRun: req.GetDryRun(),
		PromotedFrom: fitness.CampaignID(req.GetPromoteFromId()), SpotCheckOf: fitness.CampaignID(req.GetSpotCheckOfId()),
	}, req.GetSample())
	response := campaignProto(campaign)
	response.Warnings, response.RosterJobId = dateWarningsProto(date), rosterJob
	return response, err
}

func (s *campaignService) ListRosterCounts(ctx context.Context, req *pb.ListRosterCountsRequest) (*pb.ListRosterCountsResponse, error) {
	schools, next, err := readNumberedPage(req, jobEntriesQuery(req.GetJobId(), derive.CountsList), func(from int64, limit int) ([]*pb.SchoolRosterCounts, error) {
		return s.deriver.Counts(ctx, callerOf(ctx), req.GetJobId(), from, limit)
	})
	return &pb.ListRosterCountsResponse{Schools: schools, NextPageToken: next}, err
}

func (s *campaignService) GetCampaign(ctx context.Context, req *pb.GetCampaignRequest) (*pb.Campaign, error) {
	campaign, err := s.campaigns.Get(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()))
	return campaignProto(campaign), err
}

func (s *campaignService) ListCampaigns(ctx context.Context, req *pb.ListCampaignsRequest) (*pb.ListCampaignsResponse, error) {
	found, next, err := readPage(req, campaignsQuery,
		func(after campaignPosition, limit int) ([]fitness.Campaign, error) {
			return s.campaigns.List(ctx, callerOf(ctx), req.GetShowHidden(), fitness.Campaign{Date: after.Date, ID: after.ID}, limit)
		},
		func(c *fitness.Campaign) campaignPosition { return campaignPosition{c.Date, c.ID} })
	if err != nil {
		return nil, err
	}
	defaultID, err := s.campaigns.Default(ctx, callerOf(ctx), fitness.DateOf(time.Now()))
	return &pb.ListCampaignsResponse{Campaigns: lists.Map(found, campaignProto), NextPageToken: next, DefaultCampaignId: int32(defaultID)}, err
}

func (s *campaignService) UpdateCampaign(ctx context.Context, req *pb.UpdateCampaignRequest) (*pb.Campaign, error) {
	update := campaigns.Update{Name: optional(req.Name), Reason: req.GetReason(), DryRun: req.GetDryRun()}
	var warnings []*pb.CampaignWarning
	if req.Date != nil {
		date, err := fitness.ParseDate(req.GetDate())
		if err != nil {
			return nil, apperr.InvalidField("date", "%v", err)
		}
		update.Date, warnings = optional(&date), dateWarningsProto(date)
	}
	if req.Deadline != nil {
		deadline, err := parseDeadline(req.GetDeadline())
		if err != nil {
			return nil, err
		}
		update.Deadline = optional(&deadline)
	}
	campaign, dateJob, err := s.updater.Update(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()), update)
	response := campaignProto(campaign)
	response.Warnings, response.DateJobId = warnings, dateJob
	return response, err
}

func (s *campaignService) DeleteCampaign(ctx context.Context, req *pb.DeleteCampaignRequest) (_ *pb.DeleteCampaignResponse, err error) {
	var contents campaigns.Contents
	if id := fitness.CampaignID(req.GetCampaignId()); req.GetDryRun() {
		contents, err = s.campaigns.Contents(ctx, callerOf(ctx), id)
	} else {
		contents, err = s.campaigns.Delete(ctx, callerOf(ctx), id, req.GetReason())
	}
	return &pb.DeleteCampaignResponse{
		Campaign: campaignProto(contents.Campaign), Hidden: contents.Scorecards > 0,
		Scorecards: contents.Scorecards, Results: contents.Results, Schools: int32(contents.Schools), CountsTruncated: contents.Truncated,
	}, err
}

func (s *campaignService) RestoreCampaign(ctx context.Context, req *pb.RestoreCampaignRequest) (*pb.Campaign, error) {
	campaign, err := s.campaigns.Restore(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()), req.GetReason())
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
	return jobResponse(s.rescorer.Submit(ctx, callerOf(ctx), rescore.Request{
		Campaign: fitness.CampaignID(req.GetCampaignId()), Standard: req.GetStandard(), Reason: req.GetReason(),
		DryRun: req.GetDryRun(),
	}))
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
	message := &pb.Campaign{
		Id: int32(c.ID), Name: c.Name, Date: c.Date.String(), Standard: c.Standard, Locked: c.Locked, AcademicYear: int32(c.Date.AcademicYear()),
		Hidden: c.State == fitness.StateHidden, PromotedFromId: int32(c.PromotedFrom), SpotCheckOfId: int32(c.SpotCheckOf),
	}
	if c.IsSpotCheck() {
		message.SampleSeed = &c.SampleSeed
	}
	if c.Deadline != 0 {
		message.Deadline = c.Deadline.String()
	}
	return message
}

// parseDeadline returns 0 for an empty deadline.
func parseDeadline(text string) (fitness.Date, error) {
	if text == "" {
		return 0, nil
	}
	deadline, err := fitness.ParseDate(text)
	if err != nil {
		return 0, apperr.InvalidField("deadline", "%v", err)
	}
	return deadline, nil
}

func dateWarningsProto(date fitness.Date) []*pb.CampaignWarning {
	return lists.Map(campaigns.DateWarnings(date, fitness.DateOf(time.Now())), func(w campaigns.Warning) *pb.CampaignWarning {
		return &pb.CampaignWarning{Reason: w.Reason, Message: w.Message}
	})
}
