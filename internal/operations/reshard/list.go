package reshard

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// List describes every shard and view shard. One that is down is listed with its problem.
func (s *Service) List(ctx context.Context) (*pb.ListShardsResponse, error) {
	m, err := s.router.Reload(ctx)
	if err != nil {
		return nil, err
	}
	var counting sync.WaitGroup
	describe := func(db store.MemberDB, tier pb.ShardTier, measure func(*pb.Shard) error) *pb.Shard {
		line := &pb.Shard{Name: db.Name(), Tier: tier, Location: db.Location(), Buckets: int32(count(m.TierOf(db.ID()).Owners[:])[db.ID()])}
		counting.Go(func() { line.Problem = problemOf(ctx, measure(line)) })
		return line
	}
	var shards, views []*pb.Shard
	for _, shard := range m.AllShards() {
		shards = append(shards, describe(shard, pb.ShardTier_SHARD_TIER_SHARDS, func(line *pb.Shard) (err error) {
			line.Rows, err = shard.Size(ctx)
			return err
		}))
	}
	for _, view := range m.AllViews() {
		views = append(views, describe(view, pb.ShardTier_SHARD_TIER_VIEWS, func(line *pb.Shard) error { return measureView(ctx, view, line) }))
	}
	counting.Wait()
	setSkew(shards)
	setSkew(views)

	list := &pb.ListShardsResponse{Shards: slices.Concat(shards, views)}
	for _, campaign := range slices.Sorted(maps.Keys(m.Views.Spreads)) {
		spread := &pb.SpreadCampaignViews{CampaignId: int32(campaign)}
		for view := range m.CampaignViews(campaign) {
			spread.Views = append(spread.Views, view.Name())
		}
		slices.Sort(spread.GetViews())
		list.SpreadCampaigns = append(list.SpreadCampaigns, spread)
	}
	return list, nil
}

func measureView(ctx context.Context, view *store.View, line *pb.Shard) error {
	campaigns, students, err := view.Size(ctx)
	if err != nil {
		return err
	}
	line.Rows = students
	for _, campaign := range slices.Sorted(maps.Keys(campaigns)) {
		line.Rows += campaigns[campaign]
		if campaigns[campaign] > line.GetLargestCampaignRows() {
			line.LargestCampaignId, line.LargestCampaignRows = int32(campaign), campaigns[campaign]
		}
	}
	return nil
}

func setSkew(tier []*pb.Shard) {
	var total int64
	for _, line := range tier {
		if line.GetProblem() != "" {
			return
		}
		total += line.GetRows()
	}
	for _, line := range tier {
		line.Skew = float64(line.GetRows()*int64(len(tier))) / float64(max(total, 1))
	}
}

// problemOf keeps a driver's words for the log.
func problemOf(ctx context.Context, err error) string {
	if err == nil {
		return ""
	}
	slog.WarnContext(ctx, "cannot count a shard's rows", "error", err)
	if known, ok := errors.AsType[*apperr.Error](err); ok {
		return known.Message
	}
	return "its rows cannot be counted; the server's log has the cause"
}
