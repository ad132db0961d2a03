package reshard

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// checkReads compares what clients can read with what they were told.
func (d *deployment) checkReads() {
	d.tb.Helper()
	t, ctx := d.tb, d.tb.Context()
	revisions := func(cards []fitness.Scorecard) (all [][2]int64) {
		for i := range cards {
			all = append(all, [2]int64{int64(cards[i].ID.Student()), cards[i].Revision})
		}
		return all
	}
	var all, live, scanned []fitness.Scorecard
	classes := map[string]int32{}
	for _, id := range slices.Sorted(maps.Keys(d.want)) {
		if all = append(all, d.want[id]); d.want[id].Presence != fitness.Erased {
			live = append(live, d.want[id])
			classes[d.want[id].Class]++
		}
	}

	var paged []fitness.Scorecard
	const pageSize = 17
	for after, more := fitness.CardID(0), true; more; {
		page, err := d.client.CampaignPage(ctx, store.CampaignFilter{Campaign: d.campaign}, after, pageSize)
		require.NoError(t, err)
		if paged, more = append(paged, page...), len(page) == pageSize; more {
			after = page[pageSize-1].ID
		}
	}
	require.Equal(t, revisions(live), revisions(paged), "the campaign's pages")
	firstTwo, err := d.client.Classes(ctx, store.CampaignFilter{Campaign: d.campaign, School: 1}, store.Class{}, 2)
	require.NoError(t, err)
	require.Equal(t, []store.Class{
		{Grade: 8, Name: "B", Enrolled: classes["B"], Incomplete: classes["B"]}, {Grade: 8, Name: "a", Enrolled: classes["a"], Incomplete: classes["a"]},
	}, firstTwo)
	for _, card := range live[:10] {
		history, err := d.client.StudentPage(ctx, card.ID.Student(), 0, store.HistoryPosition{}, 10)
		require.NoError(t, err)
		require.Equal(t, revisions([]fitness.Scorecard{card}), revisions(history))
	}
	for page, err := range d.ledger.Scan(ctx, d.campaign, 0) {
		require.NoError(t, err)
		scanned = append(scanned, page...)
	}
	require.Equal(t, revisions(all), revisions(scanned), "the shards")
}

// checkSettled checks what has to move with a scorecard, and that no row is kept twice.
func (d *deployment) checkSettled() {
	d.tb.Helper()
	d.checkReads()
	t, ctx, m := d.tb, d.tb.Context(), d.movers.Map()
	require.Nil(t, m.Move)
	var cards, viewRows int64
	for _, shard := range m.AllShards() {
		size, err := shard.Size(ctx)
		require.NoError(t, err)
		cards += size
		for id, card := range d.want {
			want := card.Revision
			if m.Shard(id) != shard {
				want = 0
			} else if card.Presence == fitness.Erased {
				want = 1
			}
			history, err := shard.History(ctx, id, 0, 1000)
			require.NoError(t, err)
			require.Len(t, history, int(want), "the history of student %d on %s", id.Student(), shard.Name())
		}
	}
	for _, view := range m.AllViews() {
		campaigns, students, err := view.Size(ctx)
		require.NoError(t, err)
		viewRows += campaigns[d.campaign] + students
	}
	require.EqualValues(t, len(d.want), cards)
	require.EqualValues(t, 2*len(d.want), viewRows)

	for _, n := range []int{1, d.writes} {
		retry := d.jumps(n)
		retry.Edits = retry.Edits[:10] // these students were there from the first write
		outcomes, err := d.ledger.Commit(ctx, retry)
		require.NoError(t, err)
		for _, outcome := range outcomes {
			require.True(t, outcome.Replayed, "a request's outcome was left behind")
			require.Equal(t, []byte{byte(n)}, outcome.Note)
		}
	}
}

var stepNames = []string{"begin", "copy", "catchUp", "declarePause", "stopSource", "finish", "commit", "startTarget"}

