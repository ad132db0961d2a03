//go:build unix

// Package cluster_test breaks an analytics cluster of real processes while it serves.
package cluster_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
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
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// The steps share one cluster, and each leaves it healthy. With -v they log the times that docs/performance.md gives.
func TestTheClusterServesThroughEveryChange(t *testing.T) {
	s := startSite(t)
	// What is imported before there is a node reaches the cluster too.
	first, second := newCampaign(t, s.servers[0], "2024-10-15", busyStudents), newCampaign(t, s.servers[1], "2025-10-15", busyStudents)
	s.run("cluster", "migrate", "--shards", "3", "--no-wait")
	s.join("a", "ingest")
	s.join("b", "ingest")
	s.still = newCampaign(t, s.servers[0], "2023-10-15", 10_000)
	s.settle()
	for _, c := range []*campaign{first, second, s.still} {
		s.refresh(c)
	}
	s.load = startLoad(t, s.servers, first, second)

	for _, step := range []struct {
		name string
		run  func()
	}{
		{"a node joins", s.joinWithEmptyDisk},
		{"a writer is removed", s.removeWhileInUse},
		{"a writer crashes and restarts", s.restartWriter},
		{"a writer is killed", s.killWriter},
		{"a writer is frozen", s.freezeWriter},
		{"the master is killed", s.killMaster},
		{"a schema job fails", s.failSchemaJob},
		{"a schema job passes a node by", s.migrateWithNodeDown},
		{"garbage is collected", s.collectGarbage},
		{"a student is erased", s.erase},
	} {
		started := time.Now()
		step.run()
		s.awaitFreshReports()
		if strings.Contains(step.name, "writer") || strings.Contains(step.name, "master") {
			s.run("reconcile", "--all") // now, since a later refill would hide any damage
		}
		t.Logf("%s: done after %.1f s", step.name, time.Since(started).Seconds())
	}
	s.compareWithShards()
}

func (s *site) measured(what string, since time.Time) {
	s.t.Helper()
	s.t.Logf("    %s: %.2f s", what, time.Since(since).Seconds())
}

func (s *site) refresh(c *campaign) {
	s.t.Helper()
	eventually(s.t, func(t *assert.CollectT) {
		_, err := pb.NewReportServiceClient(s.servers[0].Admin).RefreshReport(s.t.Context(), &pb.RefreshReportRequest{CampaignId: c.id})
		require.NoError(t, err)
	})
}

