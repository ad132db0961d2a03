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
		f.recordJump(1, 221)
		f.hooks.afterBuild = func() { f.recordJump(1, 231); f.deliverPending() }
		first := f.publish()
		require.True(t, first.Due())
		require.EqualValues(t, 221, f.reportedJumpSum())
		require.True(t, f.advanceCutoffs(t.Context()))
		require.Equal(t, first.Cutoff, f.published().Cutoff, "the cutoff must not pass a write that the snapshot lacks")
		require.NoError(t, f.catalog.AdvanceReportCutoff(t.Context(), first.ReportSnapshot, first.Refreshed))
		require.Equal(t, first.Cutoff, f.published().Cutoff, "the catalog must also refuse to advance the cutoff of a due campaign")

		due, err := f.catalog.DueReports(t.Context())
		require.NoError(t, err)
		require.Equal(t, []store.ReportState{f.state()}, due)
		require.False(t, due[0].DueSince.IsZero())

		second := f.publish()
		require.False(t, second.Due())
		require.True(t, f.state().DueSince.IsZero())
		require.EqualValues(t, 231, f.reportedJumpSum())
	})
}

func TestPausedRefresherPublishesNothing(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.recordJump(1, 221)
		var successor Snapshot
		f.hooks.afterBuild = func() { f.recordJump(1, 231); successor = f.publish() }
		require.Equal(t, f.publish().Serial, successor.Serial)
		require.EqualValues(t, 231, f.reportedJumpSum())
		require.False(t, f.state().Due())

		require.Equal(t, []int64{successor.Serial}, f.storedSerials())
	})
}

func TestCutoffStaysBeforeAWriteUntilItsEventIsDeleted(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		card := f.recordJump(1, 221)
		committed := time.Now()
		// The relay has inserted the scorecard and raised the counter, but not yet deleted the event.
		require.NoError(t, f.Deliver(t.Context(), []fitness.Scorecard{card}))
		f.refreshNow()
		require.False(t, f.advanceCutoffs(t.Context()))
		require.True(t, f.published().Cutoff.Before(committed))

		shard := f.router.Map().Shard(card.ID)
		events, _, err := shard.Pending(t.Context(), analyticsLane, 1)
		require.NoError(t, err)
		require.NoError(t, shard.Acknowledge(t.Context(), events[0].ID))
		require.True(t, f.advanceCutoffs(t.Context()))
		caughtUp := f.published()
		require.Equal(t, caughtUp.Refreshed, caughtUp.Cutoff)
	})
}

func TestUnavailableShardStopsTheCutoffButNotTheReport(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	card := f.recordJump(1, 221)
	before := f.publish()
	f.recordJump(1, 231)
	f.deliverPending()
	for _, shard := range f.router.Map().AllShards() {
		if shard != f.router.Map().Shard(card.ID) {
			require.NoError(t, shard.Close())
		}
	}
	f.refreshNow()
	require.False(t, f.advanceCutoffs(t.Context()))
	require.EqualValues(t, 231, f.reportedJumpSum())
	require.Equal(t, before.Cutoff, f.published().Cutoff)
	_, err := f.Refresh(t.Context(), scope.System("test"), f.campaign)
	require.True(t, apperr.IsKind(err, apperr.Unavailable))
}

func TestReportSaysWhenEventsAreParked(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	f.recordJump(1, 221)
	f.deliverPending()
	shard := f.router.Map().Shard(f.recordJump(2, 200).ID)
	f.refreshNow()

	// The fixture's relay does not mark the campaign as due. That simulates a relay that crashes just after parking.
	f.exec("ALTER TABLE scorecards ADD CONSTRAINT refused CHECK student != 2")
	f.deliverPending()
	f.advanceCutoffs(t.Context())
	require.True(t, f.state().Due())
	require.EqualValues(t, 1, f.publish().Parked)
	require.EqualValues(t, 221, f.reportedJumpSum())

	f.exec("ALTER TABLE scorecards DROP CONSTRAINT refused")
	parked, err := shard.ParkedEvents(t.Context(), f.campaign, 0, 1)
	require.NoError(t, err)
	_, err = shard.Replay(t.Context(), parked[0].ID)
	require.NoError(t, err)
	require.Zero(t, f.publish().Parked)
	require.EqualValues(t, 421, f.reportedJumpSum())
}

