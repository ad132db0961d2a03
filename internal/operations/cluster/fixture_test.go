//go:build unix

package cluster

import (
	"context"
	"iter"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/chembed"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const campaign fitness.CampaignID = 1

var longJump = fitness.DefaultStandard().ItemByCode("standing_long_jump").ID

// fixture is a cluster with one shard and two nodes. Node a writes the shard. No master runs, so each test
// makes the master's changes itself. The nodes have only the documented grants.
type fixture struct {
	*Cluster
	t       *testing.T
	catalog *store.Catalog
	s3      *testenv.Bucket
	storage Storage
	dsns    map[string]string
	serial  int64
}

func newFixture(t *testing.T, s3 *testenv.Bucket) *fixture {
	t.Helper()
	f := &fixture{t: t, s3: s3, storage: Storage(s3.Storage)}
	f.dsns = map[string]string{"a": startGrantedNode(t), "b": startGrantedNode(t)}
	f.catalog = openCatalog(t, testenv.SQLite)
	f.Cluster = f.newServer(f.catalog)
	f.createTables()
	return f
}

// createTables adds the nodes, and makes node a the writer of the only shard.
func (f *fixture) createTables() {
	for name, dsn := range f.dsns {
		require.NoError(f.t, f.AddNode(f.t.Context(), scope.System("admin"), name, dsn, "ingest"))
	}
	job := newJob("", 1, defaultCompression)
	f.record(*job, f.assignment(grant, job.Prefixes[0], "a"), change{Kind: markComplete, Prefix: job.Prefixes[0]}, change{Kind: finishJob})
	f.sync("a")
}

func startNode(t *testing.T, options chembed.Options) *chembed.Server {
	t.Helper()
	node, err := chembed.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, node.Close()) })
	return node
}

// newServer returns the Cluster of another Fitledger server. It does not follow the log, so its state stays outdated
// until one of its calls reloads it.
func (f *fixture) newServer(catalog Catalog) *Cluster {
	options := DefaultOptions()
	options.Storage = f.storage
	c, err := Open(f.t.Context(), catalog, options)
	require.NoError(f.t, err)
	f.t.Cleanup(func() { require.NoError(f.t, c.Close()) })
	return c
}

func (f *fixture) record(changes ...change) {
	f.t.Helper()
	for _, c := range changes {
		require.NoError(f.t, f.log.record(f.t.Context(), c))
	}
}

func (f *fixture) state() *state {
	s, _ := f.log.latest()
	return s
}

func (f *fixture) shard() shardTable { return f.state().current[0] }

func (f *fixture) client(name string) *nodeClient {
	client, err := f.clients.get(*f.state().node(name))
	require.NoError(f.t, err)
	return client
}

// assignment returns a change that makes a node the writer of a prefix.
func (f *fixture) assignment(changeKind kind, prefix, name string) change {
	disk, err := f.identify(f.t.Context(), f.client(name).Node, name)
	require.NoError(f.t, err)
	return change{Kind: changeKind, Prefix: prefix, Node: name, Disk: disk, NewPrefix: newPrefix(0)}
}

// takeOver gives the shard to node b, without telling node a.
func (f *fixture) takeOver() {
	f.record(f.assignment(takeOver, f.shard().prefix, "b"))
	f.sync("b")
}

func (f *fixture) sync(name string) syncResult {
	f.t.Helper()
	result, err := f.syncNode(f.t.Context(), f.client(name), name)
	require.NoError(f.t, err)
	require.Empty(f.t, result.failed)
	return result
}

func (f *fixture) insert(cards ...fitness.Scorecard) {
	f.t.Helper()
	require.NoError(f.t, f.Insert(f.t.Context(), cards))
}

// cardsOnWriter returns the scorecards that a table's writer has, even if the table is not complete.
func (f *fixture) cardsOnWriter(t shardTable) []fitness.Scorecard {
	f.t.Helper()
	cards, err := f.client(t.writer).DB(t.writerName()).Scan(f.t.Context(), campaign, 0, 100)
	require.NoError(f.t, err)
	return cards
}

func (f *fixture) snapshot() (analytics.Snapshot, error) {
	f.serial++
	return f.BuildSnapshot(f.t.Context(), analytics.SnapshotID{Campaign: campaign, Serial: f.serial})
}

// sumOfJumps returns the sum of the long jumps in a snapshot.
func (f *fixture) sumOfJumps(s analytics.Snapshot) (sum int64, err error) {
	err = f.Results(f.t.Context(), s, analytics.ResultQuery{Item: longJump}, func(g analytics.ResultGroup) { sum += g.Values })
	return sum, err
}

func (f *fixture) objects(prefix string) map[string]int64 {
	return f.s3.Objects(f.t, f.bucket.prefixKey(prefix))
}

func (f *fixture) addCampaign() {
	f.t.Helper()
	autumn := fitness.Campaign{Name: "Autumn", Date: 20251010, WriteRules: fitness.WriteRules{Standard: fitness.DefaultStandard().Ref}}
	created, err := f.catalog.AddCampaign(f.t.Context(), autumn, fitness.Audit{Actor: "admin"})
	require.NoError(f.t, err)
	require.Equal(f.t, campaign, created.ID)
}

func revised(before fitness.Scorecard, change func(*fitness.Scorecard)) fitness.Scorecard {
	card := before.Clone()
	change(&card)
	card.ScoreAndVersion(&before, fitness.DefaultStandard())
	return card
}

func cardWithJump(student fitness.StudentID, jump fitness.Hundredths) fitness.Scorecard {
	return revised(fitness.Scorecard{ID: fitness.NewCardID(campaign, student), Date: 20251010}, func(c *fitness.Scorecard) {
		c.Presence, c.Placement = fitness.Enrolled, fitness.Placement{School: 1, Region: "东区", Grade: 13, Class: "1", Sex: fitness.Male}
		c.Record(fitness.Reading{Item: longJump, Status: fitness.Measured, Value: jump}, fitness.FromHand)
	})
}

// fixedSource is a Source that always returns the same scorecards.
type fixedSource []fitness.Scorecard

func (cards fixedSource) Scan(context.Context, scope.Scope, fitness.CampaignID, fitness.CardID) iter.Seq2[[]fitness.Scorecard, error] {
	return func(yield func([]fitness.Scorecard, error) bool) { yield(slices.Clone(cards), nil) }
}

const waitTimeout, pollInterval = time.Minute, 50 * time.Millisecond
