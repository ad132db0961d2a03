package reshard

import (
	"cmp"
	"maps"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const (
	// maxSpread bounds how many view shards a page reads.
	maxSpread = 8
	// maxSpreadCampaigns bounds the state that every page of every view shard reads.
	maxSpreadCampaigns = 256
)

// Goal is what a job is to bring about: a drain, a spread or a rebalance.
type Goal = pb.ReshardDetails

// tiersOf returns the tiers that a goal concerns.
func tiersOf(m *store.ShardMap, goal *Goal) []*store.Tier {
	switch goal.GetTier() {
	case pb.ShardTier_SHARD_TIER_SHARDS:
		return []*store.Tier{&m.Shards}
	case pb.ShardTier_SHARD_TIER_VIEWS:
		return []*store.Tier{&m.Views}
	default:
		return []*store.Tier{&m.Shards, &m.Views}
	}
}

// plan returns the moves that are left between a map and a goal. A job keeps no other state, and so can resume anywhere.
func plan(m *store.ShardMap, goal *Goal) (moves []store.Move, err error) {
	if goal.GetCampaignId() != 0 {
		return planSpread(&m.Views, fitness.CampaignID(goal.GetCampaignId()), int(goal.GetViewCount()))
	}
	for _, tier := range tiersOf(m, goal) {
		if goal.GetShard() == "" {
			moves = append(moves, deal(tier.Owners[:], membersBut(tier, 0), 0, true)...)
		} else if leaving, present := tier.Named(goal.GetShard()); present {
			if len(tier.Members) == 1 {
				return nil, apperr.Errorf(apperr.Precondition, "LAST_SHARD", "%q is the last of its tier; add another before draining it", leaving.Name)
			}
			moves = append(moves, planDrain(tier, leaving.ID)...)
		}
	}
	return moves, nil
}

// planDrain moves only what the leaving member has. A spread campaign stays as wide as the view shards allow.
func planDrain(tier *store.Tier, leaving store.ShardID) []store.Move {
	staying := membersBut(tier, leaving)
	moves := deal(tier.Owners[:], staying, 0, false)
	for _, campaign := range slices.Sorted(maps.Keys(tier.Spreads)) {
		owners := tier.Spreads[campaign]
		width := min(len(count(owners[:])), len(staying))
		moves = append(moves, deal(owners[:], chooseViews(tier, campaign, staying, width), campaign, false)...)
	}
	return moves
}

func planSpread(tier *store.Tier, campaign fitness.CampaignID, width int) ([]store.Move, error) {
	_, spread := tier.Spreads[campaign]
	views := []store.ShardID{tier.Home(campaign)}
	switch {
	case width < 1 || width > maxSpread:
		return nil, apperr.InvalidField("view_count", "must be from 1 to %d", maxSpread)
	case width > len(tier.Members):
		return nil, apperr.Errorf(apperr.Precondition, "TOO_FEW_VIEWS", "there are not %d view shards, but %d; add more first", width, len(tier.Members))
	case width > 1 && !spread && len(tier.Spreads) >= maxSpreadCampaigns:
		return nil, apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit,
			"at most %d campaigns can be spread; put an old one back on one view shard", maxSpreadCampaigns)
	case width > 1:
		views = chooseViews(tier, campaign, membersBut(tier, 0), width)
	}
	owners := tier.PartOwners(campaign)
	return deal(owners[:], views, campaign, true), nil
}

// chooseViews prefers the view shards that have the most of the campaign, and then those with the least of other spread campaigns.
func chooseViews(tier *store.Tier, campaign fitness.CampaignID, candidates []store.ShardID, width int) []store.ShardID {
	owners := tier.PartOwners(campaign)
	own, all := count(owners[:]), map[store.ShardID]int{}
	for _, owners := range tier.Spreads {
		for _, owner := range owners {
			all[owner]++
		}
	}
	return slices.SortedStableFunc(slices.Values(candidates), func(a, b store.ShardID) int {
		return cmp.Or(own[b]-own[a], all[a]-all[b])
	})[:width]
}

// deal gives each unit whose owner is no taker to the taker that has the fewest. If even is set, it then
// passes units from the fullest taker to the emptiest until they differ by one. No unit moves twice.
func deal(owners []store.ShardID, takers []store.ShardID, campaign fitness.CampaignID, even bool) (moves []store.Move) {
	dealt, held := slices.Clone(owners), count(owners)
	byLoad := func(a, b store.ShardID) int { return held[a] - held[b] }
	giveToEmptiest := func(unit int) {
		held[dealt[unit]]--
		dealt[unit] = slices.MinFunc(takers, byLoad)
		held[dealt[unit]]++
	}
	for unit, owner := range owners {
		if !slices.Contains(takers, owner) {
			giveToEmptiest(unit)
		}
	}
	for even && byLoad(slices.MaxFunc(takers, byLoad), slices.MinFunc(takers, byLoad)) > 1 {
		giveToEmptiest(slices.Index(dealt, slices.MaxFunc(takers, byLoad)))
	}
	for unit, to := range dealt {
		if to == owners[unit] {
			continue
		}
		at := slices.IndexFunc(moves, func(m store.Move) bool { return m.From == owners[unit] && m.To == to })
		if at < 0 {
			at, moves = len(moves), append(moves, store.Move{From: owners[unit], To: to, Campaign: campaign})
		}
		moves[at].Units = append(moves[at].Units, unit)
	}
	return moves
}

func count(owners []store.ShardID) map[store.ShardID]int {
	counts := map[store.ShardID]int{}
	for _, owner := range owners {
		counts[owner]++
	}
	return counts
}

func membersBut(tier *store.Tier, except store.ShardID) (ids []store.ShardID) {
	for _, member := range tier.Members {
		if member.ID != except {
			ids = append(ids, member.ID)
		}
	}
	return ids
}

func unitsOf(moves []store.Move) (units int64) {
	for _, move := range moves {
		units += int64(len(move.Units))
	}
	return units
}
