//go:build unix

// Package reshard_test grows and shrinks deployments of real server processes.
package reshard_test

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// buckets returns how many buckets each authoritative shard owns, and their rows in all.
func buckets(t *testing.T, s *proctest.Server) (owned map[string]int32, rows int64) {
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

// Two servers take the load. The third is whichever takes the rebalance, and is killed in a pause.
func TestGrowAndShrinkUnderLoad(t *testing.T) {
	ctx, engine := t.Context(), testenv.MySQL(t)
	cfg := proctest.Config()
	// On a busy machine a short lease could pass the job on before its first mover is killed.
	cfg.ClickHouse.DSN, cfg.LeaseDuration = testenv.ClickHouse(t), config.Default().LeaseDuration
	cfg.Shards = []config.Database{{Name: "s1", DSN: engine.NewDatabase(t)}, {Name: "s2", DSN: engine.NewDatabase(t)}}
	catalogDSN, third := engine.NewDatabase(t), engine.NewDatabase(t)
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
	servers[0].MustRun(t, "shard", "add", "s3", "--dsn", third)
	assert.Regexp(t, `shards +s[12] +s3 +17[01] buckets`, servers[1].MustRun(t, "shard", "rebalance", "--dry-run"))

	// The mover is held as it first writes a move to the map, to learn which server it is. MySQL soon ends a
	// transaction that is held, so the clients' calls in flight are waited for before that, not during it.
	found, left := make(chan int, 1), make(chan struct{})
	var first sync.Once
	for i, proxy := range proxies {
		proxy.Before(string(store.Copying), func() { first.Do(func() { found <- i; <-left }) })
	}
	var started *pb.RebalanceShardsResponse
	var mover *proctest.Server
	var proxy *proctest.Proxy
	clients.redirect(func() []*proctest.Server {
		started, err = pb.NewShardServiceClient(servers[2].Admin).RebalanceShards(ctx, &pb.RebalanceShardsRequest{})
		require.NoError(t, err)
		at := <-found
		mover, proxy = servers[at], proxies[at]
		servers = slices.Delete(servers, at, at+1)
		return servers
	})
	moved := func() (count int) {
		now, err := catalog.ShardMap(ctx, 0)
		if !assert.NoError(t, err) {
			return 0
		}
		for bucket, owner := range now.Shards.Owners {
			if owner != before.Shards.Owners[bucket] {
				count++
			}
		}
		return count
	}
	killed := make(chan int, 1)
	proxy.Before(string(store.Switched), func() { // the first batch goes through
		proxy.Before(string(store.Switched), func() {
			midway := moved() // now, since a successor may soon finish
			mover.Kill()
			proxy.Drop()
			killed <- midway
		})
	})
	close(left)
	midway := <-killed
	require.Positive(t, midway)
	require.Less(t, midway, 341)

	servers[0].MustRun(t, "job", "watch", text(started.GetJob().GetId()))
	assert.Equal(t, 341, moved(), "a third of the buckets, and no more")

	servers[1].MustRun(t, "shard", "spread", "--campaign", clients.id(), "--views", "3")
	servers[0].MustRun(t, "shard", "drain", "s1")
	assert.Contains(t, servers[1].MustRun(t, "shard", "list"), "campaign 1 is spread over s2, s3")
	clients.check(servers[1])
	owned, rows := buckets(t, servers[0])
	assert.Equal(t, map[string]int32{"s2": 512, "s3": 512}, owned)
	assert.Equal(t, clients.students.Load(), rows, "no row is kept twice")

	require.NoError(t, mover.Restart(ctx), "its configuration still names the drained shard")
	address, err := url.Parse(third)
	require.NoError(t, err)
	if password, set := address.User.Password(); set {
		for _, s := range append(servers, mover) {
			assert.NotContains(t, s.Log()+s.MustRun(t, "shard", "list")+s.MustRun(t, "job", "show", text(started.GetJob().GetId())), password)
		}
	}
}

func TestTheDefaultDataDirectoryMovesToMySQL(t *testing.T) {
	ctx, engine := t.Context(), testenv.MySQL(t)
	catalog, shard := engine.NewDatabase(t), engine.NewDatabase(t)
	s := proctest.Start(t, proctest.Config())
	clients := startLoad(t, s, s, 300)
	s.MustRun(t, "shard", "add", "main", "--dsn", shard)
	s.MustRun(t, "shard", "drain", datadir.ShardName)
	clients.check(s)
	exported := s.MustRun(t, "export", "--campaign", clients.id())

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
	assert.Equal(t, exported, s.MustRun(t, "export", "--campaign", clients.id()))
	require.NoError(t, clients.importMore(s, 10))
	clients.check(s)
}

func text(id int64) string { return strconv.FormatInt(id, 10) }
