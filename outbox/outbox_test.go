package outbox

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

var lanes = [store.Destinations]store.Lane{
	store.NewLane(store.CampaignView, 2), store.NewLane(store.StudentView, 2), store.NewLane(store.Analytics, 0),
}

func openShard(t *testing.T, dsn string) *store.Shard {
	t.Helper()
	shard, err := store.OpenShard(dsn, store.Membership{Deployment: "test", ID: 1, Name: "one", Claim: &fitness.BucketSet{}})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, shard.Close()) })
	return shard
}

// publish commits one event for each lane.
func publish(t *testing.T, shard *store.Shard, students ...fitness.StudentID) {
	t.Helper()
	publishIn(t, shard, 1, students...)
}

func publishIn(t *testing.T, shard *store.Shard, campaign fitness.CampaignID, students ...fitness.StudentID) {
	t.Helper()
	changes := store.Changes{
		Cards: map[fitness.CardID]*fitness.Scorecard{},
		Lanes: func(*fitness.Scorecard) [store.Destinations]store.Lane { return lanes },
	}
	var keys []store.WriteKey
	for _, student := range students {
		id := fitness.NewCardID(campaign, student)
		changes.Cards[id] = &fitness.Scorecard{ID: id, Revision: 1, Presence: fitness.Enrolled}
		keys = append(keys, store.WriteKey{Card: id})
	}
	require.NoError(t, shard.Write(t.Context(), keys, func(*store.Locked) store.Changes { return changes }))
}

// recorder is a sink that records which students it received. It rejects a whole batch if refuse returns an error for
// any student in it.
type recorder struct {
	mu       sync.Mutex
	refuse   func(fitness.StudentID) error
	students map[fitness.StudentID]bool
}

func (r *recorder) sink() Sink {
	r.students = map[fitness.StudentID]bool{}
	return Sink{BatchCards: 100, Deliver: func(_ context.Context, cards []fitness.Scorecard) error {
		r.mu.Lock()
		defer r.mu.Unlock()
		for i := range cards {
			if r.refuse != nil {
				if err := r.refuse(cards[i].ID.Student()); err != nil {
					return err
				}
			}
		}
		for i := range cards {
			r.students[cards[i].ID.Student()] = true
		}
		return nil
	}}
}

func (r *recorder) await(t *testing.T, students int) {
	t.Helper()
	require.Eventually(t, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		return len(r.students) == students
	}, time.Minute, time.Millisecond)
}

func TestADestinationThatIsDownDoesNotDelayOthers(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		dsn := engine.NewDatabase(t)
		shard := openShard(t, dsn)
		publish(t, shard, 1)
		view, analytics := &recorder{}, &recorder{refuse: func(fitness.StudentID) error { return errors.New("down") }}
		relay := &Relay{Sinks: map[store.Destination]Sink{store.CampaignView: view.sink(), store.Analytics: analytics.sink()}}
		var running sync.WaitGroup
		running.Go(func() { relay.RunShard(t.Context(), shard) })
		t.Cleanup(running.Wait)

		view.await(t, 1)
		publish(t, shard, 2)
		publish(t, openShard(t, dsn), 3) // another server's commit, which only polling can find
		view.await(t, 3)

		analytics.mu.Lock()
		analytics.refuse = nil
		analytics.mu.Unlock()
		analytics.await(t, 3)
		parked, err := shard.ParkedCounts(t.Context())
		require.NoError(t, err)
		assert.Empty(t, parked)
	})
}

func TestOnlyCorruptOrRejectedScorecardsAreParked(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		dsn := engine.NewDatabase(t)
		shard := openShard(t, dsn)
		publish(t, shard, 1)
		db, err := testenv.Open(dsn)
		require.NoError(t, err)
		defer db.Close()
		_, err = db.Exec("UPDATE outbox SET payload = 'garbage'")
		require.NoError(t, err)
		publish(t, shard, 2, 3, 4, 5)
		publish(t, shard, 6)

		view := &recorder{refuse: func(student fitness.StudentID) error {
			if student == 4 {
				return apperr.InvalidField("class", "too long")
			}
			return nil
		}}
		var notified []fitness.CampaignID
		relay := &Relay{
			Sinks:  map[store.Destination]Sink{store.CampaignView: view.sink()},
			Parked: func(context.Context, fitness.CampaignID) error { return assert.AnError },
		}
		_, err = relay.DeliverOnce(t.Context(), shard, lanes[0])
		require.ErrorIs(t, err, assert.AnError)
		parkedCounts, err := shard.ParkedCounts(t.Context())
		require.NoError(t, err)
		require.Empty(t, parkedCounts, "an event was parked although the notification failed")

		relay.Parked = func(_ context.Context, c fitness.CampaignID) error { notified = append(notified, c); return nil }
		_, err = relay.DeliverOnce(t.Context(), shard, lanes[0])
		require.NoError(t, err)

		assert.Equal(t, map[fitness.StudentID]bool{2: true, 3: true, 5: true, 6: true}, view.students)
		assert.Equal(t, []fitness.CampaignID{1, 1, 1, 1}, notified)
		pending, err := shard.PendingLanes(t.Context())
		require.NoError(t, err)
		assert.Equal(t, lanes[1:], pending)
		parked, err := shard.ParkedEvents(t.Context(), 0, 0, 10)
		require.NoError(t, err)
		require.Len(t, parked, 2)
		assert.Equal(t, "garbage", string(parked[0].Payload))
		card, err := fitness.DecodeCard(parked[1].Payload)
		require.NoError(t, err)
		assert.EqualValues(t, 4, card.ID.Student())
		assert.Equal(t, "class: too long", parked[1].Problem)
	})
}
