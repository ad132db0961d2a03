package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite needs no row locks: a write transaction holds the whole file from its start.
var sqliteDialect = &dialect{
	open:     openSQLite,
	classify: classifySQLite,
	bind:     unchanged,
	// A list goes as JSON, which has no limit on its length and compiles to one small program.
	in: func(column string, values []any) (string, []any) {
		list, _ := json.Marshal(values) //nolint:errchkjson // integers and strings always encode
		return column + " IN (SELECT value FROM json_each(?))", []any{string(list)}
	},
	insertRows: insertSQLiteRows,
	onConflict: standardOnConflict,
	using: func(table, index string) string {
		if index == "PRIMARY" {
			return table + " NOT INDEXED"
		}
		return table + " INDEXED BY " + index
	},
	deleteFrom: plainDelete,
	position:   "instr",
	operand:    func(query string) string { return "SELECT * FROM " + parenthesized(query) },
	listTables: "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",

	lockGate: noGateLock,
	scrub:    "PRAGMA wal_checkpoint(TRUNCATE)",

	goose: goose.DialectSQLite3,
	types: columnTypes{
		Bigint: "INTEGER", Serial: "INTEGER PRIMARY KEY AUTOINCREMENT", Blob: "BLOB", text: "VARCHAR(%d)", Clustered: "WITHOUT ROWID",
	},
}

const (
	// sqliteSettings make commits durable, and overwrite what is deleted, as erasure needs. The page size takes
	// only in a new file, and only before the journal mode, which the driver sets after each _pragma.
	sqliteSettings = "?_pragma=busy_timeout(10000)&_pragma=page_size(8192)&_journal_mode=WAL&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)"
	// sqliteWriterSettings keep the undo journal of a statement of several rows out of temporary files, and let
	// the log grow over several batches of an import, so that a page that they all change is copied back once.
	sqliteWriterSettings = "&_txlock=immediate&_pragma=cache_size(-8192)&_pragma=temp_store(MEMORY)&_pragma=wal_autocheckpoint(3000)"
)

func openSQLite(dsn string) (writer, reader *sql.DB, err error) {
	path := strings.TrimPrefix(strings.TrimPrefix(dsn, "sqlite:"), "//")
	// SQLite would let everyone read a file that it creates. Closing a file that it
	// has open would drop its locks, so an existing one is left alone.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, nil, err
	}
	uri := "file:" + (&url.URL{Path: path}).EscapedPath() + sqliteSettings
	if writer, err = sql.Open("sqlite", uri+sqliteWriterSettings); err != nil {
		return nil, nil, err
	}
	if reader, err = sql.Open("sqlite", uri); err != nil {
		return nil, nil, errors.Join(err, writer.Close())
	}
	// Of two connections that turn a new file to WAL at once, one fails without waiting. So that is
	// done before the file is shared. Any failure here is met again, and reported, on first use.
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		_ = writer.PingContext(context.Background())
	}
	const readers = 4
	return pooled(writer, 1), pooled(reader, readers), nil
}

// sqliteInsertRows is how many rows share a statement: enough to spread the cost of a call, and few enough to compile quickly.
const sqliteInsertRows = 50

func insertSQLiteRows(ctx context.Context, s session, t table, suffix string, rows [][]any) error {
	if len(rows) > sqliteInsertRows && !s.inTransaction {
		return s.transact(ctx, func(ctx context.Context, tx session) error { return insertSQLiteRows(ctx, tx, t, suffix, rows) })
	}
	insert := func(count int) string { return "INSERT INTO " + t.values(count) + suffix }
	if len(rows) >= sqliteInsertRows {
		statement, err := s.runner.PrepareContext(ctx, insert(sqliteInsertRows))
		if err != nil {
			return s.explain(ctx, err)
		}
		defer statement.Close()
		// The driver starts a goroutine for each call that can be cancelled. The transaction still can be.
		uninterrupted := context.WithoutCancel(ctx)
		for ; len(rows) >= sqliteInsertRows; rows = rows[sqliteInsertRows:] {
			if _, err := statement.ExecContext(uninterrupted, slices.Concat(rows[:sqliteInsertRows]...)...); err != nil {
				return s.explain(ctx, err)
			}
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return s.run(ctx, insert(len(rows)), slices.Concat(rows...)...)
}

func classifySQLite(err error) fault {
	answer, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return faultOutage
	}
	if code := answer.Code(); code == sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY || code == sqlite3.SQLITE_CONSTRAINT_UNIQUE {
		return faultDuplicate
	}
	switch answer.Code() & 0xff {
	case sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG:
		return faultData
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL,
		sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_INTERRUPT:
		return faultOutage
	}
	return faultOther
}
