package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/operations/reshard"
)

type shardService struct {
	pb.UnimplementedShardServiceServer
	reshard *reshard.Service
}

func (s *shardService) ListShards(ctx context.Context, _ *pb.ListShardsRequest) (*pb.ListShardsResponse, error) {
	return s.reshard.List(ctx, callerOf(ctx))
}

func (s *shardService) AddShard(ctx context.Context, req *pb.AddShardRequest) (*pb.AddShardResponse, error) {
	return &pb.AddShardResponse{}, s.reshard.Add(ctx, callerOf(ctx), req.GetName(), req.GetDsn(), req.GetTier())
}

func (s *shardService) RebalanceShards(ctx context.Context, req *pb.RebalanceShardsRequest) (*pb.RebalanceShardsResponse, error) {
	moves, job, err := planResponse(s.reshard.Rebalance(ctx, callerOf(ctx), req.GetTier(), req.GetDryRun()))
	return &pb.RebalanceShardsResponse{Moves: moves, Job: job}, err
}

func (s *shardService) DrainShard(ctx context.Context, req *pb.DrainShardRequest) (*pb.DrainShardResponse, error) {
	moves, job, err := planResponse(s.reshard.Drain(ctx, callerOf(ctx), req.GetName(), req.GetTier(), req.GetDryRun()))
	return &pb.DrainShardResponse{Moves: moves, Job: job}, err
}

// SpreadCampaign divides one campaign's rows in the campaign view among several view shards.
func (s *shardService) SpreadCampaign(ctx context.Context, req *pb.SpreadCampaignRequest) (*pb.SpreadCampaignResponse, error) {
	campaign := fitness.CampaignID(req.GetCampaignId())
	moves, job, err := planResponse(s.reshard.Spread(ctx, callerOf(ctx), campaign, req.GetViewCount(), req.GetDryRun()))
	return &pb.SpreadCampaignResponse{Moves: moves, Job: job}, err
}

// planResponse converts a plan to the fields of a response.
func planResponse(plan reshard.Plan, err error) ([]*pb.ShardMove, *pb.Job, error) {
	if err != nil || plan.Job == nil {
		return plan.Moves, nil, err
	}
	job, err := jobProto(*plan.Job)
	return plan.Moves, job, err
}
