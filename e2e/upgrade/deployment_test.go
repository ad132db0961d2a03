package upgrade_test

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	// waitTimeout limits every wait. Only a failing test reaches it.
	waitTimeout  = 3 * time.Minute
	pollInterval = 50 * time.Millisecond
)

// A deployment is one server with two shards and two view shards. The shard and view named "local" come from the
// configuration, and on SQLite they are files in the data directory. The shard and view named "second" share one
// database. That database is added through the API, so its DSN is only in the shard map.
type deployment struct {
	t      *testing.T
	engine testenv.Engine
	config config.Config
	// databases is keyed by the name of each database's dump.
	databases map[string]*database
	server    *proctest.Server
}

func newDeployment(t *testing.T, engine testenv.Engine) *deployment {
	t.Helper()
	cfg := proctest.Config()
	cfg.Data, cfg.ClickHouse.DSN = t.TempDir(), testenv.ClickHouse(t)
	cfg.Reconcile.Interval = 0 // a scheduled run would take a job id
	cfg.Reports.MinGroupSize = 2
	cfg.LeaseDuration = config.Default().LeaseDuration // long enough for pauseWork on a busy machine
	cfg.Imports.Workers, cfg.Jobs.Workers = 16, 16     // enough that a job waits only for its queue key, never for a worker

	dsns := map[string]string{"second": engine.NewDatabase(t)}
	if engine == testenv.SQLite {
		for _, name := range []string{"catalog", "shard", "views"} {
			dsns[name] = "sqlite:" + filepath.Join(cfg.Data, name+".db")
		}
	} else {
		dsns["catalog"], dsns["shard"] = engine.NewDatabase(t), engine.NewDatabase(t)
		cfg.Catalog, cfg.Shards = dsns["catalog"], []config.Database{{Name: "local", DSN: dsns["shard"]}}
	}
	d := &deployment{t: t, engine: engine, config: cfg, databases: map[string]*database{
		"clickhouse": openDatabase(t, "clickhouse", cfg.ClickHouse.DSN),
	}}
	for name, dsn := range dsns {
		d.databases[name] = openDatabase(t, engine.Name, dsn)
	}
	return d
}

// start starts the server, or kills it and starts it again.
func (d *deployment) start() {
	d.t.Helper()
	if d.server == nil {
		d.server = proctest.Start(d.t, d.config)
		return
	}
	require.NoError(d.t, d.server.Restart(d.t.Context()))
}

func (d *deployment) addSecondShard() {
	d.t.Helper()
	d.admin("POST /v1/shards", fmt.Sprintf(`{"name": "second", "dsn": %q}`, d.databases["second"].dsn))
}

// pauseWork assigns every lease and unfinished job to a server that does not exist. The next server to start
// serves calls, but does not deliver events or resume jobs.
func (d *deployment) pauseWork() {
	d.t.Helper()
	catalog := d.databases["catalog"]
	catalog.exec("UPDATE leases SET holder = 'stopped'")
	catalog.exec("UPDATE jobs SET holder = 'stopped' WHERE holder <> ''")
	testenv.KeepRenewing(d.t, catalog.pool, "leases", "expires_at", "holder = 'stopped'", d.config.LeaseDuration)
	testenv.KeepRenewing(d.t, catalog.pool, "jobs", "due_at", "ended_at = 0", d.config.LeaseDuration)
}

// resumeLeases lets the server deliver events and refresh reports.
func (d *deployment) resumeLeases() {
	d.t.Helper()
	d.databases["catalog"].exec("UPDATE leases SET expires_at = 0 WHERE holder = 'stopped'")
}

// finishPendingWork undoes pauseWork, replays the parked events, and waits until nothing is left to do.
func (d *deployment) finishPendingWork() {
	d.t.Helper()
	d.admin("POST /v1/parked-events:replay", "{}")
	d.resumeLeases()
	d.databases["catalog"].exec("UPDATE jobs SET due_at = 0 WHERE ended_at = 0")
	d.admin("POST /v1/jobs/1:cancel", "{}") // job 1 has already ended, so this only wakes the queue
	for _, job := range d.admin("GET /v1/jobs", "").list("jobs") {
		d.awaitJob(job)
	}
	d.awaitDelivery()
	for _, campaign := range d.admin("GET /v1/campaigns", "").list("campaigns") {
		d.admin("POST /v1/campaigns/"+campaign.text("id")+"/report:refresh", "{}")
	}
}

// awaitJob returns a job once it has ended.
func (d *deployment) awaitJob(job object) object {
	d.t.Helper()
	return d.admin("GET /v1/jobs/"+cmp.Or(job.text("job.id"), job.text("id"))+":watch", "")
}

func (d *deployment) awaitDelivery() {
	d.t.Helper()
	d.awaitStatus("the outbox to empty", func(status object) bool {
		backlogs := status.list("backlogs")
		return countWhere(status.list("databases"), "up", false) == 0 && countWhere(backlogs, "events", "0") == len(backlogs)
	})
}

func (d *deployment) awaitStatus(what string, reached func(status object) bool) {
	d.t.Helper()
	d.await(what, func() bool { return reached(d.admin("GET /v1/status", "")) })
}

// await polls until reached reports true. It calls reached on the test's goroutine, so reached may fail the test.
func (d *deployment) await(what string, reached func() bool) {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), waitTimeout)
	defer cancel()
	err := wait.Until(ctx, pollInterval, pollInterval, func() (bool, error) { return reached(), nil })
	require.NoErrorf(d.t, err, "gave up waiting for %s", what)
}
