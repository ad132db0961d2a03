package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite needs no row locks, because a write transaction locks the whole file when it begins.
var sqliteDialect = &dialect{
	classify: classifySQLite,
	// SQLite plans with the value of a bare LIMIT parameter, and so compiles the statement again each time it is bound.
	bind: func(statement string) string { return strings.ReplaceAll(statement, " LIMIT ?", " LIMIT ? + 0") },
	// The list is passed as one JSON parameter, so it can have any length and the statement stays small. SQLite builds a
	// temporary table from it, which costs more than looking up a single value.
	inList: func(column string, values []any) (string, []any) {
		if len(values) == 1 {
			return column + " = ?", values
		}
		list, _ := json.Marshal(values) //nolint:errchkjson // integers and strings always encode
		return column + " IN (SELECT value FROM json_each(?))", []any{string(list)}
	},
	insertRows:        insertInChunks(sqliteChunkSize, insertSQLiteChunk),
	onConflict:        standardOnConflict,
	withIndex:         forceSQLiteIndex,
	requireIndex:      forceSQLiteIndex,
	deleteFrom:        plainDelete,
	substringPosition: "instr",
	unionOperand:      func(query string) string { return "SELECT * FROM " + parenthesized(query) },
	listTables:        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",

	advisoryLock: noAdvisoryLock,
	truncateLog:  "PRAGMA wal_checkpoint(TRUNCATE)",

	goose: goose.DialectSQLite3,
	types: columnTypes{
		Bigint: "INTEGER", Serial: "INTEGER PRIMARY KEY AUTOINCREMENT", Blob: "BLOB", text: "VARCHAR(%d)", Clustered: "WITHOUT ROWID",
	},
}

func forceSQLiteIndex(table, index string) string {
	if index == "PRIMARY" {
		return table + " NOT INDEXED"
	}
	return table + " INDEXED BY " + index
}

const (
	// sqliteSettings make commits durable, and overwrite deleted rows, which erasure requires. The page size takes
	// effect only in a new file and only before the journal mode is set. The driver sets the journal mode after all
	// _pragma options.
	sqliteSettings = "?_pragma=busy_timeout(10000)&_pragma=page_size(8192)&_journal_mode=WAL&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)"
	// sqliteWriterSettings keep the statement journal of a multi-row insert in memory. They also let the write-ahead
	// log grow for several import batches, so that a page changed by every batch is checkpointed only once.
	sqliteWriterSettings = "&_txlock=immediate&_pragma=cache_size(-8192)&_pragma=temp_store(MEMORY)&_pragma=wal_autocheckpoint(3000)" +
		"&_pragma=journal_size_limit(67108864)" // a log that a long reader made larger shrinks again
)

// openSQLite opens a file's pools. The caller must close them, and then the file.
func openSQLite(file *sqliteFile) (writer, reader *sql.DB, err error) {
	path := file.path
	// Create the file here, because SQLite would make it world-readable. Never open an existing file here: closing it
	// would release the locks that SQLite has on it in this process.
	if created, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = created.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, nil, err
	}
	// fdatasync is as durable as fsync, and skips a file's timestamps. Where the platform lacks it, fsync stays.
	_, _ = sqlite.Fdatasync(true)
	uri := file.uri()
	if writer, err = openSQLitePool(file, uri+sqliteWriterSettings); err != nil {
		return nil, nil, err
	}
	if reader, err = openSQLitePool(file, uri); err != nil {
		return nil, nil, errors.Join(err, writer.Close())
	}
	// If two connections switch a new file to WAL mode at the same time, one fails without waiting. So switch it here,
	// before the pools are shared. If this fails, the first real query reports the same error.
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		_ = writer.PingContext(context.Background())
	}
	const readers = 4
	return limitPool(writer, 1), limitPool(reader, readers), nil
}

// sqliteStatements is the most compiled statements that a connection keeps.
const sqliteStatements = 128

// openSQLitePool opens a pool that compiles each statement once, because compiling a short statement costs more than
// running it.
func openSQLitePool(file *sqliteFile, uri string) (*sql.DB, error) {
	connector, err := sqlite.NewConnector(uri)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(preparingConnector{Connector: sameFileConnector{connector, file}, statements: sqliteStatements, prepareAll: true}), nil
}

// sqliteChunkSize gives an INSERT one of four sizes, because compiling a row costs more than a call. A large one spreads
// the cost of an upsert's statement journal.
func sqliteChunkSize(remaining int) int {
	for _, size := range [...]int{200, 20, 4} {
		if remaining >= size {
			return size
		}
	}
	return 1
}

func insertSQLiteChunk(ctx context.Context, s session, into string, _ int, args []any) error {
	if !s.inTransaction {
		return s.run(ctx, "INSERT INTO "+into, args...)
	}
	// An error rolls back the whole transaction. OR FAIL therefore saves SQLite from copying each page that the statement
	// changes, which it would need to undo that statement alone.
	//
	// The driver starts a goroutine for each cancellable call, which is slow. The transaction itself can still be
	// cancelled.
	_, err := s.runner.ExecContext(context.WithoutCancel(ctx), "INSERT OR FAIL INTO "+into, args...)
	return s.translateError(ctx, err)
}

func classifySQLite(err error) errorClass {
	driverErr, ok := errors.AsType[*sqlite.Error](err)
	switch {
	case errors.Is(err, errFileLost):
		return classFileLost
	case errors.Is(err, errLogLost):
		return classLogLost
	case !ok:
		return classOutage
	case driverErr.Code() == sqlite3.SQLITE_IOERR_SHORT_READ, driverErr.Code() == sqlite3.SQLITE_IOERR_CORRUPTFS:
		return classDamaged
	}
	if code := driverErr.Code(); code == sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY || code == sqlite3.SQLITE_CONSTRAINT_UNIQUE {
		return classDuplicate
	}
	switch driverErr.Code() & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return classDamaged
	case sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG:
		return classBadValue
	case sqlite3.SQLITE_READONLY:
		return classReadOnly
	case sqlite3.SQLITE_FULL:
		return classDiskFull
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_INTERRUPT:
		return classOutage
	}
	return classOther
}
