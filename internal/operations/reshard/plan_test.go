package reshard

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

func tierOf(members int, owner func(bucket int) store.ShardID) *store.Tier {
	tier := &store.Tier{}
	for id := 1; id <= members; id++ {
		tier.Members = append(tier.Members, store.Member{ID: store.ShardID(id), Name: fmt.Sprint("s", id)})
	}
	for bucket := range tier.Owners {
		tier.Owners[bucket] = owner(bucket)
	}
	return tier
}

func apply(t *testing.T, owners []store.ShardID, moves ...store.Move) {
	t.Helper()
	for _, move := range moves {
		for _, unit := range move.Units {
			require.Equal(t, move.From, owners[unit])
			owners[unit] = move.To
		}
	}
}

// A job plans again after each batch. It must still move the minimum number of buckets.
func TestRebalancingMovesTheFewestBuckets(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 1))
	for range 50 {
		members := 1 + random.IntN(9)
		used := 1 + random.IntN(members)
		tier := tierOf(members, func(int) store.ShardID { return store.ShardID(1 + min(random.IntN(used), random.IntN(2*used))) })
		minimum := 0
		for i, load := range slices.Backward(slices.Sorted(maps.Values(countByOwner(tier.Owners[:])))) {
			share := fitness.Buckets / members
			if rank := len(countByOwner(tier.Owners[:])) - 1 - i; rank < fitness.Buckets%members {
				share++
			}
			minimum += max(0, load-share)
		}

		moved := 0
		for {
			moves := assignUnits(tier.Owners[:], membersExcept(tier, 0), 0, true)
			if len(moves) == 0 {
				break
			}
			moves[0].Units = moves[0].Units[:min(len(moves[0].Units), maxBatch)]
			apply(t, tier.Owners[:], moves[0])
			moved += len(moves[0].Units)
		}
		assert.Equal(t, minimum, moved)
		for _, id := range membersExcept(tier, 0) {
			assert.InDelta(t, float64(fitness.Buckets)/float64(members), countByOwner(tier.Owners[:])[id], 0.999)
		}
	}
}

func TestSpreadingReusesViewShardsAndADrainKeepsTheirNumber(t *testing.T) {
	tier := tierOf(4, func(int) store.ShardID { return 2 })
	owners := tier.PartOwners(7)
	applySpread := func(moves []store.Move) map[store.ShardID]int {
		apply(t, owners[:], slices.DeleteFunc(moves, func(m store.Move) bool { return m.Campaign == 0 })...)
		tier.Spreads = map[fitness.CampaignID][store.CampaignParts]store.ShardID{7: owners}
		return countByOwner(owners[:])
	}
	spread := func(width int) map[store.ShardID]int {
		moves, err := planSpread(tier, 7, width)
		require.NoError(t, err)
		return applySpread(moves)
	}
	assert.Equal(t, map[store.ShardID]int{2: 31, 1: 30}, spread(2))
	assert.Equal(t, map[store.ShardID]int{1: 21, 2: 20, 3: 20}, spread(3))
	assert.Equal(t, map[store.ShardID]int{2: 21, 3: 20, 4: 20}, applySpread(planDrain(tier, 1)))
	assert.Equal(t, map[store.ShardID]int{2: store.CampaignParts}, spread(1))

	for width, reason := range map[int]string{0: apperr.ReasonInvalidField, 5: "TOO_FEW_VIEWS", maxSpread + 1: apperr.ReasonInvalidField} {
		_, err := planSpread(tier, 7, width)
		assert.Equal(t, reason, apperr.ReasonOf(err))
	}
}
