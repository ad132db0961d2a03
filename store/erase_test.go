package store

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestErasureDropsHistoryWrittenInTheSameTransaction(t *testing.T) {
	onEveryShard(t, func(t *testing.T, shard *Shard) {
		writeCards(t, shard, sampleCard(1, 1, 1))
		corrected, erased, classmate := sampleCard(1, 1, 2), sampleCard(1, 1, 3), sampleCard(1, 2, 1)
		erased.Withdraw(fitness.Erased, fitness.FromHand)
		keys := []WriteKey{{corrected.ID, "r"}, {classmate.ID, "r"}}
		require.NoError(t, shard.Write(t.Context(), keys, func(*Locked) Changes {
			changes := changesOf(corrected, classmate, erased)
			changes.Outcomes = map[WriteKey][]byte{keys[0]: encodeCard(corrected), keys[1]: encodeCard(classmate)}
			return changes
		}))

		for _, want := range []*fitness.Scorecard{erased, classmate} {
			history, err := shard.History(t.Context(), want.ID, 0, 10)
			require.NoError(t, err)
			require.Len(t, history, 1)
			assert.Equal(t, want.Revision, history[0].Card.Revision)
		}
		withOutcomes, err := queryAll(t.Context(), shard.read(), singleColumn[fitness.CardID], "SELECT card_id FROM requests")
		require.NoError(t, err)
		assert.Equal(t, []fitness.CardID{classmate.ID}, withOutcomes)
	})
}
