//go:build unix

package cluster_test

import (
	"database/sql"
	"maps"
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
	// patience bounds every wait for something that must happen. Only a failing test uses it up.
	patience = 2 * time.Minute
	poll     = 250 * time.Millisecond

	failoverAfter = 5 * time.Second
	gracePeriod   = 5 * time.Second
)

// eventually also ends the test once a client has failed it.
func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, func(collect *assert.CollectT) {
		if !t.Failed() {
			check(collect)
		}
	}, patience, poll)
	if t.Failed() {
		t.FailNow()
	}
}

// site is two servers, the nodes and the bucket. Commands go to the first server.
type site struct {
	*load
	t       *testing.T
	bucket  *testenv.Bucket
	servers []*proctest.Server
	nodes   map[string]*proctest.Node
	// still is a larger campaign that nobody writes, so only a refill can carry it into a new prefix.
	still *campaign
}

func startSite(t *testing.T) *site {
	t.Helper()
	mysql := testenv.MySQL(t)
	s := &site{t: t, bucket: testenv.StartBucket(t), nodes: map[string]*proctest.Node{}}
	cfg := proctest.Config()
	cfg.Catalog, cfg.Shards = mysql.NewDatabase(t), []config.Database{{Name: "s1", DSN: mysql.NewDatabase(t)}, {Name: "s2", DSN: mysql.NewDatabase(t)}}
	cfg.Cluster.Storage, cfg.Cluster.FailoverAfter, cfg.Cluster.GracePeriod = cluster.Storage(s.bucket.Storage), failoverAfter, gracePeriod
	s.servers = []*proctest.Server{proctest.Start(t, cfg), proctest.Start(t, cfg)}
	return s
}

func (s *site) run(args ...string) string {
	s.t.Helper()
	return s.servers[0].MustRun(s.t, args...)
}

// join starts a node with an empty disk, and returns how long it then takes to get all its tables.
func (s *site) join(name, group string) time.Duration {
	s.t.Helper()
	s.nodes[name] = proctest.StartNode(s.t)
	started := time.Now()
	s.run("cluster", "add-node", name, "--group", group, "--dsn", s.nodes[name].DSN)
	return time.Since(started)
}

func (s *site) status(t require.TestingT) *pb.Cluster {
	status, err := pb.NewClusterServiceClient(s.servers[0].Admin).GetCluster(s.t.Context(), &pb.GetClusterRequest{})
	require.NoError(t, err)
	return status
}

// shardOf returns the analytics shard that holds a campaign.
func shardOf(status *pb.Cluster, c *campaign) *pb.AnalyticsShard {
	return status.GetShards()[int(c.id)%len(status.GetShards())]
}

// settle waits until every node and shard is ready, and the ingest nodes share the writing evenly.
func (s *site) settle() (status *pb.Cluster) {
	s.t.Helper()
	eventually(s.t, func(t *assert.CollectT) {
		status = s.status(t)
		require.NotEmpty(t, status.GetShards())
		written := map[string]int{}
		for _, shard := range status.GetShards() {
			require.Equal(t, pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_READY, shard.GetState(), "%v", status)
			written[shard.GetWriter()]++
		}
		for _, n := range status.GetNodes() {
			require.Equal(t, pb.NodeState_NODE_STATE_READY, n.GetState(), "%v", status)
			require.Equal(t, n.GetGroup() == "ingest", written[n.GetName()] > 0, "%v", status)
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

// storedShards returns the bytes under each prefix that the bucket has.
func (s *site) storedShards() map[string]int64 {
	bytes := map[string]int64{}
	for key, size := range s.bucket.Objects(s.t, "") {
		if folders := strings.SplitAfter(key, "/"); len(folders) > 4 && folders[2] == "shards/" {
			bytes[strings.Join(folders[:4], "")] += size
		}
	}
	return bytes
}

func (s *site) onNode(t require.TestingT, name string, use func(*sql.DB)) {
	db, err := testenv.Open(s.nodes[name].DSN)
	require.NoError(t, err)
	defer db.Close()
	use(db)
}

func (s *site) execute(name, statement string) {
	s.onNode(s.t, name, func(db *sql.DB) {
		_, err := db.Exec(statement)
		require.NoError(s.t, err)
	})
}

func ask[T any](t require.TestingT, s *site, name, query string) (answer T) {
	s.onNode(t, name, func(db *sql.DB) { require.NoError(t, db.QueryRow(query).Scan(&answer)) })
	return answer
}

// awaitTables returns once every node has the status's tables, and no other table over the bucket.
func (s *site) awaitTables(status *pb.Cluster) {
	s.t.Helper()
	var want []string
	for _, shard := range status.GetShards() {
		want = append(want, shard.GetTable())
	}
	eventually(s.t, func(t *assert.CollectT) {
		const tables = "FROM system.tables WHERE database = 'fitledger_cluster' AND engine = 'ReplacingMergeTree' AND "
		var writers uint64
		for _, name := range slices.Sorted(maps.Keys(s.nodes)) {
			require.ElementsMatch(t, want, ask[[]string](t, s, name, "SELECT groupArray(database || '.' || name) "+tables+"name NOT LIKE 'writer%'"), name)
			writers += ask[uint64](t, s, name, "SELECT count() "+tables+"name LIKE 'writer%'")
		}
		require.EqualValues(t, len(want), writers)
	})
}
