package revert_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func (f *fixture) requireWithdrawn(job *pb.Job, students int32) {
	f.t.Helper()
	d := job.GetRevert()
	require.Equal(f.t, []int32{students, students, 2 * students, 2 * students, 0},
		[]int32{d.GetScorecardsWithdrawn(), d.GetStudentsWithdrawn(), d.GetResultsDeleted(), d.GetRestoredCount(), d.GetKeptCount()})
	require.Empty(f.t, f.state())
}

func TestABatchIsCountedOnceWhenItsCommitResponseIsLost(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		if engine.Name == testenv.SQLite.Name {
			return // SQLite has no connection to lose.
		}
		cfg := apptest.Config(t, engine)
		shard, catalog := proctest.StartProxy(t, cfg.Shards[0].DSN), proctest.StartProxy(t, cfg.Catalog)
		cfg.Shards[0].DSN, cfg.Catalog = shard.DSN, catalog.DSN
		f := seed(t, apptest.Start(t, cfg))
		imported := f.upload("A", boys(20, 200))
		lostOnShard, lostInCatalog := shard.LoseCommitAnswer("revert of import"), catalog.LoseCommitAnswer("revert of import")
		job := f.await(f.startRevert(imported, false))
		<-lostOnShard
		<-lostInCatalog
		f.requireWithdrawn(job, 20)
	})
}

func TestACancelledImportIsRevertedAcrossARestartAndAReshard(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	// Without the relay, a job pauses when the views' backlog is full.
	const pausedAt = jobs.MaxViewBacklog / 2
	f := seed(t, apptest.Start(t, cfg, "relay"))
	imported := f.submit(f.thisYear, "A", header+boys(pausedAt+1, 200))
	f.watchUntil(imported, func(job *pb.Job) bool { return job.GetProgress().GetDone() == pausedAt })
	require.Equal(t, "cancelled", f.MustRun(t, "job", "cancel", fmt.Sprint(imported)))
	f.Stop()

	f.Server = apptest.Start(t, cfg, "reports")
	// This import writes no history. Its confirmations must move with their scorecards.
	confirming := f.upload("A", strings.ReplaceAll(boys(20, 200), ",165,", ",,"))
	f.call("POST", "/v1/shards", fmt.Sprintf(`{"name": "second", "dsn": %q}`, testenv.SQLite.NewDatabase(t)))
	rebalance, err := pb.NewShardServiceClient(f.Admin).RebalanceShards(t.Context(), &pb.RebalanceShardsRequest{})
	require.NoError(t, err)
	revert := f.startRevert(imported, false)
	f.watchUntil(revert, func(job *pb.Job) bool { return job.GetProgress().GetDone() > 0 })
	f.Stop()

	f.Server = apptest.Start(t, cfg, "reports")
	f.await(rebalance.GetJob().GetId())
	d := f.await(revert).GetRevert()
	// The import had already added the student of its last row.
	require.Equal(t, []int32{pausedAt - 20, pausedAt + 1 - 20, 2*pausedAt - 20, 3 * 20},
		[]int32{d.GetScorecardsWithdrawn(), d.GetStudentsWithdrawn(), d.GetResultsDeleted(), d.GetKeptCount()})
	require.EqualValues(t, 20, f.revert(confirming).GetRevert().GetStudentsWithdrawn())
	require.Empty(t, f.state())
}
