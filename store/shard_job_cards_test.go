package store

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestARevertReadsOnlyItsJobsRows(t *testing.T) {
	onServerEngines(t, func(t *testing.T, dsn string) {
		ctx, shard := t.Context(), closeAtEnd[*Shard](t)(OpenShard(dsn, ownsEverything()))
		var cards []*fitness.Scorecard
		var keys []WriteKey
		for n := range 6000 {
			cards = append(cards, sampleCard(2, fitness.StudentID(1+n), 1))
			keys = append(keys, WriteKey{Card: cards[n].ID})
		}
		// Of 100 jobs, each changes every hundredth scorecard, and confirms the scorecard after it.
		changes := changesOf(cards...)
		for n := range changes.History {
			changes.History[n].Job.ID = int64(1 + n%100)
			changes.Confirmations = append(changes.Confirmations, fitness.Confirmation{Card: cards[n].ID, Job: fitness.JobRef{ID: int64(1 + (n+99)%100)}})
		}
		require.NoError(t, shard.Write(ctx, keys, func(*Locked) Changes { return changes }))
		analyze(t, shard.database, "history, confirmations")

		ids, next, err := shard.JobCards(ctx, 7, 2, cards[6].ID, 2)
		require.NoError(t, err)
		require.Equal(t, []fitness.CardID{cards[7].ID, cards[106].ID, cards[107].ID}, ids)
		require.Equal(t, cards[107].ID, next)
		for _, table := range []table{historyTable, confirmationsTable} {
			assertPlan(t, shard.database, table.name, table.name+"_by_job", func() error { return errorOf(shard.jobCardsIn(ctx, table, 7, 2, cards[6].ID, 20)) })
		}
		assertPlan(t, shard.database, "history", "PRIMARY", func() error { return errorOf(shard.Histories(ctx, ids)) })
		assertPlan(t, shard.database, "confirmations", "PRIMARY", func() error { return errorOf(shard.Confirmations(ctx, ids)) })
	})
}
