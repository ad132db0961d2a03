// Package reshard adds shards, and moves buckets between them while they keep serving. docs/programmers/resharding.md
// describes the steps of a move.
package reshard

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/dbname"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

const (
	jobKind      = "reshard"
	maxDSNLength = 2000
)

// Catalog is what resharding uses of store.Catalog.
type Catalog interface {
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	OpenJobs(ctx context.Context) ([]store.Job, error)
}

// Service changes which shards and view shards a deployment has, and which data each of them stores.
type Service struct {
	catalog Catalog
	router  *shardrouter.Router
	queue   *jobs.Queue
}

// New returns the service, and registers its kind of job.
func New(catalog Catalog, router *shardrouter.Router, queue *jobs.Queue) *Service {
	s := &Service{catalog: catalog, router: router, queue: queue}
	queue.Register(jobs.Kind{Name: jobKind, Run: s.runJob})
	return s
}

// Add makes an empty database a member of one tier or of both. The tiers are the shards and the view shards.
func (s *Service) Add(ctx context.Context, caller scope.Scope, name, dsn string, tier pb.ShardTier) error {
	if err := caller.Require(scope.Administer); err != nil {
		return err
	}
	if !dbname.Valid(name) {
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

// Plan is the answer to a request to move data.
type Plan struct {
	// Moves are the moves that the request needs, given the current shard map.
	Moves []*pb.ShardMove
	// Job carries out the moves. It is nil after a dry run.
	Job *jobs.Job
}

// Rebalance evens out the buckets among the members of a tier.
func (s *Service) Rebalance(ctx context.Context, caller scope.Scope, tier pb.ShardTier, dryRun bool) (Plan, error) {
	return s.planAndStart(ctx, caller, "rebalance", &jobGoal{Tier: tier}, dryRun)
}

// Drain moves everything off a member, and then removes the member from the shard map.
func (s *Service) Drain(ctx context.Context, caller scope.Scope, name string, tier pb.ShardTier, dryRun bool) (Plan, error) {
	if name == "" {
		return Plan{}, apperr.InvalidField("name", "is required")
	}
	return s.planAndStart(ctx, caller, "drain "+name, &jobGoal{Tier: tier, Shard: name}, dryRun)
}

// Spread divides a campaign's view among viewCount view shards.
func (s *Service) Spread(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, viewCount int32, dryRun bool) (Plan, error) {
	if campaign == 0 {
		return Plan{}, apperr.InvalidField("campaign_id", "is required")
	}
	spread := &jobGoal{Tier: pb.ShardTier_SHARD_TIER_VIEWS, CampaignId: int32(campaign), ViewCount: viewCount}
	return s.planAndStart(ctx, caller, fmt.Sprintf("spread over %d", viewCount), spread, dryRun)
}

// planAndStart plans a goal and, unless dryRun is set, queues a job for it. Only one reshard job can be unfinished at a time.
func (s *Service) planAndStart(ctx context.Context, caller scope.Scope, title string, goal *jobGoal, dryRun bool) (Plan, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return Plan{}, err
	}
	moves, err := s.describeMoves(ctx, goal)
	if err != nil || dryRun {
		return Plan{Moves: moves}, err
	}
	job, err := s.queue.Submit(ctx, jobs.Spec{
		Kind: jobKind, Details: goal, Creator: caller.Actor(), Title: title, Campaign: fitness.CampaignID(goal.GetCampaignId()), QueueKey: jobKind, Unique: true,
	})
	if err != nil {
		return Plan{}, err
	}
	return Plan{Moves: moves, Job: &job}, nil
}

// describeMoves validates a goal, and returns the moves that it needs, given the current shard map.
func (s *Service) describeMoves(ctx context.Context, goal *jobGoal) ([]*pb.ShardMove, error) {
	shardMap, err := s.router.Reload(ctx)
	if err := apperr.First(checkTier(goal.GetTier()), err); err != nil {
		return nil, err
	}
	hasShard := func(tier *store.Tier) bool { _, found := tier.Named(goal.GetShard()); return found }
	if goal.GetShard() != "" && !slices.ContainsFunc(tiersOf(shardMap.ShardMap, goal), hasShard) {
		return nil, apperr.Errorf(apperr.NotFound, "SHARD_NOT_FOUND", "there is no shard %.64q; see `fitledger shard list`", goal.GetShard())
	}
	if goal.GetCampaignId() != 0 {
		if _, err := s.catalog.Campaign(ctx, fitness.CampaignID(goal.GetCampaignId())); err != nil {
			return nil, err
		}
	}
	moves, err := planMoves(shardMap.ShardMap, goal)
	described := make([]*pb.ShardMove, len(moves))
	for i, move := range moves {
		described[i] = &pb.ShardMove{
			Tier: pb.ShardTier_SHARD_TIER_SHARDS, Source: shardMap.Member(move.From).Name(), Target: shardMap.Member(move.To).Name(),
			Count: int32(len(move.Units)), CampaignId: int32(move.Campaign),
		}
		if shardMap.TierOf(move.From) == &shardMap.Views {
			described[i].Tier = pb.ShardTier_SHARD_TIER_VIEWS
		}
	}
	return described, err
}
