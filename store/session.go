package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"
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
}

// begin gives a statement its deadline. A transaction has done this for all of its own.
func (s session) begin(ctx context.Context) (context.Context, context.CancelFunc, error) {
	if s.inTransaction {
		return ctx, func() {}, nil
	}
	ctx, cancel := withCallTimeout(ctx)
	err := s.Prepare(ctx)
	if err != nil && ctx.Err() != nil {
		err = s.explain(ctx, err)
	}
	return ctx, cancel, err
}

// exec runs a statement and returns the number of rows that it matched.
func (s session) exec(ctx context.Context, statement string, args ...any) (int64, error) {
	ctx, cancel, err := s.begin(ctx)
	defer cancel()
	if err != nil {
		return 0, err
	}
	result, err := s.runner.ExecContext(ctx, s.bind(statement), args...)
	if err != nil {
		return 0, s.explain(ctx, err)
	}
	return result.RowsAffected()
}

// run is exec for a caller that has no use for the count.
func (s session) run(ctx context.Context, statement string, args ...any) error {
	_, err := s.exec(ctx, statement, args...)
	return err
}

// each scans every row of a query into targets, and calls visit after each.
func (s session) each(ctx context.Context, targets []any, visit func() error, query string, args ...any) error {
	ctx, cancel, err := s.begin(ctx)
	defer cancel()
	if err != nil {
		return err
	}
	rows, err := s.runner.QueryContext(ctx, s.bind(query), args...)
	if err != nil {
		return s.explain(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			if ctx.Err() != nil {
				return s.explain(ctx, err)
			}
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return s.explain(ctx, rows.Err())
}

// row scans the one row of a query, if there is one.
func (s session) row(ctx context.Context, targets []any, query string, args ...any) (found bool, err error) {
	err = s.each(ctx, targets, func() error { found = true; return nil }, query, args...)
	return found, err
}

// collect returns every row of a query. fields says where in a T each column goes.
func collect[T any](ctx context.Context, s session, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var all []T
	var one T
	err := s.each(ctx, fields(&one), func() error { all = append(all, one); return nil }, query, args...)
	return all, err
}

// itself is the fields function of a query with one column.
func itself[T any](value *T) []any { return []any{value} }

// table describes a table for inserts.
type table struct {
	name    string
	columns []string
	// keys is the number of leading columns that make up the primary key.
	keys int
}

func newTable(name string, keys int, columns string) table {
	return table{name, strings.Split(columns, ", "), keys}
}

func (t table) list() string { return strings.Join(t.columns, ", ") }

// values returns what follows INSERT INTO, with parameters for so many rows.
func (t table) values(rows int) string {
	row := placeholders(len(t.columns))
	return t.name + " (" + t.list() + ") VALUES " + row + strings.Repeat(", "+row, rows-1)
}

// insert adds any number of rows. A value is an integer, a bool, a string, a []byte or a nullable.
func (s session) insert(ctx context.Context, t table, rows ...[]any) error {
	return s.insertWith(ctx, t, "", rows)
}

// upsert adds rows, or replaces those with the same key. With a guard column, a
// stored row stays if its value there is higher. No key may come twice.
func (s session) upsert(ctx context.Context, t table, guard string, rows ...[]any) error {
	return s.insertWith(ctx, t, s.onConflict(t, guard), rows)
}

func (s session) insertWith(ctx context.Context, t table, suffix string, rows [][]any) error {
	const maxParameters = 60_000 // the protocols count them in 16 bits
	for chunk := range slices.Chunk(rows, maxParameters/len(t.columns)) {
		if err := s.insertRows(ctx, s, t, suffix, chunk); err != nil {
			return err
		}
	}
	return nil
}

// conditions builds a WHERE clause from the filters that are set.
type conditions struct {
	terms []string
	args  []any
}

func where(term string, args ...any) *conditions { return new(conditions).and(term, args...) }

func (c *conditions) and(term string, args ...any) *conditions {
	c.terms, c.args = append(c.terms, term), append(c.args, args...)
	return c
}

func (c *conditions) andIf(set bool, term string, args ...any) *conditions {
	if set {
		c.and(term, args...)
	}
	return c
}

func (c *conditions) String() string { return " WHERE " + strings.Join(c.terms, " AND ") }

// with returns the conditions' arguments, then those of what follows the clause.
func (c *conditions) with(more ...any) []any { return append(slices.Clip(c.args), more...) }

// among returns the condition that a column is one of values, which may not be empty.
func among[T ~int64 | ~int32 | ~uint16 | ~string](s session, column string, values []T) *conditions {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value
	}
	term, args := s.in(column, list)
	return where(term, args...)
}

func placeholders(n int) string { return "(?" + strings.Repeat(", ?", n-1) + ")" }

// nullable is text that is stored as NULL when empty, so that a unique index ignores it.
func nullable(text string) sql.NullString { return sql.NullString{String: text, Valid: text != ""} }

// micros is a time, stored as microseconds since 1970 because engines disagree about time zones.
// The zero time is stored as 0.
func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

// intoTime is a scan target for a column written with micros. NULL is the zero time.
type intoTime struct{ *time.Time }

// Scan implements sql.Scanner.
func (t intoTime) Scan(value any) error {
	var stored sql.NullInt64
	err := stored.Scan(value)
	*t.Time = time.Time{}
	if stored.Int64 != 0 {
		*t.Time = time.UnixMicro(stored.Int64).UTC()
	}
	return err
}
