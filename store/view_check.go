package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// ErrViewLost is among the causes of an error if the view shard has lost rows, and no refill has been started for that.
var ErrViewLost = errors.New("the view shard has lost rows")

const (
	reasonViewRefilling = "VIEW_REFILLING"
	// reasonViewTablesLost is for a loss whose refill has not started.
	reasonViewTablesLost = "VIEW_TABLES_LOST"
)

// Intact returns nil if the view shard is reachable and has all its rows. Otherwise the error says why not.
func (v *View) Intact(ctx context.Context) error {
	progress, err := v.check(ctx, v.read())
	switch {
	case errors.Is(err, ErrViewLost):
		return &apperr.Error{
			Kind: apperr.Unavailable, Reason: reasonViewTablesLost, Cause: err,
			Message: "the tables of " + v.name + " are lost or damaged, and will be refilled; if this lasts, the server's log says why",
		}
	case err == nil && progress.refill.ID != 0:
		return v.refilling(nil)
	}
	return err
}

// Check is Intact, except that it accepts a refill that is under way. It reads a few pages only, so damage to others is found
// by the first call that needs them.
func (v *View) Check(ctx context.Context) error {
	loss, err := v.read().confirmLoss(func(s session) (loss, err error) {
		if _, err = v.check(ctx, s); errors.Is(err, ErrViewLost) {
			return err, nil
		}
		return nil, err
	})
	return apperr.First(err, loss)
}

func (v *View) check(ctx context.Context, s session) (viewProgress, error) {
	progress, err := v.probe(ctx, s)
	if err != nil && v.file != nil && apperr.ReasonOf(err) == "" && ctx.Err() == nil {
		return progress, v.lost(err) // a sound file answers these queries
	}
	return progress, v.explain(ctx, err)
}

func (v *View) probe(ctx context.Context, s session) (progress viewProgress, err error) {
	if v.unreadableRow.Load() {
		return progress, fitness.ErrCorrupt
	}
	if err := v.checkFault(ctx); err != nil {
		return progress, err
	}
	if progress, err = v.readProgress(ctx, s); err != nil {
		return progress, err
	}
	everyTableAndIndex := strings.Join([]string{
		"SELECT id FROM " + v.requireIndex("campaign_view", "campaign_view_by_school") + " WHERE school_id = 0 AND id = 0",
		"SELECT id FROM " + v.requireIndex("campaign_view", "campaign_view_by_class") + " WHERE school_id = 0 AND id = 0",
		"SELECT id FROM " + v.requireIndex("student_view", "student_view_by_student") + " WHERE student_id = 0 AND id = 0",
		"SELECT id FROM view_changes WHERE id = 0",
		"SELECT id FROM view_marks WHERE id = 0",
		"SELECT singleton FROM view_fence WHERE singleton = 0",
		"SELECT singleton FROM view_write_checks WHERE singleton = 0",
	}, " UNION ALL ")
	if _, err := queryAll(ctx, s, singleColumn[int64], everyTableAndIndex); err != nil {
		return progress, err
	}
	if inFile, known := v.file.readWatermark(ctx); known {
		if inFile < progress.fileWatermark {
			return progress, v.lost(errors.New("the file is older than its write-ahead log"))
		}
		progress.fileWatermark = inFile
	}
	return progress, nil
}

// checkFilled is Intact with one query, for a caller that goes on to use the tables.
func (v *View) checkFilled(ctx context.Context) error {
	refill, err := v.PendingRefill(ctx)
	if err == nil && refill.ID != 0 {
		return v.refilling(nil)
	}
	return err
}

// explain turns a failure that comes from lost or damaged data into an Unavailable error. It returns others unchanged.
func (v *View) explain(ctx context.Context, err error) error {
	switch reason := apperr.ReasonOf(err); {
	case err == nil || ctx.Err() != nil:
		return err
	case reason == reasonDamaged || reason == reasonMissing:
		return v.lost(err)
	case isUnknownDatabase(err):
		return &apperr.Error{
			Kind: apperr.Unavailable, Reason: reasonViewTablesLost, Cause: err,
			Message: "the database of " + v.name + " does not exist; create an empty one, which then refills itself",
		}
	case reason != "":
		return err
	case errors.Is(err, errNoStateRow) || isUnknownTableOrIndex(err):
		return v.lost(err)
	case errors.Is(err, fitness.ErrCorrupt) && v.file != nil:
		// SQLite has no checksums, so it does not notice damage inside a row.
		v.unreadableRow.Store(true)
		return v.lost(err)
	}
	if v.file != nil && v.lacksTables(ctx) { // SQLite has no error code for that
		return v.lost(err)
	}
	return err
}

func isUnknownDatabase(err error) bool {
	if driverErr, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return driverErr.Number == 1049
	}
	driverErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && driverErr.Code == "3D000"
}

// isUnknownTableOrIndex also recognises a table that is only half created, because MySQL commits a table before its indexes.
func isUnknownTableOrIndex(err error) bool {
	if driverErr, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return driverErr.Number == 1146 || driverErr.Number == 1176
	}
	driverErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && driverErr.Code == "42P01"
}

func (v *View) lacksTables(ctx context.Context) bool {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	present, err := queryAll(ctx, v.unchecked(), singleColumn[string], v.listTables) // Prepare fails while a table is missing
	return err == nil && slices.ContainsFunc(tablesOf(viewRole), func(name string) bool { return !slices.Contains(present, name) })
}

func (v *View) lost(cause error) error { return v.refilling(fmt.Errorf("%w: %w", ErrViewLost, cause)) }

func (v *View) refilling(cause error) error {
	return &apperr.Error{
		Kind: apperr.Unavailable, Reason: reasonViewRefilling, Cause: cause,
		Message: v.name + " was lost or damaged, and is refilling from the shards",
	}
}
