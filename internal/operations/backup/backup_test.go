package backup_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/operations/backup"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func queryInt(t *testing.T, dir, file, query string) (n int) {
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
	cfg.ClickHouse.DSN = "" // use the embedded engine, whose files the restore must move aside
	options := backup.Options{DataDir: cfg.Data, ClickHouseDSN: cfg.ClickHouse.DSN}
	s := apptest.Start(t, cfg)
	campaign, school := s.Campaign(t, "2025-10-15"), s.School(t, "S1", "North")

	// Each write adds a student to the catalog and then a scorecard to the shard.
	var acknowledged atomic.Int64
	wrote := make(chan struct{}, 1)
	var done atomic.Bool
	var writer errgroup.Group
	writer.Go(func() error {
		defer close(wrote)
		for n := 1; !done.Load(); n++ {
			_, err := s.Importer.WriteBatch(t.Context(), importer.Batch{
				Campaign: campaign, School: school, Scope: scope.System("test"), Rows: []fitness.Enrolment{apptest.Boy(n)},
			})
			if err != nil {
				return err
			}
			acknowledged.Add(1)
			select {
			case wrote <- struct{}{}:
			default:
			}
		}
		return nil
	})
	t.Cleanup(func() { done.Store(true) })
	var dir string
	var scorecards int
	for range 4 {
		for int(acknowledged.Load()) <= scorecards {
			if _, running := <-wrote; !running {
				t.Fatalf("the writer stopped: %v", writer.Wait())
			}
		}
		before := int(acknowledged.Load())
		dir = filepath.Join(t.TempDir(), "a backup?")
		s.MustRun(t, "backup", dir, "--data", cfg.Data)
		copyDir := filepath.Join(t.TempDir(), "copy")
		require.NoError(t, os.CopyFS(copyDir, os.DirFS(dir)))
		scorecards = queryInt(t, copyDir, datadir.ShardFile, "SELECT COUNT(*) FROM scorecards")
		assert.GreaterOrEqual(t, scorecards, before)
		assert.Contains(t, []int{0, 1}, queryInt(t, copyDir, datadir.CatalogFile, "SELECT COUNT(*) FROM students")-scorecards)
		assert.LessOrEqual(t, queryInt(t, copyDir, datadir.ViewsFile, "SELECT COUNT(*) FROM student_view"), scorecards)
	}
	done.Store(true)
	require.NoError(t, writer.Wait())
	s.Import(t, campaign, school, apptest.Boy(100_000))
	_, err := s.Reports.Refresh(t.Context(), scope.System("test"), campaign)
	require.NoError(t, err)

	_, err = backup.Restore(t.Context(), options, dir, true)
	require.ErrorContains(t, err, "stop it first")
	s.Stop()
	_, err = backup.Restore(t.Context(), options, dir, false)
	require.ErrorContains(t, err, "--replace")
	s.MustRun(t, "restore", dir, "--data", cfg.Data, "--replace")
	replaced, _ := filepath.Glob(filepath.Join(cfg.Data, "replaced-*"))
	require.Len(t, replaced, 1)
	assert.Greater(t, queryInt(t, replaced[0], datadir.ShardFile, "SELECT COUNT(*) FROM scorecards"), scorecards)

	s = apptest.Start(t, cfg)
	assert.Regexp(t, "compared "+strconv.Itoa(scorecards)+" scorecards .* no differences", s.MustRun(t, "reconcile", "--all"))
	_, err = s.Reports.Refresh(t.Context(), scope.System("test"), campaign)
	require.NoError(t, err)
	assert.Contains(t, s.MustRun(t, "report", "--campaign", "1", "--by", "item", "--format", "csv"), "\ntotal,"+strconv.Itoa(scorecards)+",")
	s.MustRun(t, "status", "--check")
}

func TestManifestIsStoredAsInFormat1(t *testing.T) {
	t.Parallel()
	const stored = `{"format":1,"taken":"2025-10-15T08:30:00Z","sha256":{"catalog.db":"0a","shard.db":"1b","views.db":"2c"}}`
	manifest := backup.Manifest{
		Format: 1, Taken: time.Date(2025, 10, 15, 8, 30, 0, 0, time.UTC),
		SHA256: map[string]string{datadir.CatalogFile: "0a", datadir.ShardFile: "1b", datadir.ViewsFile: "2c"},
	}
	written, err := json.Marshal(manifest)
	require.NoError(t, err)
	assert.Equal(t, stored, string(written))

	var read backup.Manifest
	require.NoError(t, json.Unmarshal([]byte(stored), &read))
	assert.Equal(t, manifest, read)
}

func TestRefusedBackupsAndRestoresChangeNothing(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	options := backup.Options{DataDir: cfg.Data, ClickHouseDSN: cfg.ClickHouse.DSN}
	s := apptest.Start(t, cfg)
	campaign := s.Campaign(t, "2025-10-15")
	s.Import(t, campaign, s.School(t, "S1", "North"), apptest.Boy(1))
	_, err := s.Reports.Refresh(t.Context(), scope.System("test"), campaign)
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
	assert.Equal(t, 1, queryInt(t, cfg.Data, datadir.ViewsFile, "SELECT COUNT(*) FROM campaign_view"))
	assert.NoDirExists(t, filepath.Join(cfg.Data, "restoring"))
}
