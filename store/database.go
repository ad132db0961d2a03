// Package store holds all SQL: the catalog, the authoritative shards and the
// views. One implementation runs on MySQL, PostgreSQL and SQLite, chosen by DSN:
//
//	mysql://user:password@host:3306/database
//	postgres://user:password@host:5432/database
//	sqlite:path/to/file.db
//
// A database that is out of reach gives a apperr.Error of kind Unavailable.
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
	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	connectTimeout = 3 * time.Second
	// callTimeout bounds one statement, or one transaction with its retries. All are short by design.
	callTimeout    = 15 * time.Second
	prepareTimeout = 10 * time.Minute
	maxConnections = 16
	maxAttempts    = 10
)

// Faults of a statement that callers in this package tell apart.
var (
	// errRetry makes transact run the whole transaction again.
	errRetry     = errors.New("lost a race with another transaction")
	errDuplicate = errors.New("duplicate key")
)

// database is one role's connection to one engine. It connects and migrates on
// first use, so that a server can start while a shard is down.
type database struct {
	*dialect
	// name says which database this is in errors, which never hold a DSN.
	name string
	// reader is writer, except on SQLite, where readers must not queue behind the one writer.
	writer, reader *sql.DB
	// statements are the reader's, for readOften.
	statements sync.Map

	dsn, role string
	// verify runs once after the migrations, in a transaction.
	verify    func(context.Context, session) error
	preparing singleflight.Group
	prepared  atomic.Bool
}

func openDatabase(name, role, dsn string, verify func(context.Context, session) error) (*database, error) {
	d, err := dialectOf(dsn)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	writer, reader, err := d.open(dsn)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &database{dialect: d, name: name, writer: writer, reader: reader, dsn: dsn, role: role, verify: verify}, nil
}

func pooled(db *sql.DB, connections int) *sql.DB {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	db.SetConnMaxIdleTime(5 * time.Minute)
	return db
}

// Prepare migrates the database and checks that it is the one that was meant.
// Every other call does so too, until it has succeeded once.
func (d *database) Prepare(ctx context.Context) error {
	if d.prepared.Load() {
		return nil
	}
	done := d.preparing.DoChan("", func() (any, error) {
		// One caller giving up must not cut a migration short for the others.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), prepareTimeout)
		defer cancel()
		if err := d.migrate(ctx); err != nil {
			return nil, err
		}
		err := d.retryTransaction(ctx, d.verify)
		d.prepared.Store(err == nil)
		return nil, err
	})
	select {
	case result := <-done:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Ping reports whether the database answers.
func (d *database) Ping(ctx context.Context) error {
	var one int
	_, err := d.read().row(ctx, []any{&one}, "SELECT 1")
	return err
}

// Close closes the connections.
func (d *database) Close() error { return errors.Join(d.reader.Close(), d.writer.Close()) }

// read returns a session for queries outside a transaction.
func (d *database) read() session { return session{database: d, runner: d.reader} }

// write returns a session in which each statement commits by itself.
func (d *database) write() session { return session{database: d, runner: d.writer} }

// transact runs work in a READ COMMITTED transaction, and again from the start
// after a deadlock or errRetry. After an Unavailable error it may have committed.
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
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		if err = d.attempt(ctx, work); errors.Is(err, errRetry) {
			return struct{}{}, err
		}
		return struct{}{}, nil
	}, backoff.WithBackOff(delays), backoff.WithMaxTries(maxAttempts))
	if errors.Is(err, errRetry) {
		return d.unavailable(err)
	}
	return err
}

func (d *database) attempt(ctx context.Context, work func(context.Context, session) error) error {
	tx, err := d.writer.BeginTx(ctx, nil)
	if err != nil {
		return d.explain(ctx, err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(ctx, session{database: d, runner: tx, inTransaction: true}); err != nil {
		return err
	}
	return d.explain(ctx, tx.Commit())
}

var errCallTimeout = errors.New("no answer in time")

func withCallTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, callTimeout, errCallTimeout)
}

// explain turns a driver's error into one that callers can act on.
func (d *database) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil && !errors.Is(context.Cause(ctx), errCallTimeout) {
		return ctx.Err() // the caller gave up, which says nothing of the database
	}
	switch d.classify(err) {
	case faultOutage:
		return d.unavailable(err)
	case faultRace:
		return fmt.Errorf("%w: %w", errRetry, err)
	case faultDuplicate:
		return fmt.Errorf("%w: %w", errDuplicate, err)
	case faultData:
		return &apperr.Error{Kind: apperr.Invalid, Reason: "VALUE_NOT_STORABLE", Message: d.name + " refused a value", Cause: err}
	default:
		return fmt.Errorf("%s: %w", d.name, err)
	}
}

func (d *database) unavailable(cause error) error {
	return &apperr.Error{Kind: apperr.Unavailable, Reason: apperr.ReasonDatabaseDown, Message: d.name + " is unavailable", Cause: cause}
}

// retryOnDuplicate is for an insert after a read that found nothing: the next attempt finds the winner's row.
func retryOnDuplicate(err error) error {
	if errors.Is(err, errDuplicate) {
		return fmt.Errorf("%w: %w", errRetry, err)
	}
	return err
}
