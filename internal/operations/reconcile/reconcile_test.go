package reconcile_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// plantDifferences damages a destination in every possible way, using a different scorecard for each. It returns the
// differences to expect. It removes one scorecard and adds another, so comparing only counts would not find that damage.
func (f *fixture) plantDifferences(t *testing.T, d store.Destination, ids []fitness.CardID) (want []string) {
	t.Helper()
	next := func() fitness.Scorecard {
		card := f.card(t, ids[0])
		ids = ids[1:]
		return card
	}
	alter := func(class string, item fitness.ItemID, change func(*fitness.Scorecard, *fitness.Result)) {
		card := next()
		result := card.Result(jump)
		change(&card, &result)
		card.Put(result)
		f.put(t, d, card)
		want = append(want, difference(d, class, card.ID.Result(item)))
	}
	sitUps, pullUps := apptest.Item("sit_ups"), apptest.Item("pull_ups")

	missing := next()
	f.remove(t, d, missing.ID)
	extra := missing.Clone()
	extra.ID = fitness.NewCardID(f.campaign, 1000+fitness.StudentID(d))
	f.put(t, d, extra)
	want = slices.Concat(everyResult(d, "missing", missing), everyResult(d, "extra", extra))

	stale := next()
	require.NoError(t, f.setJump(t, stale.ID, 222)) // this jump earns the same score, so the total does not change
	f.awaitDelivery(t)
	f.remove(t, d, stale.ID)
	f.put(t, d, stale)
	want = append(want, difference(d, "stale", stale.ID.Result(jump)))

	moved := next()
	moved.Class = "9"
	f.put(t, d, moved)
	want = append(want, everyResult(d, "mismatched", moved)...)

	alter("mismatched", jump, func(_ *fitness.Scorecard, r *fitness.Result) { r.Value++ })
	alter("ahead", jump, func(c *fitness.Scorecard, r *fitness.Result) { c.Revision, r.Version, r.Value = 7, 5, 300_00 })
	alter("ahead", 0, func(c *fitness.Scorecard, _ *fitness.Result) { c.Revision = 7 })
	alter("mismatched", 0, func(c *fitness.Scorecard, _ *fitness.Result) { c.Presence = fitness.Removed })
	alter("extra", sitUps, func(c *fitness.Scorecard, _ *fitness.Result) {
		c.Put(fitness.Result{Item: sitUps, Version: 3, Status: fitness.Measured, Source: fitness.FromHand, Value: 40_00})
	})
	alter("missing", pullUps, func(c *fitness.Scorecard, _ *fitness.Result) {
		c.Results = slices.DeleteFunc(c.Results, func(r fitness.Result) bool { return r.Item == pullUps })
	})
	if d == store.Analytics {
		misdated := next()
		misdated.Date = fitness.DateOf(misdated.Date.Time().AddDate(0, 2, 0))
		f.remove(t, d, misdated.ID)
		f.put(t, d, misdated)
		return append(want, everyResult(d, "mismatched", misdated)...)
	}

	alter("mismatched", 0, func(c *fitness.Scorecard, _ *fitness.Result) { c.Name = "Someone else" })
	ownColumn := map[store.Destination]string{store.CampaignView: "class_name = 'x'", store.StudentView: "student_id = 0"}[d]
	for assignment, class := range map[string]string{"school_id = 99": "mismatched", ownColumn: "mismatched", "body = 'junk'": "mismatched", "revision = 9": "ahead"} {
		id := next().ID
		f.execOnView(t, d, id, "UPDATE %s SET "+assignment+" WHERE id = %d")
		want = append(want, difference(d, class, id.Result(0)))
	}
	return want
}

