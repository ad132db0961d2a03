package cluster

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func reloaded(t *testing.T, log *commitLog) *state {
	t.Helper()
	s, err := log.reload(t.Context())
	require.NoError(t, err)
	return s
}

func countEntries(t *testing.T, catalog *store.Catalog) int {
	t.Helper()
	entries, err := catalog.ClusterLog(t.Context(), 0)
	require.NoError(t, err)
	return len(entries)
}

func TestEveryServerReachesTheSameStateAfterCompaction(t *testing.T) {
	lines := strings.Split(storedLog, "\n")
	for length := 1; length <= len(lines); length++ {
		catalog := openCatalog(t, testenv.SQLite)
		master, paused := newCommitLog(catalog), newCommitLog(catalog)
		for i, line := range lines[:length] {
			_, err := catalog.AppendClusterLog(t.Context(), store.ClusterEntry{Seq: int64(i + 1), Written: time.Now(), Change: []byte(line)})
			require.NoError(t, err)
			if i == length/2 {
				reloaded(t, paused)
			}
		}
		want := reloaded(t, master).clone()
		require.NoError(t, master.compact(t.Context(), 1, time.Hour))
		require.Equal(t, 1, countEntries(t, catalog))

		want.seq++
		want.checkpointSeq, want.written = want.seq, reloaded(t, master).written
		for _, log := range []*commitLog{master, paused, newCommitLog(catalog)} {
			assert.Equal(t, fmt.Sprintf("%+v", want), fmt.Sprintf("%+v", reloaded(t, log)), "after %d entries", length)
		}
	}
}

func TestAPausedServerCannotUseATruncatedPosition(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		catalog := openCatalog(t, engine)
		master := newCommitLog(catalog)
		var decidedAt []int64
		_, s, err := newCommitLog(catalog).commit(t.Context(), func(s *state) (*change, error) {
			// The server pauses here twice: first with an empty log, and then with a compacted one.
			if decidedAt = append(decidedAt, s.seq); len(decidedAt) <= 2 {
				require.NoError(t, master.record(t.Context(), change{Kind: addNode, Node: fmt.Sprint(len(decidedAt))}))
				require.NoError(t, master.compact(t.Context(), 1, time.Hour))
			}
			return &change{Kind: addNode, Node: "paused"}, nil
		})
		require.NoError(t, err)
		assert.Equal(t, []int64{0, 2, 4}, decidedAt)
		assert.Equal(t, []node{{name: "1"}, {name: "2"}, {name: "paused"}}, s.nodes)
		assert.Equal(t, s.nodes, reloaded(t, master).nodes)
		assert.Equal(t, 2, countEntries(t, catalog))
	})
}

func TestTheLogAndItsStateStayBounded(t *testing.T) {
	const limit = 5
	catalog := openCatalog(t, testenv.SQLite)
	log := newCommitLog(catalog)
	require.NoError(t, log.record(t.Context(), change{Kind: addNode, Node: "a"}))
	require.NoError(t, log.record(t.Context(), *newJob("", 1, defaultCompression)))
	for range 4 * limit {
		require.NoError(t, log.record(t.Context(), change{Kind: takeOver, Node: "a", Prefix: reloaded(t, log).next[0].prefix, NewPrefix: newPrefix(0)}))
		require.NoError(t, log.compact(t.Context(), limit, 0))
		require.LessOrEqual(t, countEntries(t, catalog), limit)
		require.Less(t, len(reloaded(t, log).retired), limit)
	}
	assert.EqualValues(t, 4*limit, reloaded(t, newCommitLog(catalog)).takeovers)
}

// storedCheckpoint has every field of a checkpoint. Never change it.
const storedCheckpoint = `{"kind":"checkpoint","schema":1,"state":{"nodes":[{"name":"a","dsn":"d","group":"g","leaving":true}],"pins":{"0":"a"},` +
	`"current":[{"job":3,"shard":0,"shards":1,"compression":"lz4","prefix":"0_p","writer":"a","disk":"A","epoch":4,"releasing":true,` +
	`"refilled_through":7,"complete":true}],"next":[{"job":9,"shard":0,"shards":1,"compression":"zstd","prefix":"0_q"}],` +
	`"jobs":[{"id":3,"shards":1,"compression":"lz4","creator":"admin","created":10,"ended":20,"problem":"why"}],"retired":{"0_o":30},"takeovers":2}}`

func TestACheckpointKeepsItsFormat(t *testing.T) {
	// The earlier entries remain if the master crashes before it truncates the log.
	s, err := storeAndReplayLog(t, storedLog+"\n"+storedCheckpoint)
	require.NoError(t, err)
	stored, err := json.Marshal(change{Kind: checkpoint, Schema: s.schema, State: s.stored()})
	require.NoError(t, err)
	assert.Equal(t, storedCheckpoint, string(stored))

	_, err = storeAndReplayLog(t, strings.Replace(storedCheckpoint, `"schema":1`, `"schema":1000`, 1))
	assert.Equal(t, analytics.ReasonNewerSchema, apperr.ReasonOf(err))
}