func TestReportsNeedNoShardOrView(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	f.recordJump(1, 221)
	f.publish()
	// This service has no router, so any query to a shard or a view would panic.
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

// damageSnapshot runs a statement on each of a snapshot's tables.
func (f *fixture) damageSnapshot(statement string, snapshot Snapshot) {
	for _, suffix := range []string{"", "_rollup", "_cards"} {
		f.exec(fmt.Sprintf(statement, fmt.Sprintf("snapshot_%d_%d%s", f.campaign, snapshot.Base, suffix)))
	}
}

func TestLostSnapshotIsReportedAndRebuilt(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	f.recordJump(1, 221)
	f.damageSnapshot("TRUNCATE TABLE %s", f.publish())
	_, err := f.page(Position{}, 0)
	require.Equal(t, analytics.ReasonSnapshotLost, apperr.ReasonOf(err))
	require.True(t, f.state().Due())

	f.damageSnapshot("DROP TABLE %s SYNC", f.publish())
	require.NoError(t, f.cleanUpSnapshots(t.Context(), time.Now()))
	require.True(t, f.state().Due(), "clean-up notices the loss even if nobody reads the report")
	f.publish()
	require.EqualValues(t, 221, f.reportedJumpSum())
}

func TestEmptiedClickHouseGivesNoReportUntilItIsRefilled(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.recordJump(1, 221)
		f.recordJump(2, 200)
		complete := f.publish()
		f.exec("DROP TABLE scorecards SYNC")
		f.damageSnapshot("DROP TABLE %s SYNC", complete)

		f.recordJump(1, 221) // sends the scorecard to ClickHouse again
		require.Equal(t, complete.Serial, f.publish().Serial)
		require.True(t, f.state().Short())
		_, err := f.page(Position{}, 0)
		require.Equal(t, "ANALYTICS_DATA_LOST", apperr.ReasonOf(err))

		f.recordJump(2, 200)
		f.publish()
		require.False(t, f.state().Short())
		require.EqualValues(t, 421, f.reportedJumpSum())

		// After a shard is restored from a backup, the lower sum of revisions is correct, and must be accepted.
		f.exec("TRUNCATE TABLE scorecards")
		f.recordJump(1, 221)
		f.publish()
		require.EqualValues(t, 421, f.reportedJumpSum())
		require.NoError(t, f.ResumePublishing(t.Context(), f.campaign, 0))
		f.publish()
		require.EqualValues(t, 221, f.reportedJumpSum())
	})
}

func TestPagesStayOnTheirSnapshotForTheGracePeriod(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.recordJump(2, 202)
		f.recordJump(3, 203)
		old := f.publish()
		first, err := f.page(Position{}, analytics.ByClass)
		require.NoError(t, err)

		f.recordJump(1, 201)
		f.publish()
		require.NoError(t, f.MarkDue(t.Context(), f.campaign))
		current := f.publish()
		unpublished := analytics.SnapshotID{Campaign: f.campaign, Serial: current.Serial + 1}
		_, err = f.warehouse.BuildSnapshot(t.Context(), unpublished)
		require.NoError(t, err)
		require.NoError(t, f.cleanUpSnapshots(t.Context(), time.Now()))
		require.Equal(t, []int64{old.Serial, current.Serial, unpublished.Serial}, f.storedSerials())
		second, err := f.page(*first.Next, analytics.ByClass)
		require.NoError(t, err)
		require.EqualValues(t, 203_00, second.Rows[0].Figures.Values)
		require.True(t, second.Snapshot.Due())
		require.Nil(t, second.Next)

		require.NoError(t, f.cleanUpSnapshots(t.Context(), time.Now().Add(gracePeriod)))
		require.Equal(t, []int64{current.Serial, unpublished.Serial}, f.storedSerials())
		_, err = f.page(*first.Next, analytics.ByClass)
		require.True(t, apperr.IsKind(err, apperr.Conflict))

		require.NoError(t, f.cleanUpSnapshots(t.Context(), time.Now().Add(orphanAge)))
		require.Equal(t, []int64{current.Serial}, f.storedSerials())
	})
}

func TestRefreshWaitsForEveryEarlierWrite(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.runInBackground(f.RunRefresher)
		f.relay.Sinks[store.Analytics] = f.Sink()
		for _, shard := range f.router.Map().AllShards() {
			f.runInBackground(func(ctx context.Context) { f.relay.RunShard(ctx, shard) })
		}
		for _, cm := range []fitness.Hundredths{221, 231} {
			f.recordJump(1, cm)
			committed := time.Now().Truncate(time.Microsecond)
			snapshot, err := f.Refresh(t.Context(), scope.System("test"), f.campaign)
			require.NoError(t, err)
			require.False(t, snapshot.Cutoff.Before(committed))
			require.EqualValues(t, cm, f.reportedJumpSum())
		}
	})
}

