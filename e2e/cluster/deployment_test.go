//go:build unix

package cluster_test

import (
	"database/sql"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/operations/cluster"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	// waitTimeout limits every wait for something that must happen. Only a failing test reaches it.
	waitTimeout  = 5 * time.Minute
	pollInterval = 250 * time.Millisecond

	gracePeriod = 5 * time.Second

	// shortTimeoutsVariable selects the failover and lease times that docs/performance.md reports on.
	shortTimeoutsVariable = "FITLEDGER_TEST_SHORT_TIMEOUTS"
)

// eventually waits until check passes. It stops the test early if a background client has already failed it.
func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, func(collect *assert.CollectT) {
		if !t.Failed() {
			check(collect)
		}
	}, waitTimeout, pollInterval)
	if t.Failed() {
		t.FailNow()
	}
}

// deployment is two servers, the cluster's nodes and the bucket. Commands go to the first server.
type deployment struct {
	*load
	t       *testing.T
	bucket  *testenv.Bucket
	servers []*proctest.Server
	nodes   map[string]*proctest.Node
	// idleCampaign is a larger campaign that no client writes to, so its data reaches a new prefix only by a refill.
	idleCampaign *campaign
}

func startDeployment(t *testing.T) *deployment {
	t.Helper()
	mysql := testenv.MySQL(t)
	d := &deployment{t: t, bucket: testenv.StartBucket(t), nodes: map[string]*proctest.Node{}}
	cfg := proctest.Config()
	cfg.Catalog, cfg.Shards = mysql.NewDatabase(t), []config.Database{{Name: "s1", DSN: mysql.NewDatabase(t)}, {Name: "s2", DSN: mysql.NewDatabase(t)}}
	cfg.Cluster.Storage, cfg.Cluster.GracePeriod = cluster.Storage(d.bucket.Storage), gracePeriod
	// The test keeps the default timeouts, because with shorter ones a healthy process on a busy machine looks dead.
	cfg.LeaseDuration = config.Default().LeaseDuration
	if os.Getenv(shortTimeoutsVariable) != "" {
		cfg.Cluster.FailoverAfter, cfg.LeaseDuration = 5*time.Second, 2*time.Second
	}
	d.servers = []*proctest.Server{proctest.Start(t, cfg), proctest.Start(t, cfg)}
	return d
}

func (d *deployment) run(args ...string) string {
	d.t.Helper()
	return d.servers[0].MustRun(d.t, args...)
}

// addNode starts a node with an empty disk, adds it to the cluster, and returns how long it took to get all its
// tables.
func (d *deployment) addNode(name, group string) time.Duration {
	d.t.Helper()
	d.nodes[name] = proctest.StartNode(d.t)
	started := time.Now()
	d.run("cluster", "add-node", name, "--group", group, "--dsn", d.nodes[name].DSN)
	return time.Since(started)
}

func (d *deployment) status(t require.TestingT) *pb.Cluster {
	status, err := pb.NewClusterServiceClient(d.servers[0].Admin).GetCluster(d.t.Context(), &pb.GetClusterRequest{})
	require.NoError(t, err)
	return status
}

// shardOf returns the analytics shard that stores a campaign.
func shardOf(status *pb.Cluster, c *campaign) *pb.AnalyticsShard {
	return status.GetShards()[int(c.id)%len(status.GetShards())]
}

// awaitHealthy waits until every node and shard is ready, every ingest node writes a shard, and no other node does.
func (d *deployment) awaitHealthy() (status *pb.Cluster) {
	d.t.Helper()
	eventually(d.t, func(t *assert.CollectT) {
		status = d.status(t)
		require.NotEmpty(t, status.GetShards())
		shardsByWriter := map[string]int{}
		for _, shard := range status.GetShards() {
			require.Equal(t, pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_READY, shard.GetState(), "%v", status)
			shardsByWriter[shard.GetWriter()]++
		}
		for _, n := range status.GetNodes() {
			require.Equal(t, pb.NodeState_NODE_STATE_READY, n.GetState(), "%v", status)
			require.Equal(t, n.GetGroup() == "ingest", shardsByWriter[n.GetName()] > 0, "%v", status)
		}
	})
	return status
}

func prefixesOf(status *pb.Cluster) (prefixes []string) {
	for _, shard := range status.GetShards() {
		prefixes = append(prefixes, shard.GetPrefix())
	}
	return prefixes
}

// bytesByPrefix returns the size of each shard prefix in the bucket.
func (d *deployment) bytesByPrefix() map[string]int64 {
	sizes := map[string]int64{}
	for key, size := range d.bucket.Objects(d.t, "") {
		if folders := strings.SplitAfter(key, "/"); len(folders) > 4 && folders[2] == "shards/" {
			sizes[strings.Join(folders[:4], "")] += size
		}
	}
	return sizes
}

func (d *deployment) withNodeDB(t require.TestingT, name string, use func(*sql.DB)) {
	db, err := testenv.Open(d.nodes[name].DSN)
	require.NoError(t, err)
	defer db.Close()
	use(db)
}

func (d *deployment) execOnNode(name, statement string) {
	d.withNodeDB(d.t, name, func(db *sql.DB) {
		_, err := db.Exec(statement)
		require.NoError(d.t, err)
	})
}

func queryNode[T any](t require.TestingT, d *deployment, name, query string) (value T) {
	d.withNodeDB(t, name, func(db *sql.DB) { require.NoError(t, db.QueryRow(query).Scan(&value)) })
	return value
}

// awaitTables waits until every node has exactly the tables that status lists, and each shard has one writer table.
func (d *deployment) awaitTables(status *pb.Cluster) {
	d.t.Helper()
	var want []string
	for _, shard := range status.GetShards() {
		want = append(want, shard.GetTable())
	}
	eventually(d.t, func(t *assert.CollectT) {
		const tables = "FROM system.tables WHERE database = 'fitledger_cluster' AND engine = 'ReplacingMergeTree' AND "
		var writers uint64
		for _, name := range slices.Sorted(maps.Keys(d.nodes)) {
			require.ElementsMatch(t, want, queryNode[[]string](t, d, name, "SELECT groupArray(database || '.' || name) "+tables+"name NOT LIKE 'writer%'"), name)
			writers += queryNode[uint64](t, d, name, "SELECT count() "+tables+"name LIKE 'writer%'")
		}
		require.EqualValues(t, len(want), writers)
	})
}

// withoutMaster calls work while no server is the master. It gives the master's lease to a server that does not exist.
func (d *deployment) withoutMaster(work func()) {
	d.t.Helper()
	lease := d.servers[0].Config.LeaseDuration
	catalog, err := testenv.Open(d.servers[0].Config.Catalog)
	require.NoError(d.t, err)
	defer catalog.Close()
	stepDowns := func() int { return strings.Count(d.serverLogs(), `msg="another server took a lease" lease=cluster`) }

	before := stepDowns()
	_, err = catalog.Exec("UPDATE leases SET holder = 'nobody', expires_at = ? WHERE name = 'cluster'", time.Now().Add(lease).UnixMicro())
	require.NoError(d.t, err)
	testenv.KeepRenewing(d.t, catalog, "leases", "expires_at", "name = 'cluster'", lease)
	eventually(d.t, func(t *assert.CollectT) { require.Greater(t, stepDowns(), before) })
	work()
	_, err = catalog.Exec("UPDATE leases SET expires_at = 0 WHERE name = 'cluster'")
	require.NoError(d.t, err)
}

func (d *deployment) serverLogs() string { return d.servers[0].Log() + d.servers[1].Log() }
