// Package testenv gives tests real databases. SQLite and ClickHouse are always available. MySQL and PostgreSQL are
// available when the environment names servers, which `make test` arranges. Every test gets its own databases, so
// tests can run in parallel.
package testenv

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/fitledger/fitledger/internal/platform/chembed"
)

// These environment variables name the test servers. Each is set to the DSN of a user who may create databases.
const (
	MySQLVariable      = "FITLEDGER_TEST_MYSQL"
	PostgresVariable   = "FITLEDGER_TEST_POSTGRES"
	ClickHouseVariable = "FITLEDGER_TEST_CLICKHOUSE"
)

const dropTimeout = 5 * time.Minute

// This lets every test binary that imports the package run the embedded ClickHouse, without a TestMain.
func init() { chembed.RunIfChild() }

// SQLite is the engine that needs no server.
var SQLite = Engine{Name: "sqlite"}

// Engines returns the available SQL engines, with SQLite first.
func Engines(tb testing.TB) []Engine {
	tb.Helper()
	engines := []Engine{SQLite}
	for _, engine := range []Engine{
		{Name: "mysql", ServerDSN: os.Getenv(MySQLVariable)},
		{Name: "postgres", ServerDSN: os.Getenv(PostgresVariable)},
	} {
		if engine.ServerDSN == "" {
			tb.Logf("no %s server is named; `make test` starts one", engine.Name)
			continue
		}
		engines = append(engines, engine)
	}
	return engines
}

// MySQL returns the shared MySQL server. It skips the test if the environment names none.
func MySQL(tb testing.TB) Engine {
	tb.Helper()
	dsn := os.Getenv(MySQLVariable)
	if dsn == "" {
		tb.Skip("this needs MySQL, which `make test` starts")
	}
	return Engine{Name: "mysql", ServerDSN: dsn}
}

// ForEachEngine runs test once for each of [Engines], as parallel subtests.
func ForEachEngine(t *testing.T, test func(t *testing.T, engine Engine)) {
	t.Helper()
	for _, engine := range Engines(t) {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

// NewDatabase creates an empty database that is dropped when the test ends, and returns its DSN.
func (e Engine) NewDatabase(tb testing.TB) string {
	tb.Helper()
	dsn, drop, err := e.CreateDatabase(tb.Context())
	if err != nil {
		tb.Fatalf("create a %s database: %v", e.Name, err)
	}
	tb.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), dropTimeout)
		defer cancel()
		if err := drop(ctx); err != nil {
			tb.Errorf("drop a %s database: %v", e.Name, err)
		}
	})
	return dsn
}

var embedded struct {
	sync.Mutex
	server *chembed.Server
}

// ClickHouse creates an empty ClickHouse database that is dropped when the test ends, and returns its DSN. The server
// is shared, so a test that stops merges must stop them only for its own tables.
func ClickHouse(tb testing.TB) string {
	tb.Helper()
	server := os.Getenv(ClickHouseVariable)
	if server == "" {
		server = embeddedClickHouse(tb)
	}
	return Engine{Name: "clickhouse", ServerDSN: server}.NewDatabase(tb)
}

func embeddedClickHouse(tb testing.TB) string {
	tb.Helper()
	embedded.Lock()
	defer embedded.Unlock()
	if embedded.server == nil {
		server, err := chembed.Start(tb.Context(), chembed.Options{Source: chembed.Source{Progress: os.Stderr}})
		if err != nil {
			tb.Fatal(err)
		}
		embedded.server = server
	}
	return embedded.server.DSN()
}

// Main is a TestMain that fails the package if a goroutine outlives its tests. Use it instead of
// [goleak.VerifyTestMain], which would report the goroutines that supervise the embedded ClickHouse.
func Main(m *testing.M, options ...goleak.Option) {
	goleak.VerifyTestMain(clickHouseStopper{m}, options...)
}

type clickHouseStopper struct{ *testing.M }

func (m clickHouseStopper) Run() int {
	code := m.M.Run()
	if embedded.server != nil {
		if err := embedded.server.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
	}
	return code
}