func TestPurgeStudentRemovesTheirVersionsAndSnapshots(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	f.recordJump(1, 221)
	f.recordJump(2, 200)
	f.publish()
	f.edit(1, func(card *fitness.Scorecard) { card.Withdraw(fitness.Erased, fitness.FromHand) })
	f.deliverPending()
	f.exec("SYSTEM START MERGES scorecards")
	f.runInBackground(f.RunRefresher)
	require.NoError(t, f.PurgeStudent(t.Context(), scope.System("test"), 1, []fitness.CampaignID{f.campaign}))

	require.EqualValues(t, 200, f.reportedJumpSum())
	require.Equal(t, []int64{f.published().Base}, f.storedSerials())
	var versions uint64
	require.NoError(t, f.clickHouse.QueryRowContext(t.Context(), "SELECT count() FROM scorecards WHERE has(results.value, 22100)").Scan(&versions))
	require.Zero(t, versions)
}

func TestPurgeStudentWaitsForARebuildWhateverClickHouseHas(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	f.recordJump(1, 221)
	f.publish()
	f.edit(1, func(card *fitness.Scorecard) { card.Withdraw(fitness.Erased, fitness.FromHand) })
	require.NoError(t, f.catalog.(*store.Catalog).HoldReport(t.Context(), f.campaign))
	purge := func() error {
		return f.PurgeStudent(t.Context(), scope.System("test"), 1, []fitness.CampaignID{f.campaign})
	}
	require.Equal(t, reasonDataLost, apperr.ReasonOf(purge()), "the rebuild has inserted only the old version")

	f.exec("TRUNCATE TABLE scorecards")
	require.Equal(t, reasonDataLost, apperr.ReasonOf(purge()), "only the snapshot has the student")
}

func TestDeliveriesShareAnInsertAndFailSeparately(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	cards := []fitness.Scorecard{f.recordJump(1, 201), f.recordJump(2, 202), f.recordJump(3, 203)}
	deliverTogether := func() []error {
		// The test joins first, so the insert stays open until the test sends it.
		shared, _ := f.inserts.join(nil)
		errs := make([]error, len(cards))
		var delivering sync.WaitGroup
		for i := range cards {
			delivering.Go(func() { errs[i] = f.Deliver(t.Context(), cards[i:i+1]) })
		}
		require.Eventually(t, func() bool {
			f.inserts.Lock()
			defer f.inserts.Unlock()
			return len(shared.cards) == len(cards)
		}, time.Minute, time.Millisecond)
		f.sendShared(t.Context(), shared)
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

func TestBulkLoadLengthensTheCooldown(t *testing.T) {
	start := time.Now()
	after := func(seconds float64) time.Time { return start.Add(time.Duration(seconds * float64(time.Second))) }
	var c cooldown
	mayRefresh := func(state store.ReportState, seconds float64) [2]bool {
		state.DueSince = start
		c.observe(state, after(seconds))
		return [2]bool{c.mayExtend(after(seconds)), c.mayBuild(after(seconds))}
	}
	c = cooldown{extension: span{after(-0.3), start}, build: span{after(-1), start}}
	require.Equal(t, [2]bool{false, false}, mayRefresh(store.ReportState{Changes: 20}, 0.1))
	require.Equal(t, [2]bool{true, true}, mayRefresh(store.ReportState{Changes: 21, Awaited: 21}, 0.1), "a caller is waiting")
	require.Equal(t, [2]bool{true, false}, mayRefresh(store.ReportState{Changes: 40}, 0.2))
	require.Equal(t, [2]bool{true, true}, mayRefresh(store.ReportState{Changes: 400}, 1), "steady corrections are not a bulk load")

	require.Equal(t, [2]bool{false, false}, mayRefresh(store.ReportState{Changes: 5000}, 1))
	require.Equal(t, [2]bool{true, false}, mayRefresh(store.ReportState{Changes: 25_000}, 5))
	require.Equal(t, [2]bool{true, true}, mayRefresh(store.ReportState{Changes: 25_000}, 6), "the load has ended")
	require.Equal(t, [2]bool{true, true}, mayRefresh(store.ReportState{Changes: 50_000}, 10), "a long load still gets an occasional build")

	require.False(t, c.mayCompact(after(3.9)))
	require.True(t, c.mayCompact(after(4)))
}