func TestEveryClassInEveryDestinationIsFoundAndRepaired(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		const cardsPerDestination = 15
		f := newFixture(t, apptest.Config(t, engine), 3*cardsPerDestination)
		assert.Contains(t, f.MustRun(t, "reconcile", "--campaign", f.campaignArg()), "compared 45 scorecards and 450 results")
		var want []string
		for i, d := range destinations {
			want = append(want, f.plantDifferences(t, d, f.ids[i*cardsPerDestination:])...)
		}
		f.MustRun(t, "campaign", "lock", "--campaign", f.campaignArg())

		outcome, found := f.reconcile(t, false)
		require.ElementsMatch(t, want, found)
		assert.EqualValues(t, len(want), outcome.GetLeft())
		assert.Len(t, outcome.GetCounts(), 5*len(destinations))
		stdout, stderr, exit := f.Command(t, f.Config.AdminToken, "reconcile", "--all")
		assert.Equal(t, 1, exit)
		assert.Regexp(t, `analytics +stale +1 +1\n`, stdout)
		student, err := f.Catalog.Student(t.Context(), f.ids[0].Student())
		require.NoError(t, err)
		school, err := f.Catalog.School(t.Context(), student.School)
		require.NoError(t, err)
		assert.Regexp(t, school.Code+" +"+student.Number()+" +"+student.Name+` +\w+\n`, stdout, "a difference names its school, student and item")
		assert.Contains(t, stderr, "--repair")
		assert.Contains(t, f.MustRun(t, "status"), "Differences in campaign 1")

		outcome, found = f.reconcile(t, true)
		assert.ElementsMatch(t, want, found)
		assert.Zero(t, outcome.GetLeft())
		assert.Contains(t, f.MustRun(t, "reconcile", "--campaign", f.campaignArg()), "no differences")
		f.MustRun(t, "status", "--check")

		assert.EqualValues(t, 1, f.card(t, f.ids[0]).Revision, "a scorecard that was only missing from a copy keeps its revision")
		ahead := f.card(t, f.ids[4])
		assert.Equal(t, []int64{8, 6, 221_00}, []int64{ahead.Revision, ahead.Result(jump).Version, int64(ahead.Result(jump).Value)})
		history, err := f.Router.Map().Shard(ahead.ID).History(t.Context(), ahead.ID, 0, 1)
		require.NoError(t, err)
		assert.Equal(t, fitness.ByRepair, history[0].Cause)
		voided := f.card(t, fitness.NewCardID(f.campaign, 1001))
		assert.Equal(t, fitness.Voided, voided.Presence)
		assert.Equal(t, fitness.Result{Item: jump, Version: 2, Status: fitness.Deleted, Source: fitness.FromRepair}, voided.Result(jump))
		assert.Regexp(t, `(?m)^total,.*\b45,`, f.freshReport(t))
	})
}

func TestHealthySystemUnderLoadHasNoDifferences(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, apptest.Config(t, engine), 20)
		var done atomic.Bool
		var written atomic.Int64
		writers, writing := errgroup.WithContext(t.Context())
		for w := range 2 {
			writers.Go(func() (err error) {
				for n := 0; err == nil && !done.Load(); n++ { // writer 0 rewrites the same scorecard continuously
					err = f.setJump(t, f.ids[w*n%len(f.ids)], 150+n%97)
					written.Add(1)
				}
				return err
			})
		}
		defer func() {
			done.Store(true)
			assert.NoError(t, writers.Wait())
		}()
		// Continue until three rounds have overlapped with a write.
		for round, overlapped := 0, 0; overlapped < 3; round++ {
			require.NoError(t, context.Cause(writing))
			before := written.Load()
			f.Import(t, f.campaign, f.school, apptest.Boy(100+round))
			outcome, found := f.reconcile(t, true)
			require.Empty(t, found)
			require.EqualValues(t, 21+round, outcome.GetScorecards())
			if written.Load() > before {
				overlapped++
			}
		}
	})
}

