package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/fitledger/fitledger/internal/fitness"
)

// setUp checks the view shard's identity, and gives it its progress row. If the database has been emptied, the refill
// starts in the transaction that claims it, so no reader finds it claimed and empty.
func (v *View) setUp(ctx context.Context, tx session) error {
	claimed, err := tx.queryRow(ctx, []any{new(int)}, "SELECT 1 FROM view_state WHERE singleton = 1")
	if err != nil {
		return err
	}
	if err := v.checkIdentity(ctx, tx); err != nil {
		return err
	}
	if !claimed && v.membership.Used {
		return v.startRefill(ctx, tx)
	}
	found, err := tx.queryRow(ctx, []any{new(int)}, "SELECT 1 FROM view_progress WHERE singleton = 1")
	if err != nil || found {
		return err
	}
	return retryOnDuplicate(tx.insert(ctx, viewProgressTable, []any{1, 0, 0, 0, 0}))
}

// Recreate starts a refill if the view shard has lost rows. It creates the missing tables, restores the state row, and keeps
// the rows that are left. If two servers call it at once, the slower one may start the refill a second time.
func (v *View) Recreate(ctx context.Context, m *ShardMap) error {
	if loss := v.Check(ctx); !errors.Is(loss, ErrViewLost) {
		return loss
	}
	if err := v.markRecreating(ctx); err != nil {
		return fmt.Errorf("record the loss: %w", err)
	}
	if err := v.rerunMigrations(ctx); err != nil {
		return fmt.Errorf("recreate the tables: %w", err)
	}
	claimant := *v.member
	claimant.membership.Claim = &fitness.BucketSet{}
	err := v.retryTransaction(ctx, func(ctx context.Context, tx session) error {
		if err := claimant.checkIdentity(ctx, tx); err != nil {
			return err
		}
		return v.startRefill(ctx, tx)
	})
	if err != nil {
		return err
	}
	v.unreadableRow.Store(false)
	if err := v.Follow(ctx, m); !errors.Is(err, ErrFenced) {
		return err
	}
	return nil
}

// markRecreating keeps the view shard lost until its refill starts. So an empty table never passes for a complete one, also
// after a crash, and no refill runs while the tables are being created.
func (v *View) markRecreating(ctx context.Context) error {
	return v.retryTransaction(ctx, func(ctx context.Context, tx session) error {
		if err := v.runScript(ctx, tx.runner.(*sql.Tx), "migrations/view/002_progress.sql"); err != nil {
			return v.translateError(ctx, err)
		}
		return v.resetProgress(ctx, tx, recreatingID)
	})
}
