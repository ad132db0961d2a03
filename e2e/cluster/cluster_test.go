//go:build unix

// Package cluster_test injects faults into an analytics cluster of real processes, while clients use it.
package cluster_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/proctest"
)

// The steps share one cluster, and each leaves it healthy. With -v they log the times for docs/performance.md.
func TestClusterKeepsServingThroughEveryChange(t *testing.T) {
	d := startDeployment(t)
	// Data that is imported before the cluster has a node must reach the cluster too.
	first, second := newCampaign(t, d.servers[0], "2024-10-15", busyStudents), newCampaign(t, d.servers[1], "2025-10-15", busyStudents)
	d.run("cluster", "migrate", "--shards", "3", "--no-wait")
	d.addNode("a", "ingest")
	d.addNode("b", "ingest")
	d.idleCampaign = newCampaign(t, d.servers[0], "2023-10-15", 10_000)
	d.awaitHealthy()
	for _, c := range []*campaign{first, second, d.idleCampaign} {
		d.refresh(c)
	}
	d.load = startLoad(t, d.servers, first, second)

	for _, step := range []struct {
		name string
		run  func()
	}{
		{"a node joins", d.joinWithEmptyDisk},
		{"a writer is removed", d.removeWhileInUse},
		{"a writer crashes and restarts", d.restartWriter},
		{"a writer is killed", d.killWriter},
		{"a writer is frozen", d.freezeWriter},
		{"the master is killed", d.killMaster},
		{"a schema job fails", d.failSchemaJob},
		{"a schema job runs while a node is down", d.migrateWithNodeDown},
		{"garbage is collected", d.collectGarbage},
		{"a student is erased", d.erase},
	} {
		started := time.Now()
		step.run()
		d.awaitFreshReports()
		if strings.Contains(step.name, "writer") || strings.Contains(step.name, "master") {
			d.run("reconcile", "--all") // a later step may refill the shard, which would hide any damage
		}
		t.Logf("%s: done after %.1f s", step.name, time.Since(started).Seconds())
	}
	d.compareWithShards()
}

func (d *deployment) logElapsed(what string, since time.Time) {
	d.t.Helper()
	d.t.Logf("    %s: %.2f s", what, time.Since(since).Seconds())
}

func (d *deployment) refresh(c *campaign) {
	d.t.Helper()
	eventually(d.t, func(t *assert.CollectT) {
		_, err := pb.NewReportServiceClient(d.servers[0].Admin).RefreshReport(d.t.Context(), &pb.RefreshReportRequest{CampaignId: c.id})
		require.NoError(t, err)
	})
}

