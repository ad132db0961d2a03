//go:build unix

package cluster

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// These put each step of a race in the worst order, which e2e/cluster leaves to chance.
func TestOnRealNodes(t *testing.T) {
	bucket := testenv.StartBucket(t)
	for name, test := range map[string]func(*testing.T, *fixture){
		"a write to a replaced writer does not count":        writeToReplacedWriter,
		"a write reaches a schema job that it did not know":  writeDuringSchemaJob,
		"no snapshot is built until the new prefix is whole": snapshotsDuringTakeover,
		"a released prefix stays closed":                     releasedPrefix,
		"a snapshot that is not whole is never read":         damagedSnapshot,
		"a sweep keeps to the grace period":                  sweepAfterGrace,
		"a purge leaves no earlier version in the bucket":    purgeEverywhere,
		"a server that cannot be a node is refused":          unusableNodes,
		"a master replaces a writer that has lost its disk":  writerWithEmptyDisk,
	} {
		t.Run(name, func(t *testing.T) { test(t, newFixture(t, bucket)) })
	}
}

func writeToReplacedWriter(t *testing.T, f *fixture) {
	behind, old := f.server(f.catalog), f.shard()
	f.takeOver()
	cards := []fitness.Scorecard{jumper(1, 20000)}
	require.NoError(t, behind.Insert(t.Context(), cards))
	assert.Equal(t, cards, f.held(old), "the old writer took it, as one that wakes would")
	assert.Equal(t, cards, f.held(f.shard()))

	// Nor does it count while the writer is being asked to close.
	f.record(change{Kind: release, Prefix: f.shard().prefix})
	assert.True(t, apperr.IsKind(behind.Insert(t.Context(), cards), apperr.Unavailable))
}

func writeDuringSchemaJob(t *testing.T, f *fixture) {
	behind := f.server(f.catalog)
	job, err := f.StartJob(t.Context(), "admin", 2, 0)
	require.NoError(t, err)
	_, err = f.StartJob(t.Context(), "admin", 3, 0)
	require.ErrorContains(t, err, "has not ended")
	f.record(f.appointment(grant, f.state().next[1].prefix, "b"))
	f.converge("b")
	cards := []fitness.Scorecard{jumper(1, 20000)}
	require.NoError(t, behind.Insert(t.Context(), cards))
	assert.Equal(t, cards, f.held(f.shard()))
	assert.Equal(t, cards, f.held(f.state().next[1]))

	_, err = f.Purge(t.Context(), 2)
	assert.True(t, apperr.IsKind(err, apperr.Unavailable), "an erasure waits for the job")
	cancelled, err := f.CancelJob(t.Context(), "admin", job.GetId())
	require.NoError(t, err)
	assert.Equal(t, pb.SchemaJobState_SCHEMA_JOB_STATE_ROLLED_BACK, cancelled.GetState())
	f.converge("b")
	held, err := f.link("b").Tables(t.Context())
	require.NoError(t, err)
	assert.Equal(t, map[analytics.NodeTable]bool{f.shard().readerTable(): true}, held)
}

func snapshotsDuringTakeover(t *testing.T, f *fixture) {
	f.addCampaign()
	unstorable := jumper(3, 10000)
	unstorable.Date = 20251399
	f.insert(jumper(1, 20000))
	last, err := f.snapshot()
	require.NoError(t, err)

	err = f.onWhole(t.Context(), campaign, func(*analytics.DB) error { f.takeOver(); return nil })
	require.ErrorContains(t, err, "has changed its writer")
	f.insert(jumper(2, 21000))
	_, err = f.snapshot()
	require.ErrorContains(t, err, "being refilled")
	sum, err := f.total(last)
	require.NoError(t, err)
	assert.EqualValues(t, 20000, sum)

	newFiller(f.Cluster, listed{jumper(1, 20000), jumper(2, 21000), unstorable}).run(t.Context(), f.shard().prefix)
	next, err := f.snapshot()
	require.NoError(t, err)
	sum, err = f.total(next)
	require.NoError(t, err)
	assert.EqualValues(t, 41000, sum)

	var copied fitness.CardID
	late := newFiller(f.server(f.catalog), listed{jumper(4, 22000)})
	require.Error(t, late.fillCampaign(t.Context(), f.shard().prefix, campaign, &copied), "a master that is behind fills no whole table")
	assert.Len(t, f.held(f.shard()), 2)
}

func releasedPrefix(t *testing.T, f *fixture) {
	cards := []fitness.Scorecard{jumper(1, 20000)}
	f.insert(cards...)
	behind, old, stored := f.server(f.catalog), f.shard(), f.objects(f.shard().prefix)
	require.ErrorContains(t, f.log.record(t.Context(), f.appointment(grant, old.prefix, "b")), "has not been asked to release")
	f.record(change{Kind: release, Prefix: old.prefix})
	require.True(t, f.converge("a").present[f.shard().writerTable()])
	f.record(f.appointment(grant, old.prefix, "b"))
	f.converge("b")
	f.converge("a")
	assert.Equal(t, cards, f.held(f.shard()))
	assert.Equal(t, stored, f.objects(old.prefix), "nothing was copied or deleted")

	assert.Error(t, f.link("a").AddTable(t.Context(), old.writerTable(), f.bucket.prefixURL(old.prefix), old.compression), "a master that is behind cannot attach it again")
	cards = append(cards, jumper(2, 21000))
	require.Error(t, behind.Insert(t.Context(), cards))
	require.NoError(t, behind.Insert(t.Context(), cards), "the failure made it read the log")
	assert.Equal(t, cards, f.held(f.shard()))

	f.record(change{Kind: release, Prefix: old.prefix})
	f.converge("b")
	f.record(f.appointment(grant, old.prefix, "a"))
	f.converge("a")
	assert.Equal(t, cards, f.held(f.shard()), "a node that gets a prefix back finds what was written meanwhile")
}

