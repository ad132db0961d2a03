package outbox

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestHeldEventsWaitApartAndAreDeliveredLater(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		const stuck, healthy fitness.CampaignID = 1, 2
		const rounds = 5
		ctx, shard := t.Context(), openShard(t, engine.NewDatabase(t))
		first, holding := store.NewLane(store.Analytics, 0), store.HoldingLane(1, 2)
		down := &store.HeldError{Lanes: []store.Lane{holding}, Cause: errors.New("no writer")}
		var offered int
		stored := map[fitness.CampaignID]int{}
		relay := &Relay{Sinks: map[store.Destination]Sink{store.Analytics: {BatchCards: 3, Deliver: func(_ context.Context, cards []fitness.Scorecard) (err error) {
			offered += len(cards)
			if down != nil && len(down.Stored(cards)) < len(cards) {
				cards, err = down.Stored(cards), down
			}
			for i := range cards {
				stored[cards[i].ID.Campaign()]++
			}
			return err
		}}}}
		cutoff := func(campaign fitness.CampaignID, now time.Time) time.Time {
			cutoff, err := shard.AnalyticsCutoff(ctx, campaign, now)
			require.NoError(t, err)
			return cutoff
		}

		for student := range fitness.StudentID(rounds) {
			publishIn(t, shard, stuck, student+1)
			publishIn(t, shard, healthy, student+1)
			now := time.Now()
			require.True(t, cutoff(healthy, now).Before(now))
			_, err := relay.DeliverOnce(ctx, shard, first)
			require.NoError(t, err)
			require.Equal(t, now, cutoff(healthy, now))
			require.Zero(t, cutoff(stuck, now))
		}
		assert.Equal(t, map[fitness.CampaignID]int{healthy: rounds}, stored)
		assert.Equal(t, rounds+1, offered, "only the first held event is tried with the others")
		_, err := relay.DeliverOnce(ctx, shard, holding)
		require.ErrorIs(t, err, down.Cause)
		backlog, err := shard.Backlog(ctx, store.Analytics, stuck)
		require.NoError(t, err)
		require.Len(t, backlog, 1)
		assert.EqualValues(t, rounds, backlog[0].Events, "erasure and resharding wait for held events too")

		down = nil
		for more := true; more; {
			more, err = relay.DeliverOnce(ctx, shard, holding)
			require.NoError(t, err)
		}
		publishIn(t, shard, stuck, rounds+1)
		_, err = relay.DeliverOnce(ctx, shard, first)
		require.NoError(t, err)
		assert.Equal(t, rounds+1, stored[stuck])
		now := time.Now()
		assert.Equal(t, now, cutoff(stuck, now))
		parked, err := shard.ParkedCounts(ctx)
		require.NoError(t, err)
		assert.Empty(t, parked)
	})
}