// idleReport returns the idle campaign's report, without its timestamps.
func (d *deployment) idleReport() string {
	report := d.run("report", "--campaign", fmt.Sprint(d.idleCampaign.id), "--by", "class,item", "--format", "csv")
	return regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`).ReplaceAllString(report, "")
}

// snapshotReads returns how many Parquet row groups a node has read. Only reports read Parquet files.
func (d *deployment) snapshotReads(t require.TestingT, name string) uint64 {
	return queryNode[uint64](t, d, name, "SELECT sum(value) FROM system.events WHERE event = 'ParquetReadRowGroups'")
}

func (d *deployment) joinWithEmptyDisk() {
	t := d.t
	status, report, stored := d.awaitHealthy(), d.idleReport(), d.bytesByPrefix()
	t.Logf("    a node with an empty disk has its tables: %.2f s", d.addNode("c", "reports").Seconds())

	eventually(t, func(t *assert.CollectT) { require.Positive(t, d.snapshotReads(t, "c")) })
	assert.Equal(t, report, d.idleReport())
	idleShard := shardOf(status, d.idleCampaign)
	assert.EqualValues(t, d.idleCampaign.students, queryNode[uint64](t, d, "c", "SELECT count() FROM "+idleShard.GetTable()+" FINAL"))

	// The new node must add nothing to the bucket. This waits because a merge stores its rows twice for a while.
	eventually(t, func(t *assert.CollectT) {
		require.ElementsMatch(t, prefixesOf(status), slices.Collect(maps.Keys(d.bytesByPrefix())))
		require.LessOrEqual(t, d.bytesByPrefix()[idleShard.GetPrefix()], stored[idleShard.GetPrefix()])
	})
	var localBytes int64
	require.NoError(t, fs.WalkDir(os.DirFS(d.nodes["c"].Dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) { // the node is running, and deletes its temporary directories
			return nil
		}
		if info, statErr := entry.Info(); statErr == nil && !entry.IsDir() {
			localBytes += info.Size()
		}
		return err
	}))
	assert.Less(t, localBytes, stored[idleShard.GetPrefix()]/4, "the node must not keep a local copy")
}

// When node c is removed, it is serving every report and also writing a shard.
func (d *deployment) removeWhileInUse() {
	t := d.t
	before := d.awaitHealthy()
	shard := shardOf(before, d.busyCampaigns[0])
	d.run("cluster", "pin-writer", fmt.Sprint(shard.GetNumber()), "c")
	require.Equal(t, "c", shardOf(d.status(t), d.busyCampaigns[0]).GetWriter())
	d.awaitFreshReports()

	started := time.Now()
	d.run("cluster", "remove-node", "c")
	d.logElapsed("a writer has handed over and left", started)
	assert.Zero(t, queryNode[uint64](t, d, "c", "SELECT count() FROM system.tables WHERE engine = 'ReplacingMergeTree'"))
	d.nodes["c"].Kill()
	after := d.awaitHealthy()
	assert.Len(t, after.GetNodes(), 2)
	assert.Equal(t, prefixesOf(before), prefixesOf(after), "a planned handover keeps the prefix")
	d.awaitFreshReports()
	d.addNode("c", "reports")
}

// awaitReplacement waits until the shard has a new prefix on another node, and reports are up to date again.
func (d *deployment) awaitReplacement(failed *pb.AnalyticsShard, since time.Time) {
	d.t.Helper()
	// This reads the log because the status call is slow while a node is frozen.
	eventually(d.t, func(t *assert.CollectT) {
		require.Regexp(t, "change=take_over .*prefix="+path.Base(failed.GetPrefix()), d.serverLogs())
	})
	d.logElapsed("the writer is replaced", since)
	d.awaitFreshReports()
	d.logElapsed("reports are fresh again", since)
	replacement := d.status(d.t).GetShards()[failed.GetNumber()]
	require.NotEqual(d.t, failed.GetWriter(), replacement.GetWriter())
	require.NotEqual(d.t, failed.GetPrefix(), replacement.GetPrefix())
	require.Greater(d.t, replacement.GetEpoch(), failed.GetEpoch())
}

// A writer that is back within failover_after must keep its shards and their prefixes.
func (d *deployment) restartWriter() {
	before := d.awaitHealthy()
	crashWriter := func() { d.nodes[shardOf(before, d.busyCampaigns[0]).GetWriter()].CrashEngine() }
	crashed := time.Now()
	crashWriter()
	// After a slow restart the master is right to replace the writer. The step then
	// repeats with no master watching, so that the length of the restart does not matter.
	if downtime := time.Since(crashed); downtime > d.servers[0].Config.Cluster.FailoverAfter/2 {
		d.t.Logf("    the restart took %s, so it is repeated without a master", downtime)
		d.awaitFreshReports()
		d.awaitHealthy()
		d.withoutMaster(func() {
			before = d.status(d.t)
			crashWriter()
		})
	}
	d.awaitFreshReports()
	assert.Equal(d.t, prefixesOf(before), prefixesOf(d.awaitHealthy()))
}

func (d *deployment) killWriter() {
	shard := shardOf(d.awaitHealthy(), d.busyCampaigns[0])
	d.nodes[shard.GetWriter()].Kill()
	d.awaitReplacement(shard, time.Now())
	assert.Regexp(d.t, `(?m)^`+shard.GetWriter()+` +ingest +\S+ +down`, d.run("cluster", "list"))
	var metrics string
	eventually(d.t, func(t *assert.CollectT) { // a scrape counts a node that responds slowly as down
		metrics = d.metrics(t)
		require.Contains(t, metrics, `fitledger_cluster_node_up{group="reports",node="c"} 1`)
	})
	assert.Contains(d.t, metrics, `fitledger_cluster_node_up{group="ingest",node="`+shard.GetWriter()+`"} 0`)
	assert.Regexp(d.t, `(?m)^fitledger_cluster_takeovers_total [1-9]`, metrics)
	alerts, err := os.ReadFile("../../deploy/alerts.yaml")
	require.NoError(d.t, err)
	manual, err := os.ReadFile("../../docs/operators/monitoring.md")
	require.NoError(d.t, err)
	for _, name := range regexp.MustCompile(`fitledger_cluster_\w+`).FindAllString(string(alerts)+metrics, -1) {
		assert.Contains(d.t, metrics, "# TYPE "+name+" ")
		assert.Contains(d.t, string(manual), "`"+name+"`")
	}
	d.nodes[shard.GetWriter()].Restart()
}

func (d *deployment) metrics(t require.TestingT) string {
	response, err := http.Get("http://" + d.servers[1].Config.Metrics + "/metrics")
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(text)
}

func (d *deployment) freezeWriter() {
	shard := shardOf(d.awaitHealthy(), d.busyCampaigns[1])
	d.nodes[shard.GetWriter()].Signal(syscall.SIGSTOP)
	d.awaitReplacement(shard, time.Now())
	d.nodes[shard.GetWriter()].Signal(syscall.SIGCONT)
	d.awaitTables(d.awaitHealthy())
}

func (d *deployment) killMaster() {
	t := d.t
	var oldMaster string
	eventually(t, func(t *assert.CollectT) {
		oldMaster = d.status(t).GetMaster()
		require.NotEmpty(t, oldMaster)
	})
	// Put the master second, since commands go to the first server.
	if lastBecameMaster(d.servers[0]) > lastBecameMaster(d.servers[1]) {
		d.servers = []*proctest.Server{d.servers[1], d.servers[0]}
	}
	d.useServers(d.servers[0])
	d.servers[1].Kill()
	killed := time.Now()
	eventually(t, func(t *assert.CollectT) { require.NotContains(t, []string{"", oldMaster}, d.status(t).GetMaster()) })
	d.logElapsed("the other server is master", killed)

	// The takeover is too quick to test what happens during it, so the test then keeps the cluster without a master.
	var shard *pb.AnalyticsShard
	d.withoutMaster(func() {
		shard = shardOf(d.status(t), d.busyCampaigns[0])
		d.run("cluster", "pin-writer", fmt.Sprint(shard.GetNumber()), "c", "--no-wait")
		d.awaitFreshReports()
		require.Equal(t, shard.GetWriter(), shardOf(d.status(t), d.busyCampaigns[0]).GetWriter(), "a change must wait for a master")
	})
	eventually(t, func(t *assert.CollectT) { require.Equal(t, "c", shardOf(d.status(t), d.busyCampaigns[0]).GetWriter()) })
	d.run("cluster", "pin-writer", fmt.Sprint(shard.GetNumber()))
	require.NoError(t, d.servers[1].Restart(t.Context()))
	d.useServers(d.servers...)
}

// lastBecameMaster returns the timestamp of the last log line in which the server became the master.
func lastBecameMaster(server *proctest.Server) (stamp string) {
	for line := range strings.Lines(server.Log()) {
		if strings.Contains(line, "is now the analytics cluster's master") {
			stamp, _, _ = strings.Cut(line, " ")
		}
	}
	return stamp
}

func (d *deployment) failSchemaJob() {
	t := d.t
	before := d.awaitHealthy()
	// A schema job's id is its position in the cluster's log, so the next job's second table will have one of these
	// names.
	forEachTableName := func(statement string) {
		for job := before.GetLogPosition() + 1; job < before.GetLogPosition()+10; job++ {
			d.execOnNode("c", fmt.Sprintf(statement, fmt.Sprintf("fitledger_cluster.scorecards_%d_1", job)))
		}
	}
	forEachTableName("CREATE TABLE %s (x UInt8) ENGINE = Null")
	output, err := d.servers[0].Command(t.Context(), "cluster", "migrate", "--compression", "zstd")
	require.NoError(t, err)
	require.NotZero(t, output.Exit)
	assert.Regexp(t, `was rolled back: node c cannot create scorecards_\d+_1: .*already exists`, output.Stderr)

	after := d.awaitHealthy()
	assert.Equal(t, prefixesOf(before), prefixesOf(after))
	assert.Equal(t, pb.SchemaJobState_SCHEMA_JOB_STATE_ROLLED_BACK, after.GetSchemaJobs()[0].GetState())
	d.awaitTables(before)
	forEachTableName("DROP TABLE %s") // this fails if the cluster dropped a table that it did not create
}

// Node c is the only node in the read group, so the ingest nodes must serve reports while it is down.
func (d *deployment) migrateWithNodeDown() {
	t := d.t
	report := d.idleReport()
	d.nodes["c"].Kill()
	started := time.Now()
	d.run("cluster", "migrate", "--shards", "2", "--compression", "zstd")
	d.logElapsed("the job has switched", started)
	d.nodes["c"].Restart()

	status := d.awaitHealthy()
	require.Len(t, status.GetShards(), 2)
	table := shardOf(status, d.idleCampaign).GetTable()
	assert.Contains(t, queryNode[string](t, d, "c", "SHOW CREATE TABLE "+table), "ZSTD")
	assert.EqualValues(t, d.idleCampaign.students, queryNode[uint64](t, d, "c", fmt.Sprintf("SELECT count() FROM %s FINAL WHERE campaign = %d", table, d.idleCampaign.id)))
	d.refresh(d.idleCampaign)
	assert.Equal(t, report, d.idleReport())
}

func (d *deployment) collectGarbage() {
	t := d.t
	const neighbour = "tests/another-deployment/shards/0_abc/part"
	_, err := d.bucket.Client.PutObject(t.Context(), d.bucket.Name, neighbour, strings.NewReader("x"), 1, minio.PutObjectOptions{})
	require.NoError(t, err)
	status := d.awaitHealthy()
	eventually(t, func(t *assert.CollectT) {
		require.ElementsMatch(t, append(prefixesOf(status), path.Dir(neighbour)+"/"), slices.Collect(maps.Keys(d.bytesByPrefix())))
		require.Empty(t, d.status(t).GetRetiredPrefixes())
	})
	d.awaitTables(status)

	// A restarted node has only the bucket to read from, so this shows that no live data was deleted.
	d.nodes["c"].Restart()
	table := shardOf(d.awaitHealthy(), d.idleCampaign).GetTable()
	assert.EqualValues(t, initialJump*d.idleCampaign.students, queryNode[int64](t, d, "c",
		fmt.Sprintf("SELECT sum(countEqual(results.value, %d)) * %d::Int64 FROM %s FINAL WHERE campaign = %d", 100*initialJump, initialJump, table, d.idleCampaign.id)))
}

func (d *deployment) erase() {
	t := d.t
	results, err := d.idleCampaign.jumps(t.Context(), d.servers[0])
	require.NoError(t, err)
	student, shard := fitness.DataID(results[0].GetDataId()).Card().Student(), shardOf(d.awaitHealthy(), d.idleCampaign)
	// Without FINAL, the query sees every revision that is in the bucket.
	countWithValues := fmt.Sprintf("SELECT count() FROM %s WHERE student = %d AND arraySum(results.value) > 0", shard.GetTable(), student)
	require.Positive(t, queryNode[uint64](t, d, "c", countWithValues))
	snapshots := path.Join(shard.GetPrefix(), "../../snapshots", fmt.Sprint(d.idleCampaign.id, "_"))
	oldSnapshots := d.bucket.Objects(t, snapshots)
	require.NotEmpty(t, oldSnapshots)

	d.run("student", "erase", "--student", fmt.Sprint(student), "--yes")
	d.idleCampaign.students--
	for key := range d.bucket.Objects(t, snapshots) {
		assert.NotContains(t, oldSnapshots, key)
	}
	d.nodes["c"].Restart()
	d.awaitHealthy()
	assert.Zero(t, queryNode[uint64](t, d, "c", countWithValues))
}

func (d *deployment) compareWithShards() {
	t := d.t
	d.stopAndWait()
	for _, c := range append(d.busyCampaigns, d.idleCampaign) {
		// An export reads directly from the SQL shards.
		records, err := csv.NewReader(strings.NewReader(d.run("export", "--campaign", fmt.Sprint(c.id)))).ReadAll()
		require.NoError(t, err)
		var students, corrections int64
		for _, record := range records {
			if record[slices.Index(records[0], "item")] == item {
				jump, err := strconv.ParseInt(record[slices.Index(records[0], "value")], 10, 64)
				require.NoError(t, err)
				students, corrections = students+1, corrections+jump-initialJump
			}
		}
		assert.EqualValues(t, c.students, students)
		assert.Equal(t, c.sent.Load(), corrections)
		d.refresh(c)
		for _, server := range d.servers {
			reported, err := c.reportedCorrections(t.Context(), server)
			require.NoError(t, err)
			assert.Equal(t, corrections, reported)
		}
		d.run("reconcile", "--campaign", fmt.Sprint(c.id))
		t.Logf("campaign %d: %d corrections", c.id, corrections)
	}
	t.Logf("%d reports checked", d.reports.Load())
	allOutput := d.serverLogs() + d.run("cluster", "list")
	assert.NotContains(t, allOutput, proctest.NodePassword)
	assert.NotContains(t, allOutput, d.bucket.Storage.SecretAccessKey[:16])
}
