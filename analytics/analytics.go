// Package analytics contains every ClickHouse statement that Fitledger sends. [DB] stores the versions of
// each scorecard, aggregates them into snapshots, and answers report queries from the snapshots. [Node]
// manages the tables on one server of a cluster.
//
// The package keeps no state of its own, and runs no ALTER or mutation. The catalog records which snapshot of a campaign
// is published, so a snapshot that is still being built is never read.
package analytics

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"golang.org/x/sync/semaphore"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// BuildTimeout is the timeout of [DB.BuildSnapshot] and [DB.Purge]. The other methods of DB time out after 30 seconds.
const BuildTimeout = 5 * time.Minute

const (
	callTimeout    = 30 * time.Second
	dialTimeout    = 3 * time.Second
	maxConnections = 16
)

// DB is one ClickHouse database. It is safe for concurrent use.
type DB struct {
	conn         clickhouse.Conn
	options      clickhouse.Options
	stopWatchdog func() error
	// schemaReady is set while the schema is known to exist.
	schemaReady atomic.Bool
	// shared is set by [DB.Shared]. The cluster creates the tables of such a DB.
	shared *sharedTable
	// readers lets reports use only half of the connections, so that they cannot hold up inserts and refreshes.
	readers *semaphore.Weighted

	// suspect is set when a call meets a damaged file, and damaged once that is known not to be a snapshot's.
	suspect, damaged atomic.Bool
	lastDrop         time.Time
}

// Open returns the database that a clickhouse-go DSN names. It does not connect, so it succeeds while ClickHouse is
// down. The schema is created on first use, and again if it is ever dropped.
func Open(dsn string) (*DB, error) {
	options, err := clickhouse.ParseDSN(dsn)
	if err != nil {
		return nil, errBadDSN
	}
	if options.DialTimeout == 0 {
		options.DialTimeout = dialTimeout
	}
	if options.MaxOpenConns == 0 {
		options.MaxOpenConns, options.MaxIdleConns = maxConnections, maxConnections
	}
	db := &DB{options: *options, readers: semaphore.NewWeighted(int64(max(1, options.MaxOpenConns/2)))}
	db.stopWatchdog = startWatchdog(options)
	pool, err := clickhouse.Open(options)
	if err != nil {
		return nil, errors.Join(err, db.stopWatchdog())
	}
	db.conn = waitingPool{pool}
	return db, nil
}

// Shared returns a DB that uses db's connections, but keeps its data in a cluster's bucket. table names the
// scorecards table in [NodeDatabase]. The result can insert, scan and purge scorecards, and build and read
// snapshots. Do not close it.
func (db *DB) Shared(bucket Bucket, table string) *DB {
	return &DB{conn: db.conn, readers: db.readers, shared: &sharedTable{bucket: bucket, table: table}}
}

type sharedTable struct {
	bucket Bucket
	table  string
}

// scorecardsTable returns the name of the scorecards table, for use in a statement.
func (db *DB) scorecardsTable() string {
	if db.shared != nil {
		return NodeDatabase + "." + db.shared.table
	}
	return "scorecards"
}

// Close releases the connections.
func (db *DB) Close() error { return errors.Join(db.conn.Close(), db.stopWatchdog()) }

// Ping checks that ClickHouse answers, and that this release can use its schema.
func (db *DB) Ping(ctx context.Context) error {
	return db.run(ctx, callTimeout, db.checkVersion)
}

// run creates the schema if necessary, and calls work with a timeout. It reports any error that is not already an
// [apperr.Error] as an outage.
func (db *DB) run(ctx context.Context, timeout time.Duration, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	attempt := func() error {
		if err := db.ensureSchema(ctx); err != nil {
			return err
		}
		return work(ctx)
	}
	err := attempt()
	if db.shared == nil && hasCode(err, codeUnknownTable, codeUnknownDatabase) {
		db.schemaReady.Store(false)
		if hasCode(err, codeUnknownTable) {
			err = attempt()
		} else if err = db.createDatabase(ctx); err == nil {
			err = attempt()
		}
	}
	if isDamage(err) {
		db.suspect.Store(true)
	}
	if _, isAppError := errors.AsType[*apperr.Error](err); err == nil || isAppError {
		return err
	}
	return outageError(err)
}

// forEachRow runs a query, and calls visit after scanning each row into dest.
func (db *DB) forEachRow(ctx context.Context, query string, args, dest []any, visit func() error) error {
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

// queryColumn returns the values of a query that selects one column.
func queryColumn[T any](ctx context.Context, db *DB, query string, args ...any) ([]T, error) {
	var values []T
	var value T
	err := db.forEachRow(ctx, query, args, []any{&value}, func() error {
		values = append(values, value)
		return nil
	})
	return values, err
}
