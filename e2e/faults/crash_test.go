//go:build unix

package faults_test

import (
	"flag"
	"math/rand/v2"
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

var leastFaults = flag.Int("faults", 6, "the least number of faults in each crash test, which always makes one of every kind")

// A fault returns once it has happened, and whatever needs an operator has been started again.
type fault struct {
	name string
	make func()
}

func TestCrashesOnTheDefault(t *testing.T) {
	t.Parallel()
	s := startSite(t, proctest.Config())
	killEngine := func() { s.kill(s.awaitEngine()) }
	s.endure([]fault{
		{"kill the server", s.restart},
		{"kill ClickHouse", killEngine},
		{"kill both", func() { killEngine(); s.restart() }},
	})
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
		dsn, _, err := database.CreateDatabase(t.Context()) // it goes with the server
		require.NoError(t, err)
		return proctest.StartProxy(t, dsn)
	}
	catalog, first, second, warehouse := newDatabase(), newDatabase(), newDatabase(), proctest.StartProxy(t, clickhouse.DSN())
	cfg := proctest.Config()
	cfg.Catalog, cfg.ClickHouse.DSN = catalog.DSN, warehouse.DSN
	cfg.Shards = []config.Database{{Name: "first", DSN: first.DSN}, {Name: "second", DSN: second.DSN}}
	s := startSite(t, cfg)

	trap := func(name string, set func(marker string) <-chan struct{}, marker string) fault {
		return fault{name, func() { await(t, name, set(marker)) }}
	}
	// What is held back goes on to the database after the server has died.
	killServerAt := func(name string, at func(string, func()) <-chan struct{}, marker string) fault {
		return fault{name, func() { await(t, name, at(marker, s.Kill)); s.restart() }}
	}
	s.endure([]fault{
		{"kill the server", s.restart},
		killServerAt("kill the server at a write's COMMIT", first.BeforeCommit, stepMarker),
		killServerAt("kill the server at an import's COMMIT", second.BeforeCommit, importMarker),
		killServerAt("kill the server while it fills a snapshot", warehouse.Before, "INSERT INTO snapshot_"),
		{"kill MySQL", func() { database.Kill(); require.NoError(t, database.Restart(t.Context())) }},
		{"kill ClickHouse", func() { s.kill(clickhouse.Pid()) }},
		{"drop every connection", func() { catalog.Drop(); first.Drop(); second.Drop(); warehouse.Drop() }},
		trap("lose a write's COMMIT", second.LoseCommit, stepMarker),
		trap("lose the answer to a write's COMMIT", first.LoseCommitAnswer, stepMarker),
		trap("lose the answer to an import's COMMIT", first.LoseCommitAnswer, importMarker),
		trap("lose the answer to new students' COMMIT", catalog.LoseCommitAnswer, "INSERT INTO students"),
		trap("lose the answer to a job's COMMIT", catalog.LoseCommitAnswer, "UPDATE jobs"),
		trap("lose the answer to a snapshot's COMMIT", catalog.LoseCommitAnswer, "INSERT INTO report_snapshots"),
		trap("lose the COMMIT that deletes delivered events", second.LoseCommit, "DELETE outbox"),
	})
}

// endure makes the faults under load, in shuffled rounds, and then checks that nothing came of them.
func (s *site) endure(kinds []fault) {
	seed := testenv.Seed(s.t, 1, "./e2e/faults")
	random := rand.New(rand.NewPCG(seed, 0))
	w := startWorkload(s)
	began, made := time.Now(), map[string]int{}
	n := 0
	for n < *leastFaults && !s.t.Failed() {
		for _, i := range random.Perm(len(kinds)) {
			w.awaitProgress()
			time.Sleep(time.Duration(random.IntN(400)) * time.Millisecond) // so that it falls anywhere in the work
			s.t.Logf("fault %d at %s: %s", n+1, time.Now().Format("15:04:05.000"), kinds[i].name)
			kinds[i].make()
			made[kinds[i].name]++
			n++
		}
	}
	w.finish()
	s.t.Logf("%d faults from seed %d in %s: %v", n, seed, time.Since(began).Round(time.Second), made)
	w.verify()
}

func (s *site) restart() { require.NoError(s.t, s.Restart(s.t.Context())) }

// awaitEngine returns the id of the embedded ClickHouse, once there is one.
func (s *site) awaitEngine() (pid int) {
	require.Eventually(s.t, func() (running bool) {
		pid, running = s.ClickHousePid(s.t.Context())
		return running
	}, patience, poll, "the embedded ClickHouse is not running")
	return pid
}

func (s *site) kill(pid int) {
	require.NoError(s.t, syscall.Kill(pid, syscall.SIGKILL))
	s.awaitEnd(pid)
}

func (s *site) awaitEnd(pid int) {
	require.Eventually(s.t, func() bool { return !proctest.Alive(s.t.Context(), pid) }, patience, poll, "process %d lives on", pid)
}
