// Package testenv gives tests real databases: SQLite and ClickHouse always, MySQL and PostgreSQL
// when the environment names servers, as it does under `make test`. Every test gets databases of its
// own, so all may run in parallel.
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

// The variables that name test servers. Each holds the DSN of a user who may create databases.
const (
	MySQLVariable      = "FITLEDGER_TEST_MYSQL"
	PostgresVariable   = "FITLEDGER_TEST_POSTGRES"
	ClickHouseVariable = "FITLEDGER_TEST_CLICKHOUSE"
)

const dropTimeout = time.Minute

// Any test binary that imports this package can then run the embedded ClickHouse, with no TestMain.
func init() { chembed.RunIfChild() }

// SQLite is the engine that needs no server.
var SQLite = Engine{Name: "sqlite"}

// Engines lists the SQL engines that are at hand, SQLite first.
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

// MySQL returns the shared MySQL, and skips the test under a plain `go test`.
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

// NewDatabase makes an empty database that is dropped when the test ends, and returns its DSN.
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

// ClickHouse makes an empty ClickHouse database that is dropped when the test ends, and returns its
// DSN. The server is shared, so a test that stops merges names its own tables.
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

// Main is a TestMain that fails the package if a goroutine outlives its tests. Use it in place of
// [goleak.VerifyTestMain], which would find the goroutines that watch the embedded ClickHouse.
func Main(m *testing.M, options ...goleak.Option) {
	goleak.VerifyTestMain(thenStopClickHouse{m}, options...)
}

type thenStopClickHouse struct{ *testing.M }

func (m thenStopClickHouse) Run() int {
	code := m.M.Run()
	if embedded.server != nil {
		if err := embedded.server.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
	}
	return code
}
