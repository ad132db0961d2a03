package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/disk"
)

// Uploads pass through the catalog, so a SQLite catalog grows and shrinks by far more than its own data. This file gives that
// space back. On the other engines its methods do nothing, because the database server manages its own disk.

const (
	// reserveBytes is more than the write-ahead log holds between checkpoints, so that giving it up lets a checkpoint finish.
	reserveBytes = 32 << 20
	// keptFreeBytes of unused pages stay in the file, so that small uploads do not make it grow and shrink.
	keptFreeBytes = 4 << 20
)

// filePath returns the path of a SQLite catalog, or "" on another engine.
func (c *Catalog) filePath() string {
	if path, isSQLite := sqlitePath(c.dsn); isSQLite {
		return path
	}
	return ""
}

// FreeSpace returns the free bytes on the catalog's disk. known is false for a database server.
func (c *Catalog) FreeSpace() (free int64, known bool) {
	if c.filePath() == "" {
		return 0, false
	}
	space, err := disk.SpaceOf(filepath.Dir(c.filePath()))
	return space.Free, err == nil
}

// HoldReserve sets some of the disk aside, in a file beside the catalog. Deleting rows needs room too, so the catalog gives the
// reserve up when it is opened, and when deleting a job's files finds the disk full.
func (c *Catalog) HoldReserve() {
	if c.filePath() == "" {
		return
	}
	reserve, err := os.OpenFile(c.reserveFile(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return
	}
	zeros := make([]byte, 1<<20)
	for written := 0; written < reserveBytes && err == nil; written += len(zeros) {
		_, err = reserve.Write(zeros)
	}
	if errors.Join(err, reserve.Close()) != nil {
		c.releaseReserve()
	}
}

func (c *Catalog) reserveFile() string { return c.filePath() + "-reserve" }

func (c *Catalog) releaseReserve() {
	if c.filePath() != "" {
		_ = os.Remove(c.reserveFile()) // usually there is none
	}
}

// freeing runs a small write that leads to less stored data. It then checkpoints, so that the next write can reuse the log.
func (c *Catalog) freeing(ctx context.Context, write func() error) error {
	if c.filePath() == "" {
		return write()
	}
	// A checkpoint that fails or is incomplete does no harm. A passive one never waits for readers, such as a backup.
	checkpoint := func() { _ = c.write().run(ctx, "PRAGMA wal_checkpoint(PASSIVE)") }
	defer checkpoint()
	if err := write(); apperr.ReasonOf(err) != disk.ReasonFull {
		return err
	}
	c.releaseReserve()
	checkpoint()
	return write()
}

// pageUse is how much of a SQLite file is in use.
type pageUse struct {
	usedBytes, freeBytes int64
	// shrinkable is set if the file has the map of pages that lets it shrink in steps.
	shrinkable bool
}

// readPageUse asks the writer. A reader may not know yet that the file has become shrinkable.
func (c *Catalog) readPageUse(ctx context.Context) (use pageUse, err error) {
	_, err = c.write().queryRow(ctx, []any{&use.usedBytes, &use.freeBytes, &use.shrinkable},
		"SELECT (page_count - freelist_count) * page_size, freelist_count * page_size, auto_vacuum > 0"+
			" FROM pragma_page_count, pragma_freelist_count, pragma_page_size, pragma_auto_vacuum")
	return use, err
}

// Shrink returns a SQLite catalog's unused pages to the file system, a few at a time.
func (c *Catalog) Shrink(ctx context.Context) error {
	for c.filePath() != "" {
		use, err := c.readPageUse(ctx)
		if err != nil || use.freeBytes <= keptFreeBytes {
			return err
		}
		if !use.shrinkable {
			return c.rewriteIfMostlyEmpty(ctx, use)
		}
		// The statement frees one page for each row that is read.
		err = c.freeing(ctx, func() error {
			return c.write().eachRow(ctx, nil, func() error { return nil }, "PRAGMA incremental_vacuum(128)")
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// rewriteIfMostlyEmpty shrinks a file that was not created shrinkable. That copies all its data twice while other writes wait, so
// it is done only if it halves the file, and if the disk has the room.
func (c *Catalog) rewriteIfMostlyEmpty(ctx context.Context, use pageUse) error {
	if free, _ := c.FreeSpace(); use.freeBytes < use.usedBytes || free < 2*use.usedBytes {
		return nil
	}
	if err := c.makeShrinkable(ctx); err != nil {
		return err
	}
	return c.ScrubFiles(ctx) // the log has a copy of the whole file
}

// makeShrinkable rewrites the file, which is the only way to turn incremental vacuum on.
func (c *Catalog) makeShrinkable(ctx context.Context) error {
	if err := c.queue.wait(ctx); err != nil {
		return err
	}
	defer c.queue.done()
	conn, err := c.writer.Conn(ctx)
	if err != nil {
		return c.translateError(ctx, err)
	}
	defer conn.Close()
	// The copy goes to a temporary file, because it may not fit in memory.
	_, err = conn.ExecContext(ctx, "PRAGMA temp_store = FILE; PRAGMA auto_vacuum = INCREMENTAL; VACUUM")
	_, restoreErr := conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA temp_store = MEMORY")
	return c.translateError(ctx, apperr.First(err, restoreErr))
}

// prepareFile runs before the migrations. It makes room for them, and makes a new file shrinkable while that costs nothing.
func (c *Catalog) prepareFile(ctx context.Context) error {
	if c.filePath() == "" {
		return nil
	}
	c.releaseReserve()
	var pages int
	// If this query fails, Prepare reports why.
	if err := c.writer.QueryRowContext(ctx, "PRAGMA page_count").Scan(&pages); err == nil && pages <= 1 {
		return c.makeShrinkable(ctx)
	}
	return nil
}
