package reports

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestChangeDuringARebuildLeavesTheCampaignDue(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.jump(1, 221)
		f.hooks.afterBuild = func() { f.jump(1, 231); f.drain() }
		first := f.publish()
		require.True(t, first.Due())
		require.EqualValues(t, 221, f.jumped())
		require.True(t, f.settle(t.Context()))
		require.Equal(t, first.Cutoff, f.published().Cutoff, "the cutoff must not pass a write that the snapshot lacks")
		require.NoError(t, f.catalog.AdvanceReportCutoff(t.Context(), first.ReportSnapshot, first.Refreshed))
		require.Equal(t, first.Cutoff, f.published().Cutoff, "nor when the change is counted just after the campaign was seen idle")

		due, err := f.catalog.DueReports(t.Context())
		require.NoError(t, err)
		require.Equal(t, []store.ReportState{f.state()}, due)
		require.False(t, due[0].DueSince.IsZero())

		second := f.publish()
		require.False(t, second.Due())
		require.True(t, f.state().DueSince.IsZero())
		require.EqualValues(t, 231, f.jumped())
	})
}

func TestPausedRefresherPublishesNothing(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.jump(1, 221)
		var successor Snapshot
		f.hooks.afterBuild = func() { f.jump(1, 231); successor = f.publish() }
		require.Equal(t, f.publish().Serial, successor.Serial)
		require.EqualValues(t, 231, f.jumped())
		require.False(t, f.state().Due())

		require.Len(t, f.held(), 2)
		require.NoError(t, f.tidy(t.Context(), time.Now()))
		require.Equal(t, []int64{successor.Serial}, f.held())
	})
}

func TestCutoffStaysBeforeAWriteUntilItsEventIsDeleted(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		card := f.jump(1, 221)
		committed := time.Now()
		// The relay has inserted the scorecard and raised the counter, but not yet deleted the event.
		require.NoError(t, f.Deliver(t.Context(), []fitness.Scorecard{card}))
		require.NoError(t, f.rebuild(t.Context(), f.state()))
		require.False(t, f.settle(t.Context()))
		require.True(t, f.published().Cutoff.Before(committed))

		shard := f.router.Map().Shard(card.ID)
		events, _, err := shard.Pending(t.Context(), analyticsLane, 1)
		require.NoError(t, err)
		require.NoError(t, shard.Acknowledge(t.Context(), events[0].ID))
		require.True(t, f.settle(t.Context()))
		settled := f.published()
		require.Equal(t, settled.Refreshed, settled.Cutoff)
	})
}

func TestShardThatIsDownHoldsTheCutoffButNotTheReport(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	card := f.jump(1, 221)
	before := f.publish()
	f.jump(1, 231)
	f.drain()
	for _, shard := range f.router.Map().AllShards() {
		if shard != f.router.Map().Shard(card.ID) {
			require.NoError(t, shard.Close())
		}
	}
	require.NoError(t, f.rebuild(t.Context(), f.state()))
	require.False(t, f.settle(t.Context()))
	require.EqualValues(t, 231, f.jumped())
	require.Equal(t, before.Cutoff, f.published().Cutoff)
	_, err := f.Refresh(t.Context(), scope.System("test"), f.campaign)
	require.True(t, apperr.IsKind(err, apperr.Unavailable))
}

func TestReportSaysWhenEventsAreParked(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	f.jump(1, 221)
	f.drain()
	shard := f.router.Map().Shard(f.jump(2, 200).ID)
	require.NoError(t, f.rebuild(t.Context(), f.state()))

	// Nothing marks the campaign due here, as when a relay dies just after parking.
	f.exec("ALTER TABLE scorecards ADD CONSTRAINT refused CHECK student != 2")
	f.drain()
	f.settle(t.Context())
	require.True(t, f.state().Due())
	require.EqualValues(t, 1, f.publish().Parked)
	require.EqualValues(t, 221, f.jumped())

	f.exec("ALTER TABLE scorecards DROP CONSTRAINT refused")
	parked, err := shard.ParkedEvents(t.Context(), f.campaign, 0, 1)
	require.NoError(t, err)
	_, err = shard.Replay(t.Context(), parked[0].ID)
	require.NoError(t, err)
	require.Zero(t, f.publish().Parked)
	require.EqualValues(t, 421, f.jumped())
}

