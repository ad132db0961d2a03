package upgrade_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	// patience bounds every wait. Only a failing test uses it up.
	patience     = 3 * time.Minute
	pollInterval = 50 * time.Millisecond
)

// A deployment is one server with two shards and two view shards. The pair named "local" comes from the
// configuration, and on SQLite it is the data directory's own files. The pair named "second" shares a
// database, which is added through the API, so only the shard map knows its DSN.
type deployment struct {
	t      *testing.T
	engine testenv.Engine
	config config.Config
	// databases go by the names of their dumps.
	databases map[string]*database
	server    *proctest.Server
}

func newDeployment(t *testing.T, engine testenv.Engine) *deployment {
	t.Helper()
	cfg := proctest.Config()
	cfg.Data, cfg.ClickHouse.DSN = t.TempDir(), testenv.ClickHouse(t)
	cfg.Reconcile.Interval = 0 // a scheduled run would take a job id
	cfg.Reports.MinGroupSize = 2
	cfg.Imports.Workers, cfg.Jobs.Workers = 8, 8 // every pending job has begun, unless it waits for its turn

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

// pauseWork gives every lease and unfinished job to a server that is gone, for a day.
// The next server to start answers calls, but delivers no event and resumes no job.
func (d *deployment) pauseWork() {
	d.t.Helper()
	tomorrow := time.Now().Add(24 * time.Hour).UnixMicro()
	d.databases["catalog"].exec("UPDATE leases SET holder = 'stopped', expires_at = %d", tomorrow)
	d.databases["catalog"].exec("UPDATE jobs SET holder = 'stopped' WHERE holder <> ''")
	d.databases["catalog"].exec("UPDATE jobs SET due_at = %d WHERE ended_at = 0", tomorrow)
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
	d.admin("POST /v1/jobs/1:cancel", "{}") // it ended long ago, so this only wakes the queue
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

// await polls on the test's own goroutine, so that reached may fail the test.
func (d *deployment) await(what string, reached func() bool) {
	d.t.Helper()
	deadline := time.Now().Add(patience)
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for !reached() {
		require.Truef(d.t, (<-poll.C).Before(deadline), "gave up waiting for %s", what)
	}
}
