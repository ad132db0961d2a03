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
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/snapshottest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// These tests force the steps of each race into the worst order. The tests in e2e/cluster leave the order to chance.
func TestOnRealNodes(t *testing.T) {
	bucket := testenv.StartBucket(t)
	for name, test := range map[string]func(*testing.T, *fixture){
		"a write to a replaced writer does not count":       writeToReplacedWriter,
		"an outdated server writes to a new schema job":     writeDuringSchemaJob,
		"no snapshot is built until the refill is complete": snapshotsDuringTakeover,
		"a released prefix stays closed":                    releasedPrefix,
		"a damaged snapshot is never read":                  damagedSnapshot,
		"steps equal a full build":                          stepsEqualAFullBuild,
		"a new writer extends the old writer's snapshot":    stepAfterTakeover,
		"garbage collection respects the grace period":      garbageAfterGrace,
		"a purge leaves no earlier version in the bucket":   purgeEverywhere,
		"a server that cannot be a node is refused":         unusableNodes,
		"a master replaces a writer that has lost its disk": writerWithEmptyDisk,
		"a shard with no writer holds up no other":          shardWithNoWriter,
	} {
		t.Run(name, func(t *testing.T) { test(t, newFixture(t, bucket)) })
	}
	t.Run("a store that checks the region and the addressing style", func(t *testing.T) { storeThatChecksRegionAndStyle(t, bucket) })
}

func writeToReplacedWriter(t *testing.T, f *fixture) {
	outdated, old := f.newServer(f.catalog), f.shard()
	f.takeOver()
	cards := []fitness.Scorecard{cardWithJump(1, 20000)}
	require.NoError(t, outdated.Insert(t.Context(), cards))
	assert.Equal(t, cards, f.cardsOnWriter(old), "the old writer accepted the insert, as a node that resumes after a freeze would")
	assert.Equal(t, cards, f.cardsOnWriter(f.shard()))

	// An insert also fails while the writer is releasing the prefix.
	f.record(change{Kind: release, Prefix: f.shard().prefix})
	assert.True(t, apperr.IsKind(outdated.Insert(t.Context(), cards), apperr.Unavailable))
}

func writeDuringSchemaJob(t *testing.T, f *fixture) {
	outdated := f.newServer(f.catalog)
	job, err := f.StartJob(t.Context(), scope.System("admin"), 2, 0)
	require.NoError(t, err)
	_, err = f.StartJob(t.Context(), scope.System("admin"), 3, 0)
	require.ErrorContains(t, err, "has not ended")
	f.record(f.assignment(grant, f.state().next[1].prefix, "b"))
	f.sync("b")
	cards := []fitness.Scorecard{cardWithJump(1, 20000)}
	require.NoError(t, outdated.Insert(t.Context(), cards))
	assert.Equal(t, cards, f.cardsOnWriter(f.shard()))
	assert.Equal(t, cards, f.cardsOnWriter(f.state().next[1]))

	_, err = f.Purge(t.Context(), 2)
	assert.True(t, apperr.IsKind(err, apperr.Unavailable), "an erasure waits for the job")
	cancelled, err := f.CancelJob(t.Context(), scope.System("admin"), job.GetId())
	require.NoError(t, err)
	assert.Equal(t, pb.SchemaJobState_SCHEMA_JOB_STATE_ROLLED_BACK, cancelled.GetState())
	f.sync("b")
	tables, err := f.client("b").Tables(t.Context())
	require.NoError(t, err)
	assert.Equal(t, map[analytics.NodeTable]bool{f.shard().readerTable(): true}, tables)
}

