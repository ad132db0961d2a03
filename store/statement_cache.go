package store

import (
	"context"
	"database/sql"
	"sync"
)

// keptStatements is a pool that prepares each query once on a connection, and keeps it until the connection closes.
type keptStatements struct {
	*sql.DB
	byQuery *sync.Map // string to *sql.Stmt
}

// readOften is read for a query that costs about as much to parse as to run. A server limits
// how many statements its clients keep, so the query's text may have only a few forms.
func (d *database) readOften() session {
	if d.keepsStatements {
		return d.read()
	}
	return session{database: d, runner: keptStatements{d.reader, &d.statements}}
}

// QueryContext is the pool's, through the kept statement.
func (k keptStatements) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	kept, found := k.byQuery.Load(query)
	if !found {
		statement, err := k.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		if kept, found = k.byQuery.LoadOrStore(query, statement); found {
			_ = statement.Close()
		}
	}
	return kept.(*sql.Stmt).QueryContext(ctx, args...)
}
