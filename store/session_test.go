package store

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestAnInsertOfAnyLengthStoresAllRowsOrNone(t *testing.T) {
	onEveryShard(t, func(t *testing.T, shard *Shard) {
		ctx := t.Context()
		for _, count := range []int{1, sqliteInsertRows - 1, sqliteInsertRows, 2*sqliteInsertRows + 1} {
			var rows [][]any
			var ids []int
			for id := range count {
				rows, ids = append(rows, []any{id, "a", false, 1}), append(ids, id)
			}
			require.ErrorIs(t, shard.write().insert(ctx, writeRulesTable, append(rows, rows[0])...), errDuplicate)
			require.NoError(t, shard.write().insert(ctx, writeRulesTable, rows...))
			stored, err := queryAll(ctx, shard.read(), singleColumn[int], "SELECT campaign_id FROM campaign_gates ORDER BY campaign_id")
			require.NoError(t, err)
			require.Equal(t, ids, stored)
			require.NoError(t, shard.write().run(ctx, "DELETE FROM campaign_gates"))
		}
	})
}

func TestACachedStatementOutlivesItsConnection(t *testing.T) {
	onEveryView(t, func(t *testing.T, view *View) {
		view.reader.SetMaxIdleConns(0)
		for range 2 {
			found, err := view.readPrepared().queryRow(t.Context(), []any{new(int)}, "SELECT shard_id FROM view_state WHERE singleton = ?", 1)
			require.NoError(t, err)
			require.True(t, found)
		}
	})
}

func TestSQLiteSettingsAreApplied(t *testing.T) {
	shard := closeAtEnd[*Shard](t)(OpenShard(testenv.SQLite.NewDatabase(t), ownsEverything()))
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "secure_delete": "1", "page_size": "8192", "temp_store": "2"} {
		got, err := queryAll(t.Context(), shard.write(), singleColumn[string], "PRAGMA "+pragma)
		require.NoError(t, err)
		require.Equal(t, []string{want}, got, pragma)
	}
}
