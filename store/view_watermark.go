package store

import (
	"context"
	"errors"
	"fmt"
)

// An older copy of a view shard is a sound database, so only a number that is kept elsewhere can reveal it. That number is
// the watermark. It rises in the view shard soon after each write, and the catalog then records it. A view shard whose
// watermark is below the catalog's has lost writes.

// viewProgress is the row of view_progress.
type viewProgress struct {
	watermark, fileWatermark int64
	refill                   Refill
}

var viewProgressTable = newTable("view_progress", 1, "singleton, watermark, file_watermark, refill_id, refilled_through")

// stateAndProgress selects the view shard's two single rows. Its parameter is the lowest watermark to accept.
const stateAndProgress = " FROM view_state, view_progress WHERE view_state.singleton = 1 AND view_progress.singleton = 1 AND watermark >= ?"

func (v *View) readProgress(ctx context.Context, s session) (p viewProgress, err error) {
	found, err := s.queryRow(ctx, []any{&p.watermark, &p.fileWatermark, &p.refill.ID, &p.refill.Through},
		"SELECT watermark, file_watermark, refill_id, refilled_through"+stateAndProgress, v.watermark.Load())
	switch {
	case err != nil:
	case !found:
		err = v.lost(fmt.Errorf("it is empty, or older than watermark %d", v.watermark.Load()))
	case p.refill.ID == recreatingID:
		err = v.lost(errors.New("its tables are not all created yet"))
	}
	return p, err
}

// watermarkSequence names the view shard's row in the catalog's sequences.
func (v *View) watermarkSequence() string { return fmt.Sprintf("view watermark %d", v.ID()) }

// LoadWatermark reads the view shard's watermark from the catalog. Reads then refuse a database that has a lower one.
func (v *View) LoadWatermark(ctx context.Context, catalog *Catalog) error {
	var recorded int64
	_, err := catalog.read().queryRow(ctx, []any{&recorded}, "SELECT last_id FROM sequences WHERE name = ?", v.watermarkSequence())
	v.expectWatermark(recorded)
	return err
}

func (v *View) expectWatermark(watermark int64) {
	for known := v.watermark.Load(); known < watermark && !v.watermark.CompareAndSwap(known, watermark); {
		known = v.watermark.Load()
	}
}

// AdvanceWatermark raises the watermark and records it in the catalog, if this server has written since the last time.
func (v *View) AdvanceWatermark(ctx context.Context, catalog *Catalog) error {
	if !v.written.Swap(false) {
		return nil
	}
	advanced, err := v.advanceWatermark(ctx, catalog)
	if !advanced {
		v.written.Store(true)
	}
	return err
}

func (v *View) advanceWatermark(ctx context.Context, catalog *Catalog) (advanced bool, err error) {
	// Check first, or an older copy could catch up with the catalog.
	if err := v.LoadWatermark(ctx, catalog); err != nil {
		return false, err
	}
	progress, err := v.check(ctx, v.read())
	if err != nil {
		return false, err
	}
	next := progress.watermark + 1
	changed, err := v.write().exec(ctx, "UPDATE view_progress SET watermark = ?, file_watermark = ? WHERE singleton = 1 AND watermark = ?",
		next, progress.fileWatermark, progress.watermark)
	if err != nil || changed == 0 {
		return false, err
	}
	v.expectWatermark(next)
	err = catalog.transact(ctx, func(ctx context.Context, tx session) error {
		return tx.upsert(ctx, sequencesTable, "last_id", []any{v.watermarkSequence(), next})
	})
	return err == nil, err
}