func TestShardRestoredFromABackup(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Config(t, testenv.SQLite), 3)
	report := f.freshReport(t)
	shard, saved := filepath.Join(f.cfg.Data, datadir.ShardFile), filepath.Join(t.TempDir(), "shard.db")
	require.NoError(t, store.CopyTogether(t.Context(), store.FileCopy{From: shard, To: saved}))
	for _, cm := range []int{222, 250} {
		require.NoError(t, f.setJump(t, f.ids[0], cm))
	}
	lost := f.card(t, f.Import(t, f.campaign, f.school, apptest.Boy(4))[0])
	require.NotEqual(t, report, f.freshReport(t))
	f.Stop()
	require.NoError(t, os.Rename(saved, shard))
	f.MustRun(t, "accept-loss", "--data", f.cfg.Data, "--yes", "--no-repair")
	f.restart(t)

	var want []string
	for _, d := range destinations {
		want = append(want, difference(d, "ahead", f.ids[0].Result(jump)), difference(d, "ahead", f.ids[0].Result(fitness.TotalItem)))
		want = append(want, everyResult(d, "extra", lost)...)
	}
	outcome, found := f.reconcile(t, true)
	assert.ElementsMatch(t, want, found)
	assert.Zero(t, outcome.GetLeft())
	assert.Equal(t, report, f.freshReport(t))

	// The lost upload can be repeated, and its versions are higher than the tombstone's.
	f.Import(t, f.campaign, f.school, apptest.Boy(4))
	again := f.card(t, lost.ID)
	assert.True(t, again.Live())
	assert.Equal(t, []int64{3, 221_00}, []int64{again.Result(jump).Version, int64(again.Result(jump).Value)})
	f.MustRun(t, "reconcile", "--campaign", f.campaignArg())
}

func TestRepairOfARestoredShardKeepsStudentsErased(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Config(t, testenv.SQLite), 3)
	shard, saved := filepath.Join(f.cfg.Data, datadir.ShardFile), filepath.Join(t.TempDir(), "shard.db")
	require.NoError(t, store.CopyTogether(t.Context(), store.FileCopy{From: shard, To: saved}))
	id := f.ids[0]
	f.MustRun(t, "student", "erase", "--student", strconv.Itoa(int(id.Student())), "--yes")
	report := f.freshReport(t)
	f.Stop()
	require.NoError(t, os.Rename(saved, shard))
	f.MustRun(t, "accept-loss", "--data", f.cfg.Data, "--yes", "--no-repair")
	f.restart(t)
	require.NotZero(t, f.card(t, id).Identity, "the restored shard has the student")

	outcome, _ := f.reconcile(t, true)
	assert.Zero(t, outcome.GetLeft())
	card := f.card(t, id)
	assert.Equal(t, fitness.Erased, card.Presence)
	assert.Zero(t, card.Identity)
	assert.Equal(t, report, f.freshReport(t))
	history, err := f.Router.Map().Shard(id).History(t.Context(), id, 0, 10)
	require.NoError(t, err)
	require.Len(t, history, 1, "the student's history is erased too")
	assert.Equal(t, fitness.ByRepair, history[0].Cause)
}

func TestDestinationThatIsDownFailsTheComparison(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	proxy := proctest.StartProxy(t, cfg.ClickHouse.DSN)
	cfg.ClickHouse.DSN = proxy.DSN
	f := newFixture(t, cfg, 2)
	proxy.Refuse()
	require.NoError(t, f.setJump(t, f.ids[0], 230))

	stdout, stderr, exit := f.Command(t, cfg.AdminToken, "reconcile", "--campaign", f.campaignArg(), "--repair")
	assert.Equal(t, 1, exit)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "could not be compared: the report database is unavailable")
	runs, err := f.Catalog.Reconciliations(t.Context())
	require.NoError(t, err)
	assert.Empty(t, runs)

	require.NoError(t, proxy.Restore())
	assert.Contains(t, f.MustRun(t, "reconcile", "--campaign", f.campaignArg()), "no differences")
}

