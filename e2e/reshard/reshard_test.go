//go:build unix

// Package reshard_test grows and shrinks deployments of real server processes.
package reshard_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// bucketsAndRows returns how many buckets each authoritative shard owns, and the total number of rows on those shards.
func bucketsAndRows(t *testing.T, s *proctest.Server) (owned map[string]int32, rows int64) {
	t.Helper()
	list, err := pb.NewShardServiceClient(s.Admin).ListShards(t.Context(), &pb.ListShardsRequest{})
	require.NoError(t, err)
	owned = map[string]int32{}
	for _, shard := range list.GetShards() {
		if shard.GetTier() == pb.ShardTier_SHARD_TIER_SHARDS {
			owned[shard.GetName()], rows = shard.GetBuckets(), rows+shard.GetRows()
		}
	}
	return owned, rows
}

// Three servers run. The one that takes the rebalance job is the mover, and the test kills it during the pause of a
// move. The clients use the other two.
func TestGrowAndShrinkUnderLoad(t *testing.T) {
	ctx, engine := t.Context(), testenv.MySQL(t)
	cfg := proctest.Config()
	// With a short lease on a busy machine, another server could take the job before the test kills the mover.
	cfg.ClickHouse.DSN, cfg.LeaseDuration = testenv.ClickHouse(t), config.Default().LeaseDuration
	cfg.Shards = []config.Database{{Name: "s1", DSN: engine.NewDatabase(t)}, {Name: "s2", DSN: engine.NewDatabase(t)}}
	catalogDSN, thirdShardDSN := engine.NewDatabase(t), engine.NewDatabase(t)
	var servers []*proctest.Server
	var proxies []*proctest.Proxy
	for range 3 {
		proxy := proctest.StartProxy(t, catalogDSN)
		cfg.Catalog = proxy.DSN
		proxies, servers = append(proxies, proxy), append(servers, proctest.Start(t, cfg))
	}
	catalog, err := store.OpenCatalog(ctx, catalogDSN)
	require.NoError(t, err)
	defer catalog.Close()
	before, err := catalog.ShardMap(ctx, 0)
	require.NoError(t, err)

	clients := startLoad(t, servers[0], servers[1], 600)
	servers[0].MustRun(t, "shard", "add", "s3", "--dsn", thirdShardDSN)
	assert.Regexp(t, `shards +s[12] +s3 +17[01] buckets`, servers[1].MustRun(t, "shard", "rebalance", "--dry-run"))

	// To find out which server is the mover, the proxies block the first write of a move to the shard map. MySQL soon
	// ends a blocked transaction, so the test waits for the clients' calls in flight before it starts the job.
	moverIndex, unblockMover := make(chan int, 1), make(chan struct{})
	var once sync.Once
	for i, proxy := range proxies {
		proxy.Before(string(store.Copying), func() { once.Do(func() { moverIndex <- i; <-unblockMover }) })
	}
	var started *pb.RebalanceShardsResponse
	var mover *proctest.Server
	var proxy *proctest.Proxy
	clients.redirect(func() []*proctest.Server {
		started, err = pb.NewShardServiceClient(servers[2].Admin).RebalanceShards(ctx, &pb.RebalanceShardsRequest{})
		require.NoError(t, err)
		index := receive(t, "a server to start moving buckets", moverIndex)
		mover, proxy = servers[index], proxies[index]
		servers = slices.Delete(servers, index, index+1)
		return servers
	})
	countMoved := func() (count int) {
		current, err := catalog.ShardMap(ctx, 0)
		if !assert.NoError(t, err) {
			return 0
		}
		for bucket, owner := range current.Shards.Owners {
			if owner != before.Shards.Owners[bucket] {
				count++
			}
		}
		return count
	}
	// The mover is killed as it switches a batch to the new shard, after an earlier batch has moved.
	killed := make(chan int, 1)
	var killAfterFirstBatch func()
	killAfterFirstBatch = func() {
		movedAtKill := countMoved() // counted first, because the server that takes over may finish quickly
		if movedAtKill == 0 {
			proxy.Before(string(store.Switched), killAfterFirstBatch)
			return
		}
		mover.Kill()
		proxy.Drop()
		killed <- movedAtKill
	}
	proxy.Before(string(store.Switched), killAfterFirstBatch)
	close(unblockMover)
	require.Less(t, receive(t, "the mover to reach its second batch", killed), 341)

	servers[0].MustRun(t, "job", "watch", fmt.Sprint(started.GetJob().GetId()))
	assert.Equal(t, 341, countMoved(), "exactly a third of the buckets must move")

	servers[1].MustRun(t, "shard", "spread", "--campaign", clients.campaignID(), "--views", "3")
	servers[0].MustRun(t, "shard", "drain", "s1")
	assert.Contains(t, servers[1].MustRun(t, "shard", "list"), "campaign 1 is spread over s2, s3")
	clients.stopAndVerify(servers[1])
	owned, rows := bucketsAndRows(t, servers[0])
	assert.Equal(t, map[string]int32{"s2": 512, "s3": 512}, owned)
	assert.Equal(t, clients.students.Load(), rows, "no row may be stored twice")

	require.NoError(t, mover.Restart(ctx), "a server must start even if its configuration names a drained shard")
	address, err := url.Parse(thirdShardDSN)
	require.NoError(t, err)
	if password, set := address.User.Password(); set {
		for _, s := range append(servers, mover) {
			assert.NotContains(t, s.Log()+s.MustRun(t, "shard", "list")+s.MustRun(t, "job", "show", fmt.Sprint(started.GetJob().GetId())), password)
		}
	}
}

func TestDefaultDataDirectoryMovesToMySQL(t *testing.T) {
	ctx, engine := t.Context(), testenv.MySQL(t)
	catalog, shard := engine.NewDatabase(t), engine.NewDatabase(t)
	s := proctest.Start(t, proctest.Config())
	clients := startLoad(t, s, s, 300)
	s.MustRun(t, "shard", "add", "main", "--dsn", shard)
	s.MustRun(t, "shard", "drain", datadir.ShardName)
	clients.stopAndVerify(s)
	exported := s.MustRun(t, "export", "--campaign", clients.campaignID())

	moveCatalog := func() proctest.Output {
		output, err := proctest.Run(ctx, []string{"FITLEDGER_NEW_DSN=" + catalog}, "catalog", "move", "--data", s.Config.Data)
		require.NoError(t, err)
		return output
	}
	assert.Contains(t, moveCatalog().Stderr, "every server must be stopped")
	require.NoError(t, s.Terminate())
	output := moveCatalog()
	require.Zero(t, output.Exit, output.Stderr)
	require.ErrorContains(t, s.Restart(ctx), "this catalog has moved")

	for _, file := range []string{datadir.CatalogFile, datadir.ShardFile, datadir.ViewsFile} {
		require.NoError(t, os.Remove(filepath.Join(s.Config.Data, file)))
	}
	s.Config.Catalog = catalog
	require.NoError(t, s.Restart(ctx))
	assert.Equal(t, exported, s.MustRun(t, "export", "--campaign", clients.campaignID()))
	require.NoError(t, clients.importMore(s, 10))
	clients.stopAndVerify(s)
}

func receive[T any](t *testing.T, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(waitTimeout):
		require.FailNow(t, "timed out waiting for "+what)
	}
	return value
}
