// Package reshard adds shards, and moves buckets between them while they serve. docs/programmers/resharding.md describes the steps of a move.
package reshard

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

const (
	jobKind      = "reshard"
	maxDSNLength = 2000
)

// Service changes which databases a deployment has, and what each holds.
type Service struct {
	catalog *store.Catalog
	router  *shardrouter.Router
	queue   *jobs.Queue
}

// New returns the service, and registers its kind of job.
func New(catalog *store.Catalog, router *shardrouter.Router, queue *jobs.Queue) *Service {
	s := &Service{catalog: catalog, router: router, queue: queue}
	queue.Register(jobs.Kind{Name: jobKind, Run: s.runJob})
	return s
}

// Add makes an empty database a member of one tier, or of both.
func (s *Service) Add(ctx context.Context, name, dsn string, tier pb.ShardTier) error {
	if !config.IsDatabaseName(name) {
		return apperr.InvalidField("name", "must be up to 64 letters, digits, hyphens and underscores")
	}
	if err := apperr.First(fitness.RequireText("dsn", dsn, maxDSNLength), checkTier(tier)); err != nil {
		return err
	}
	return s.router.Add(ctx, shardrouter.Database{Name: name, DSN: dsn}, tier != pb.ShardTier_SHARD_TIER_VIEWS, tier != pb.ShardTier_SHARD_TIER_SHARDS)
}

func checkTier(tier pb.ShardTier) error {
	if _, known := pb.ShardTier_name[int32(tier)]; !known {
		return apperr.InvalidField("tier", "is not a tier")
	}
	return nil
}

// Plan checks a goal, and returns the moves that it takes as things stand.
func (s *Service) Plan(ctx context.Context, goal *Goal) ([]*pb.ShardMove, error) {
	m, err := s.router.Reload(ctx)
	if err := apperr.First(checkTier(goal.GetTier()), err); err != nil {
		return nil, err
	}
	hasShard := func(tier *store.Tier) bool { _, present := tier.Named(goal.GetShard()); return present }
	if goal.GetShard() != "" && !slices.ContainsFunc(tiersOf(m.ShardMap, goal), hasShard) {
		return nil, apperr.Errorf(apperr.NotFound, "SHARD_NOT_FOUND", "there is no shard %.64q; see `fitledger shard list`", goal.GetShard())
	}
	if goal.GetCampaignId() != 0 {
		if _, err := s.catalog.Campaign(ctx, fitness.CampaignID(goal.GetCampaignId())); err != nil {
			return nil, err
		}
	}
	moves, err := plan(m.ShardMap, goal)
	lines := make([]*pb.ShardMove, len(moves))
	for i, move := range moves {
		lines[i] = &pb.ShardMove{
			Tier: pb.ShardTier_SHARD_TIER_SHARDS, Source: m.Member(move.From).Name(), Target: m.Member(move.To).Name(),
			Count: int32(len(move.Units)), CampaignId: int32(move.Campaign),
		}
		if m.TierOf(move.From) == &m.Views {
			lines[i].Tier = pb.ShardTier_SHARD_TIER_VIEWS
		}
	}
	return lines, err
}

// Start queues the job for a goal that Plan has accepted, unless another such job is unfinished.
func (s *Service) Start(ctx context.Context, actor string, goal *Goal) (jobs.Job, error) {
	title := "rebalance"
	if goal.GetShard() != "" {
		title = "drain " + goal.GetShard()
	} else if goal.GetCampaignId() != 0 {
		title = fmt.Sprintf("spread over %d", goal.GetViewCount())
	}
	return s.queue.Submit(ctx, jobs.Spec{
		Kind: jobKind, Details: goal, Creator: actor, Title: title, Campaign: fitness.CampaignID(goal.GetCampaignId()), QueueKey: jobKind, Unique: true,
	})
}
