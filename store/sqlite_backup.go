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

// CopyTogether copies SQLite databases that are in use, so that all the copies show the same instant. Writers are
// blocked only while it opens a read transaction on each database.
func CopyTogether(ctx context.Context, files ...FileCopy) error {
	sources := make([]*backupSource, len(files))
	for i, file := range files {
		var err error
		if sources[i], err = openBackupSource(ctx, file.From); err != nil {
			return fmt.Errorf("%s: %w", file.From, err)
		}
		defer sources[i].close()
	}
	if err := beginSnapshots(ctx, sources); err != nil {
		return err
	}
	for i, file := range files {
		if err := sources[i].copyTo(ctx, file.To); err != nil {
			return fmt.Errorf("copy %s: %w", file.From, err)
		}
	}
	return nil
}

type backupSource struct {
	file           sqliteFile
	writer, reader *sql.DB
	// snapshot is the connection whose read transaction is copied.
	snapshot *sql.Conn
}

func openBackupSource(ctx context.Context, path string) (*backupSource, error) {
	if _, err := os.Stat(path); err != nil { // opening would create it
		return nil, err
	}
	s := backupSource{file: sqliteFile{path: path}}
	var err error
	if s.writer, s.reader, err = openSQLite(&s.file); err != nil {
		return nil, err
	}
	if s.snapshot, err = s.reader.Conn(ctx); err != nil {
		return nil, errors.Join(err, s.reader.Close(), s.writer.Close(), s.file.close())
	}
	return &s, nil
}

func (s *backupSource) close() {
	_ = errors.Join(s.snapshot.Close(), s.reader.Close(), s.writer.Close(), s.file.close())
}

// beginSnapshots opens a read transaction on each source. It blocks writes to every source except the first until all
// are open, so they all show the instant of the first read.
func beginSnapshots(ctx context.Context, sources []*backupSource) error {
	for _, s := range sources[1:] {
		lock, err := s.writer.BeginTx(ctx, nil)
		if err != nil {
			return fmt.Errorf("pause the writers: %w", err)
		}
		defer lock.Rollback() //nolint:errcheck // it has written nothing
	}
	for _, s := range sources {
		if _, err := s.snapshot.ExecContext(ctx, "BEGIN; SELECT COUNT(*) FROM sqlite_schema"); err != nil {
			return err
		}
	}
	return nil
}

// copyTo uses SQLite's backup API, because it can read within an open transaction and VACUUM INTO cannot.
func (s *backupSource) copyTo(ctx context.Context, path string) error {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	return s.snapshot.Raw(func(conn any) error {
		source, ok := conn.(*preparingConn).driverConn.(interface {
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