// stillReport leaves out when the snapshot was made.
func (s *site) stillReport() string {
	report := s.run("report", "--campaign", fmt.Sprint(s.still.id), "--by", "class,item", "--format", "csv")
	return regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`).ReplaceAllString(report, "")
}

// reportsOn counts the pieces of snapshots that a node has read.
func (s *site) reportsOn(t require.TestingT, name string) uint64 {
	return ask[uint64](t, s, name, "SELECT sum(value) FROM system.events WHERE event = 'ParquetReadRowGroups'")
}

func (s *site) joinWithEmptyDisk() {
	t := s.t
	status, report, stored := s.settle(), s.stillReport(), s.storedShards()
	t.Logf("    a node with an empty disk has its tables: %.2f s", s.join("c", "reports").Seconds())

	eventually(t, func(t *assert.CollectT) { require.Positive(t, s.reportsOn(t, "c")) })
	assert.Equal(t, report, s.stillReport())
	still := shardOf(status, s.still)
	assert.EqualValues(t, s.still.students, ask[uint64](t, s, "c", "SELECT count() FROM "+still.GetTable()+" FINAL"))

	assert.ElementsMatch(t, prefixesOf(status), slices.Collect(maps.Keys(s.storedShards())))
	eventually(t, func(t *assert.CollectT) { // a merge holds its rows twice for a while
		require.LessOrEqual(t, s.storedShards()[still.GetPrefix()], stored[still.GetPrefix()])
	})
	var local int64
	require.NoError(t, fs.WalkDir(os.DirFS(s.nodes["c"].Dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if info, statErr := entry.Info(); statErr == nil && !entry.IsDir() {
			local += info.Size()
		}
		return err
	}))
	assert.Less(t, local, stored[still.GetPrefix()]/4, "the node keeps no copy either")
}

// The node that goes answers every report, and writes a shard as well.
func (s *site) removeWhileInUse() {
	t := s.t
	before := s.settle()
	shard := shardOf(before, s.busy[0])
	s.run("cluster", "pin-writer", fmt.Sprint(shard.GetNumber()), "c")
	require.Equal(t, "c", shardOf(s.status(t), s.busy[0]).GetWriter())
	s.awaitFreshReports()

	started := time.Now()
	s.run("cluster", "remove-node", "c")
	s.measured("a writer has handed over and left", started)
	assert.Zero(t, ask[uint64](t, s, "c", "SELECT count() FROM system.tables WHERE engine = 'ReplacingMergeTree'"))
	s.nodes["c"].Kill()
	after := s.settle()
	assert.Len(t, after.GetNodes(), 2)
	assert.Equal(t, prefixesOf(before), prefixesOf(after), "a planned handover keeps the prefix")
	s.awaitFreshReports()
	s.join("c", "reports")
}

// awaitReplacement returns once the shard has a new prefix on another node, and fresh reports come from it.
func (s *site) awaitReplacement(failed *pb.AnalyticsShard, since time.Time) {
	s.t.Helper()
	// The log tells sooner than the status does, which waits for a frozen node.
	eventually(s.t, func(t *assert.CollectT) {
		require.Regexp(t, "change=take_over .*prefix="+path.Base(failed.GetPrefix()), s.servers[0].Log()+s.servers[1].Log())
	})
	s.measured("it is replaced", since)
	s.awaitFreshReports()
	s.measured("reports are fresh again", since)
	now := s.status(s.t).GetShards()[failed.GetNumber()]
	require.NotEqual(s.t, failed.GetWriter(), now.GetWriter())
	require.NotEqual(s.t, failed.GetPrefix(), now.GetPrefix())
	require.Greater(s.t, now.GetEpoch(), failed.GetEpoch())
}

// Only the engine is killed, which its node restarts well within failover_after.
func (s *site) restartWriter() {
	before := s.settle()
	s.nodes[shardOf(before, s.busy[0]).GetWriter()].KillEngine()
	s.awaitFreshReports()
	assert.Equal(s.t, prefixesOf(before), prefixesOf(s.settle()))
}

func (s *site) killWriter() {
	shard := shardOf(s.settle(), s.busy[0])
	s.nodes[shard.GetWriter()].Kill()
	s.awaitReplacement(shard, time.Now())
	assert.Regexp(s.t, `(?m)^`+shard.GetWriter()+` +ingest +\S+ +down`, s.run("cluster", "list"))
	metrics := s.metrics()
	assert.Contains(s.t, metrics, `fitledger_cluster_node_up{group="ingest",node="`+shard.GetWriter()+`"} 0`)
	assert.Contains(s.t, metrics, `fitledger_cluster_node_up{group="reports",node="c"} 1`)
	assert.Regexp(s.t, `(?m)^fitledger_cluster_takeovers_total [1-9]`, metrics)
	alerts, err := os.ReadFile("../../deploy/alerts.yaml")
	require.NoError(s.t, err)
	manual, err := os.ReadFile("../../docs/operators/monitoring.md")
	require.NoError(s.t, err)
	for _, name := range regexp.MustCompile(`fitledger_cluster_\w+`).FindAllString(string(alerts)+metrics, -1) {
		assert.Contains(s.t, metrics, "# TYPE "+name+" ")
		assert.Contains(s.t, string(manual), "`"+name+"`")
	}
	s.nodes[shard.GetWriter()].Restart()
}

func (s *site) metrics() string {
	response, err := http.Get("http://" + s.servers[1].Config.Metrics + "/metrics")
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return string(text)
}

func (s *site) freezeWriter() {
	shard := shardOf(s.settle(), s.busy[1])
	s.nodes[shard.GetWriter()].Signal(syscall.SIGSTOP)
	s.awaitReplacement(shard, time.Now())
	s.nodes[shard.GetWriter()].Signal(syscall.SIGCONT)
	s.awaitTables(s.settle())
}

func (s *site) killMaster() {
	t := s.t
	var dead string
	eventually(t, func(t *assert.CollectT) {
		dead = s.status(t).GetMaster()
		require.NotEmpty(t, dead)
	})
	if lastMastered(s.servers[0]) > lastMastered(s.servers[1]) {
		s.servers = []*proctest.Server{s.servers[1], s.servers[0]}
	}
	s.use(s.servers[0])
	s.servers[1].Kill()
	killed := time.Now()
	eventually(t, func(t *assert.CollectT) { require.NotContains(t, []string{"", dead}, s.status(t).GetMaster()) })
	s.measured("the other server is master", killed)

	// That is too quick to show what goes on meanwhile, so the dead server gets its lease back for a while.
	catalog, err := testenv.Open(s.servers[0].Config.Catalog)
	require.NoError(t, err)
	defer catalog.Close()
	lend := func(until int64) {
		_, err := catalog.Exec("UPDATE leases SET holder = ?, expires_at = ? WHERE name = 'cluster'", dead, until)
		require.NoError(t, err)
	}
	const deposed = `msg="another server took a lease" lease=cluster`
	times := strings.Count(s.servers[0].Log(), deposed)
	lend(math.MaxInt64 / 2048)
	eventually(t, func(t *assert.CollectT) { require.Greater(t, strings.Count(s.servers[0].Log(), deposed), times) })
	shard := shardOf(s.status(t), s.busy[0])
	s.run("cluster", "pin-writer", fmt.Sprint(shard.GetNumber()), "c", "--no-wait")
	s.awaitFreshReports()
	require.Equal(t, shard.GetWriter(), shardOf(s.status(t), s.busy[0]).GetWriter(), "a change waits for a master")

	lend(0)
	eventually(t, func(t *assert.CollectT) { require.Equal(t, "c", shardOf(s.status(t), s.busy[0]).GetWriter()) })
	s.run("cluster", "pin-writer", fmt.Sprint(shard.GetNumber()))
	require.NoError(t, s.servers[1].Restart(t.Context()))
	s.use(s.servers...)
}

// lastMastered returns the time stamp of the server's last line about becoming the master.
func lastMastered(server *proctest.Server) (stamp string) {
	for line := range strings.Lines(server.Log()) {
		if strings.Contains(line, "is now the analytics cluster's master") {
			stamp, _, _ = strings.Cut(line, " ")
		}
	}
	return stamp
}

func (s *site) failSchemaJob() {
	t := s.t
	before := s.settle()
	// A job's id is its position in the log, so these are the names that its second table may get.
	squat := func(statement string) {
		for job := before.GetLogPosition() + 1; job < before.GetLogPosition()+10; job++ {
			s.execute("c", fmt.Sprintf(statement, fmt.Sprintf("fitledger_cluster.scorecards_%d_1", job)))
		}
	}
	squat("CREATE TABLE %s (x UInt8) ENGINE = Null")
	output, err := s.servers[0].Command(t.Context(), "cluster", "migrate", "--compression", "zstd")
	require.NoError(t, err)
	require.NotZero(t, output.Exit)
	assert.Regexp(t, `was rolled back: node c cannot create scorecards_\d+_1: .*already exists`, output.Stderr)

	after := s.settle()
	assert.Equal(t, prefixesOf(before), prefixesOf(after))
	assert.Equal(t, pb.SchemaJobState_SCHEMA_JOB_STATE_ROLLED_BACK, after.GetSchemaJobs()[0].GetState())
	s.awaitTables(before)
	squat("DROP TABLE %s") // which fails if the cluster has touched what is not its own
}

// The node is the only one of the read group, so the others answer the reports meanwhile.
func (s *site) migrateWithNodeDown() {
	t := s.t
	report := s.stillReport()
	s.nodes["c"].Kill()
	started := time.Now()
	s.run("cluster", "migrate", "--shards", "2", "--compression", "zstd")
	s.measured("the job has switched", started)
	s.nodes["c"].Restart()

	status := s.settle()
	require.Len(t, status.GetShards(), 2)
	table := shardOf(status, s.still).GetTable()
	assert.Contains(t, ask[string](t, s, "c", "SHOW CREATE TABLE "+table), "ZSTD")
	assert.EqualValues(t, s.still.students, ask[uint64](t, s, "c", fmt.Sprintf("SELECT count() FROM %s FINAL WHERE campaign = %d", table, s.still.id)))
	s.refresh(s.still)
	assert.Equal(t, report, s.stillReport())
}

func (s *site) collectGarbage() {
	t := s.t
	const neighbour = "tests/another-deployment/shards/0_abc/part"
	_, err := s.bucket.Client.PutObject(t.Context(), s.bucket.Name, neighbour, strings.NewReader("x"), 1, minio.PutObjectOptions{})
	require.NoError(t, err)
	status := s.settle()
	eventually(t, func(t *assert.CollectT) {
		require.ElementsMatch(t, append(prefixesOf(status), path.Dir(neighbour)+"/"), slices.Collect(maps.Keys(s.storedShards())))
	})
	s.awaitTables(status)
	assert.Empty(t, s.status(t).GetRetiredPrefixes())

	// A node that restarts has nothing but the bucket to go by.
	s.nodes["c"].Restart()
	table := shardOf(s.settle(), s.still).GetTable()
	assert.EqualValues(t, firstJump*s.still.students, ask[int64](t, s, "c",
		fmt.Sprintf("SELECT sum(countEqual(results.value, %d)) * %d::Int64 FROM %s FINAL WHERE campaign = %d", 100*firstJump, firstJump, table, s.still.id)))
}

func (s *site) erase() {
	t := s.t
	results, err := s.still.jumps(t.Context(), s.servers[0])
	require.NoError(t, err)
	student, shard := fitness.DataID(results[0].GetDataId()).Card().Student(), shardOf(s.settle(), s.still)
	// Without FINAL a reader shows every version that the bucket has.
	values := fmt.Sprintf("SELECT count() FROM %s WHERE student = %d AND arraySum(results.value) > 0", shard.GetTable(), student)
	require.Positive(t, ask[uint64](t, s, "c", values))
	snapshots := path.Join(shard.GetPrefix(), "../../snapshots", fmt.Sprint(s.still.id, "_"))
	old := s.bucket.Objects(t, snapshots)
	require.NotEmpty(t, old)

	s.run("student", "erase", "--student", fmt.Sprint(student), "--yes")
	s.still.students--
	for key := range s.bucket.Objects(t, snapshots) {
		assert.NotContains(t, old, key)
	}
	s.nodes["c"].Restart()
	s.settle()
	assert.Zero(t, ask[uint64](t, s, "c", values))
}

func (s *site) compareWithShards() {
	t := s.t
	s.end()
	for _, c := range append(s.busy, s.still) {
		// An export reads the shards themselves.
		records, err := csv.NewReader(strings.NewReader(s.run("export", "--campaign", fmt.Sprint(c.id)))).ReadAll()
		require.NoError(t, err)
		var students, corrections int64
		for _, record := range records {
			if record[slices.Index(records[0], "item")] == item {
				jump, err := strconv.ParseInt(record[slices.Index(records[0], "value")], 10, 64)
				require.NoError(t, err)
				students, corrections = students+1, corrections+jump-firstJump
			}
		}
		assert.EqualValues(t, c.students, students)
		assert.Equal(t, c.sent.Load(), corrections)
		s.refresh(c)
		for _, server := range s.servers {
			reported, err := c.corrections(t.Context(), server)
			require.NoError(t, err)
			assert.Equal(t, corrections, reported)
		}
		s.run("reconcile", "--campaign", fmt.Sprint(c.id))
		t.Logf("campaign %d: %d corrections", c.id, corrections)
	}
	t.Logf("%d reports checked", s.reports.Load())
	said := s.servers[0].Log() + s.servers[1].Log() + s.run("cluster", "list")
	assert.NotContains(t, said, proctest.NodePassword)
	assert.NotContains(t, said, s.bucket.Storage.SecretAccessKey[:16])
}
