package store

import (
	"context"
	"errors"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/disk"
)

const (
	// writeCheckTimeout is how long CheckWrite waits for its write.
	writeCheckTimeout = 3 * time.Second
	// fullFor is how long a write that found no room counts against a database, unless a transaction commits after it.
	fullFor = 30 * time.Second
)

// mainTables are the tables without which a role can do none of its work.
var mainTables = map[string][]string{
	catalogRole: {"students", "jobs"},
	shardRole:   {"scorecards", "outbox"},
	viewRole:    {"campaign_view", "student_view"},
}

// recentWrites says when this server last committed a transaction, and when it last found the disk full.
type recentWrites struct{ committed, full atomic.Pointer[time.Time] }

func (r *recentWrites) committedSince(t time.Time) bool {
	committed := r.committed.Load()
	return committed != nil && committed.After(t)
}

func (r *recentWrites) foundFull() bool {
	full := r.full.Load()
	return full != nil && time.Since(*full) < fullFor && !r.committedSince(*full)
}

// CheckWrite commits a small write. If the database takes none, the error says why and what to do. It returns within 3 seconds.
func (d *database) CheckWrite(ctx context.Context) error {
	started := time.Now()
	ctx, cancel := context.WithTimeout(WithUrgentWrites(ctx), writeCheckTimeout)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- d.tryWrite(ctx) }() // SQLite ignores the context while it waits for the file's lock
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	blocked := errors.Is(err, errRetry) || (err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded))
	switch {
	case d.recent.foundFull(): // one small row may still fit where real writes do not
		return &apperr.Error{Kind: apperr.Unavailable, Reason: disk.ReasonFull, Cause: err, Message: "the disk of " + d.name + " is full; free some space"}
	case blocked && d.recent.committedSince(started):
		return nil // the database is only busy
	case blocked:
		return &apperr.Error{
			Kind: apperr.Unavailable, Reason: "DATABASE_LOCKED", Cause: err,
			Message: "writes to " + d.name + " are blocked; end the program or session that has locked it, or check its disk",
		}
	case errors.Is(err, errReadOnly):
		return &apperr.Error{
			Kind: apperr.Unavailable, Reason: "DATABASE_READ_ONLY", Cause: err,
			Message: d.name + " is read-only; make it writable, or point its DSN at the primary",
		}
	}
	return err
}

// tryWrite uses no transaction, so that a server that freezes in it holds no lock for the other servers' checks to wait on.
func (d *database) tryWrite(ctx context.Context) error {
	for _, name := range mainTables[d.role] {
		// This changes nothing, but needs the table's lock and the right to write.
		if err := d.write().run(ctx, "DELETE FROM "+name+" WHERE 1 = 0"); err != nil {
			return err
		}
	}
	return d.write().upsert(ctx, newTable(d.role+"_write_checks", 1, "singleton, checked_at"), "", []any{1, toMicros(time.Now())})
}

// Directory returns the directory of a SQLite file, or "" for a database on a server.
func (d *database) Directory() string {
	if d.file == nil {
		return ""
	}
	return filepath.Dir(d.file.path)
}