// A mover stops after a step, as if killed or frozen. Clients go on, another mover does
// its work and then moves everything back, and at last the first one wakes.
func TestAMoverMayStopAfterAnyStepAndWakeLater(t *testing.T) {
	engines := testenv.Engines(t)
	for last, name := range stepNames {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDeployment(t, testenv.SQLite, engines[last%len(engines)], engines[(last+1)%len(engines)], 120)
			d.write()
			shards, views, spread := pb.ShardTier_SHARD_TIER_SHARDS, pb.ShardTier_SHARD_TIER_VIEWS, int32(d.campaign)
			thereAndBack := [][2]*Goal{
				{{Tier: shards}, {Tier: shards, Shard: "new"}},
				{{CampaignId: spread, ViewCount: 2}, {CampaignId: spread, ViewCount: 1}},
				{{Tier: views, Shard: "old"}, {Tier: views, Shard: "new"}},
			}
			stopped := slices.Index(stepNames, "stopSource")
			if last == stopped || last == stopped+1 { // each of these waits for the pause to be given up
				thereAndBack = thereAndBack[last-stopped:][:1]
			}
			for _, goals := range thereAndBack {
				sleeper := d.next(goals[0])
				for i, step := range sleeper.steps()[:last+1] {
					require.NoError(t, step(t.Context()))
					if i < stopped || i == last {
						d.checkReads()
						d.write()
					}
				}
				d.reach(goals[0])
				d.checkSettled()
				d.reach(goals[1])
				d.write()

				for _, step := range sleeper.steps()[last+1:] { // even past its first refusal
					if err := step(t.Context()); !errors.Is(err, store.ErrFenced) {
						require.NoError(t, err)
					}
				}
				sleeper.release(t.Context())
				d.checkSettled()
				assert.Empty(t, d.movers.Map().Views.Spreads)
			}
		})
	}
}

func TestALateTransferCannotTouchRowsThatHaveAnOwner(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		ctx := t.Context()
		d := newDeployment(t, testenv.SQLite, engine, engine, 1200) // more than one transaction's worth
		d.write()
		sleeper := d.next(&Goal{Tier: pb.ShardTier_SHARD_TIER_SHARDS, Shard: "old"})
		for _, step := range sleeper.steps()[:len(stepNames)] {
			require.NoError(t, step(ctx))
		}
		cleaner := store.NewTransfer(sleeper.m.ShardMap, sleeper.m.Member(sleeper.move.From), sleeper.m.Member(sleeper.move.To))
		d.reach(&Goal{Tier: pb.ShardTier_SHARD_TIER_SHARDS, Shard: "new"})

		assert.ErrorIs(t, cleaner.Clean(ctx), store.ErrFenced)
		_, err := sleeper.transfer.CopyAll(ctx)
		assert.ErrorIs(t, err, store.ErrFenced)
		d.checkReads()
	})
}

func TestAShardThatMissedItsCopyRefusesTheBuckets(t *testing.T) {
	d := newDeployment(t, testenv.SQLite, testenv.SQLite, testenv.SQLite, 0)
	fresh, _ := d.movers.Map().Shards.Named("new")
	m, err := d.movers.Change(t.Context(), func(m *store.ShardMap) error { m.Shards.Owners[0] = fresh.ID; return nil })
	require.NoError(t, err)
	assert.Equal(t, "SHARD_TOO_OLD", apperr.ReasonOf(m.Member(fresh.ID).Follow(t.Context(), m.ShardMap)))
}

func TestAShardIsNotRetiredWithEventsLeft(t *testing.T) {
	ctx := t.Context()
	d := newDeployment(t, testenv.SQLite, testenv.SQLite, testenv.SQLite, 5)
	d.write()
	d.reach(&Goal{Shard: "old"})
	old := d.movers.Map().AllShards()[0]
	lanes, err := old.PendingLanes(ctx)
	require.NoError(t, err)
	require.Len(t, lanes, store.Destinations, "events stay where they were written")
	for _, lane := range lanes {
		events, _, err := old.Pending(ctx, lane, 100)
		require.NoError(t, err)
		for _, event := range events {
			require.NoError(t, old.Park(ctx, event.ID, []store.ParkedEvent{{Event: event}}))
		}
	}
	assert.ErrorContains(t, checkDelivered(ctx, old), "has parked events")
}

func TestAMoveThatNoJobOwnsIsClearedAway(t *testing.T) {
	t.Parallel()
	d := newDeployment(t, testenv.SQLite, testenv.SQLite, testenv.SQLite, 30)
	d.write()
	abandoned := d.next(&Goal{})
	require.NoError(t, abandoned.begin(t.Context()))
	require.NoError(t, abandoned.copy(t.Context()))
	require.Positive(t, abandoned.rows)

	ctx, stop := context.WithCancel(t.Context())
	var tidying sync.WaitGroup
	defer tidying.Wait()
	defer stop()
	tidying.Go(func() { (&Service{catalog: d.catalog, router: d.movers}).CleanUpAbandonedMoves(ctx) })
	require.NoError(t, d.movers.AwaitMove(ctx))
	d.checkSettled()
}
