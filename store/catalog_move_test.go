package store

import (
	"context"
	"database/sql"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// dumpCatalog returns the rows of every table that the engine itself lists.
func dumpCatalog(t *testing.T, c *Catalog) map[string][][]any {
	t.Helper()
	names, err := queryAll(t.Context(), c.read(), singleColumn[string], c.listTables)
	require.NoError(t, err)
	dump := map[string][][]any{}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "catalog_migrations" }) {
		schema, err := c.readSchema(t.Context(), name)
		require.NoError(t, err)
		dump[name] = nil
		require.NoError(t, schema.scanRows(t.Context(), c.read(), func(row []any, _ int) error { dump[name] = append(dump[name], row); return nil },
			"SELECT "+schema.columnList()+" FROM "+name+" ORDER BY 1, 2"))
	}
	return dump
}

// fillEveryTable inserts two rows into each table that the catalog has, so that a new table is tested automatically.
func fillEveryTable(t *testing.T, c *Catalog) {
	t.Helper()
	for name := range dumpCatalog(t, c) {
		if name == "deployment" {
			continue
		}
		schema, err := c.readSchema(t.Context(), name)
		require.NoError(t, err)
		for _, values := range []map[columnKind]any{
			{integerColumn: int64(201), booleanColumn: true, textColumn: nullIfEmpty(`~张三 O'Neil \ 😀`), blobColumn: []byte{0, 0xff, '\''}},
			{integerColumn: int64(202), booleanColumn: false, textColumn: sql.NullString{Valid: true}, blobColumn: []byte{}},
		} {
			var row []any
			for _, kind := range schema.kinds {
				row = append(row, values[kind])
			}
			require.NoError(t, c.write().insert(t.Context(), schema.table, row), name)
		}
	}
	require.NoError(t, c.write().insert(t.Context(), studentsTable, studentRow(&fitness.Student{ID: 1}))) // it has NULLs
}

func TestTheWholeCatalogMovesThroughEveryEngine(t *testing.T) {
	t.Parallel()
	ctx, dsn := t.Context(), testenv.SQLite.NewDatabase(t)
	old := closeAtEnd[*Catalog](t)(OpenCatalog(ctx, dsn))
	fillEveryTable(t, old)
	want := dumpCatalog(t, old)

	for _, engine := range append(testenv.Engines(t)[1:], testenv.SQLite) {
		next := engine.NewDatabase(t)
		require.NoError(t, MoveCatalog(ctx, dsn, next, func(string, int64) {}))
		moved := closeAtEnd[*Catalog](t)(OpenCatalog(ctx, next))
		require.Equal(t, want, dumpCatalog(t, moved), engine.Name)

		_, err := OpenCatalog(ctx, dsn)
		assert.Equal(t, "CATALOG_MOVED", apperr.ReasonOf(err))
		assert.Equal(t, "CATALOG_MOVED", apperr.ReasonOf(MoveCatalog(ctx, dsn, testenv.SQLite.NewDatabase(t), nil)))
		_, err = old.AddSchool(ctx, fitness.School{Code: "late"})
		assert.Error(t, err, "a server that was left running wrote to the old catalog")
		old, dsn = moved, next
	}
}

func TestEveryCatalogColumnCanBeMoved(t *testing.T) {
	c := closeAtEnd[*Catalog](t)(OpenCatalog(t.Context(), testenv.SQLite.NewDatabase(t)))
	unsupported, err := queryAll(t.Context(), c.read(), singleColumn[string], `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT IN ('catalog_migrations', 'sqlite_sequence')
		AND (t.sql LIKE '%AUTOINCREMENT%' OR (NOT c."notnull" AND NOT c.pk AND c.type NOT LIKE 'VARCHAR%'))`)
	require.NoError(t, err)
	assert.Empty(t, unsupported, "take ids from nextIDs, and let only text be NULL")
}

func TestACatalogMoveIsGuardedAndCanBeRepeated(t *testing.T) {
	t.Parallel()
	ctx, from, to, other := t.Context(), testenv.SQLite.NewDatabase(t), testenv.SQLite.NewDatabase(t), testenv.SQLite.NewDatabase(t)
	c := closeAtEnd[*Catalog](t)(OpenCatalog(ctx, from))
	closeAtEnd[*Catalog](t)(OpenCatalog(ctx, other))
	assert.Equal(t, "DATABASE_NOT_EMPTY", apperr.ReasonOf(MoveCatalog(ctx, from, other, nil)))
	assert.Equal(t, "DATABASE_NOT_EMPTY", apperr.ReasonOf(MoveCatalog(ctx, from, from, nil)))
	_, err := c.TakeLease(ctx, "relay", "a server", time.Hour)
	require.NoError(t, err)
	assert.Equal(t, "SERVER_RUNNING", apperr.ReasonOf(MoveCatalog(ctx, from, to, nil)))
	require.NoError(t, c.ReleaseLease(ctx, "relay", "a server"), "a refusal leaves the catalog serving")
	fillEveryTable(t, c)
	want := dumpCatalog(t, c)

	interrupted, interrupt := context.WithCancel(ctx)
	defer interrupt()
	require.Error(t, MoveCatalog(interrupted, from, to, func(string, int64) { interrupt() }))
	for _, dsn := range []string{from, to} {
		_, err := OpenCatalog(ctx, dsn)
		assert.Equal(t, "CATALOG_MOVING", apperr.ReasonOf(err))
	}
	require.NoError(t, MoveCatalog(ctx, from, to, func(string, int64) {}))
	assert.Equal(t, want, dumpCatalog(t, closeAtEnd[*Catalog](t)(OpenCatalog(ctx, to))))
}

func TestEveryShardTableIsListedAsMovingOrStaying(t *testing.T) {
	listed := []string{
		"shard_state", "shard_fence", "shard_changes", "shard_marks", "shard_generation", "shard_write_checks", "campaign_gates", "outbox", "parked_events",
		"view_state", "view_fence", "view_changes", "view_progress", "view_marks", "view_write_checks",
	}
	for _, tables := range cardTables {
		for _, table := range tables {
			listed = append(listed, table.name)
		}
	}
	assert.ElementsMatch(t, listed, append(tablesOf(shardRole), tablesOf(viewRole)...))
}
