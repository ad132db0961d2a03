package reconcile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestRebuildRefillsWhatWasEmptiedOrDropped(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, apptest.Config(t, engine), 30)
		f.Import(t, f.Campaign(t, "2026-10-15"), f.school, apptest.Boys(5)...)
		f.awaitDelivery(t)
		report := f.freshReport(t)
		onViews := func(statements ...string) {
			for _, view := range f.Router.Map().AllViews() {
				for _, statement := range statements {
					execute(t, f.dsn(view.Name(), datadir.ViewsFile), "%s", statement)
				}
			}
		}

		onViews("DELETE FROM campaign_view", "DELETE FROM student_view")
		assert.Contains(t, f.MustRun(t, "rebuild", "--destination", "student_view"), "copied 35 scorecards")
		outcome, _ := f.reconcile(t, false)
		require.Len(t, outcome.GetCounts(), 1, "only the student view was asked for")
		assert.EqualValues(t, 300, outcome.GetFound())

		onViews("DROP TABLE campaign_view", "DROP TABLE student_view", "DROP TABLE view_state")
		execute(t, f.cfg.ClickHouse.DSN, "DROP TABLE scorecards SYNC")
		f.MustRun(t, "rebuild")
		f.MustRun(t, "reconcile", "--all")
		assert.Equal(t, report, f.freshReport(t))
	})
}

// The campaign is large enough to need several pages of every read, and more than one step of suspects.
func TestRebuildResumesAndPublishesNoPartialReport(t *testing.T) {
	t.Parallel()
	const students = 4500
	f := &fixture{cfg: apptest.Config(t, testenv.SQLite)}
	// Start without the refresher. With no earlier snapshot, only the hold on the report prevents a partial one.
	f.Server = apptest.Start(t, f.cfg, "reports", "analytics refill")
	f.campaign, f.school = f.Campaign(t, "2025-10-15"), f.School(t, "S1", "North")
	for from := 0; from < students; from += 500 {
		f.ids = append(f.ids, f.Import(t, f.campaign, f.school, apptest.Boys(from + 500)[from:]...)...)
	}
	f.awaitDelivery(t)
	execute(t, f.cfg.ClickHouse.DSN, "TRUNCATE TABLE scorecards")
	outcome, found := f.reconcile(t, false)
	assert.EqualValues(t, 10*students, outcome.GetFound())
	assert.Len(t, found, 10_000)

	// An unreadable row on the last page makes the first attempt fail partway.
	shard, last := f.cfg.EmbeddedDSN(datadir.ShardFile), f.ids[students-1]
	intact := f.card(t, last)
	execute(t, shard, "UPDATE scorecards SET body = 'junk' WHERE id = %d", last)
	job, err := pb.NewOperationsServiceClient(f.Admin).RebuildDestinations(t.Context(),
		&pb.RebuildDestinationsRequest{Destinations: []pb.Destination{pb.Destination_DESTINATION_ANALYTICS}, FullSpeed: true})
	require.NoError(t, err)
	require.NoError(t, f.Jobs.Watch(t.Context(), scope.System("test"), job.GetId(), func(jobs.Job) error { return nil }))
	f.restart(t, "analytics refill")
	require.NoError(t, f.setJump(t, f.ids[0], 222))
	f.awaitDelivery(t)

	// The refresher takes the campaign that has waited longest first. Once it has refreshed a newer
	// campaign, it must have skipped this one.
	other := f.Campaign(t, "2026-10-15")
	_, err = f.Reports.Refresh(t.Context(), scope.System("test"), other)
	require.NoError(t, err)
	state, err := f.Catalog.ReportState(t.Context(), f.campaign)
	require.NoError(t, err)
	assert.Zero(t, state.Published)
	assert.Contains(t, f.MustRun(t, "status"), "The report of campaign 1 is withheld. The server refills ClickHouse itself")
	// A snapshot that was started before the hold cannot be published either.
	published, err := f.Catalog.PublishReport(t.Context(), store.ReportState{Campaign: f.campaign, Changes: 1}, state.DueSince, store.ReportSnapshot{Serial: 1}, 1)
	require.NoError(t, err)
	assert.False(t, published)

	execute(t, shard, "UPDATE scorecards SET body = x'%x' WHERE id = %d", fitness.AppendCard(nil, &intact), last)
	f.requeue(t, job.GetId())
	assert.EqualValues(t, students, f.awaitJob(t, job.GetId()).GetRebuild().GetScorecards(), "no page was copied twice")
	assert.Regexp(t, `(?m)^total,.*\b4500,`, f.freshReport(t))
	f.MustRun(t, "reconcile", "--campaign", f.campaignArg())
}

// ClickHouse may lose scorecards after the job has compared them, but before the job releases the report.
func TestReconciliationReleasesAReportOnlyForWhatItCompared(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Config(t, testenv.SQLite), 3)
	require.NoError(t, f.setJump(t, f.ids[0], 222))
	report := f.freshReport(t)
	f.restart(t, "reports", "analytics refill")
	require.NoError(t, f.Catalog.HoldReport(t.Context(), f.campaign))

	f.reconcile(t, false)
	state, err := f.Catalog.ReportState(t.Context(), f.campaign)
	require.NoError(t, err)
	assert.EqualValues(t, 2+1+1, state.Revisions, "a snapshot with a lower sum would be incomplete")
	f.restart(t)
	assert.Equal(t, report, f.freshReport(t))
}

// requeue makes a job that failed partway look as if its server had been killed at that point.
func (f *fixture) requeue(t *testing.T, id int64) {
	t.Helper()
	_, err := f.Catalog.ChangeJob(t.Context(), id, func(job *store.Job) error {
		assert.Equal(t, store.JobFailed, job.State)
		assert.Contains(t, string(job.Failure), "SHARD_DAMAGED")
		job.State = store.JobQueued
		return nil
	})
	require.NoError(t, err)
	f.restart(t)
}
