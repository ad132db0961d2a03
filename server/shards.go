package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/operations/reshard"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

type shardService struct {
	pb.UnimplementedShardServiceServer
	reshard *reshard.Service
}

func (s *shardService) ListShards(ctx context.Context, _ *pb.ListShardsRequest) (*pb.ListShardsResponse, error) {
	return s.reshard.List(ctx)
}

func (s *shardService) AddShard(ctx context.Context, req *pb.AddShardRequest) (*pb.AddShardResponse, error) {
	return &pb.AddShardResponse{}, s.reshard.Add(ctx, req.GetName(), req.GetDsn(), req.GetTier())
}

func (s *shardService) RebalanceShards(ctx context.Context, req *pb.RebalanceShardsRequest) (*pb.RebalanceShardsResponse, error) {
	moves, job, err := s.pursue(ctx, &reshard.Goal{Tier: req.GetTier()}, req.GetDryRun())
	return &pb.RebalanceShardsResponse{Moves: moves, Job: job}, err
}

func (s *shardService) DrainShard(ctx context.Context, req *pb.DrainShardRequest) (*pb.DrainShardResponse, error) {
	if req.GetName() == "" {
		return nil, apperr.InvalidField("name", "is required")
	}
	moves, job, err := s.pursue(ctx, &reshard.Goal{Tier: req.GetTier(), Shard: req.GetName()}, req.GetDryRun())
	return &pb.DrainShardResponse{Moves: moves, Job: job}, err
}

func (s *shardService) SpreadCampaign(ctx context.Context, req *pb.SpreadCampaignRequest) (*pb.SpreadCampaignResponse, error) {
	if req.GetCampaignId() == 0 {
		return nil, apperr.InvalidField("campaign_id", "is required")
	}
	goal := &reshard.Goal{Tier: pb.ShardTier_SHARD_TIER_VIEWS, CampaignId: req.GetCampaignId(), ViewCount: req.GetViewCount()}
	moves, job, err := s.pursue(ctx, goal, req.GetDryRun())
	return &pb.SpreadCampaignResponse{Moves: moves, Job: job}, err
}

// pursue returns a goal's plan and, except in a dry run, the job that it has started.
func (s *shardService) pursue(ctx context.Context, goal *reshard.Goal, dryRun bool) ([]*pb.ShardMove, *pb.Job, error) {
	moves, err := s.reshard.Plan(ctx, goal)
	if err != nil || dryRun {
		return moves, nil, err
	}
	job, err := jobAnswer(s.reshard.Start(ctx, auth.FromContext(ctx).Actor, goal))
	return moves, job, err
}
