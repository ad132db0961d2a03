package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"

	"modernc.org/sqlite"
)

// FileCopy names a SQLite database, and a new file to copy it to.
type FileCopy struct{ From, To string }

// CopyTogether copies SQLite databases as they all were at one instant, while they are in use.
// Writers wait only while a read transaction is opened on each.
func CopyTogether(ctx context.Context, files ...FileCopy) error {
	sources := make([]*fileSource, len(files))
	for i, file := range files {
		var err error
		if sources[i], err = openFileSource(ctx, file.From); err != nil {
			return fmt.Errorf("%s: %w", file.From, err)
		}
		defer sources[i].close()
	}
	if err := pinTogether(ctx, sources); err != nil {
		return err
	}
	for i, file := range files {
		if err := sources[i].copyTo(ctx, file.To); err != nil {
			return fmt.Errorf("copy %s: %w", file.From, err)
		}
	}
	return nil
}

type fileSource struct {
	writer, reader *sql.DB
	// pinned is the connection that holds the read transaction.
	pinned *sql.Conn
}

func openFileSource(ctx context.Context, path string) (*fileSource, error) {
	if _, err := os.Stat(path); err != nil { // opening would create it
		return nil, err
	}
	var s fileSource
	var err error
	if s.writer, s.reader, err = openSQLite("sqlite:" + path); err != nil {
		return nil, err
	}
	if s.pinned, err = s.reader.Conn(ctx); err != nil {
		return nil, errors.Join(err, s.reader.Close(), s.writer.Close())
	}
	return &s, nil
}

func (s *fileSource) close() { _, _, _ = s.pinned.Close(), s.reader.Close(), s.writer.Close() }

// pinTogether keeps all but the first from changing until each has been read from, so the instant is that of the first's read.
func pinTogether(ctx context.Context, sources []*fileSource) error {
	for _, s := range sources[1:] {
		lock, err := s.writer.BeginTx(ctx, nil)
		if err != nil {
			return fmt.Errorf("pause the writers: %w", err)
		}
		defer lock.Rollback() //nolint:errcheck // it has written nothing
	}
	for _, s := range sources {
		if _, err := s.pinned.ExecContext(ctx, "BEGIN; SELECT COUNT(*) FROM sqlite_schema"); err != nil {
			return err
		}
	}
	return nil
}

// copyTo uses SQLite's backup interface, which reads within the connection's open transaction. VACUUM INTO cannot.
func (s *fileSource) copyTo(ctx context.Context, path string) error {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	return s.pinned.Raw(func(conn any) error {
		source, ok := conn.(interface {
			NewBackup(uri string) (*sqlite.Backup, error)
		})
		if !ok {
			return errors.New("the SQLite driver has no backup interface")
		}
		backup, err := source.NewBackup("file:" + (&url.URL{Path: path}).EscapedPath())
		if err != nil {
			return err
		}
		const pagesPerStep = 4096
		for more := true; more && err == nil; {
			more, err = backup.Step(pagesPerStep)
			err = errors.Join(err, ctx.Err())
		}
		return errors.Join(err, backup.Finish())
	})
}

// DropLeases ends every lease, of jobs too. It is for a restored catalog, whose holders are gone.
func (c *Catalog) DropLeases(ctx context.Context) error {
	if err := c.write().run(ctx, "DELETE FROM leases"); err != nil {
		return err
	}
	return c.write().run(ctx, "UPDATE jobs SET due_at = 0 WHERE state = ?", JobRunning)
}
