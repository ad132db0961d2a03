package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
)

// The errors of sqliteFile.check.
var (
	errFileLost = errors.New("the file was deleted, moved or replaced while it was open")
	errLogLost  = errors.New("the write-ahead log was deleted, moved or replaced while it was open")
)

// sqliteFile notices when an open SQLite database or its write-ahead log is no longer at its path. SQLite itself would
// go on committing to the deleted file.
//
// A nil sqliteFile stands for a database on a server, and notices nothing.
type sqliteFile struct {
	path string
	// opened is set by the first connection.
	opened atomic.Pointer[openedFiles]

	mu sync.Mutex
	// keeper is an idle connection that outlives the pools' connections. SQLite deletes the log when the last connection
	// closes, so without it the log could vanish for a good reason.
	keeper driver.Conn
}

type openedFiles struct {
	database, log fs.FileInfo
	// logPath is beside the database's real path, which differs from its path if that is a symbolic link.
	logPath string
}

// sqlitePath returns the file that a DSN names, and whether the DSN is SQLite's.
func sqlitePath(dsn string) (string, bool) {
	path, found := strings.CutPrefix(dsn, "sqlite:")
	return strings.TrimPrefix(path, "//"), found
}

func (f *sqliteFile) uri() string {
	return "file:" + (&url.URL{Path: f.path}).EscapedPath() + sqliteSettings
}

// check returns errFileLost or errLogLost unless the paths still lead to the open files.
func (f *sqliteFile) check() error {
	if f == nil {
		return nil
	}
	opened := f.opened.Load()
	if opened == nil {
		return nil
	}
	if err := checkSameFile(f.path, opened.database, errFileLost); err != nil {
		return err
	}
	return checkSameFile(opened.logPath, opened.log, errLogLost)
}

func checkSameFile(path string, opened fs.FileInfo, lost error) error {
	current, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && !os.SameFile(opened, current)) {
		return fmt.Errorf("%s: %w", path, lost)
	}
	return err
}

// keepOpen opens the keeper, unless that was done before, and notes which files it has opened.
func (f *sqliteFile) keepOpen(ctx context.Context, connector driver.Connector) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.opened.Load() != nil {
		return nil
	}
	keeper, err := connector.Connect(ctx)
	if err != nil {
		return err
	}
	opened, err := f.identify(ctx, keeper)
	if err != nil {
		return errors.Join(err, keeper.Close())
	}
	f.keeper = keeper
	f.opened.Store(opened)
	return nil
}

func (f *sqliteFile) identify(ctx context.Context, conn driver.Conn) (*openedFiles, error) {
	// A connection opens the log when it first reads.
	if _, err := conn.(driver.ExecerContext).ExecContext(ctx, "PRAGMA schema_version", nil); err != nil {
		return nil, err
	}
	realPath, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return nil, err
	}
	opened := &openedFiles{logPath: realPath + "-wal"}
	if opened.database, err = os.Stat(realPath); err != nil {
		return nil, err
	}
	opened.log, err = os.Stat(opened.logPath)
	return opened, err
}

// checkpoint copies the open log into the database, also if the log has been deleted.
func (f *sqliteFile) checkpoint(ctx context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.keeper == nil {
		return nil
	}
	rows, err := f.keeper.(driver.QueryerContext).QueryContext(context.WithoutCancel(ctx), "PRAGMA wal_checkpoint(FULL)", nil)
	if err != nil {
		return err
	}
	defer rows.Close()
	result := make([]driver.Value, len(rows.Columns()))
	if err := rows.Next(result); err != nil {
		return err
	}
	if busy := result[0]; busy != int64(0) {
		return errors.New("another connection is using the log")
	}
	return nil
}

// close must follow the closing of the pools.
func (f *sqliteFile) close() error {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	keeper := f.keeper
	if f.keeper = nil; keeper == nil {
		return nil
	}
	return keeper.Close()
}

// sameFileConnector opens connections only to the files that the first connection opened. A connection to a new log
// would share the index of the old one, and damage the database.
type sameFileConnector struct {
	driver.Connector
	file *sqliteFile
}

// Connect implements driver.Connector.
func (c sameFileConnector) Connect(ctx context.Context) (driver.Conn, error) {
	if err := c.file.keepOpen(ctx, c.Connector); err != nil {
		return nil, err
	}
	if err := c.file.check(); err != nil { // connecting would create the missing file
		return nil, err
	}
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.file.check(); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
