package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// dialect contains everything that differs between database engines.
type dialect struct {
	// open is nil for SQLite, which has openSQLite.
	open     func(dsn string) (writer, reader *sql.DB, err error)
	classify func(error) errorClass
	// driverCachesStatements is set if the driver already prepares and caches every statement.
	driverCachesStatements bool
	// bind rewrites ? as the engine's parameter markers.
	bind func(statement string) string
	// inList returns the condition that column is one of values.
	inList func(column string, values []any) (term string, args []any)
	// insertRows inserts rows, and appends suffix to each INSERT statement.
	insertRows func(ctx context.Context, s session, t table, suffix string, rows [][]any) error
	// onConflict returns the suffix that turns an INSERT into an upsert.
	onConflict func(t table, guard string) string
	// withIndex returns a table reference that forces a query to use the named index. "PRIMARY" names the primary key.
	withIndex func(table, index string) string
	// requireIndex returns a table reference that makes a query fail if the named index is missing.
	requireIndex func(table, index string) string
	// deleteFrom starts a DELETE that finds its rows by primary key.
	deleteFrom func(table string) string
	// substringPosition names the SQL function that returns the position of a substring.
	substringPosition string
	// unionOperand wraps a query that has its own ORDER BY and LIMIT, so that it can follow UNION ALL.
	unionOperand func(query string) string
	// listTables is the query for the names of the database's tables.
	listTables string

	// forUpdate and forShare are the suffixes that make a SELECT lock its rows.
	forUpdate, forShare string
	// advisoryLock returns the statement that takes a member's state lock, or "" if locking the state row is enough.
	advisoryLock func(lockID int, exclusive bool) string
	// truncateLog is the statement that empties the write-ahead log, which may contain deleted rows. Only SQLite has
	// one.
	truncateLog string

	goose goose.Dialect
	// openForMigration opens a pool whose read timeout is long enough for migrations. It is nil if the usual pool has
	// no read timeout.
	openForMigration func(dsn string) (*sql.DB, error)
	migrationLock    func() (lock.SessionLocker, error)
	types            columnTypes
	// checkNew, if set, refuses a database in which the tables should not be created.
	checkNew func(ctx context.Context, d *database) error
	// adjustTables, if set, runs at the end of each migration. Some of the tables may not exist yet.
	adjustTables func(ctx context.Context, tx *sql.Tx, tables []string) error
}

// columnTypes are the engine's values for the placeholders in the migration templates.
type columnTypes struct {
	// Bigint is a 64-bit integer. A table whose primary key is one Bigint stores its rows in key order, where the
	// engine can.
	Bigint, Serial, Blob string
	// text is a string type that compares byte for byte. %d stands for its length.
	text string
	// Clustered is the table option that stores rows in the order of a composite primary key.
	Clustered string
	// Churning is the table option for a table whose rows are deleted soon after they are inserted.
	Churning string
}

// Text returns the type of a text column of up to that many characters.
func (t columnTypes) Text(length int) string { return fmt.Sprintf(t.text, length) }

// errorClass is the engine-independent category of a driver's error.
type errorClass uint8

const (
	classOther errorClass = iota
	classOutage
	classLockConflict
	classDuplicate
	classBadValue
	classDamaged
	classFileLost
	classLogLost
	classDiskFull
	classReadOnly
	classDenied
)

func dialectOf(dsn string) (*dialect, error) {
	scheme, _, _ := strings.Cut(dsn, ":")
	// If a password has an unescaped slash, the rest of it is parsed as the database name, and errors would reveal it.
	if address, err := url.Parse(dsn); err == nil && scheme != "sqlite" && address.Host != "" && strings.Contains(address.EscapedPath(), "@") {
		return nil, errBadDSN
	}
	switch scheme {
	case "mysql":
		return mysqlDialect, nil
	case "postgres", "postgresql":
		return postgresDialect, nil
	case "sqlite":
		return sqliteDialect, nil
	}
	return nil, errors.New("the DSN must start with mysql://, postgres:// or sqlite: and a path")
}

// errBadDSN replaces the drivers' own parse errors, which contain the password.
var errBadDSN = errors.New("the DSN is malformed; percent-encode special characters in the password, and check the options")

func keepQuestionMarks(statement string) string { return statement }

func parenthesized(query string) string { return "(" + query + ")" }

func plainDelete(table string) string { return "DELETE FROM " + table }

func noAdvisoryLock(int, bool) string { return "" }

// standardOnConflict is the upsert clause of PostgreSQL and SQLite.
func standardOnConflict(t table, guard string) string {
	var assignments []string
	for _, column := range t.columns[t.keyCount:] {
		assignments = append(assignments, column+" = excluded."+column)
	}
	clause := " ON CONFLICT (" + strings.Join(t.columns[:t.keyCount], ", ") + ") DO UPDATE SET " + strings.Join(assignments, ", ")
	if guard != "" {
		clause += " WHERE excluded." + guard + " >= " + t.name + "." + guard
	}
	return clause
}
