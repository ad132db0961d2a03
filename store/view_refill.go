package store

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Refill is how far a view shard has been refilled from the shards. It is stored in the view shard, so it is lost or restored
// together with the rows that it describes. Until it ends, the view shard accepts writes and refuses reads.
type Refill struct {
	// ID is random, and changes if the view shard is lost again. It is 0 if no refill is under way.
	ID int64
	// Through is the id of the last scorecard that has been copied.
	Through fitness.CardID
}

// ErrRefillOvertaken means that the refill has started again, or that another worker has continued it.
var ErrRefillOvertaken = errors.New("the refill was overtaken")

// PendingRefill returns the refill that is under way, or the zero Refill.
func (v *View) PendingRefill(ctx context.Context) (Refill, error) {
	progress, err := v.readProgress(ctx, v.read())
	return progress.refill, v.explain(ctx, err)
}

// SaveRefill replaces the refill's progress, or returns ErrRefillOvertaken if it is no longer from. Saving the zero Refill
// ends the refill.
func (v *View) SaveRefill(ctx context.Context, from, to Refill) error {
	changed, err := v.write().exec(ctx,
		"UPDATE view_progress SET refill_id = ?, refilled_through = ? WHERE singleton = 1 AND refill_id = ? AND refilled_through = ?",
		to.ID, to.Through, from.ID, from.Through)
	if err == nil && changed == 0 {
		return ErrRefillOvertaken
	}
	return v.explain(ctx, err)
}

const (
	// recreatingID stands in for a refill's id while the tables are being created.
	recreatingID = -1
	// watermarkLeap takes a refilled view shard past any watermark that a server has seen and the catalog has yet to record.
	// That server would otherwise take it for an older copy.
	watermarkLeap = 1 << 20
)

// startRefill starts a refill from the first scorecard, in place of any that is under way.
func (v *View) startRefill(ctx context.Context, tx session) error {
	return v.resetProgress(ctx, tx, 1+rand.Int64N(math.MaxInt64))
}

func (v *View) resetProgress(ctx context.Context, tx session, refillID int64) error {
	var stored int64
	if _, err := tx.queryRow(ctx, []any{&stored}, "SELECT watermark FROM view_progress WHERE singleton = 1"+tx.forUpdate); err != nil {
		return err
	}
	v.written.Store(true)
	return tx.upsert(ctx, viewProgressTable, "", []any{1, max(stored, v.watermark.Load()) + watermarkLeap, 0, refillID, 0})
}

// DeleteUnowned deletes the rows that the view shard neither owns nor is receiving. An older copy may have rows that have
// since moved away, and no erasure would reach them.
func (v *View) DeleteUnowned(ctx context.Context) error {
	state, err := v.readState(ctx, v.read(), "")
	if err != nil {
		return v.explain(ctx, err)
	}
	return v.explain(ctx, v.eachIDBatch(ctx, state.owned.complement(), func(d Destination, ids []fitness.CardID) error {
		return v.transact(ctx, func(ctx context.Context, tx session) error {
			state, err := v.lockState(ctx, tx, false)
			unowned := slices.DeleteFunc(slices.Clone(ids), func(id fitness.CardID) bool { return state.owned.has(d, id) || state.moving.has(d, id) })
			if err != nil || len(unowned) == 0 {
				return err
			}
			return deleteCards(ctx, tx, d, unowned)
		})
	}))
}
