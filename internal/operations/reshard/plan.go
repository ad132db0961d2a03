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
	// maxSpread limits how many view shards one page of a list must read.
	maxSpread = 8
	// maxSpreadCampaigns limits the size of the ownership state, which a view shard reads for every page.
	maxSpreadCampaigns = 256
)

// jobGoal describes what a job must achieve: a drain, a spread or a rebalance.
type jobGoal = pb.ReshardDetails

// tiersOf returns the tiers that a goal concerns.
func tiersOf(m *store.ShardMap, goal *jobGoal) []*store.Tier {
	switch goal.GetTier() {
	case pb.ShardTier_SHARD_TIER_SHARDS:
		return []*store.Tier{&m.Shards}
	case pb.ShardTier_SHARD_TIER_VIEWS:
		return []*store.Tier{&m.Views}
	default:
		return []*store.Tier{&m.Shards, &m.Views}
	}
}

// planMoves returns the moves that are still needed to get from a shard map to a goal. A job keeps no
// other state, so it can resume at any point.
func planMoves(m *store.ShardMap, goal *jobGoal) (moves []store.Move, err error) {
	if goal.GetCampaignId() != 0 {
		return planSpread(&m.Views, fitness.CampaignID(goal.GetCampaignId()), int(goal.GetViewCount()))
	}
	for _, tier := range tiersOf(m, goal) {
		if goal.GetShard() == "" {
			moves = append(moves, assignUnits(tier.Owners[:], membersExcept(tier, 0), 0, true)...)
		} else if leaving, found := tier.Named(goal.GetShard()); found {
			if len(tier.Members) == 1 {
				return nil, apperr.Errorf(apperr.Precondition, "LAST_SHARD", "%q is the last of its tier; add another before draining it", leaving.Name)
			}
			moves = append(moves, planDrain(tier, leaving.ID)...)
		}
	}
	return moves, nil
}

// planDrain moves only the leaving member's data. A spread campaign keeps its number of view shards, if enough remain.
func planDrain(tier *store.Tier, leaving store.ShardID) []store.Move {
	staying := membersExcept(tier, leaving)
	moves := assignUnits(tier.Owners[:], staying, 0, false)
	for _, campaign := range slices.Sorted(maps.Keys(tier.Spreads)) {
		owners := tier.Spreads[campaign]
		width := min(len(countByOwner(owners[:])), len(staying))
		moves = append(moves, assignUnits(owners[:], chooseViews(tier, campaign, staying, width), campaign, false)...)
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
		views = chooseViews(tier, campaign, membersExcept(tier, 0), width)
	}
	owners := tier.PartOwners(campaign)
	return assignUnits(owners[:], views, campaign, true), nil
}

// chooseViews picks width view shards for a campaign. It prefers those that already have the most parts of this
// campaign, and then those with the fewest parts of all spread campaigns.
func chooseViews(tier *store.Tier, campaign fitness.CampaignID, candidates []store.ShardID, width int) []store.ShardID {
	owners := tier.PartOwners(campaign)
	campaignParts, allParts := countByOwner(owners[:]), map[store.ShardID]int{}
	for _, owners := range tier.Spreads {
		for _, owner := range owners {
			allParts[owner]++
		}
	}
	return slices.SortedStableFunc(slices.Values(candidates), func(a, b store.ShardID) int {
		return cmp.Or(campaignParts[b]-campaignParts[a], allParts[a]-allParts[b])
	})[:width]
}

// assignUnits returns the moves that put every unit on one of the targets. A unit is a bucket, or a part of a spread campaign.
//
// Each unit whose owner is not a target goes to the target with the fewest units. If balance is set, units then move
// from the fullest target to the emptiest, until the two differ by at most one. No unit moves twice.
func assignUnits(owners []store.ShardID, targets []store.ShardID, campaign fitness.CampaignID, balance bool) (moves []store.Move) {
	assigned, load := slices.Clone(owners), countByOwner(owners)
	byLoad := func(a, b store.ShardID) int { return load[a] - load[b] }
	giveToEmptiest := func(unit int) {
		load[assigned[unit]]--
		assigned[unit] = slices.MinFunc(targets, byLoad)
		load[assigned[unit]]++
	}
	for unit, owner := range owners {
		if !slices.Contains(targets, owner) {
			giveToEmptiest(unit)
		}
	}
	for balance && byLoad(slices.MaxFunc(targets, byLoad), slices.MinFunc(targets, byLoad)) > 1 {
		giveToEmptiest(slices.Index(assigned, slices.MaxFunc(targets, byLoad)))
	}
	for unit, to := range assigned {
		if to == owners[unit] {
			continue
		}
		i := slices.IndexFunc(moves, func(m store.Move) bool { return m.From == owners[unit] && m.To == to })
		if i < 0 {
			i, moves = len(moves), append(moves, store.Move{From: owners[unit], To: to, Campaign: campaign})
		}
		moves[i].Units = append(moves[i].Units, unit)
	}
	return moves
}

func countByOwner(owners []store.ShardID) map[store.ShardID]int {
	counts := map[store.ShardID]int{}
	for _, owner := range owners {
		counts[owner]++
	}
	return counts
}

func membersExcept(tier *store.Tier, except store.ShardID) (ids []store.ShardID) {
	for _, member := range tier.Members {
		if member.ID != except {
			ids = append(ids, member.ID)
		}
	}
	return ids
}

func countUnits(moves []store.Move) (units int64) {
	for _, move := range moves {
		units += int64(len(move.Units))
	}
	return units
}
