// Package store contains all the SQL for the catalog, the authoritative shards and the
// view shards. One implementation runs on MySQL, PostgreSQL and SQLite, chosen by DSN:
//
//	mysql://user:password@host:3306/database
//	postgres://user:password@host:5432/database
//	sqlite:path/to/file.db
//
// When a database cannot be reached, calls return an apperr.Error of kind Unavailable.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/singleflight"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/disk"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	connectTimeout = 3 * time.Second
	// callTimeout limits one statement, or one transaction with its retries. No normal call comes near it.
	callTimeout      = 15 * time.Second
	migrationTimeout = 10 * time.Minute
	maxConnections   = 16
	maxAttempts      = 10
	// maxReadOnlyAttempts is lower, because each attempt costs a new connection.
	maxReadOnlyAttempts = 3
)

// Errors that code in this package checks for.
var (
	// errRetry makes transact run the whole transaction again.
	errRetry     = errors.New("lost a race with another transaction")
	errDuplicate = errors.New("duplicate key")
	errReadOnly  = errors.New("the connection may not write")
)

// database is the connection pool of a catalog, a shard or a view shard. It connects and migrates on first use, so that
// a server can start while a shard is down.
type database struct {
	*dialect
	// name identifies the database in errors. Errors never contain the DSN, which may include a password.
	name string
	// reader and writer are the same pool, except on SQLite, where reads must not wait for the only writer connection.
	writer, reader *sql.DB
	// queue orders the writes that wait for SQLite's writer. It is nil on the other engines.
	queue *writeQueue
	// statements caches the prepared statements of readPrepared.
	statements sync.Map
	shared     sharedWrites
	recent     recentWrites
	// file is nil except on SQLite.
	file  *sqliteFile
	fault atomic.Pointer[apperr.Error]
	// interruptCheck ends CheckFile's current read.
	interruptCheck atomic.Pointer[context.CancelCauseFunc]

	// behind is set while the database is older than its peers.
	behind atomic.Pointer[apperr.Error]
	// changed is set after a write that the database's generation does not cover yet.
	changed atomic.Bool
	// Only the catalog has peers, and reached: the highest values that its sequences are known to have had.
	peers   atomic.Pointer[func() []MemberDB]
	reached risingMarks

	dsn string
	// role is the kind of database: "catalog", "shard" or "view". It selects the migrations.
	role string
	// verify checks that the database belongs to this deployment. It runs once, in a transaction, after the migrations.
	verify func(context.Context, session) error
	// checkAge, if set, runs once after verify. It compares the database with its peers.
	checkAge  func(context.Context) error
	migrating singleflight.Group
	// ready is set once the migrations and verify have succeeded.
	ready atomic.Bool
}