func TestScheduleReconcilesWhatChanged(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.Reconcile = config.Reconcile{Interval: 100 * time.Millisecond, Quiet: 50 * time.Millisecond, Repair: true}
	f := newFixture(t, cfg, 2)
	untouched := f.Campaign(t, "2025-11-15")
	f.remove(t, store.StudentView, f.ids[0])
	require.NoError(t, f.setJump(t, f.ids[1], 230))

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		list, err := pb.NewJobServiceClient(f.Admin).ListJobs(t.Context(), &pb.ListJobsRequest{Kind: "reconcile"})
		require.NoError(c, err)
		assert.True(c, slices.ContainsFunc(list.GetJobs(), func(job *pb.Job) bool {
			run := job.GetReconcile()
			return job.GetState() == pb.JobState_JOB_STATE_SUCCEEDED && run.GetScheduled() && run.GetFound() == 10 && run.GetLeft() == 0
		}))
		waiting, err := f.Catalog.UnreconciledReports(t.Context())
		require.NoError(c, err)
		assert.Empty(c, waiting)
	}, waitTimeout, pollInterval)
	runs, err := f.Catalog.Jobs(t.Context(), store.Job{Campaign: untouched}, 0, 1)
	require.NoError(t, err)
	assert.Empty(t, runs)
}

func TestParkedEventsAreListedReplayedAndDiscarded(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, apptest.Config(t, engine), 2)
		f.restart(t, "relay")
		require.NoError(t, f.setJump(t, f.ids[0], 222))
		shard := f.Router.Map().Shard(f.ids[0])
		dsn, name := f.dsn(shard.Name(), datadir.ShardFile), shard.Name()
		// Park a valid event for the campaign view, as if a temporary fault had caused it. Corrupt the other two events.
		valid, _, err := shard.Pending(t.Context(), store.NewLane(store.CampaignView, f.Router.Map().View(store.CampaignView, f.ids[0]).ID()), 1)
		require.NoError(t, err)
		require.NoError(t, shard.Park(t.Context(), valid[0].ID, []store.ParkedEvent{{Event: valid[0], Problem: "refused"}}))
		execute(t, dsn, "UPDATE outbox SET payload = 'junk'")
		f.restart(t)
		f.awaitDelivery(t)

		var listed []store.Destination
		for req := (&pb.ListParkedEventsRequest{PageSize: 1}); len(listed) == 0 || req.GetPageToken() != ""; {
			page, err := pb.NewOperationsServiceClient(f.Admin).ListParkedEvents(t.Context(), req)
			require.NoError(t, err)
			require.Len(t, page.GetEvents(), 1)
			listed, req.PageToken = append(listed, store.Destination(page.GetEvents()[0].GetDestination())), page.GetNextPageToken()
		}
		assert.ElementsMatch(t, destinations, listed)
		_, _, exit := f.Command(t, f.cfg.AdminToken, "status", "--check")
		assert.Equal(t, 1, exit)
		_, stderr, _ := f.Command(t, f.cfg.AdminToken, "parked", "replay", "--shard", name, "--event", "999")
		assert.Contains(t, stderr, "no such parked event")

		assert.Equal(t, "1", f.MustRun(t, "parked", "replay", "--shard", name, "--event", "1"))
		assert.Equal(t, "2", f.MustRun(t, "parked", "replay"))
		f.awaitDelivery(t)
		assert.Equal(t, 2, strings.Count(f.MustRun(t, "parked", "list"), "damaged scorecard record"))
		_, found := f.reconcile(t, false)
		id := f.ids[0].Result(jump)
		assert.Equal(t, []string{difference(store.StudentView, "stale", id), difference(store.Analytics, "stale", id)}, found)

		job, err := pb.NewOperationsServiceClient(f.Admin).ReconcileCampaign(t.Context(), &pb.ReconcileCampaignRequest{CampaignId: 1, DiscardParked: true})
		require.NoError(t, err)
		assert.Zero(t, f.awaitJob(t, job.GetId()).GetReconcile().GetDiscardedEvents(), "an event is kept while its destination still differs")
		assert.Contains(t, f.MustRun(t, "parked", "discard", "--campaign", f.campaignArg()), "parked events discarded: 2")
		f.MustRun(t, "status", "--check")
		snapshot, err := f.Reports.Refresh(t.Context(), scope.System("test"), f.campaign)
		require.NoError(t, err)
		assert.Zero(t, snapshot.Parked)
	})
}
