package reshard

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// List describes every shard and view shard. A database that is down is listed with its problem.
func (s *Service) List(ctx context.Context, caller scope.Scope) (*pb.ListShardsResponse, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return nil, err
	}
	shardMap, err := s.router.Reload(ctx)
	if err != nil {
		return nil, err
	}
	var counting sync.WaitGroup
	describe := func(db store.MemberDB, tier pb.ShardTier, measure func(*pb.Shard) error) *pb.Shard {
		entry := &pb.Shard{Name: db.Name(), Tier: tier, Location: db.Location(), Buckets: int32(countByOwner(shardMap.TierOf(db.ID()).Owners[:])[db.ID()])}
		counting.Go(func() { entry.Problem = problemOf(ctx, measure(entry)) })
		return entry
	}
	var shards, views []*pb.Shard
	for _, shard := range shardMap.AllShards() {
		shards = append(shards, describe(shard, pb.ShardTier_SHARD_TIER_SHARDS, func(entry *pb.Shard) (err error) {
			entry.Rows, err = shard.Size(ctx)
			return err
		}))
	}
	for _, view := range shardMap.AllViews() {
		views = append(views, describe(view, pb.ShardTier_SHARD_TIER_VIEWS, func(entry *pb.Shard) error { return measureView(ctx, view, entry) }))
	}
	counting.Wait()
	setSkew(shards)
	setSkew(views)

	list := &pb.ListShardsResponse{Shards: slices.Concat(shards, views)}
	for _, campaign := range slices.Sorted(maps.Keys(shardMap.Views.Spreads)) {
		spread := &pb.SpreadCampaignViews{CampaignId: int32(campaign)}
		for view := range shardMap.CampaignViews(campaign) {
			spread.Views = append(spread.Views, view.Name())
		}
		slices.Sort(spread.GetViews())
		list.SpreadCampaigns = append(list.SpreadCampaigns, spread)
	}
	return list, nil
}

func measureView(ctx context.Context, view *store.View, entry *pb.Shard) error {
	campaigns, students, err := view.Size(ctx)
	if err != nil {
		return err
	}
	entry.Rows = students
	for _, campaign := range slices.Sorted(maps.Keys(campaigns)) {
		entry.Rows += campaigns[campaign]
		if campaigns[campaign] > entry.GetLargestCampaignRows() {
			entry.LargestCampaignId, entry.LargestCampaignRows = int32(campaign), campaigns[campaign]
		}
	}
	return nil
}

// setSkew sets each member's skew, which is its rows divided by the tier's average. It sets none if a member could not be counted.
func setSkew(tier []*pb.Shard) {
	var total int64
	for _, entry := range tier {
		if entry.GetProblem() != "" {
			return
		}
		total += entry.GetRows()
	}
	for _, entry := range tier {
		entry.Skew = float64(entry.GetRows()*int64(len(tier))) / float64(max(total, 1))
	}
}

// problemOf describes a failure for an API client. The driver's message goes only to the log.
func problemOf(ctx context.Context, err error) string {
	if err == nil {
		return ""
	}
	slog.WarnContext(ctx, "cannot count a shard's rows", "error", err)
	if appErr, ok := errors.AsType[*apperr.Error](err); ok {
		return appErr.Message
	}
	return "its rows cannot be counted; the server's log has the cause"
}
