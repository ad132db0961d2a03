package store

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// peerServer is one server's connections to a catalog and its shard.
type peerServer struct {
	*Catalog
	shard *Shard
}

// openPeers opens the databases as a server does, and compares nothing yet.
func openPeers(t *testing.T, catalogDSN, shardDSN string) peerServer {
	t.Helper()
	catalog, membership := closeAtEnd[*Catalog](t)(OpenCatalog(t.Context(), catalogDSN)), ownsEverything()
	membership.Catalog = catalog
	shard := closeAtEnd[*Shard](t)(OpenShard(shardDSN, membership))
	catalog.SetPeers(func() []MemberDB { return []MemberDB{shard} })
	return peerServer{catalog, shard}
}

func startPeers(t *testing.T, engine testenv.Engine) peerServer {
	t.Helper()
	s := openPeers(t, engine.NewDatabase(t), engine.NewDatabase(t))
	require.NoError(t, s.shard.Prepare(t.Context()))
	s.settle(t)
	return s
}

// another starts a second server on the same databases.
func (s peerServer) another(t *testing.T) peerServer {
	t.Helper()
	other := openPeers(t, s.dsn, s.shard.dsn)
	require.NoError(t, other.shard.Prepare(t.Context()))
	return other
}

// settle calls CheckPeers until every write is recorded. A busy machine can make one call run out of time.
func (s peerServer) settle(t *testing.T) {
	t.Helper()
	for s.changed.Load() || s.shard.changed.Load() {
		require.NoError(t, s.CheckPeers(t.Context()))
		require.NoError(t, s.shard.Ping(t.Context()))
	}
}

// addSchoolWithCard adds a school, and writes a scorecard there.
func (s peerServer) addSchoolWithCard(ctx context.Context, code string) (fitness.SchoolID, error) {
	school, err := s.AddSchool(ctx, fitness.School{Code: code})
	if err != nil {
		return 0, err
	}
	card := sampleCard(1, fitness.StudentID(school.ID), 1)
	card.School = school.ID
	return school.ID, s.shard.Write(ctx, []WriteKey{{Card: card.ID}}, func(*Locked) Changes { return changesOf(card) })
}

// saveTables returns a function that puts the tables' present rows back, as restoring a dump into a running database does.
func saveTables(t *testing.T, d *database, names ...string) (putBack func()) {
	t.Helper()
	ctx, schemas, rows := t.Context(), map[string]tableSchema{}, map[string][][]any{}
	for _, name := range names {
		schema, err := d.readSchema(ctx, name)
		require.NoError(t, err)
		schemas[name] = schema
		require.NoError(t, schema.scanRows(ctx, d.unchecked(), func(row []any, _ int) error { rows[name] = append(rows[name], row); return nil },
			"SELECT "+schema.columnList()+" FROM "+name))
	}
	return func() {
		s := session{database: d, runner: d.writer, inTransaction: true}
		for name, schema := range schemas {
			require.NoError(t, s.run(ctx, "DELETE FROM "+name))
			require.NoError(t, s.insert(ctx, schema.table, rows[name]...))
		}
	}
}

func TestACatalogThatGoesBackOneWriteReusesNoID(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		ctx, writer := t.Context(), startPeers(t, engine)
		bystander := writer.another(t)
		putBack := saveTables(t, writer.database, "sequences", "schools", "audit_log")
		_, err := writer.addSchoolWithCard(ctx, "lost")
		require.NoError(t, err)
		putBack() // no CheckPeers has run since the write

		servers := []peerServer{writer, writer.another(t)}
		if engine != testenv.SQLite {
			servers = append(servers, bystander)
		}
		for _, s := range servers {
			_, err = s.AddSchool(ctx, fitness.School{Code: "new"})
			requireFault(t, reasonTooOld, err)
			requireFault(t, reasonTooOld, s.CheckPeers(ctx))
			requireFault(t, reasonTooOld, s.Ping(ctx))
			_, err = s.CampaignIDs(ctx)
			requireFault(t, reasonTooOld, err)
		}
	})
}

func TestAShardThatGoesBackOneWriteIsRefusedUntilItCatchesUp(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		ctx, s := t.Context(), startPeers(t, engine)
		putBackOld := saveTables(t, s.shard.database, "shard_generation", "scorecards")
		writeCards(t, s.shard, sampleCard(1, 1, 1))
		s.settle(t)
		putBackNew := saveTables(t, s.shard.database, "shard_generation", "scorecards")

		putBackOld()
		require.NoError(t, s.CheckPeers(ctx))
		for _, s := range []peerServer{s, s.another(t)} {
			require.NoError(t, s.CheckPeers(ctx))
			requireFault(t, reasonTooOld, s.shard.Ping(ctx))
			requireFault(t, reasonTooOld, tryWrite(t, s.shard, sampleCard(1, 2, 1)))
			_, err := s.shard.Scan(ctx, 1, 0, 10)
			requireFault(t, reasonTooOld, err)
		}

		putBackNew()
		require.NoError(t, s.CheckPeers(ctx))
		writeCards(t, s.shard, sampleCard(1, 2, 1))
	})
}

