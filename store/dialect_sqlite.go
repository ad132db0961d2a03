package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/url"
	"os"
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
	// The driver binds n parameters in n² steps, so lists go as JSON and rows one at a time.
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

// sqliteSettings make commits durable, and overwrite what is deleted, as erasure needs.
const sqliteSettings = "?_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)"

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
	if writer, err = sql.Open("sqlite", uri+"&_txlock=immediate&_pragma=cache_size(-8192)"); err != nil {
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

func insertSQLiteRows(ctx context.Context, s session, t table, suffix string, rows [][]any) error {
	insert := "INSERT INTO " + t.name + " (" + t.list() + ") VALUES " + placeholders(len(t.columns)) + suffix
	if len(rows) == 1 {
		return s.run(ctx, insert, rows[0]...)
	}
	if !s.inTransaction {
		return s.transact(ctx, func(ctx context.Context, tx session) error { return insertSQLiteRows(ctx, tx, t, suffix, rows) })
	}
	statement, err := s.runner.PrepareContext(ctx, insert)
	if err != nil {
		return s.explain(ctx, err)
	}
	defer statement.Close()
	// The driver starts a goroutine for each call that can be cancelled. The transaction still can be.
	uninterrupted := context.WithoutCancel(ctx)
	for _, row := range rows {
		if _, err := statement.ExecContext(uninterrupted, row...); err != nil {
			return s.explain(ctx, err)
		}
	}
	return nil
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
