package importer_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/traffic"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// requireCounts checks the counts of an import whose students are all new.
func requireCounts(t *testing.T, job *pb.Job, accepted, rejected int32) {
	t.Helper()
	d := job.GetImport()
	require.Equal(t, []int32{accepted, rejected, accepted, 2 * accepted, 0, rejected},
		[]int32{d.GetRowsAccepted(), d.GetRowsRejected(), d.GetStudentsEnrolled(), d.GetResultsCreated(), d.GetResultsUnchanged(), d.GetErrorCount()})
}

func TestABatchIsCountedOnceWhenItsCommitResponseIsLost(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		if engine.Name == testenv.SQLite.Name {
			return // SQLite has no connection to lose.
		}
		cfg := configWithoutReports(t, engine)
		shard := proctest.StartProxy(t, cfg.Shards[0].DSN)
		cfg.Shards[0].DSN = shard.DSN
		s := apptest.Start(t, cfg, "reports")
		// Only the second batch has this name, and enough rows to reach both shards.
		file := header + "G0,No height,M,8,x,\n" + boyLines(1, importer.BatchRows-1) +
			strings.ReplaceAll(boyLines(importer.BatchRows, importer.BatchRows+49), "Student", "Latecomer")
		lost := shard.LoseCommitAnswer("Latecomer")
		job := watchUntil(t, s, submit(t, s, s.Campaign(t, "2026-10-01"), "S1", file), succeeded)
		<-lost
		requireCounts(t, job, importer.BatchRows+49, 1)
	})
}

func TestBusyImportResumesWithAFullBatchAndCountsEachRowOnce(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	const cores, rows = 100, 1600
	calls, later := traffic.NewGauge(cores), time.Now().Add(time.Hour)
	for !calls.Busy(later) {
		calls.CountCall("", later)
	}
	s.Importer.UseGauge(calls)
	starts := make(chan int, rows)
	s.Importer.UseSmallBatches(importer.BatchRows, func(job jobs.Job, rowsBefore int) error {
		if starts <- rowsBefore; job.Fence == 1 && rowsBefore > 0 {
			return jobs.RetryLater("the batch is committed, and its checkpoint is not")
		}
		return nil
	})
	// The last row repeats a student of the interrupted batch.
	file := header + boyLines(1, rows) + boyLines(300, 300)
	requireCounts(t, watchUntil(t, s, submit(t, s, s.Campaign(t, "2026-10-01"), "S1", file), succeeded), rows, 1)
	for _, want := range []int{0, 250, 250, 1250, 1500} {
		require.Equal(t, want, <-starts)
	}
}

func TestImportPausesForTheViewsAndResumesAfterARestart(t *testing.T) {
	t.Parallel()
	cfg := configWithoutReports(t, testenv.SQLite)
	s := apptest.Start(t, cfg, "reports", "relay")
	campaign := s.Campaign(t, "2026-10-01")
	s.Import(t, campaign, s.School(t, "OTHER", "north"), apptest.Boy(2))
	const pausedAt = jobs.MaxViewBacklog / 2
	const rows = pausedAt + 10
	id := submit(t, s, campaign, "S1", header+boyLines(1, rows)+"G0,No height,M,8,x,\n")
	watchUntil(t, s, id, func(job *pb.Job) bool { return job.GetProgress().GetDone() >= pausedAt })
	s.Stop()

	// This server has no job workers, so it shows the job as the first server left it.
	s = apptest.Start(t, cfg, "reports", "relay", "jobs")
	job := watchUntil(t, s, id, func(*pb.Job) bool { return true })
	require.Equal(t, pb.JobState_JOB_STATE_QUEUED, job.GetState())
	require.EqualValues(t, pausedAt, job.GetProgress().GetDone())
	s.Stop()

	s = apptest.Start(t, cfg, "reports")
	requireCounts(t, watchUntil(t, s, id, succeeded), rows-1, 2)
	workbook := filepath.Join(t.TempDir(), "errors.xlsx")
	s.MustRun(t, "job", "errors", fmt.Sprint(id), "-o", workbook)
	rejected := readRows(t, workbook)
	require.Len(t, rejected, 3)
	require.Contains(t, rejected[1].Cell(0).Text, "another school holds")
}

func TestImportSucceedsOnlyOnceTheViewsShowIt(t *testing.T) {
	t.Parallel()
	cfg := configWithoutReports(t, testenv.SQLite)
	s := apptest.Start(t, cfg, "reports", "relay")
	campaign := s.Campaign(t, "2026-10-01")
	id := submit(t, s, campaign, "S1", header+boyLines(1, 1))
	watchUntil(t, s, id, func(job *pb.Job) bool { return job.GetProgress().GetStage() == "publishing" })
	s.Stop()

	s = apptest.Start(t, cfg, "reports")
	requireCounts(t, watchUntil(t, s, id, succeeded), 1, 0)
	page, err := pb.NewScorecardServiceClient(s.Admin).ListScorecards(t.Context(), &pb.ListScorecardsRequest{CampaignId: int32(campaign)})
	require.NoError(t, err)
	require.Len(t, page.GetScorecards(), 1)
	_, history := s.REST(t, cfg.AdminToken, "GET", "/v1/students/1/history", "")
	require.Contains(t, history, "G000001")
}

func TestImportThatWaitsForTheViewsHoldsNoWorker(t *testing.T) {
	t.Parallel()
	cfg := configWithoutReports(t, testenv.SQLite)
	cfg.Imports.Workers = 1
	s := apptest.Start(t, cfg, "reports", "relay")
	campaign := s.Campaign(t, "2026-10-01")
	const rows = 300 // too many for a small file, which releases its worker sooner
	ids := []int64{submit(t, s, campaign, "S1", header+boyLines(1, rows)), submit(t, s, campaign, "S2", header+boyLines(rows+1, 2*rows))}
	for _, id := range slices.Backward(ids) {
		job := watchUntil(t, s, id, func(job *pb.Job) bool { return job.GetProgress().GetStage() == "publishing" })
		require.Equal(t, pb.JobState_JOB_STATE_RUNNING, job.GetState())
	}
	first, err := s.Catalog.Job(t.Context(), ids[0])
	require.NoError(t, err)
	require.Zero(t, first.Retries, "it has not given up its wait")
}
