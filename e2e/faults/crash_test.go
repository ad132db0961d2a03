//go:build unix

package faults_test

import (
	"flag"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/platform/chembed"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

var minFaults = flag.Int("faults", 6, "the minimum number of faults in each crash test; every kind is injected at least once")

// A fault is one kind of failure. inject returns once the failure has happened, and it has restarted any process that
// an operator would have to restart.
type fault struct {
	name   string
	inject func()
}

func TestCrashesOnSQLite(t *testing.T) {
	t.Parallel()
	cfg := proctest.Config()
	cfg.Data = dataOnSmallDisk(t)
	w := startWorkload(startFixture(t, cfg))
	killEngine := func() { w.kill(w.awaitEngine()) }
	kinds := append(w.lostCopies(),
		fault{"kill the server", w.restart},
		fault{"kill ClickHouse", killEngine},
		fault{"freeze ClickHouse", w.freezeEngine},
		fault{"kill both", func() { killEngine(); w.restart() }},
	)
	if cfg.Data != "" {
		kinds = append(kinds, fault{"fill the disk", w.fillDisk})
	}
	w.inject(kinds)
}

func TestCrashesOnMySQL(t *testing.T) {
	t.Parallel()
	testenv.MySQL(t)
	database, err := testenv.StartMySQL(t.Context(), testenv.ServerOptions{Durable: true, Args: []string{"--performance-schema=OFF"}})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, database.Stop()) })
	clickhouse, err := chembed.Start(t.Context(), chembed.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, clickhouse.Close()) })

	newDatabase := func() *proctest.Proxy {
		dsn, _, err := database.CreateDatabase(t.Context()) // stopping the server deletes the database
		require.NoError(t, err)
		return proctest.StartProxy(t, dsn)
	}
	catalog, first, second, clickHouseProxy := newDatabase(), newDatabase(), newDatabase(), proctest.StartProxy(t, clickhouse.DSN())
	cfg := proctest.Config()
	cfg.Catalog, cfg.ClickHouse.DSN = catalog.DSN, clickHouseProxy.DSN
	cfg.Shards = []config.Database{{Name: "first", DSN: first.DSN}, {Name: "second", DSN: second.DSN}}
	w := startWorkload(startFixture(t, cfg))

	// Some markers are only in an import's statements.
	awaitProxy := func(name string, happened <-chan struct{}) { w.requestImport(); await(t, name, happened) }
	proxyFault := func(name string, arm func(marker string) <-chan struct{}, marker string) fault {
		return fault{name, func() { awaitProxy(name, arm(marker)) }}
	}
	// The proxy delivers the delayed statement to the database after the server has died.
	killServerAt := func(name string, before func(string, func()) <-chan struct{}, marker string) fault {
		return fault{name, func() { awaitProxy(name, before(marker, w.Kill)); w.restart() }}
	}
	w.inject([]fault{
		{"kill the server", w.restart},
		killServerAt("kill the server at a write's COMMIT", first.BeforeCommit, stepMarker),
		killServerAt("kill the server at an import's COMMIT", second.BeforeCommit, importMarker),
		killServerAt("kill the server while it fills a snapshot", clickHouseProxy.Before, "INSERT INTO snapshot_"),
		{"kill MySQL", func() { database.Kill(); require.NoError(t, database.Restart(t.Context())) }},
		{"kill ClickHouse", func() { w.kill(clickhouse.Pid()) }},
		{"drop every connection", func() { catalog.Drop(); first.Drop(); second.Drop(); clickHouseProxy.Drop() }},
		proxyFault("lose a write's COMMIT", second.LoseCommit, stepMarker),
		proxyFault("lose the answer to a write's COMMIT", first.LoseCommitAnswer, stepMarker),
		proxyFault("lose the answer to an import's COMMIT", first.LoseCommitAnswer, importMarker),
		proxyFault("lose the answer to new students' COMMIT", catalog.LoseCommitAnswer, "INSERT INTO students"),
		proxyFault("lose the answer to a job's COMMIT", catalog.LoseCommitAnswer, "UPDATE jobs"),
		proxyFault("lose the answer to a snapshot's COMMIT", catalog.LoseCommitAnswer, "INSERT INTO report_snapshots"),
		proxyFault("lose the statement that deletes delivered events", second.LoseStatement, "DELETE outbox"),
	})
}

// inject injects the faults and the kills during corrections, in shuffled rounds. It then checks that no data was harmed.
func (w *workload) inject(kinds []fault) {
	kinds = append(kinds, w.killsDuringCorrections()...)
	started, countByKind := time.Now(), map[string]int{}
	injected := 0
	for injected < *minFaults && !w.t.Failed() {
		for _, i := range w.random.Perm(len(kinds)) {
			w.awaitProgress()
			w.requestImport()
			// The random delay only varies the point of the work that the fault hits. No check depends on it.
			time.Sleep(time.Duration(w.random.IntN(400)) * time.Millisecond)
			w.t.Logf("fault %d at %s: %s", injected+1, time.Now().Format("15:04:05.000"), kinds[i].name)
			kinds[i].inject()
			countByKind[kinds[i].name]++
			injected++
		}
	}
	w.finish()
	w.t.Logf("%d faults from seed %d in %s: %v", injected, w.seed, time.Since(started).Round(time.Second), countByKind)
	w.verify()
}

func (f *fixture) restart() { require.NoError(f.t, f.Restart(f.t.Context())) }

// awaitEngine waits until the embedded ClickHouse is running, and returns its process id.
func (f *fixture) awaitEngine() (pid int) {
	require.Eventually(f.t, func() (running bool) {
		pid, running = f.ClickHousePid(f.t.Context())
		return running
	}, waitTimeout, pollInterval, "the embedded ClickHouse is not running")
	return pid
}

func (f *fixture) kill(pid int) {
	require.NoError(f.t, syscall.Kill(pid, syscall.SIGKILL))
	f.awaitExit(pid)
}

func (f *fixture) awaitExit(pid int) {
	require.Eventually(f.t, func() bool { return !proctest.Alive(f.t.Context(), pid) }, waitTimeout, pollInterval, "process %d is still running", pid)
}
