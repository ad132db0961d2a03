package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/operations/reconcile"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// AcceptLoss finds the catalog or shards that are older than their peers. If there are any and confirm agrees, it accepts
// the loss, and queues a refill of the copies. With repair it also queues their repair. Every server must be stopped.
func AcceptLoss(ctx context.Context, cfg config.Config, repair bool, confirm func(*store.Loss) error) (accepted bool, err error) {
	if err := requireCatalog(&cfg); err != nil {
		return false, err
	}
	a := &App{Config: cfg}
	defer func() { err = errors.Join(err, a.close()) }()
	if err := a.lockDataDirectory(); err != nil {
		return false, fmt.Errorf("every server must be stopped first: %w", err)
	}
	if err := a.openCatalog(ctx); err != nil {
		return false, err
	}
	shards, views := shardDatabases(&a.Config)
	err = shardrouter.WithLoss(ctx, a.Catalog, shards, views, func(loss *store.Loss) error {
		if len(loss.Behind) == 0 {
			return nil
		}
		if err := a.checkServersStopped(ctx); err != nil {
			return err
		}
		if err := confirm(loss); err != nil {
			return err
		}
		err := loss.Accept(ctx, func() error { return a.planRecovery(ctx, repair) })
		accepted = err == nil
		return err
	})
	return accepted, err
}

// planRecovery queues the work that makes the copies agree with the shards again.
func (a *App) planRecovery(ctx context.Context, repair bool) error {
	const actor = "accept-loss"
	if err := a.Catalog.DropLeases(ctx); err != nil {
		return err
	}
	if err := reconcile.PlanRefill(ctx, a.Catalog, actor); err != nil || !repair {
		return err
	}
	return reconcile.PlanRepair(ctx, a.Catalog, actor)
}
