package cluster

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func openCatalog(t *testing.T, engine testenv.Engine) *store.Catalog {
	t.Helper()
	catalog, err := store.OpenCatalog(t.Context(), engine.NewDatabase(t))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, catalog.Close()) })
	return catalog
}

func TestConcurrentChangesAreAllKeptUnlessTheyConflict(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		const servers = 6
		catalog := openCatalog(t, engine)
		var started atomic.Int64
		var writers sync.WaitGroup
		for i := range servers {
			writers.Go(func() {
				log := newCommitLog(catalog)
				if err := log.record(t.Context(), *newJob("admin", 1+i, "lz4")); err == nil {
					started.Add(1)
				} else {
					assert.Equal(t, "CLUSTER_CONFLICT", apperr.ReasonOf(err), "%v", err)
				}
				assert.NoError(t, log.record(t.Context(), change{Kind: addNode, Node: fmt.Sprint(i)}))
			})
		}
		writers.Wait()
		s, err := newCommitLog(catalog).reload(t.Context())
		require.NoError(t, err)
		assert.EqualValues(t, 1, started.Load())
		assert.Len(t, s.nodes, servers)
		assert.EqualValues(t, servers+1, s.seq)
	})
}

// storedLog has every kind of entry, exactly as the first release (storage format 1) wrote it. Add lines to it, but
// never change one.
const storedLog = `{"kind":"add_node","actor":"admin","node":"a","dsn":"clickhouse://a:9000/system","group":"ingest"}
{"kind":"add_node","actor":"admin","node":"b","dsn":"clickhouse://b:9000/system","group":"default"}
{"kind":"start_job","schema":1,"compression":"zstd","prefixes":["0_p","1_q"]}
{"kind":"grant","node":"a","disk":"A","prefix":"0_p"}
{"kind":"grant","node":"b","disk":"B","prefix":"1_q"}
{"kind":"mark_whole","prefix":"0_p"}
{"kind":"mark_whole","prefix":"1_q"}
{"kind":"finish_job"}
{"kind":"end_grace"}
{"kind":"pin_writer","actor":"admin","node":"a","shard":1}
{"kind":"remove_node","actor":"admin","node":"b"}
{"kind":"take_over","node":"a","disk":"A","prefix":"1_q","new_prefix":"1_r"}
{"kind":"mark_filled","prefix":"1_r","campaign":3}
{"kind":"forget_node","node":"b"}
{"kind":"release","prefix":"0_p"}
{"kind":"start_job","actor":"admin","schema":1,"compression":"lz4","prefixes":["0_s"]}
{"kind":"roll_back","problem":"why"}`

func storeAndReplayLog(t *testing.T, text string) (*state, error) {
	catalog := openCatalog(t, testenv.SQLite)
	for i, line := range strings.Split(text, "\n") {
		_, err := catalog.AppendClusterLog(t.Context(), store.ClusterEntry{Seq: int64(i + 1), Written: time.Now(), Change: []byte(line)})
		require.NoError(t, err)
	}
	return newCommitLog(catalog).reload(t.Context())
}

func TestChangesAreStoredAsInFormat1(t *testing.T) {
	for line := range strings.SplitSeq(storedLog, "\n") {
		var c change
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		stored, err := json.Marshal(c)
		require.NoError(t, err)
		assert.Equal(t, line, string(stored))
	}
}

func TestNodeTablesAreNamedAsInFormat1(t *testing.T) {
	s, err := storeAndReplayLog(t, storedLog)
	require.NoError(t, err)
	assert.Equal(t, []analytics.NodeTable{
		{Name: "writer_0_p_4", Role: "closed", Prefix: "0_p"},
		{Name: "writer_1_r_12", Role: "writes", Prefix: "1_r"},
		{Name: "scorecards_3_0", Role: "reads", Prefix: "0_p"},
		{Name: "scorecards_3_1", Role: "reads", Prefix: "1_r"},
	}, s.wantedOn(s.nodes[0], "A"))
}

func TestAStoredLogOpens(t *testing.T) {
	s, err := storeAndReplayLog(t, storedLog)
	require.NoError(t, err)
	assert.Equal(t, []node{{name: "a", dsn: "clickhouse://a:9000/system", group: "ingest"}}, s.nodes)
	assert.Equal(t, []shardTable{
		{job: 3, shard: 0, shards: 2, compression: "zstd", prefix: "0_p", writer: "a", disk: "A", epoch: 4, releasing: true, complete: true},
		{job: 3, shard: 1, shards: 2, compression: "zstd", prefix: "1_r", writer: "a", disk: "A", epoch: 12, refilledThrough: 3},
	}, s.tables())
	assert.Equal(t, map[int]string{1: "a"}, s.pins)
	assert.True(t, s.inGrace("1_q", time.Hour))
	assert.Equal(t, "why", s.jobs[1].problem)
}

func TestALogFromALaterReleaseIsRefused(t *testing.T) {
	for _, entry := range []string{`{"kind":"split_shard"}`, `{"kind":"start_job","schema":1000,"prefixes":["0_t"]}`} {
		_, err := storeAndReplayLog(t, storedLog+"\n"+entry)
		assert.Equal(t, analytics.ReasonNewerSchema, apperr.ReasonOf(err), entry)
	}
}

func TestAServerRereadsTheLogWhenTheCatalogHasLostAnEntry(t *testing.T) {
	dsn := testenv.SQLite.NewDatabase(t)
	catalog, err := store.OpenCatalog(t.Context(), dsn)
	require.NoError(t, err)
	defer catalog.Close()
	raw, err := testenv.Open(dsn)
	require.NoError(t, err)
	defer raw.Close()
	one, other := newCommitLog(catalog), newCommitLog(catalog)
	for _, name := range []string{"kept", "lost"} {
		require.NoError(t, one.record(t.Context(), change{Kind: addNode, Node: name}))
	}
	_, err = other.reload(t.Context())
	require.NoError(t, err)
	_, err = raw.Exec("DELETE FROM cluster_log WHERE seq = 2")
	require.NoError(t, err)

	require.NoError(t, one.record(t.Context(), change{Kind: addNode, Node: "later"}))
	for _, log := range []*commitLog{one, other, newCommitLog(catalog)} {
		s, err := log.reload(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []node{{name: "kept"}, {name: "later"}}, s.nodes)
	}
}