func TestServersThatWriteAndCompareAtOnceRaiseNoAlarm(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		ctx, first := t.Context(), startPeers(t, engine)
		var running errgroup.Group
		for i, s := range []peerServer{first, first.another(t)} {
			const rounds = 25
			running.Go(func() (err error) {
				for n := 0; n < rounds && err == nil; n++ {
					_, err = s.addSchoolWithCard(ctx, string(rune('A'+i))+string(rune('a'+n)))
				}
				return err
			})
			running.Go(func() (err error) {
				for n := 0; n < rounds && err == nil; n++ {
					err = apperr.First(s.CheckPeers(ctx), s.shard.Ping(ctx))
				}
				return err
			})
		}
		require.NoError(t, running.Wait())

		next := first.another(t) // as after a crash of both
		next.settle(t)
		require.NoError(t, next.CheckPeers(ctx))
		stored, err := next.shard.readMarks(ctx, next.shard.read())
		require.NoError(t, err)
		assert.EqualValues(t, 50, stored.highest["schools"])
		assert.Less(t, len(stored.outdated), 40)
	})
}

// freezeTable leaves the pool with one connection, which sees a table as it is now, as a connection to a former primary does.
// Other calls keep that connection busy until the test ends.
func freezeTable(t *testing.T, d *database, name string) {
	t.Helper()
	d.closeIdleConnections()
	d.writer.SetMaxOpenConns(1)
	for _, statement := range []string{
		"CREATE TEMPORARY TABLE frozen AS SELECT * FROM " + name,
		"CREATE TEMPORARY TABLE " + name + " AS SELECT * FROM frozen",
	} {
		require.NoError(t, d.write().run(t.Context(), statement))
	}
	var others sync.WaitGroup
	t.Cleanup(others.Wait)
	for range 3 {
		others.Go(func() {
			for t.Context().Err() == nil {
				_ = d.writer.PingContext(t.Context())
			}
		})
	}
}

func TestConnectionsToAFormerPrimaryRaiseNoAlarm(t *testing.T) {
	t.Parallel()
	for _, engine := range testenv.Engines(t)[1:] { // SQLite has no primary
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			ctx, writer := t.Context(), startPeers(t, engine)
			idle := writer.another(t)
			freezeTable(t, idle.database, "sequences")
			freezeTable(t, idle.shard.database, "shard_generation")
			_, err := writer.addSchoolWithCard(ctx, "new")
			require.NoError(t, err)
			writer.settle(t)
			assert.NoError(t, idle.CheckPeers(ctx))
			assert.NoError(t, idle.shard.Ping(ctx))

			view := closeAtEnd[*View](t)(OpenView(writer.shard.dsn, ownsEverything()))
			idleView := closeAtEnd[*View](t)(OpenView(writer.shard.dsn, ownsEverything()))
			freezeTable(t, idleView.database, "view_progress")
			require.NoError(t, view.AdvanceWatermark(ctx, writer.Catalog))
			require.NoError(t, idleView.LoadWatermark(ctx, writer.Catalog))
			assert.NoError(t, idleView.Check(ctx))
		})
	}
}

func TestNoIDIsGivenOutBeforeAnyShardHasAnswered(t *testing.T) {
	t.Parallel()
	s := openPeers(t, testenv.SQLite.NewDatabase(t), testenv.SQLite.NewDatabase(t))
	_, err := s.AddSchool(t.Context(), fitness.School{Code: "early"})
	requireFault(t, apperr.ReasonDatabaseDown, err)
	require.NoError(t, s.shard.Prepare(t.Context()))
	_, err = s.AddSchool(t.Context(), fitness.School{Code: "early"})
	require.NoError(t, err)
}

