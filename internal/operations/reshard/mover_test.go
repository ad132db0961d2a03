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
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// checkReads checks that every kind of read returns what the writes returned.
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
		all = append(all, d.want[id])
		if d.want[id].Presence != fitness.Erased {
			live = append(live, d.want[id])
			classes[d.want[id].Class]++
		}
	}

	var paged []fitness.Scorecard
	const pageSize = 17
	for after, more := fitness.CardID(0), true; more; {
		page, err := d.clientRouter.CampaignPage(ctx, store.CampaignFilter{Campaign: d.campaign}, after, pageSize)
		require.NoError(t, err)
		paged, more = append(paged, page...), len(page) == pageSize
		if more {
			after = page[pageSize-1].ID
		}
	}
	require.Equal(t, revisions(live), revisions(paged), "the campaign's pages")
	firstTwo, err := d.clientRouter.Classes(ctx, store.CampaignFilter{Campaign: d.campaign, School: 1}, store.Class{}, 2)
	require.NoError(t, err)
	require.Equal(t, []store.Class{
		{Grade: 8, Name: "B", Enrolled: classes["B"], Incomplete: classes["B"]}, {Grade: 8, Name: "a", Enrolled: classes["a"], Incomplete: classes["a"]},
	}, firstTwo)
	for _, card := range live[:10] {
		history, err := d.clientRouter.StudentPage(ctx, card.ID.Student(), 0, store.HistoryPosition{}, 10)
		require.NoError(t, err)
		require.Equal(t, revisions([]fitness.Scorecard{card}), revisions(history))
	}
	for page, err := range d.ledger.Scan(ctx, scope.System("test"), d.campaign, 0) {
		require.NoError(t, err)
		scanned = append(scanned, page...)
	}
	require.Equal(t, revisions(all), revisions(scanned), "the shards")
}

// checkMoveFinished checks that history and request outcomes have moved with their scorecards, and that no row is stored twice.
func (d *deployment) checkMoveFinished() {
	d.tb.Helper()
	d.checkReads()
	t, ctx, m := d.tb, d.tb.Context(), d.moverRouter.Map()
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
		retry := d.jumpsForAll(n)
		retry.Edits = retry.Edits[:10] // these students exist from the first write on
		outcomes, err := d.ledger.Commit(ctx, retry)
		require.NoError(t, err)
		for _, outcome := range outcomes {
			require.True(t, outcome.Replayed, "a request's outcome was not moved")
			require.Equal(t, []byte{byte(n)}, outcome.Note)
		}
	}
}

var stepNames = []string{"begin", "copy", "catchUp", "declarePause", "stopSource", "copyLastChanges", "commit", "startTarget"}

// A mover stops after one of its steps, as if it were killed or frozen. Clients keep writing. A second mover reaches the
// goal, and then moves everything back. Finally, the first mover resumes.
func TestAMoverMayStopAfterAnyStepAndResumeLater(t *testing.T) {
	engines := testenv.Engines(t)
	for last, name := range stepNames {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDeployment(t, testenv.SQLite, engines[last%len(engines)], engines[(last+1)%len(engines)], 120)
			d.write()
			shards, views, spread := pb.ShardTier_SHARD_TIER_SHARDS, pb.ShardTier_SHARD_TIER_VIEWS, int32(d.campaign)
			roundTrips := [][2]*jobGoal{
				{{Tier: shards}, {Tier: shards, Shard: "new"}},
				{{CampaignId: spread, ViewCount: 2}, {CampaignId: spread, ViewCount: 1}},
				{{Tier: views, Shard: "old"}, {Tier: views, Shard: "new"}},
			}
			pauseStep := slices.Index(stepNames, "stopSource")
			// In these two cases a client waits for the pause to time out, which is slow, so each case tests only one goal.
			if last == pauseStep || last == pauseStep+1 {
				roundTrips = roundTrips[last-pauseStep:][:1]
			}
			for _, goals := range roundTrips {
				frozen := d.nextMover(goals[0])
				for i, step := range frozen.steps()[:last+1] {
					require.NoError(t, step(t.Context()))
					if i < pauseStep || i == last {
						d.checkReads()
						d.write()
					}
				}
				d.moveUntilDone(goals[0])
				d.checkMoveFinished()
				d.moveUntilDone(goals[1])
				d.write()

				for _, step := range frozen.steps()[last+1:] { // keep going after a step is refused
					if err := step(t.Context()); !errors.Is(err, store.ErrFenced) {
						require.NoError(t, err)
					}
				}
				frozen.unpause(t.Context())
				d.checkMoveFinished()
				assert.Empty(t, d.moverRouter.Map().Views.Spreads)
			}
		})
	}
}

func TestAnOutdatedTransferIsFenced(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		ctx := t.Context()
		d := newDeployment(t, testenv.SQLite, engine, engine, 1200) // more than one transaction's worth
		d.write()
		frozen := d.nextMover(&jobGoal{Tier: pb.ShardTier_SHARD_TIER_SHARDS, Shard: "old"})
		for _, step := range frozen.steps()[:len(stepNames)] {
			require.NoError(t, step(ctx))
		}
		cleaner := store.NewTransfer(frozen.shardMap.ShardMap, frozen.shardMap.Member(frozen.move.From), frozen.shardMap.Member(frozen.move.To))
		d.moveUntilDone(&jobGoal{Tier: pb.ShardTier_SHARD_TIER_SHARDS, Shard: "new"})

		assert.ErrorIs(t, cleaner.Clean(ctx), store.ErrFenced)
		_, err := frozen.transfer.CopyAll(ctx)
		assert.ErrorIs(t, err, store.ErrFenced)
		d.checkReads()
	})
}

func TestAShardThatMissedItsCopyRefusesTheBuckets(t *testing.T) {
	d := newDeployment(t, testenv.SQLite, testenv.SQLite, testenv.SQLite, 0)
	fresh, _ := d.moverRouter.Map().Shards.Named("new")
	m, err := d.moverRouter.Change(t.Context(), func(m *store.ShardMap) error { m.Shards.Owners[0] = fresh.ID; return nil })
	require.NoError(t, err)
	assert.Equal(t, "SHARD_TOO_OLD", apperr.ReasonOf(m.Member(fresh.ID).Follow(t.Context(), m.ShardMap)))
}

func TestAShardIsNotRetiredWithEventsLeft(t *testing.T) {
	ctx := t.Context()
	d := newDeployment(t, testenv.SQLite, testenv.SQLite, testenv.SQLite, 5)
	d.write()
	d.moveUntilDone(&jobGoal{Shard: "old"})
	old := d.moverRouter.Map().AllShards()[0]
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
	assert.ErrorContains(t, awaitEmptyOutbox(ctx, old), "has parked events")
}

func TestAnAbandonedMoveIsCleanedUp(t *testing.T) {
	t.Parallel()
	d := newDeployment(t, testenv.SQLite, testenv.SQLite, testenv.SQLite, 30)
	d.write()
	abandoned := d.nextMover(&jobGoal{})
	require.NoError(t, abandoned.begin(t.Context()))
	require.NoError(t, abandoned.copy(t.Context()))
	require.Positive(t, abandoned.rows)

	ctx, stop := context.WithCancel(t.Context())
	var cleaning sync.WaitGroup
	defer cleaning.Wait()
	defer stop()
	cleaning.Go(func() { (&Service{catalog: d.catalog, router: d.moverRouter}).CleanUpAbandonedMoves(ctx) })
	require.NoError(t, d.moverRouter.AwaitMove(ctx))
	d.checkMoveFinished()
}
