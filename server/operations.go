package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/operations/monitor"
	"github.com/fitledger/fitledger/internal/operations/reconcile"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

type operationsService struct {
	pb.UnimplementedOperationsServiceServer
	monitor    *monitor.Monitor
	reconciler *reconcile.Service
}

func (s *operationsService) GetStatus(ctx context.Context, _ *pb.GetStatusRequest) (*pb.Status, error) {
	return s.monitor.Status(ctx)
}

func (s *operationsService) ListParkedEvents(ctx context.Context, req *pb.ListParkedEventsRequest) (*pb.ListParkedEventsResponse, error) {
	filter := reconcile.ParkedFilter{Campaign: fitness.CampaignID(req.GetCampaignId()), Shard: req.GetShard()}
	events, next, err := readPage(req, parkedEventsQuery(filter.Campaign, filter.Shard),
		func(after parkedPosition, limit int) ([]reconcile.ParkedEvent, error) {
			return s.reconciler.Parked(ctx, callerOf(ctx), filter, reconcile.ParkedPosition(after), limit)
		},
		func(e *reconcile.ParkedEvent) parkedPosition {
			return parkedPosition{Shard: e.Shard.ID(), Event: e.ID}
		})
	return &pb.ListParkedEventsResponse{Events: lists.Map(events, parkedEventProto), NextPageToken: next}, err
}

func parkedEventProto(e reconcile.ParkedEvent) *pb.ParkedEvent {
	return &pb.ParkedEvent{
		Shard: e.Shard.Name(), Id: e.ID, Destination: pb.Destination(e.Lane.Destination()), CampaignId: int32(e.Campaign),
		Scorecards: int32(e.Cards), CreateTime: timestampIfSet(e.Created), ParkTime: timestampIfSet(e.Parked), Problem: e.Problem,
	}
}

func (s *operationsService) ReplayParkedEvents(ctx context.Context, req *pb.ReplayParkedEventsRequest) (*pb.ReplayParkedEventsResponse, error) {
	filter := reconcile.ParkedFilter{Campaign: fitness.CampaignID(req.GetCampaignId()), Shard: req.GetShard()}
	replayed, err := s.reconciler.Replay(ctx, callerOf(ctx), filter, req.GetEventId())
	return &pb.ReplayParkedEventsResponse{Replayed: replayed}, err
}

func (s *operationsService) ReconcileCampaign(ctx context.Context, req *pb.ReconcileCampaignRequest) (*pb.Job, error) {
	details := &pb.ReconcileDetails{Repair: req.GetRepair(), DiscardParked: req.GetDiscardParked()}
	return jobResponse(s.reconciler.Reconcile(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()), details))
}

func (s *operationsService) ListDifferences(ctx context.Context, req *pb.ListDifferencesRequest) (*pb.ListDifferencesResponse, error) {
	differences, next, err := readNumberedPage(req, differencesQuery(req.GetJobId()), func(from int64, limit int) ([]*pb.Difference, error) {
		return s.reconciler.Differences(ctx, callerOf(ctx), req.GetJobId(), from, limit)
	})
	return &pb.ListDifferencesResponse{Differences: differences, NextPageToken: next}, err
}

func (s *operationsService) RebuildDestinations(ctx context.Context, req *pb.RebuildDestinationsRequest) (*pb.Job, error) {
	details := &pb.RebuildDetails{Destinations: req.GetDestinations(), FullSpeed: req.GetFullSpeed()}
	return jobResponse(s.reconciler.Rebuild(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()), details))
}