func TestReportsNeedNoShardOrView(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	f.jump(1, 221)
	f.publish()
	// Without a router, a statement for a shard or a view could only panic.
	s := New(Options{Catalog: f.catalog, Warehouse: f.warehouse})
	request := Request{Campaign: f.campaign, PageSize: 10}

	report, err := s.Report(t.Context(), admin, request, Grouping{By: analytics.ByClass, ByItem: true, Distribution: true})
	require.NoError(t, err)
	require.Len(t, report.Rows, 1)
	completion, err := s.Completion(t.Context(), admin, request, Grouping{By: analytics.BySchool})
	require.NoError(t, err)
	require.Len(t, completion.Rows, 1)
	ranking, err := s.Ranking(t.Context(), admin, request, jumpCode, (*Figures).MeanScore)
	require.NoError(t, err)
	require.Len(t, ranking.Rows, 1)
	trend, err := s.Trend(t.Context(), admin, TrendRequest{Item: jumpCode})
	require.NoError(t, err)
	require.Len(t, trend.Points, 1)
}

// damage runs a statement on both of a snapshot's tables.
func (f *fixture) damage(statement string, snapshot Snapshot) {
	for _, suffix := range []string{"", "_rollup"} {
		f.exec(fmt.Sprintf(statement, fmt.Sprintf("snapshot_%d_%d%s", f.campaign, snapshot.Serial, suffix)))
	}
}

func TestLostSnapshotIsReportedAndRebuilt(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	f.jump(1, 221)
	f.damage("TRUNCATE TABLE %s", f.publish())
	_, err := f.page(Position{}, 0)
	require.Equal(t, analytics.ReasonSnapshotLost, apperr.ReasonOf(err))
	require.True(t, f.state().Due())

	f.damage("DROP TABLE %s SYNC", f.publish())
	require.NoError(t, f.tidy(t.Context(), time.Now()))
	require.True(t, f.state().Due(), "it is noticed without a reader")
	f.publish()
	require.EqualValues(t, 221, f.jumped())
}

func TestEmptiedClickHouseGivesNoReportUntilItIsRefilled(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.jump(1, 221)
		f.jump(2, 200)
		whole := f.publish()
		f.exec("DROP TABLE scorecards SYNC")
		f.damage("DROP TABLE %s SYNC", whole)

		f.jump(1, 221) // publishes it again
		require.Equal(t, whole.Serial, f.publish().Serial)
		require.True(t, f.state().Short())
		_, err := f.page(Position{}, 0)
		require.Equal(t, "ANALYTICS_DATA_LOST", apperr.ReasonOf(err))

		f.jump(2, 200)
		f.publish()
		require.False(t, f.state().Short())
		require.EqualValues(t, 421, f.jumped())

		// After a shard is restored from a backup, less is all there is.
		f.exec("TRUNCATE TABLE scorecards")
		f.jump(1, 221)
		f.publish()
		require.EqualValues(t, 421, f.jumped())
		require.NoError(t, f.Release(t.Context(), f.campaign, 0))
		f.publish()
		require.EqualValues(t, 221, f.jumped())
	})
}

func TestPagesStayOnTheirSnapshotForTheGracePeriod(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.jump(2, 202)
		f.jump(3, 203)
		old := f.publish()
		first, err := f.page(Position{}, analytics.ByClass)
		require.NoError(t, err)

		f.jump(1, 201)
		current := f.publish()
		unpublished := analytics.SnapshotID{Campaign: f.campaign, Serial: current.Serial + 1}
		_, err = f.warehouse.BuildSnapshot(t.Context(), unpublished)
		require.NoError(t, err)
		require.NoError(t, f.tidy(t.Context(), time.Now()))
		require.Equal(t, []int64{old.Serial, current.Serial, unpublished.Serial}, f.held())
		second, err := f.page(*first.Next, analytics.ByClass)
		require.NoError(t, err)
		require.EqualValues(t, 203_00, second.Rows[0].Figures.Values)
		require.True(t, second.Snapshot.Due())
		require.Nil(t, second.Next)

		require.NoError(t, f.tidy(t.Context(), time.Now().Add(gracePeriod)))
		require.Equal(t, []int64{current.Serial, unpublished.Serial}, f.held())
		_, err = f.page(*first.Next, analytics.ByClass)
		require.True(t, apperr.IsKind(err, apperr.Conflict))

		require.NoError(t, f.tidy(t.Context(), time.Now().Add(orphanAge)))
		require.Equal(t, []int64{current.Serial}, f.held())
	})
}