func snapshotsDuringTakeover(t *testing.T, f *fixture) {
	f.addCampaign()
	unstorable := cardWithJump(3, 10000)
	unstorable.Date = 20251399
	f.insert(cardWithJump(1, 20000))
	last, err := f.snapshot()
	require.NoError(t, err)

	err = f.onCampaignWriter(t.Context(), campaign, func(*analytics.DB) error { f.takeOver(); return nil })
	require.ErrorContains(t, err, "has changed its writer")
	f.insert(cardWithJump(2, 21000))
	_, err = f.snapshot()
	require.ErrorContains(t, err, "being refilled")
	sum, err := f.sumOfJumps(last)
	require.NoError(t, err)
	assert.EqualValues(t, 20000, sum)

	newRefiller(f.Cluster, fixedSource{cardWithJump(1, 20000), cardWithJump(2, 21000), unstorable}).run(t.Context(), f.shard().prefix)
	next, err := f.snapshot()
	require.NoError(t, err)
	sum, err = f.sumOfJumps(next)
	require.NoError(t, err)
	assert.EqualValues(t, 41000, sum)

	var lastCopied fitness.CardID
	outdated := newRefiller(f.newServer(f.catalog), fixedSource{cardWithJump(4, 22000)})
	require.Error(t, outdated.refillCampaign(t.Context(), f.shard().prefix, campaign, &lastCopied), "an outdated master must not refill a complete table")
	assert.Len(t, f.cardsOnWriter(f.shard()), 2)
}

func releasedPrefix(t *testing.T, f *fixture) {
	cards := []fitness.Scorecard{cardWithJump(1, 20000)}
	f.insert(cards...)
	outdated, old, objects := f.newServer(f.catalog), f.shard(), f.objects(f.shard().prefix)
	require.ErrorContains(t, f.log.record(t.Context(), f.assignment(grant, old.prefix, "b")), "has not been asked to release")
	f.record(change{Kind: release, Prefix: old.prefix})
	require.True(t, f.sync("a").present[f.shard().writerTable()])
	f.record(f.assignment(grant, old.prefix, "b"))
	f.sync("b")
	f.sync("a")
	assert.Equal(t, cards, f.cardsOnWriter(f.shard()))
	assert.Equal(t, objects, f.objects(old.prefix), "nothing was copied or deleted")

	assert.Error(t, f.client("a").AddTable(t.Context(), old.writerTable(), f.bucket.prefixURL(old.prefix), old.compression), "an outdated master must not attach the writer again")
	cards = append(cards, cardWithJump(2, 21000))
	require.Error(t, outdated.Insert(t.Context(), cards))
	require.NoError(t, outdated.Insert(t.Context(), cards), "the failed insert made the server reload the log")
	assert.Equal(t, cards, f.cardsOnWriter(f.shard()))

	f.record(change{Kind: release, Prefix: old.prefix})
	f.sync("b")
	f.record(f.assignment(grant, old.prefix, "a"))
	f.sync("a")
	assert.Equal(t, cards, f.cardsOnWriter(f.shard()), "a node that gets a prefix back sees what other nodes wrote")
}

func damagedSnapshot(t *testing.T, f *fixture) {
	empty, err := f.snapshot()
	require.NoError(t, err)
	_, err = f.sumOfJumps(empty)
	require.NoError(t, err)
	f.insert(cardWithJump(1, 20000))
	built, err := f.snapshot()
	require.NoError(t, err)
	ids, err := f.Snapshots(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []analytics.SnapshotID{empty.SnapshotID, built.SnapshotID}, ids)

	assertLost := func(what string) {
		_, err := f.sumOfJumps(built)
		assert.Equal(t, analytics.ReasonSnapshotLost, apperr.ReasonOf(err), "%s: %v", what, err)
		assert.NotContains(t, err.Error(), f.s3.Storage.SecretAccessKey[:16])
	}
	for _, text := range []string{"", "PAR1 and then nothing like it"} {
		_, err := f.s3.Client.PutObject(t.Context(), f.s3.Name, f.bucket.snapshotKey(built.Files()[0]), strings.NewReader(text), int64(len(text)), minio.PutObjectOptions{})
		require.NoError(t, err)
		assertLost("overwritten with " + text)
	}
	require.NoError(t, f.DropSnapshot(t.Context(), built.SnapshotID))
	assertLost("dropped")
}

func stepsEqualAFullBuild(t *testing.T, f *fixture) {
	snapshottest.CheckSteps(t, f.Cluster, campaign, testenv.Seed(t, 1, "./internal/operations/cluster"), 11)
}