func TestAcceptingALossRaisesTheIDsPastRowsWithoutMarks(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		ctx, catalogDSN := t.Context(), engine.NewDatabase(t)
		unmarked := closeAtEnd[*Shard](t)(OpenShard(engine.NewDatabase(t), ownsEverything()))
		catalog := closeAtEnd[*Catalog](t)(OpenCatalog(ctx, catalogDSN))
		require.NoError(t, catalog.write().insert(ctx, sequencesTable, []any{"campaigns", 1}, []any{"students", 2}))
		elsewhere := sampleCard(1, 3, 1)
		elsewhere.School = 7
		writeCards(t, unmarked, sampleCard(1, 2, 1), elsewhere, sampleCard(2, 1, 1))
		refused := openPeers(t, catalogDSN, unmarked.dsn)
		require.NoError(t, refused.shard.Prepare(ctx))
		requireFault(t, reasonTooOld, refused.Ping(ctx))

		loss, err := catalog.FindLoss(ctx, []MemberDB{unmarked})
		require.NoError(t, err)
		assert.Equal(t, []string{"the catalog"}, loss.Behind)
		assert.EqualValues(t, 2, loss.Orphans)
		require.NoError(t, loss.Accept(ctx, func() error { return nil }))

		s := refused.another(t)
		s.settle(t)
		left, err := queryAll(ctx, s.shard.read(), singleColumn[fitness.CardID], "SELECT id FROM scorecards")
		require.NoError(t, err)
		assert.Equal(t, []fitness.CardID{fitness.NewCardID(1, 2)}, left)
		school, err := s.AddSchool(ctx, fitness.School{Code: "new"})
		require.NoError(t, err)
		assert.EqualValues(t, 8, school.ID)
		sequences, err := readSequences(ctx, s.read())
		require.NoError(t, err)
		assert.Equal(t, []int64{2, 3}, []int64{sequences["campaigns"], sequences["students"]})
	})
}

// withOlderShard returns databases as `accept-loss` opens them, whose shard has lost a write.
func withOlderShard(t *testing.T) (*Catalog, *Shard) {
	t.Helper()
	s := startPeers(t, testenv.SQLite)
	putBack := saveTables(t, s.shard.database, "shard_generation")
	require.NoError(t, s.shard.PutGate(t.Context(), 1, fitness.WriteRules{}))
	s.settle(t)
	putBack()
	return closeAtEnd[*Catalog](t)(OpenCatalog(t.Context(), s.dsn)), closeAtEnd[*Shard](t)(OpenShard(s.shard.dsn, ownsEverything()))
}

func TestALossIsFoundAgainUntilItsRecoveryIsPlanned(t *testing.T) {
	t.Parallel()
	catalog, shard := withOlderShard(t)
	for _, outcome := range []error{assert.AnError, nil} {
		loss, err := catalog.FindLoss(t.Context(), []MemberDB{shard})
		require.NoError(t, err)
		require.NotEmpty(t, loss.Behind)
		require.ErrorIs(t, loss.Accept(t.Context(), func() error { return outcome }), outcome)
	}
	loss, err := catalog.FindLoss(t.Context(), []MemberDB{shard})
	require.NoError(t, err)
	assert.Empty(t, loss.Behind)
}

func TestAcceptingALossKeepsWhatARunningServerHasJustWritten(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	catalog, shard := withOlderShard(t)
	loss, err := catalog.FindLoss(ctx, []MemberDB{shard})
	require.NoError(t, err)
	require.NoError(t, catalog.write().insert(ctx, sequencesTable, []any{"campaigns", 1}, []any{"students", 1}))
	writeCards(t, shard, sampleCard(1, 1, 1))

	assert.Equal(t, "SERVER_RUNNING", apperr.ReasonOf(loss.Accept(ctx, func() error { return nil })))
	cards, err := shard.Scan(ctx, 1, 0, 10)
	require.NoError(t, err)
	assert.Len(t, cards, 1)
}

func TestTheDeletedLogOfAnIdleShardIsSaved(t *testing.T) {
	t.Parallel()
	s, card := startPeers(t, testenv.SQLite), sampleCard(1, 1, 1)
	writeCards(t, s.shard, card)
	s.settle(t)
	require.NoError(t, s.CheckPeers(t.Context()))
	path := s.shard.file.path
	require.NoError(t, os.Remove(path+"-wal"))
	require.NoError(t, s.CheckPeers(t.Context()))
	requireSurvivesKill(t, path, card.ID)
}

func TestCheckFileFindsDamageThatNoCallHasMet(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "shard.db")
	shard := openShardFile(t, path)
	writeCards(t, shard, sampleCard(1, 1, 1))
	require.NoError(t, shard.CheckFile(t.Context()))
	zeroRootPage(t, shard.database, "history_by_job")

	shard = openShardFile(t, path)
	require.NoError(t, shard.Ping(t.Context()))
	requireFault(t, reasonDamaged, shard.CheckFile(t.Context()))
	requireFault(t, reasonDamaged, shard.Ping(t.Context()))
}
