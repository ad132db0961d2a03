package upgrade_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/operations/cluster"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// A fixture's "cluster" folder has the commit log that the release wrote after an analytics cluster was added to the
// SQLite deployment. The fixture omits the files in the bucket, which are binary.
const (
	commitLogFile = "cluster_log.sql"
	// nodeAddress is the placeholder for every node's host and port in the log.
	nodeAddress = "ADDRESS OF A NODE"
)

func TestUpgradeKeepsTheClustersCommitLog(t *testing.T) {
	t.Parallel()
	for _, folder := range fixtureFolders(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			// Nothing listens on this address, so the nodes and the bucket are down. The response can come only from
			// the log.
			unused, release, err := testenv.ReserveAddr(t.Context())
			require.NoError(t, err)
			t.Cleanup(release)
			d := loadWithCluster(t, folder, cluster.Storage{
				URL: "http://" + unused + "/fitledger/tests", Region: "us-east-1", AccessKeyID: "key", SecretAccessKey: "secret",
			})
			recorded := readRecording(t, filepath.Join(folder, "cluster"))
			shift := shiftSince(recorded.DumpTime)
			insert, err := os.ReadFile(filepath.Join(folder, "cluster", commitLogFile))
			require.NoError(t, err)
			catalog := d.databases["catalog"]
			catalog.exec("%s", strings.ReplaceAll(string(insert), nodeAddress, unused))
			catalog.shiftTimes("cluster_log", shift)
			catalog.exec("INSERT INTO leases (name, holder, expires_at) VALUES ('cluster', '', 0)")
			d.pauseWork()

			d.start()
			for _, c := range recorded.WhilePaused {
				d.replay(c, recorded.Tokens, shift)
			}
		})
	}
}

func loadWithCluster(t *testing.T, folder string, storage cluster.Storage) *deployment {
	t.Helper()
	d := newDeployment(t, testenv.SQLite)
	d.config.ClickHouse.DSN, d.config.Cluster.Storage = "", storage
	d.config.Cluster.FailoverAfter = 3 * time.Second
	delete(d.databases, "clickhouse")
	sqlite := filepath.Join(folder, testenv.SQLite.Name)
	d.load(sqlite, readRecording(t, sqlite).DumpTime)
	return d
}

func recordCommitLog(t *testing.T, folder string) {
	r := &recorder{deployment: loadWithCluster(t, folder, cluster.Storage(testenv.StartBucket(t).Storage))}
	r.tokens = map[string]string{"admin": r.config.AdminToken}
	r.start()
	r.changeCluster()
	r.restartPaused()

	folder = filepath.Join(folder, "cluster")
	require.NoError(t, os.MkdirAll(folder, 0o755))
	insert := regexp.MustCompile(`127\.0\.0\.1:\d+`).ReplaceAllString(r.databases["catalog"].insertStatement("cluster_log"), nodeAddress)
	require.NoError(t, os.WriteFile(filepath.Join(folder, commitLogFile), []byte(insert+";\n"), 0o644))
	recorded := recording{DumpTime: time.Now().UTC(), Tokens: r.tokens}

	r.unstable = regexp.MustCompile(`^address$`)
	cluster := r.get("admin", "/v1/cluster")
	for _, live := range append(cluster.list("nodes"), cluster.list("shards")...) {
		delete(live, "state")
		delete(live, "problem")
		delete(live, "localized_problem")
	}
	recorded.WhilePaused = r.calls
	recorded.write(t, folder)
}

// changeCluster adds nodes, moves a writer, loses a writer, and finishes and cancels schema jobs.
func (r *recorder) changeCluster() {
	awaitReady := func(what string, reached func(cluster object) bool) {
		r.await(what, func() bool {
			cluster := r.admin("GET /v1/cluster", "")
			shards, jobs := cluster.list("shards"), cluster.list("schema_jobs")
			return len(shards) > 0 && countWhere(shards, "state", "ANALYTICS_SHARD_STATE_READY") == len(shards) &&
				jobs[0].text("end_time") != "" && reached(cluster)
		})
	}
	nodes := map[string]*proctest.Node{}
	for _, name := range []string{"a", "b", "c"} {
		nodes[name] = proctest.StartNode(r.t)
		r.admin("POST /v1/cluster/nodes", fmt.Sprintf(`{"name": %q, "group": "ingest", "dsn": %q}`, name, nodes[name].DSN))
	}
	awaitReady("the first tables", func(object) bool { return true })
	r.admin("POST /v1/cluster/schema-jobs", `{"shard_count": 2, "compression": "COMPRESSION_ZSTD"}`)
	awaitReady("the new tables", func(cluster object) bool { return len(cluster.list("shards")) == 2 })
	cancelled := r.admin("POST /v1/cluster/schema-jobs", `{"shard_count": 3}`)
	r.admin("POST /v1/cluster/schema-jobs/"+cancelled.text("id")+":cancel", "{}")

	r.admin("POST /v1/cluster/shards/0:pinWriter", `{"node": "c"}`)
	r.admin("POST /v1/cluster/shards/1:pinWriter", `{"node": "b"}`)
	awaitReady("the pinned writers", func(cluster object) bool {
		shards := cluster.list("shards")
		return shards[0].text("writer") == "c" && shards[1].text("writer") == "b"
	})
	nodes["c"].Kill()
	awaitReady("a takeover", func(cluster object) bool { return cluster.number("takeovers") > 0 })
	r.admin("DELETE /v1/cluster/nodes/c", "")
	awaitReady("a node to leave", func(cluster object) bool { return len(cluster.list("nodes")) == 2 })
}