func TestRefreshWaitsForEveryEarlierWrite(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.background(f.Run)
		f.relay.Sinks[store.Analytics] = f.Sink()
		for _, shard := range f.router.Map().AllShards() {
			f.background(func(ctx context.Context) { f.relay.RunShard(ctx, shard) })
		}
		for _, cm := range []fitness.Hundredths{221, 231} {
			f.jump(1, cm)
			committed := time.Now().Truncate(time.Microsecond)
			snapshot, err := f.Refresh(t.Context(), scope.System("test"), f.campaign)
			require.NoError(t, err)
			require.False(t, snapshot.Cutoff.Before(committed))
			require.EqualValues(t, cm, f.jumped())
		}
	})
}

func TestForgetLeavesNoVersionOrSnapshotWithTheStudent(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	f.jump(1, 221)
	f.jump(2, 200)
	f.publish()
	f.edit(1, func(card *fitness.Scorecard) { card.Withdraw(fitness.Erased, fitness.FromHand) })
	f.drain()
	f.exec("SYSTEM START MERGES scorecards")
	f.background(f.Run)
	require.NoError(t, f.Forget(t.Context(), scope.System("test"), 1))

	require.EqualValues(t, 200, f.jumped())
	require.Equal(t, []int64{f.published().Serial}, f.held())
	var versions uint64
	require.NoError(t, f.clickHouse.QueryRowContext(t.Context(), "SELECT count() FROM scorecards WHERE has(results.value, 22100)").Scan(&versions))
	require.Zero(t, versions)
}

func TestDeliveriesShareAnInsertButNotItsFault(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	cards := []fitness.Scorecard{f.jump(1, 201), f.jump(2, 202), f.jump(3, 203)}
	deliverTogether := func() []error {
		f.inserts.nextAt = time.Now().Add(f.inserts.interval)
		errs := make([]error, len(cards))
		var delivering sync.WaitGroup
		for i := range cards {
			delivering.Go(func() { errs[i] = f.Deliver(t.Context(), cards[i:i+1]) })
		}
		delivering.Wait()
		return errs
	}
	require.Equal(t, []error{nil, nil, nil}, deliverTogether())
	var parts uint64
	require.NoError(t, f.clickHouse.QueryRowContext(t.Context(), "SELECT uniqExact(_part) FROM scorecards").Scan(&parts))
	require.EqualValues(t, 1, parts)
	require.EqualValues(t, 3, f.state().Changes)

	cards[1].Date = 0
	errs := deliverTogether()
	require.NoError(t, errs[0])
	require.True(t, apperr.IsKind(errs[1], apperr.Invalid))
	require.NoError(t, errs[2])
}

func TestBulkLoadsAreRebuiltSeldomUntilTheyEnd(t *testing.T) {
	start := time.Now()
	at := func(seconds float64) time.Time { return start.Add(time.Duration(seconds * float64(time.Second))) }
	corrections := pace{took: time.Second, ended: start}
	require.False(t, corrections.ready(store.ReportState{Changes: 100}, at(0.9)))
	require.True(t, corrections.ready(store.ReportState{Changes: 200}, at(1)))

	bulk := pace{took: time.Second, ended: start}
	require.False(t, bulk.ready(store.ReportState{Changes: 5000}, at(1)))
	require.False(t, bulk.ready(store.ReportState{Changes: 25_000}, at(5)))
	require.True(t, bulk.ready(store.ReportState{Changes: 25_000}, at(6)), "the load has ended")
	require.True(t, bulk.ready(store.ReportState{Changes: 50_000}, at(10)), "a long load is still shown now and then")
}
