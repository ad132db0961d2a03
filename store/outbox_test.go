package store

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// acknowledgeBatch acknowledges one batch of a lane, and returns its students.
func acknowledgeBatch(t *testing.T, shard *Shard, lane Lane, maxCards int) (students []fitness.StudentID, more bool) {
	t.Helper()
	events, more, err := shard.Pending(t.Context(), lane, maxCards)
	require.NoError(t, err)
	for _, event := range events {
		cards, err := fitness.DecodeCards(event.Payload)
		require.NoError(t, err)
		students = append(students, studentsOf(cards)...)
		require.NoError(t, shard.Acknowledge(t.Context(), event.ID))
	}
	return students, more
}

func TestATransactionThatBeganFirstAndCommitsLastIsDelivered(t *testing.T) {
	onEveryShard(t, func(t *testing.T, shard *Shard) {
		lane := sampleLanes[0]
		var delivered []fitness.StudentID
		overtake := func() {
			writeCards(t, shard, sampleCard(1, 2, 1))
			delivered, _ = acknowledgeBatch(t, shard, lane, 10)
		}
		require.NoError(t, shard.transact(t.Context(), func(ctx context.Context, tx session) error {
			err := insertEvents(ctx, tx, []Event{{Lane: lane, Campaign: 1, Cards: 1, Created: time.Now(), Payload: encodeCard(sampleCard(1, 1, 1))}})
			if shard.dialect != sqliteDialect { // SQLite has one writer, so transactions cannot overlap
				overtake()
				assert.Equal(t, []fitness.StudentID{2}, delivered)
			}
			return err
		}))
		delivered, _ = acknowledgeBatch(t, shard, lane, 10)
		assert.Equal(t, []fitness.StudentID{1}, delivered)
	})
}

func TestLanesAreIndependentAndBatchesBounded(t *testing.T) {
	onEveryShard(t, func(t *testing.T, shard *Shard) {
		before := time.Now().Truncate(time.Microsecond)
		writeCards(t, shard, sampleCard(1, 1, 1), sampleCard(1, 2, 1), sampleCard(2, 3, 1))
		between := time.Now()
		writeCards(t, shard, sampleCard(1, 4, 1))

		students, more := acknowledgeBatch(t, shard, sampleLanes[0], 2)
		assert.Equal(t, []fitness.StudentID{1, 2}, students)
		assert.True(t, more)
		students, more = acknowledgeBatch(t, shard, sampleLanes[0], 10)
		assert.Equal(t, []fitness.StudentID{3, 4}, students)
		assert.False(t, more)

		lanes, err := shard.PendingLanes(t.Context())
		require.NoError(t, err)
		assert.Equal(t, sampleLanes[1:], lanes)
		backlog, err := shard.Backlog(t.Context(), Analytics, 1)
		require.NoError(t, err)
		require.Len(t, backlog, 1)
		assert.Equal(t, Backlog{lane: sampleLanes[2], Events: 2, Cards: 3, Oldest: backlog[0].Oldest, Newest: backlog[0].Newest}, backlog[0])

		for _, destinations := range [][]Destination{{CampaignView, StudentView}, {CampaignView, Analytics}, {Analytics, CampaignView, StudentView}} {
			var separately []Backlog
			for _, d := range destinations {
				lanes, err := shard.Backlog(t.Context(), d, 1)
				require.NoError(t, err)
				separately = append(separately, lanes...)
			}
			together, err := shard.BacklogOf(t.Context(), 1, destinations...)
			require.NoError(t, err)
			assert.ElementsMatch(t, separately, together, "%v", destinations)
		}
		assert.WithinRange(t, backlog[0].Oldest, before, between)
	})
}

func TestALargeEventIsStoredCompressed(t *testing.T) {
	onEveryShard(t, func(t *testing.T, shard *Shard) {
		ctx := t.Context()
		var cards []*fitness.Scorecard
		var payload []byte
		for student := range fitness.StudentID(250) {
			cards = append(cards, sampleCard(1, student+1, 1))
			payload = fitness.AppendCard(payload, cards[student])
		}
		writeCards(t, shard, cards...)
		stored := storedBytes(t, shard.database, fmt.Sprint("SELECT payload FROM outbox WHERE lane = ", int(sampleLanes[0])))
		assert.Less(t, len(stored), len(payload)/2)
		for _, lane := range sampleLanes {
			events, _, err := shard.Pending(ctx, lane, 10)
			require.NoError(t, err)
			require.Len(t, events, 1)
			assert.Equal(t, payload, events[0].Payload)
		}

		claimsGigabytes := []byte{compressedPayload, 0xff, 0xff, 0xff, 0xff, 0x07, 0}
		for _, damaged := range [][]byte{stored[:len(stored)/2], stored[:1], claimsGigabytes} {
			require.NoError(t, shard.write().run(ctx, "UPDATE outbox SET payload = ?", damaged))
			events, _, err := shard.Pending(ctx, sampleLanes[0], 10)
			require.NoError(t, err, "a damaged event blocks its lane")
			_, err = fitness.DecodeCards(events[0].Payload)
			assert.ErrorIs(t, err, fitness.ErrCorrupt)
		}
	})
}

func TestParkAndReplay(t *testing.T) {
	onEveryShard(t, func(t *testing.T, shard *Shard) {
		ctx, lane := t.Context(), sampleLanes[0]
		writeCards(t, shard, sampleCard(7, 1, 1))
		events, _, err := shard.Pending(ctx, lane, 10)
		require.NoError(t, err)
		for range 2 { // a second relay may park the same event
			require.NoError(t, shard.Park(ctx, events[0].ID, []ParkedEvent{{Event: events[0], Problem: "bad"}}))
		}
		counts, err := shard.ParkedCounts(ctx)
		require.NoError(t, err)
		assert.Equal(t, map[fitness.CampaignID]int64{7: 1}, counts)
		students, _ := acknowledgeBatch(t, shard, lane, 10)
		assert.Empty(t, students)

		parked, err := shard.ParkedEvents(ctx, 7, 0, 10)
		require.NoError(t, err)
		_, err = shard.Replay(ctx, parked[0].ID)
		require.NoError(t, err)
		students, _ = acknowledgeBatch(t, shard, lane, 10)
		assert.Equal(t, []fitness.StudentID{1}, students)
		_, err = shard.Replay(ctx, parked[0].ID)
		assert.True(t, apperr.IsKind(err, apperr.NotFound))
	})
}