func stepAfterTakeover(t *testing.T, f *fixture) {
	card := cardWithJump(1, 20000)
	f.insert(card)
	base, err := f.snapshot()
	require.NoError(t, err)
	f.takeOver()
	f.record(change{Kind: markComplete, Prefix: f.shard().prefix})
	card = revised(card, func(c *fitness.Scorecard) { c.School = 2 })
	changed := []fitness.Scorecard{card, cardWithJump(2, 21000)}
	f.insert(changed...)
	extended, err := f.ExtendSnapshot(t.Context(), base, snapshottest.Revisions(changed))
	require.NoError(t, err)
	sum, err := f.sumOfJumps(extended)
	require.NoError(t, err)
	assert.EqualValues(t, 41000, sum)

	_, err = f.bucket.removeAll(t.Context(), f.bucket.snapshotKey(extended.Files()[0]))
	require.NoError(t, err)
	_, err = f.sumOfJumps(extended)
	assert.Equal(t, analytics.ReasonSnapshotLost, apperr.ReasonOf(err), "%v", err)
	require.NoError(t, f.DropSnapshot(t.Context(), base.SnapshotID))
	assert.Empty(t, f.s3.Objects(t, f.bucket.snapshotKey("")))
}

func garbageAfterGrace(t *testing.T, f *fixture) {
	f.insert(cardWithJump(1, 20000))
	old := f.shard()
	f.takeOver()
	f.insert(cardWithJump(1, 20000))
	live, retired := f.objects(f.shard().prefix), f.objects(old.prefix)
	require.NoError(t, f.collectGarbage(t.Context(), f.options.GracePeriod))
	assert.Equal(t, retired, f.objects(old.prefix))

	// The old writer has not been told of the takeover, and keeps writing after the first collection.
	for range 2 {
		require.NotEmpty(t, f.objects(old.prefix))
		require.NoError(t, f.collectGarbage(t.Context(), 0))
		assert.Empty(t, f.objects(old.prefix))
		require.NoError(t, f.client("a").DB(old.writerName()).Insert(t.Context(), []fitness.Scorecard{cardWithJump(2, 21000)}))
	}
	assert.Equal(t, live, f.objects(f.shard().prefix))
	assert.Len(t, f.cardsOnWriter(f.shard()), 1)
}

func purgeEverywhere(t *testing.T, f *fixture) {
	card, old := cardWithJump(1, 20000), f.shard()
	f.insert(card)
	f.takeOver()
	f.insert(card)
	f.record(change{Kind: markComplete, Prefix: f.shard().prefix})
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
	other := newFixture(t, f.s3)
	for _, test := range []struct{ name, dsn, want string }{
		{"a", f.dsns["b"], `already has a node "a"`},
		{"c", f.dsns["b"], "it joined as b"},
		{"c", other.dsns["a"], "another deployment"},
		{"c", strings.Replace(f.dsns["b"], "fitledger:", "fitledger:hunter2", 1), "the user or the password is wrong"},
		{"c", "http://me:hunter2@127.0.0.1:1", "must name one server"},
		{"c", "clickhouse://me:hunter2@127.0.0.1:1,127.0.0.1:2", "must name one server"},
		{"c d", f.dsns["b"], "letters, digits"},
	} {
		err := f.AddNode(t.Context(), scope.System("admin"), test.name, test.dsn, "ingest")
		require.ErrorContains(t, err, test.want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	require.NoError(t, f.RemoveNode(t.Context(), scope.System("admin"), "b"))
	require.ErrorContains(t, f.RemoveNode(t.Context(), scope.System("admin"), "a"), "the last node")
	require.ErrorContains(t, f.PinWriter(t.Context(), scope.System("admin"), 0, "b"), "is leaving")
	require.ErrorContains(t, f.PinWriter(t.Context(), scope.System("admin"), 1, "a"), "has 1 shards")
}

// A server with an empty disk at the writer's address is a different node. It cannot confirm that the old writer has stopped.
func writerWithEmptyDisk(t *testing.T, f *fixture) {
	f.addCampaign()
	cards, old := fixedSource{cardWithJump(1, 20000)}, f.shard()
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
	for range 2 { // the second master stands for one that has not noticed the loss of its lease
		master := f.newServer(f.catalog)
		master.options = f.options
		masters.Go(func() { master.RunMaster(ctx, cards) })
	}
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		scanned, err := f.Scan(ctx, campaign, 0, 10)
		require.NoError(t, err)
		require.EqualValues(t, cards, scanned)
	}, waitTimeout, pollInterval)
	assert.NotEqual(t, old.prefix, f.shard().prefix)
}