func damagedSnapshot(t *testing.T, f *fixture) {
	empty, err := f.snapshot()
	require.NoError(t, err)
	_, err = f.total(empty)
	require.NoError(t, err)
	f.insert(jumper(1, 20000))
	built, err := f.snapshot()
	require.NoError(t, err)
	ids, err := f.Snapshots(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []analytics.SnapshotID{empty.SnapshotID, built.SnapshotID}, ids)

	isLost := func(what string) {
		_, err := f.total(built)
		assert.Equal(t, analytics.ReasonSnapshotLost, apperr.ReasonOf(err), "%s: %v", what, err)
		assert.NotContains(t, err.Error(), f.stored.Storage.SecretAccessKey[:16])
	}
	for _, text := range []string{"", "PAR1 and then nothing like it"} {
		_, err := f.stored.Client.PutObject(t.Context(), f.stored.Name, f.bucket.snapshotKey(built.SnapshotID), strings.NewReader(text), int64(len(text)), minio.PutObjectOptions{})
		require.NoError(t, err)
		isLost("overwritten with " + text)
	}
	require.NoError(t, f.DropSnapshot(t.Context(), built.SnapshotID))
	isLost("dropped")
}

func sweepAfterGrace(t *testing.T, f *fixture) {
	f.insert(jumper(1, 20000))
	old := f.shard()
	f.takeOver()
	f.insert(jumper(1, 20000))
	live, retired := f.objects(f.shard().prefix), f.objects(old.prefix)
	require.NoError(t, f.sweep(t.Context(), f.options.GracePeriod))
	assert.Equal(t, retired, f.objects(old.prefix))

	// The old writer, which has not been told, writes on after the first sweep.
	for range 2 {
		require.NotEmpty(t, f.objects(old.prefix))
		require.NoError(t, f.sweep(t.Context(), 0))
		assert.Empty(t, f.objects(old.prefix))
		require.NoError(t, f.link("a").DB(old.writerName()).Insert(t.Context(), []fitness.Scorecard{jumper(2, 21000)}))
	}
	assert.Equal(t, live, f.objects(f.shard().prefix))
	assert.Len(t, f.held(f.shard()), 1)
}

func purgeEverywhere(t *testing.T, f *fixture) {
	card, old := jumper(1, 20000), f.shard()
	f.insert(card)
	f.takeOver()
	f.insert(card)
	f.record(change{Kind: markWhole, Prefix: f.shard().prefix})
	withValues := slices.DeleteFunc(slices.Collect(maps.Keys(f.objects(f.shard().prefix))), func(key string) bool { return !strings.HasSuffix(key, ".bin") })
	require.NotEmpty(t, withValues)

	f.insert(revised(card, func(c *fitness.Scorecard) { c.Withdraw(fitness.Erased, fitness.FromHand) }))
	campaigns, err := f.Purge(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, []fitness.CampaignID{campaign}, campaigns)
	assert.Empty(t, f.objects(old.prefix))
	assert.False(t, f.state().inGrace(old.prefix, time.Hour))
	for key := range f.objects(f.shard().prefix) {
		assert.NotContains(t, withValues, key)
	}
}

func unusableNodes(t *testing.T, f *fixture) {
	other := newFixture(t, f.stored)
	for _, test := range []struct{ name, dsn, want string }{
		{"a", f.dsns["b"], `already has a node "a"`},
		{"c", f.dsns["b"], "it joined as b"},
		{"c", other.dsns["a"], "another deployment"},
		{"c", strings.Replace(f.dsns["b"], "fitledger:", "fitledger:hunter2", 1), "the user or the password is wrong"},
		{"c", "http://me:hunter2@127.0.0.1:1", "must name one server"},
		{"c", "clickhouse://me:hunter2@127.0.0.1:1,127.0.0.1:2", "must name one server"},
		{"c d", f.dsns["b"], "letters, digits"},
	} {
		err := f.AddNode(t.Context(), "admin", test.name, test.dsn, "ingest")
		require.ErrorContains(t, err, test.want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	require.NoError(t, f.RemoveNode(t.Context(), "admin", "b"))
	require.ErrorContains(t, f.RemoveNode(t.Context(), "admin", "a"), "the last node")
	require.ErrorContains(t, f.PinWriter(t.Context(), "admin", 0, "b"), "is leaving")
	require.ErrorContains(t, f.PinWriter(t.Context(), "admin", 1, "a"), "has 1 shards")
}

// Another server at the writer's address cannot vouch that the first has stopped.
func writerWithEmptyDisk(t *testing.T, f *fixture) {
	f.addCampaign()
	cards, old := listed{jumper(1, 20000)}, f.shard()
	nodeA, err := testenv.Open(f.dsns["a"])
	require.NoError(t, err)
	defer nodeA.Close()
	_, err = nodeA.ExecContext(t.Context(), "DROP DATABASE "+analytics.NodeDatabase)
	require.NoError(t, err)
	f.options.FailoverAfter = 2 * time.Second
	ctx, stop := context.WithCancel(t.Context())
	var masters sync.WaitGroup
	defer masters.Wait()
	defer stop()
	for range 2 { // as when one has not noticed that its lease is gone
		master := f.server(f.catalog)
		master.options = f.options
		masters.Go(func() { master.RunMaster(ctx, cards) })
	}
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		held, err := f.Scan(ctx, campaign, 0, 10)
		require.NoError(t, err)
		require.EqualValues(t, cards, held)
	}, patience, poll)
	assert.NotEqual(t, old.prefix, f.shard().prefix)
}
