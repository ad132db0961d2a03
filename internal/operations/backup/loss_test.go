package backup_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/operations/backup"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

var databaseFiles = []string{datadir.CatalogFile, datadir.ShardFile, datadir.ViewsFile}

// twoMoments is a stopped deployment with two schools, and a backup from when it had one.
type twoMoments struct {
	*apptest.Server
	cfg      config.Config
	earlier  string
	campaign fitness.CampaignID
	second   fitness.School
	// secondCard is the only scorecard of the second school.
	secondCard fitness.CardID
}

func newTwoMoments(t *testing.T) *twoMoments {
	t.Helper()
	d := &twoMoments{cfg: apptest.Config(t, testenv.SQLite), earlier: t.TempDir()}
	d.Server = apptest.Start(t, d.cfg)
	d.campaign = d.Campaign(t, "2025-10-15")
	d.Import(t, d.campaign, d.School(t, "S1", "North"), apptest.Boy(1))
	d.MustRun(t, "backup", d.earlier, "--data", d.cfg.Data)
	d.second = d.School(t, "S2", "North")
	d.secondCard = d.Import(t, d.campaign, d.second, apptest.Boy(2))[0]
	d.Stop()
	return d
}

func copyFiles(t *testing.T, from, to string, names ...string) {
	t.Helper()
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(from, name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(to, name), content, 0o600))
	}
}

// zeroTable overwrites the first page of a table.
func zeroTable(t *testing.T, dir, name, table string) {
	t.Helper()
	page, size := queryInt(t, dir, name, "SELECT rootpage FROM sqlite_schema WHERE name = '"+table+"'"), queryInt(t, dir, name, "PRAGMA page_size")
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = file.WriteAt(bytes.Repeat([]byte{0}, size), int64((page-1)*size))
	require.NoError(t, err)
	require.NoError(t, file.Close())
}

// writeManifest makes a backup of a directory's files without verifying them, as the first release did.
func writeManifest(t *testing.T, dir string) {
	t.Helper()
	manifest := backup.Manifest{Format: 1, SHA256: map[string]string{}}
	for _, name := range databaseFiles {
		content, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		sum := sha256.Sum256(content)
		manifest.SHA256[name] = hex.EncodeToString(sum[:])
	}
	text, err := json.Marshal(manifest)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "manifest.json"), text, 0o600))
}

func (d *twoMoments) requireRepaired(t *testing.T) {
	t.Helper()
	assert.Contains(t, d.MustRun(t, "reconcile", "--all"), "no differences")
	d.MustRun(t, "status", "--check")
}

func TestAnOlderCatalogIsRefusedUntilItsLossIsAccepted(t *testing.T) {
	t.Parallel()
	for name, files := range map[string][]string{"alone": {datadir.CatalogFile}, "with its shard": {datadir.CatalogFile, datadir.ShardFile}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newTwoMoments(t)
			copyFiles(t, d.earlier, d.cfg.Data, files...)
			_, stderr, exit := d.Command(t, "", "accept-loss", "--data", d.cfg.Data)
			assert.Equal(t, 1, exit)
			assert.Contains(t, stderr, "the catalog has lost writes")
			assert.Equal(t, name == "alone", strings.Contains(stderr, "unknown schools: 1"), stderr)
			_, err := app.Open(t.Context(), d.cfg, io.Discard)
			require.Equal(t, "DATABASE_TOO_OLD", apperr.ReasonOf(err), "%v", err)
			require.ErrorContains(t, err, "accept-loss")

			d.MustRun(t, "accept-loss", "--data", d.cfg.Data, "--yes")
			d.Server = apptest.Start(t, d.cfg)
			third := d.School(t, "S3", "North")
			assert.Greater(t, third.ID, d.second.ID)
			assert.Greater(t, d.Import(t, d.campaign, third, apptest.Boy(3))[0], d.secondCard)
			d.requireRepaired(t)
			exported := d.MustRun(t, "export", "--campaign", "1")
			assert.Contains(t, exported, "Student 3")
			assert.NotContains(t, exported, "Student 2")
		})
	}
}

func TestAnOlderShardIsRefusedUntilItsLossIsAccepted(t *testing.T) {
	t.Parallel()
	d := newTwoMoments(t)
	copyFiles(t, d.earlier, d.cfg.Data, datadir.ShardFile)
	d.Server = apptest.Start(t, d.cfg)
	stdout, stderr, exit := d.Command(t, d.cfg.AdminToken, "status", "--check")
	assert.NotZero(t, exit)
	assert.Contains(t, stdout+stderr, "accept-loss")
	_, stderr, exit = d.Command(t, d.cfg.AdminToken, "export", "--campaign", "1")
	assert.NotZero(t, exit)
	assert.Contains(t, stderr, "shard local is older than the other databases")
	d.Stop()

	d.MustRun(t, "accept-loss", "--data", d.cfg.Data, "--yes")
	_, stderr, _ = d.Command(t, "", "accept-loss", "--data", d.cfg.Data, "--yes")
	assert.Contains(t, stderr, "no database is older")
	d.Server = apptest.Start(t, d.cfg)
	d.requireRepaired(t)
}

