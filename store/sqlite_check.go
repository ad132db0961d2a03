package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fitledger/fitledger/internal/platform/wait"
)

// checkRestRatio makes CheckFile work for a tenth of the time.
const checkRestRatio = 9

// errCheckInterrupted is the cause with which ScrubFiles ends a table's check, which would keep it from emptying the log.
var errCheckInterrupted = errors.New("the check was interrupted")

// CheckFile reads every page in use of a SQLite database, to find damage that no call has met yet. Such damage becomes the
// database's fault. It checks one table at a time, and rests in between. A database server checks its own pages, so there
// it does nothing.
func (d *database) CheckFile(ctx context.Context) error {
	if d.file == nil {
		return nil
	}
	tables, err := queryAll(ctx, d.read(), singleColumn[string], d.listTables)
	if err != nil {
		return err
	}
	// A connection of its own takes none from the callers, and has no cached pages that could hide damage.
	pool, err := openSQLitePool(d.file, d.file.uri())
	if err != nil {
		return err
	}
	defer pool.Close()
	s := session{database: d, runner: pool, inTransaction: true}
	for tables = append(tables, "sqlite_schema"); len(tables) > 0; { // the schema's check covers the list of free pages
		started := time.Now()
		if err := d.checkTable(ctx, s, tables[0]); err == nil {
			tables = tables[1:]
		} else if !errors.Is(err, errCheckInterrupted) {
			return err
		}
		if err := wait.Sleep(ctx, checkRestRatio*time.Since(started)); err != nil {
			return err
		}
	}
	return nil
}

func (d *database) checkTable(ctx context.Context, s session, name string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	d.interruptCheck.Store(&cancel)
	err := s.checkIntegrity(ctx, "PRAGMA quick_check('"+name+"')")
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// checkIntegrity runs one of SQLite's checks, and makes the first problem that it lists the database's fault.
func (s session) checkIntegrity(ctx context.Context, pragma string) error {
	findings, err := queryAll(ctx, s, singleColumn[string], pragma)
	if err != nil || len(findings) == 0 || findings[0] == "ok" {
		return err
	}
	return s.setFault(ctx, s.damaged(fmt.Errorf("%.300q", findings[0])))
}
