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

// dialect is all that differs between engines.
type dialect struct {
	open     func(dsn string) (writer, reader *sql.DB, err error)
	classify func(error) fault
	// keepsStatements is set if the driver prepares every statement and keeps it, unasked.
	keepsStatements bool
	// bind rewrites ? as the engine's parameter markers.
	bind       func(statement string) string
	in         func(column string, values []any) (term string, args []any)
	insertRows func(ctx context.Context, s session, t table, suffix string, rows [][]any) error
	onConflict func(t table, guard string) string
	// using makes a query read through the named index, or PRIMARY, whatever the statistics say.
	using func(table, index string) string
	// deleteFrom starts a DELETE that finds its rows by primary key.
	deleteFrom func(table string) string
	// position is the function that finds one text in another.
	position string
	// operand makes a query with its own order and limit fit after UNION ALL.
	operand func(query string) string
	// listTables is the query for the names of the database's tables.
	listTables string

	// forUpdate and forShare end a locking read.
	forUpdate, forShare string
	// lockGate is the statement, if the engine needs one, that takes a gate shared or exclusively.
	lockGate func(gate int, exclusive bool) string
	// scrub removes the traces that deleted rows leave in files, where the engine lets a client do so.
	scrub string

	goose goose.Dialect
	// openForMigration returns a pool without the driver's limit on a statement, where the usual pool has one.
	openForMigration func(dsn string) (*sql.DB, error)
	migrationLock    func() (lock.SessionLocker, error)
	types            columnTypes
}

// columnTypes fill in the migrations' templates.
type columnTypes struct {
	// Bigint, as a table's only key, also orders its rows.
	Bigint, Serial, Blob string
	// text compares byte for byte, with %d for the length.
	text string
	// Clustered follows a table with a composite key, to store its rows in key order.
	Clustered string
	// Churning follows a table whose rows are deleted soon after they are written.
	Churning string
}

// Text returns the type of a text column of up to that many characters.
func (t columnTypes) Text(length int) string { return fmt.Sprintf(t.text, length) }

// fault classes a driver's error.
type fault uint8

const (
	faultOther fault = iota
	faultOutage
	faultRace
	faultDuplicate
	faultData
)

func dialectOf(dsn string) (*dialect, error) {
	scheme, _, _ := strings.Cut(dsn, ":")
	// A bare slash in a password makes the rest of it the database's name, which errors show.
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

// errBadDSN stands in for the drivers' own errors, which quote the password.
var errBadDSN = errors.New("the DSN is malformed; percent-encode special characters in the password, and check the options")

func unchanged(statement string) string { return statement }

func parenthesized(query string) string { return "(" + query + ")" }

func plainDelete(table string) string { return "DELETE FROM " + table }

func noGateLock(int, bool) string { return "" }

// standardOnConflict is the upsert clause of PostgreSQL and SQLite.
func standardOnConflict(t table, guard string) string {
	var assignments []string
	for _, column := range t.columns[t.keys:] {
		assignments = append(assignments, column+" = excluded."+column)
	}
	clause := " ON CONFLICT (" + strings.Join(t.columns[:t.keys], ", ") + ") DO UPDATE SET " + strings.Join(assignments, ", ")
	if guard != "" {
		clause += " WHERE excluded." + guard + " >= " + t.name + "." + guard
	}
	return clause
}
