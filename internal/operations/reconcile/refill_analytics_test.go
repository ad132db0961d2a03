package reconcile_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// awaitAnalyticsRefill waits until a new base has been built from a healthy ClickHouse, and checks that ClickHouse equals the shards.
func (f *fixture) awaitAnalyticsRefill(t *testing.T) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		_, err := f.Reports.RefreshFully(t.Context(), scope.System("test"), f.campaign)
		require.NoError(c, err)
		require.NoError(c, f.Reports.Ping(t.Context()))
	}, waitTimeout, 10*pollInterval)
	_, found := f.reconcile(t, false)
	require.Empty(t, found)
}

func TestEmbeddedClickHouseThatIsDamagedRefillsItself(t *testing.T) {
	t.Parallel()
	const parts = "data/data/fitledger/scorecards/2*/"
	halve := func(path string) error {
		text, err := os.ReadFile(path)
		return apperr.First(err, os.WriteFile(path, text[:len(text)/2], 0o600))
	}
	scramble := func(path string) error {
		text, err := os.ReadFile(path)
		return apperr.First(err, os.WriteFile(path, bytes.Repeat([]byte{0x5a}, len(text)), 0o600))
	}
	for name, c := range map[string]struct {
		files  string
		damage func(string) error
	}{
		"deleted directory":    {".", os.RemoveAll},
		"truncated definition": {"data/metadata/fitledger/scorecards.sql", halve},
		"truncated parts":      {parts + "data.bin", halve},
		"scrambled parts":      {parts + "data.bin", scramble},
		"scrambled indexes":    {parts + "primary.cidx", scramble},
		"scrambled everything": {"data/data/fitledger/*/*/data.bin", scramble},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cfg := apptest.Config(t, testenv.SQLite)
			cfg.ClickHouse.DSN = ""
			f, dir := newFixture(t, cfg, 30), filepath.Join(cfg.Data, datadir.ClickHouseDirectory)
			report := f.freshReport(t)
			f.Stop()
			files, _ := filepath.Glob(filepath.Join(dir, c.files))
			require.NotEmpty(t, files)
			for _, file := range files {
				require.NoError(t, c.damage(file))
			}

			f.restart(t)
			f.awaitAnalyticsRefill(t)
			assert.Equal(t, report, f.freshReport(t))
			left, _ := filepath.Glob(filepath.Join(dir, "data/data/fitledger/scorecards/detached/*"))
			assert.Empty(t, left, "no erasure would reach these files")
		})
	}
}

func TestNoPartialReportIsPublishedBeforeARefill(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*testing.T, *fixture){
		"new database":    func(t *testing.T, f *fixture) { f.cfg.ClickHouse.DSN = testenv.ClickHouse(t) },
		"truncated table": func(t *testing.T, f *fixture) { execute(t, f.cfg.ClickHouse.DSN, "TRUNCATE TABLE scorecards") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, apptest.Config(t, testenv.SQLite), 3)
			f.freshReport(t)
			f.Stop()
			lose(t, f)
			f.restart(t, "jobs", "reports")
			stdout, _, exit := f.Command(t, f.cfg.AdminToken, "status", "--check")
			assert.Equal(t, 1, exit)
			assert.Contains(t, stdout, "ClickHouse has lost data")

			// These corrections make up for the revisions of the two scorecards that are missing.
			for cm := range 5 {
				require.NoError(t, f.setJump(t, f.ids[0], 200+cm))
			}
			require.NoError(t, f.Reports.MarkDue(t.Context(), f.campaign))
			f.awaitDelivery(t)
			f.restart(t, "jobs")
			_, err := f.Reports.RefreshFully(t.Context(), scope.System("test"), f.campaign)
			require.Equal(t, "ANALYTICS_DATA_LOST", apperr.ReasonOf(err))
			if name == "new database" { // it has lost the last snapshot too
				code, _ := f.REST(t, f.cfg.AdminToken, http.MethodGet, "/v1/campaigns/1/report", "")
				assert.Equal(t, http.StatusServiceUnavailable, code)
			}
			require.EventuallyWithT(t, func(c *assert.CollectT) {
				assert.Contains(c, f.MustRun(t, "status"), "The report of campaign 1 is withheld until the rebuild has refilled it.")
			}, waitTimeout, pollInterval)

			f.restart(t)
			f.awaitAnalyticsRefill(t)
			assert.Regexp(t, `(?m)^total,.*\b3,`, f.freshReport(t))
		})
	}
}

func TestClickHouseThatLostSomeScorecardsRefillsItself(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Config(t, testenv.SQLite), 3)
	report := f.freshReport(t)
	listed, err := pb.NewJobServiceClient(f.Admin).ListJobs(t.Context(), &pb.ListJobsRequest{})
	require.NoError(t, err)
	assert.Empty(t, listed.GetJobs(), "a new deployment needs no refill")

	f.remove(t, store.Analytics, f.ids[0])
	f.awaitAnalyticsRefill(t)
	assert.Equal(t, report, f.freshReport(t))
}

// The test plays a rebuild that reads a scorecard before an erasure, and inserts it after the erasure's first purge.
func TestErasureRemovesWhatARebuildInsertsLate(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Config(t, testenv.SQLite), 3)
	f.restart(t, "analytics refill")
	require.NoError(t, f.Catalog.HoldReport(t.Context(), f.campaign))
	read := f.card(t, f.ids[0])

	job, err := pb.NewStudentServiceClient(f.Admin).EraseStudent(t.Context(), &pb.EraseStudentRequest{StudentId: int32(read.ID.Student())})
	require.NoError(t, err)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		waiting, err := pb.NewJobServiceClient(f.Admin).GetJob(t.Context(), &pb.GetJobRequest{JobId: job.GetId()})
		require.NoError(c, err)
		assert.Contains(c, waiting.GetError().GetMessage(), "it is being refilled")
	}, waitTimeout, pollInterval)
	f.put(t, store.Analytics, read)
	require.NoError(t, f.Reports.ResumePublishing(t.Context(), f.campaign, 0))

	f.awaitJob(t, job.GetId())
	var versions uint64
	require.NoError(t, apptest.Open(t, f.cfg.ClickHouse.DSN).QueryRowContext(t.Context(),
		"SELECT count() FROM scorecards WHERE student = ? AND revision = ?", int32(read.ID.Student()), read.Revision).Scan(&versions))
	assert.Zero(t, versions)
}
