package backup_test

import (
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/operations/backup"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func count(t *testing.T, dir, file, query string) (n int) {
	t.Helper()
	db, err := testenv.Open("sqlite:" + filepath.Join(dir, file))
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.QueryRowContext(t.Context(), query).Scan(&n))
	return n
}

func TestBackupWhileWritingRestoresToOneInstant(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.ClickHouse.DSN = "" // the embedded one, whose files the restore must not keep
	options := backup.Options{DataDir: cfg.Data, ClickHouseDSN: cfg.ClickHouse.DSN}
	s := apptest.Start(t, cfg)
	campaign, school := s.Campaign(t, "2025-10-15"), s.School(t, "S1", "North")

	// Each write adds a student to the catalog and then a scorecard to the shard.
	var acknowledged atomic.Int64
	var done atomic.Bool
	var writer errgroup.Group
	writer.Go(func() error {
		for n := 1; !done.Load(); n++ {
			_, err := s.Ledger.Import(t.Context(), ledger.Import{
				Campaign: campaign, School: school, Audit: fitness.Audit{Cause: fitness.ByImport}, Rows: []fitness.Enrolment{apptest.Boy(n)},
			})
			if err != nil {
				return err
			}
			acknowledged.Add(1)
		}
		return nil
	})
	t.Cleanup(func() { done.Store(true) })
	var dir string
	var scorecards int
	for range 4 {
		require.Eventually(t, func() bool { return int(acknowledged.Load()) > scorecards }, time.Minute, time.Millisecond)
		before := int(acknowledged.Load())
		dir = filepath.Join(t.TempDir(), "a backup?")
		s.MustRun(t, "backup", dir, "--data", cfg.Data)
		plain := filepath.Join(t.TempDir(), "copy")
		require.NoError(t, os.CopyFS(plain, os.DirFS(dir)))
		scorecards = count(t, plain, datadir.ShardFile, "SELECT COUNT(*) FROM scorecards")
		assert.GreaterOrEqual(t, scorecards, before)
		assert.Contains(t, []int{0, 1}, count(t, plain, datadir.CatalogFile, "SELECT COUNT(*) FROM students")-scorecards)
		assert.LessOrEqual(t, count(t, plain, datadir.ViewsFile, "SELECT COUNT(*) FROM student_view"), scorecards)
	}
	done.Store(true)
	require.NoError(t, writer.Wait())
	s.Import(t, campaign, school, apptest.Boy(100_000))
	_, err := s.Reports.Refresh(t.Context(), campaign)
	require.NoError(t, err)

	_, err = backup.Restore(t.Context(), options, dir, true)
	require.ErrorContains(t, err, "stop it first")
	s.Stop()
	_, err = backup.Restore(t.Context(), options, dir, false)
	require.ErrorContains(t, err, "--replace")
	s.MustRun(t, "restore", dir, "--data", cfg.Data, "--replace")
	replaced, _ := filepath.Glob(filepath.Join(cfg.Data, "replaced-*"))
	require.Len(t, replaced, 1)
	assert.Greater(t, count(t, replaced[0], datadir.ShardFile, "SELECT COUNT(*) FROM scorecards"), scorecards)

	s = apptest.Start(t, cfg)
	assert.Regexp(t, "compared "+strconv.Itoa(scorecards)+" scorecards .* no differences", s.MustRun(t, "reconcile", "--all"))
	_, err = s.Reports.Refresh(t.Context(), campaign)
	require.NoError(t, err)
	assert.Contains(t, s.MustRun(t, "report", "--campaign", "1", "--by", "item", "--format", "csv"), "\ntotal,"+strconv.Itoa(scorecards)+",")
	s.MustRun(t, "status", "--check")
}

func TestRefusalsChangeNothing(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	options := backup.Options{DataDir: cfg.Data, ClickHouseDSN: cfg.ClickHouse.DSN}
	s := apptest.Start(t, cfg)
	campaign := s.Campaign(t, "2025-10-15")
	s.Import(t, campaign, s.School(t, "S1", "North"), apptest.Boy(1))
	_, err := s.Reports.Refresh(t.Context(), campaign)
	require.NoError(t, err)
	dir := t.TempDir()
	_, err = backup.Take(t.Context(), options, dir)
	require.NoError(t, err)
	s.Stop()
	for _, name := range []string{datadir.CatalogFile, datadir.ShardFile, datadir.ViewsFile} {
		info, err := os.Stat(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}

	_, err = backup.Take(t.Context(), options, dir)
	require.ErrorContains(t, err, "is not empty")
	_, err = backup.Take(t.Context(), backup.Options{DataDir: t.TempDir()}, t.TempDir())
	require.ErrorContains(t, err, "holds no deployment")
	_, err = backup.Take(t.Context(), backup.Options{DataDir: cfg.Data, ExternalSQL: true}, t.TempDir())
	require.ErrorContains(t, err, "outside its data directory")

	_, err = backup.Restore(t.Context(), options, t.TempDir(), true)
	require.ErrorContains(t, err, "not a finished backup")
	_, err = backup.Restore(t.Context(), options, dir, true)
	require.ErrorContains(t, err, "ClickHouse database holds scorecards")
	require.NoError(t, os.Truncate(filepath.Join(dir, datadir.ViewsFile), 4096))
	_, err = backup.Restore(t.Context(), backup.Options{DataDir: cfg.Data}, dir, true)
	require.ErrorContains(t, err, "damaged: views.db")
	assert.Equal(t, 1, count(t, cfg.Data, datadir.ViewsFile, "SELECT COUNT(*) FROM campaign_view"))
	assert.NoDirExists(t, filepath.Join(cfg.Data, "restoring"))
}
