// Package analytics is all of Fitledger's ClickHouse: the versions of every scorecard, the
// snapshots that are aggregated from them, and the report queries.
//
// It keeps no state of its own and runs no ALTER or mutation. Which snapshot of a campaign is
// published is recorded elsewhere, so a snapshot that is still being built is never read.
package analytics

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// BuildTimeout bounds [DB.BuildSnapshot] and [DB.Purge]. Every other call has half a minute.
const BuildTimeout = 5 * time.Minute

const (
	callTimeout = 30 * time.Second
	dialTimeout = 3 * time.Second
	connections = 16
)

// DB is one ClickHouse database. It is safe for concurrent use.
type DB struct {
	conn    clickhouse.Conn
	options clickhouse.Options
	unwatch func() error
	// prepared is set while the schema is known to be in place.
	prepared atomic.Bool
	// shared is set by [DB.Shared]. The cluster creates the tables of such a DB.
	shared *sharedTable
}

// Open returns the database that a clickhouse-go DSN names. It does not connect, so it succeeds
// while ClickHouse is down. The schema is created on first use, and again whenever it is gone.
func Open(dsn string) (*DB, error) {
	options, err := clickhouse.ParseDSN(dsn)
	if err != nil {
		return nil, errBadDSN
	}
	if options.DialTimeout == 0 {
		options.DialTimeout = dialTimeout
	}
	if options.MaxOpenConns == 0 {
		options.MaxOpenConns, options.MaxIdleConns = connections, connections
	}
	db := &DB{options: *options}
	db.unwatch = watch(options)
	if db.conn, err = clickhouse.Open(options); err != nil {
		return nil, errors.Join(err, db.unwatch())
	}
	return db, nil
}

// Shared returns a DB that uses db's connections, but keeps its data in a cluster's bucket. table names the
// scorecards table in [NodeDatabase]. The result can insert, scan and purge scorecards, and build and read
// snapshots. Do not close it.
func (db *DB) Shared(bucket Bucket, table string) *DB {
	return &DB{conn: db.conn, shared: &sharedTable{bucket: bucket, table: table}}
}

type sharedTable struct {
	bucket Bucket
	table  string
}

// scorecards names the scorecards table in a query.
func (db *DB) scorecards() string {
	if db.shared != nil {
		return NodeDatabase + "." + db.shared.table
	}
	return "scorecards"
}

// Close releases the connections.
func (db *DB) Close() error { return errors.Join(db.conn.Close(), db.unwatch()) }

// Ping checks that ClickHouse answers, and that its schema is one that this release can use.
func (db *DB) Ping(ctx context.Context) error {
	return db.run(ctx, callTimeout, db.checkVersion)
}

// run calls work under a deadline with the schema in place, and turns its failure into a [apperr.Error].
func (db *DB) run(ctx context.Context, timeout time.Duration, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	attempt := func() error {
		if err := db.prepare(ctx); err != nil {
			return err
		}
		return work(ctx)
	}
	err := attempt()
	if db.shared == nil && hasCode(err, codeUnknownTable, codeUnknownDatabase) {
		db.prepared.Store(false)
		if !hasCode(err, codeUnknownDatabase) || db.createDatabase(ctx) == nil {
			err = attempt()
		}
	}
	if _, explained := errors.AsType[*apperr.Error](err); err == nil || explained {
		return err
	}
	return &apperr.Error{Kind: apperr.Unavailable, Reason: apperr.ReasonDatabaseDown, Message: "the report database is unavailable", Cause: err}
}

// each runs a query and calls visit after scanning each row into dest.
func (db *DB) each(ctx context.Context, query string, args, dest []any, visit func() error) error {
	rows, err := db.conn.Query(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column returns the values of a query that selects one column.
func column[T any](ctx context.Context, db *DB, query string, args ...any) ([]T, error) {
	var values []T
	var value T
	err := db.each(ctx, query, args, []any{&value}, func() error {
		values = append(values, value)
		return nil
	})
	return values, err
}
