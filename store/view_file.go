package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// HasOwnFile reports whether the view shard is a SQLite file that neither the catalog nor another member uses.
func (v *View) HasOwnFile(catalog *Catalog, members []MemberDB) bool {
	return v.file != nil && !v.file.isSame(catalog.file) && !slices.ContainsFunc(members, func(other MemberDB) bool {
		return other.ID() != v.ID() && v.file.isSame(other.base().file)
	})
}

// ReplaceFile closes the view shard, deletes its file, and returns it with an empty file that is yet to be refilled. No copy
// is kept, because erasure would not reach it. HasOwnFile must be true. If ReplaceFile fails, it can be called again.
func (v *View) ReplaceFile() (*View, error) {
	v.fault.CompareAndSwap(nil, v.damaged(ErrViewLost))
	path, replaced := v.file.realPath(), v.file.replacedByAnotherServer()
	_ = v.Close() // an error concerns only the file that is being given up
	if !replaced {
		if err := recreateFile(path); err != nil {
			return nil, v.unavailable(err)
		}
	}
	membership := v.membership
	membership.Used = true
	fresh, err := OpenView(v.dsn, membership)
	if err != nil {
		return nil, v.unavailable(err)
	}
	fresh.expectWatermark(v.watermark.Load())
	return fresh, nil
}

// recreateFile deletes the database before its log. SQLite ignores the log of an empty database, so a crash between the
// two does no harm.
func recreateFile(path string) error {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// realPath returns the file's absolute path, without symbolic links.
func (f *sqliteFile) realPath() string {
	path := f.path
	if opened := f.opened.Load(); opened != nil {
		path = strings.TrimSuffix(opened.logPath, "-wal")
	} else if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func (f *sqliteFile) isSame(other *sqliteFile) bool {
	return other != nil && f.realPath() == other.realPath()
}

// replacedByAnotherServer reports whether both the database and its log are new files. Two servers that share a file
// would otherwise take turns to delete it.
func (f *sqliteFile) replacedByAnotherServer() bool {
	isNew := func(path string, opened fs.FileInfo) bool {
		current, err := os.Stat(path)
		return err == nil && !os.SameFile(opened, current)
	}
	opened := f.opened.Load()
	return opened != nil && isNew(f.path, opened.database) && isNew(opened.logPath, opened.log)
}

// readWatermark returns the watermark in the file itself, ignoring the write-ahead log. If an older copy is written over
// the file, the log hides that from ordinary reads. The watermark may be unknown while a checkpoint is incomplete.
func (f *sqliteFile) readWatermark(ctx context.Context) (watermark int64, known bool) {
	if f == nil {
		return 0, false
	}
	connector, err := sqlite.NewConnector("file:" + (&url.URL{Path: f.path}).EscapedPath() + "?mode=ro&immutable=1")
	if err != nil {
		return 0, false
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	err = db.QueryRowContext(ctx, "SELECT watermark FROM view_progress WHERE singleton = 1").Scan(&watermark)
	driverErr, failed := errors.AsType[*sqlite.Error](err)
	noTable := failed && driverErr.Code() == sqlite3.SQLITE_ERROR
	return watermark, err == nil || noTable || errors.Is(err, sql.ErrNoRows)
}
