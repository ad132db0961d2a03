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
// the rows that are left.
func (v *View) Recreate(ctx context.Context, m *ShardMap) error {
	loss := v.Check(ctx)
	if !errors.Is(loss, ErrViewLost) {
		return loss
	}
	lacksTables, err := v.lacksTables(ctx)
	if lacksTables || isUnknownIndex(loss) {
		err = v.recreateTables(ctx)
	}
	if err != nil {
		return fmt.Errorf("recreate the tables: %w", err)
	}
	claimant := *v.member
	claimant.membership.Claim = &fitness.BucketSet{}
	err = v.retryTransaction(ctx, func(ctx context.Context, tx session) error {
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

func (v *View) recreateTables(ctx context.Context) error {
	// Record the refill first. After a crash, an empty table would otherwise pass for a complete one.
	err := v.retryTransaction(ctx, func(ctx context.Context, tx session) error {
		if err := v.runScript(ctx, tx.runner.(*sql.Tx), "migrations/view/002_progress.sql"); err != nil {
			return v.translateError(ctx, err)
		}
		return v.startRefill(ctx, tx)
	})
	if err != nil {
		return err
	}
	return v.rerunMigrations(ctx)
}