func openDatabase(name, role, dsn string, verify func(context.Context, session) error) (*database, error) {
	d, err := dialectOf(dsn)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	db := &database{dialect: d, name: name, dsn: dsn, role: role, verify: verify}
	db.changed.Store(true) // the last server may have died just after a write
	if path, isFile := sqlitePath(dsn); isFile {
		db.file, db.queue = &sqliteFile{path: path}, &writeQueue{}
		db.writer, db.reader, err = openSQLite(db.file)
	} else {
		db.writer, db.reader, err = d.open(dsn)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return db, nil
}

func limitPool(db *sql.DB, connections int) *sql.DB {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	db.SetConnMaxIdleTime(5 * time.Minute)
	return db
}

// Prepare migrates the database and checks that it belongs to this deployment. Every other method calls Prepare first, until it has succeeded
// once.
func (d *database) Prepare(ctx context.Context) error {
	if d.ready.Load() {
		return nil
	}
	done := d.migrating.DoChan("", func() (any, error) {
		// Several callers may be waiting for the migration, so one caller's cancellation must not stop it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), migrationTimeout)
		defer cancel()
		if err := d.migrate(ctx); err != nil {
			return nil, err
		}
		err := d.retryTransaction(ctx, d.verify)
		if err == nil && d.checkAge != nil {
			err = d.checkAge(ctx)
		}
		d.ready.Store(err == nil)
		return nil, err
	})
	select {
	case result := <-done:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Ping reports whether the database answers, and has no fault.
func (d *database) Ping(ctx context.Context) error {
	if err := d.checkFault(ctx); err != nil {
		return err
	}
	var one int
	_, err := d.read().queryRow(ctx, []any{&one}, "SELECT 1")
	return err
}

// Close closes the connections.
func (d *database) Close() error {
	return errors.Join(d.reader.Close(), d.writer.Close(), d.file.close())
}

// read returns a session for queries outside a transaction.
func (d *database) read() session { return session{database: d, runner: d.reader} }

// write returns a session in which each statement commits by itself.
func (d *database) write() session { return session{database: d, runner: d.writer, writes: true} }

// transact runs work in a READ COMMITTED transaction, and retries it after a deadlock, a switchover or errRetry. If it
// returns an Unavailable error, the transaction may still have committed.
func (d *database) transact(ctx context.Context, work func(context.Context, session) error) error {
	if err := d.Prepare(ctx); err != nil {
		return err
	}
	return d.retryTransaction(ctx, work)
}

func (d *database) retryTransaction(ctx context.Context, work func(context.Context, session) error) error {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	delays := wait.Backoff(2*time.Millisecond, 500*time.Millisecond)
	var err error
	var attempts int
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		attempts++
		err = d.transactOnce(ctx, work)
		if errors.Is(err, errRetry) || (errors.Is(err, errReadOnly) && attempts < maxReadOnlyAttempts) {
			return struct{}{}, err
		}
		return struct{}{}, nil
	}, backoff.WithBackOff(delays), backoff.WithMaxTries(maxAttempts))
	if errors.Is(err, errRetry) && !apperr.IsKind(err, apperr.Unavailable) {
		return d.unavailable(err)
	}
	return err
}

func (d *database) transactOnce(ctx context.Context, work func(context.Context, session) error) error {
	if err := d.queue.wait(ctx); err != nil {
		return d.translateError(ctx, err)
	}
	defer d.queue.done()
	if err := d.checkFault(ctx); err != nil {
		return err
	}
	tx, err := d.writer.BeginTx(ctx, nil)
	if err != nil {
		return d.translateError(ctx, err)
	}
	defer func() { _ = tx.Rollback() }()
	var committed []func()
	if err := work(ctx, session{database: d, runner: tx, inTransaction: true, committed: &committed}); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return d.translateError(ctx, err)
	}
	for _, notify := range committed {
		notify()
	}
	d.recent.committed.Store(new(time.Now()))
	return d.checkFault(ctx) // a commit to a file that has been deleted must not be acknowledged
}

var errCallTimeout = errors.New("no answer in time")

func withCallTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, callTimeout, errCallTimeout)
}

// translateError turns a driver's error into one that callers can act on.
func (d *database) translateError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil && !errors.Is(context.Cause(ctx), errCallTimeout) {
		return ctx.Err() // the caller cancelled, so this is not an outage
	}
	switch d.classify(err) {
	case classOutage:
		return d.unavailable(err)
	case classDiskFull:
		d.recent.full.Store(new(time.Now()))
		return &apperr.Error{Kind: apperr.Unavailable, Reason: disk.ReasonFull, Message: "the disk of " + d.name + " is full", Cause: err}
	case classReadOnly:
		d.closeIdleConnections()
		return d.unavailable(fmt.Errorf("%w: %w", errReadOnly, err))
	case classDenied:
		return &apperr.Error{
			Kind: apperr.Unavailable, Reason: apperr.ReasonDatabaseDown, Cause: err,
			Message: d.name + " denies Fitledger access; check the DSN's user and password, and the user's grants",
		}
	case classDamaged:
		return d.setFault(ctx, d.damaged(err))
	case classFileLost:
		return d.setFault(ctx, d.missing(err))
	case classLogLost:
		return d.logLost(ctx, err)
	case classLockConflict: // a statement outside a transaction is not retried, so its caller sees this error
		return d.unavailable(fmt.Errorf("%w: %w", errRetry, err))
	case classDuplicate:
		return fmt.Errorf("%w: %w", errDuplicate, err)
	case classBadValue:
		return &apperr.Error{Kind: apperr.Invalid, Reason: "VALUE_NOT_STORABLE", Message: d.name + " refused a value", Cause: err}
	default:
		return fmt.Errorf("%s: %w", d.name, err)
	}
}

func (d *database) unavailable(cause error) error {
	return &apperr.Error{Kind: apperr.Unavailable, Reason: apperr.ReasonDatabaseDown, Message: d.name + " is unavailable", Cause: cause}
}

// retryOnDuplicate turns a duplicate key into errRetry. Use it for an insert that follows a read that found no row:
// another transaction inserted the row first, and the retry will find it.
func retryOnDuplicate(err error) error {
	if errors.Is(err, errDuplicate) {
		return fmt.Errorf("%w: %w", errRetry, err)
	}
	return err
}
