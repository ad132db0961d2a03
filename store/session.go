package store

import (
	"context"
	"database/sql"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/sqltrace"
)

// session runs statements, on a pool or in a transaction. Statements use ? for parameters.
type session struct {
	*database
	runner interface {
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
		PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	}
	inTransaction bool
	// writes is set if each statement needs a turn in the write queue.
	writes bool
	// committed has the functions of afterCommit.
	committed *[]func()
}

// afterCommit arranges for notify to be called if the session's transaction is known to have committed.
func (s session) afterCommit(notify func()) { *s.committed = append(*s.committed, notify) }

// beginCall sets a statement's timeout, makes sure that the database is migrated, and waits for a write's turn. Inside a
// transaction, all that is already done. The caller must call the returned function when the statement ends.
func (s session) beginCall(ctx context.Context) (context.Context, context.CancelFunc, error) {
	if s.inTransaction {
		return ctx, func() {}, nil
	}
	ctx, cancel := withCallTimeout(ctx)
	err := s.Prepare(ctx)
	if err == nil {
		err = s.checkNotBehind()
	}
	if err == nil && s.writes {
		if err = s.queue.wait(ctx); err == nil {
			return ctx, func() { cancel(); s.queue.done() }, nil
		}
	}
	if err != nil && ctx.Err() != nil {
		err = s.translateError(ctx, err)
	}
	return ctx, cancel, err
}

// traced returns a statement with the engine's parameter markers, and shows it to a test that observes statements.
func (s session) traced(statement string, args []any) string {
	bound := s.bind(statement)
	sqltrace.Record(sqltrace.Statement{Pool: s.reader, Text: bound, Args: args})
	return bound
}

// exec runs a statement and returns the number of rows that it matched.
func (s session) exec(ctx context.Context, statement string, args ...any) (int64, error) {
	ctx, cancel, err := s.beginCall(ctx)
	defer cancel()
	if err != nil {
		return 0, err
	}
	if err := s.checkFaultIfCommitting(ctx); err != nil {
		return 0, err
	}
	result, err := s.runner.ExecContext(ctx, s.traced(statement, args), args...)
	if err != nil {
		return 0, s.translateError(ctx, err)
	}
	if err := s.checkFaultIfCommitting(ctx); err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// checkFaultIfCommitting is checkFault for a statement that commits by itself. A transaction makes its own checks.
func (s session) checkFaultIfCommitting(ctx context.Context) error {
	if s.inTransaction {
		return nil
	}
	return s.checkFault(ctx)
}

// run is exec without the row count.
func (s session) run(ctx context.Context, statement string, args ...any) error {
	_, err := s.exec(ctx, statement, args...)
	return err
}

// eachRow scans every row of a query into targets, and calls visit after each.
func (s session) eachRow(ctx context.Context, targets []any, visit func() error, query string, args ...any) error {
	ctx, cancel, err := s.beginCall(ctx)
	defer cancel()
	if err != nil {
		return err
	}
	rows, err := s.runner.QueryContext(ctx, s.traced(query, args), args...)
	if err != nil {
		return s.translateError(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			if ctx.Err() != nil {
				return s.translateError(ctx, err)
			}
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return s.translateError(ctx, rows.Err())
}

// queryRow scans the only row of a query into targets, and reports whether there was a row.
func (s session) queryRow(ctx context.Context, targets []any, query string, args ...any) (found bool, err error) {
	err = s.eachRow(ctx, targets, func() error { found = true; return nil }, query, args...)
	return found, err
}

// queryAll returns every row of a query. fields returns the scan targets within a T, in column order.
func queryAll[T any](ctx context.Context, s session, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var all []T
	var row T
	err := s.eachRow(ctx, fields(&row), func() error { all = append(all, row); return nil }, query, args...)
	return all, err
}

// singleColumn is the fields argument for a query that selects one column.
func singleColumn[T any](value *T) []any { return []any{value} }

// queryOne returns the only row of a query. If there is no row, it returns the error that missing builds.
func queryOne[T any](ctx context.Context, s session, fields func(*T) []any, missing func() error, query string, args ...any) (T, error) {
	var value T
	found, err := s.queryRow(ctx, fields(&value), query, args...)
	if err == nil && !found {
		err = missing()
	}
	return value, err
}

func notFound(reason, format string, args ...any) func() error {
	return func() error { return apperr.Errorf(apperr.NotFound, reason, format, args...) }
}

// queryCards returns the scorecards of a query that selects only their bodies.
func queryCards(ctx context.Context, s session, query string, args ...any) ([]fitness.Scorecard, error) {
	var cards []fitness.Scorecard
	var body sql.RawBytes
	err := s.eachRow(ctx, []any{&body}, func() error {
		card, err := fitness.DecodeCard(body)
		cards = append(cards, card)
		return err
	}, query, args...)
	return cards, err
}