// leaveLease stores another host's lease in the stopped deployment's catalog.
func (d *twoMoments) leaveLease(t *testing.T, left time.Duration) {
	t.Helper()
	catalog, err := store.OpenCatalog(t.Context(), d.cfg.EmbeddedDSN(datadir.CatalogFile))
	require.NoError(t, err)
	_, err = catalog.TakeLease(t.Context(), "a test", "elsewhere", left)
	require.NoError(t, errors.Join(err, catalog.Close()))
}

func TestOfflineCommandsWaitForAnotherHostButNotForAFastClock(t *testing.T) {
	t.Parallel()
	d := newTwoMoments(t)
	copyFiles(t, d.earlier, d.cfg.Data, datadir.ShardFile)
	for _, args := range [][]string{
		{"accept-loss", "--data", d.cfg.Data, "--yes"},
		{"catalog", "move", "--data", d.cfg.Data, "--to", testenv.SQLite.NewDatabase(t)},
	} {
		d.leaveLease(t, 9*time.Minute)
		_, stderr, exit := d.Command(t, "", args...)
		assert.NotZero(t, exit, args[0])
		assert.Contains(t, stderr, "server elsewhere is using the catalog", args[0])
		d.leaveLease(t, time.Hour)
		d.MustRun(t, args...)
	}
}

func TestAMissingSourceIsNotReplacedByAnEmptyOne(t *testing.T) {
	t.Parallel()
	d := newTwoMoments(t)
	for _, name := range []string{datadir.CatalogFile, datadir.ShardFile} {
		path := filepath.Join(d.cfg.Data, name)
		require.NoError(t, os.Rename(path, path+".away"))
		_, err := app.Open(t.Context(), d.cfg, io.Discard)
		require.ErrorContains(t, err, "put the file back")
		assert.NoFileExists(t, path)
		require.NoError(t, os.Rename(path+".away", path))
	}

	d.Server = apptest.Start(t, d.cfg)
	require.NoError(t, os.Remove(filepath.Join(d.cfg.Data, datadir.CatalogFile)))
	_, err := d.Catalog.AddSchool(t.Context(), fitness.School{Code: "S3"})
	assert.Equal(t, "DATABASE_MISSING", apperr.ReasonOf(err))
	code, _ := d.REST(t, "", http.MethodGet, "/readyz", "")
	assert.Equal(t, http.StatusServiceUnavailable, code)
}

func TestAServerFindsDamageThatNoCallMeets(t *testing.T) {
	t.Parallel()
	d := newTwoMoments(t)
	zeroTable(t, d.cfg.Data, datadir.ShardFile, "confirmations")
	d.Server = apptest.Start(t, d.cfg)
	require.Eventually(t, func() bool {
		return apperr.ReasonOf(d.Router.Map().AllShards()[0].Ping(t.Context())) == "DATABASE_DAMAGED"
	}, time.Minute, 10*time.Millisecond)
}

func TestDamagedOrMismatchedFilesAreNeitherBackedUpNorRestored(t *testing.T) {
	t.Parallel()
	d, foreign := newTwoMoments(t), newTwoMoments(t)
	for problem, spoil := range map[string]func(dir string){
		"catalog.db is damaged":             func(dir string) { zeroTable(t, dir, datadir.CatalogFile, "students") },
		"shard.db is damaged":               func(dir string) { zeroTable(t, dir, datadir.ShardFile, "history") },
		"views.db is damaged":               func(dir string) { zeroTable(t, dir, datadir.ViewsFile, "student_view") },
		"catalog.db is older than shard.db": func(dir string) { copyFiles(t, d.earlier, dir, datadir.CatalogFile) },
		"shard.db is older than catalog.db": func(dir string) { copyFiles(t, d.earlier, dir, datadir.ShardFile) },
		"different deployments":             func(dir string) { copyFiles(t, foreign.cfg.Data, dir, datadir.ShardFile) },
	} {
		spoilt, target := t.TempDir(), t.TempDir()
		copyFiles(t, d.cfg.Data, spoilt, databaseFiles...)
		spoil(spoilt)
		writeManifest(t, spoilt)
		for _, args := range [][]string{{"backup", target, "--data", spoilt}, {"restore", spoilt, "--data", target}} {
			_, stderr, exit := d.Command(t, "", args...)
			assert.Equal(t, 1, exit, args[0])
			assert.Contains(t, stderr, problem, args[0])
			left, err := filepath.Glob(filepath.Join(target, "*.[dj]*"))
			require.NoError(t, err)
			assert.Empty(t, left, args[0])
		}
	}
}

func TestABackupFromBeforeMarksRestores(t *testing.T) {
	t.Parallel()
	d := newTwoMoments(t)
	for name, statements := range map[string]string{
		datadir.CatalogFile: "DROP TABLE shard_generations; DELETE FROM sequences WHERE name = 'generation'",
		datadir.ShardFile:   "DROP TABLE shard_marks; DROP TABLE shard_generation",
		datadir.ViewsFile:   "DROP TABLE view_marks",
	} {
		db := apptest.Open(t, "sqlite:"+filepath.Join(d.earlier, name))
		_, err := db.ExecContext(t.Context(), statements)
		require.NoError(t, err)
		require.NoError(t, db.Close())
	}
	writeManifest(t, d.earlier)
	d.MustRun(t, "restore", d.earlier, "--data", t.TempDir())
}
