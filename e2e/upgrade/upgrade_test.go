// Package upgrade_test starts the current build on data that earlier releases stored, and compares its
// responses with the recorded responses of those releases.
//
// Each released storage format has a folder in testdata. It contains the checksums of that release's
// migrations and, for each SQL engine, a dump of every database and the calls to make.
// [TestRecordFixture] writes such a folder.
package upgrade_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func fixtureFolders(t *testing.T) []string {
	t.Helper()
	folders, err := filepath.Glob("testdata/format*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	return folders
}

func TestUpgradeKeepsWhatAReleaseStored(t *testing.T) {
	t.Parallel()
	for _, folder := range fixtureFolders(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
				testUpgrade(t, engine, filepath.Join(folder, engine.Name))
			})
		})
	}
}

func testUpgrade(t *testing.T, engine testenv.Engine, folder string) {
	recorded := readRecording(t, folder)
	upgraded := newDeployment(t, engine)
	shift := upgraded.load(folder, recorded.DumpTime)
	upgraded.start()

	for _, c := range recorded.WhilePaused {
		upgraded.replay(c, recorded.Tokens, shift)
	}
	assertSchemaOfFreshDeployment(t, upgraded)
	if t.Failed() {
		return // pending work on damaged data may never end
	}

	upgraded.finishPendingWork()
	require.NotEmpty(t, recorded.AfterResuming)
	for _, c := range recorded.AfterResuming {
		upgraded.replay(c, recorded.Tokens, shift)
	}
	assertRevertOfOldImports(t, upgraded, filepath.Dir(folder) == format1Folder)
	assertCopiesMatchShards(t, upgraded)
	assertAuditOfOldChanges(t, upgraded)
}

func assertSchemaOfFreshDeployment(t *testing.T, upgraded *deployment) {
	t.Helper()
	fresh := newDeployment(t, upgraded.engine)
	fresh.start()
	fresh.addSecondShard()
	fresh.awaitStatus("ClickHouse's tables", func(status object) bool {
		return countWhere(status.list("databases"), "up", false) == 0
	})
	for name, db := range upgraded.databases {
		assert.Equalf(t, fresh.databases[name].schema(), db.schema(), "the upgraded schema of %s differs from a fresh one", name)
	}
	fresh.server.Kill()
}

func assertCopiesMatchShards(t *testing.T, d *deployment) {
	t.Helper()
	campaigns := d.admin("GET /v1/campaigns", "").list("campaigns")
	require.NotEmpty(t, campaigns)
	compared := 0
	for _, campaign := range campaigns {
		job := d.awaitJob(d.admin("POST /v1/campaigns/"+campaign.text("id")+":reconcile", "{}"))
		assertResponse(t, parse(t, `{"state": "JOB_STATE_SUCCEEDED", "reconcile": {"found": "0"}}`), job, 0, "reconciling "+campaign.text("name"))
		compared += job.number("reconcile.scorecards")
	}
	assert.Positive(t, compared)
}

const checksumFile = "migrations.sha256"

func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	current := migrationChecksums(t)
	for _, folder := range fixtureFolders(t) {
		released, err := os.ReadFile(filepath.Join(folder, checksumFile))
		require.NoError(t, err)
		require.NotEmpty(t, released)
		for line := range strings.Lines(string(released)) {
			if !strings.Contains(current, line) {
				t.Errorf("%s has changed since its release; restore it, and add a migration with the next number", strings.Fields(line)[1])
			}
		}
	}
}

// migrationChecksums returns what sha256sum prints for the migrations, from the repository's root.
func migrationChecksums(t *testing.T) string {
	t.Helper()
	root := os.DirFS("../..")
	paths, err := fs.Glob(root, "store/migrations/*/*.sql")
	require.NoError(t, err)
	var lines strings.Builder
	for _, path := range paths {
		script, err := fs.ReadFile(root, path)
		require.NoError(t, err)
		fmt.Fprintf(&lines, "%x  %s\n", sha256.Sum256(script), path)
	}
	return lines.String()
}
