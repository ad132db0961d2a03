package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/store"
)

func (a *App) openCatalog(ctx context.Context) (err error) {
	cfg := &a.Config
	// A new catalog would be of no use with the old shard, and SQLite would delete the missing catalog's log.
	if cfg.Catalog == "" && !hasContent(cfg.Data, datadir.CatalogFile) {
		for _, name := range []string{datadir.CatalogFile + "-wal", datadir.ShardFile} {
			if hasContent(cfg.Data, name) {
				return fmt.Errorf("%s has %s, but its %s is missing or empty; put the file back, set `catalog` if it has moved, or run `fitledger restore`",
					cfg.Data, name, datadir.CatalogFile)
			}
		}
	}
	if a.Catalog, err = store.OpenCatalog(ctx, cmp.Or(cfg.Catalog, cfg.EmbeddedDSN(datadir.CatalogFile))); err != nil {
		return err
	}
	a.closers = append(a.closers, a.Catalog.Close)
	return nil
}

func hasContent(dir, name string) bool {
	info, err := os.Stat(filepath.Join(dir, name))
	return err == nil && info.Size() > 0
}

// requireCatalog keeps a command that was given the wrong directory from creating a deployment there.
func requireCatalog(cfg *config.Config) error {
	if cfg.Catalog == "" && !hasContent(cfg.Data, datadir.CatalogFile) {
		return fmt.Errorf("no catalog is configured, and %s holds none; give the server's --config or --data", cfg.Data)
	}
	return nil
}

// MoveCatalog copies the configured catalog to dsn, with [store.MoveCatalog]. The server must be stopped.
func MoveCatalog(ctx context.Context, cfg config.Config, dsn string, copied func(table string, rows int64)) (err error) {
	if err := requireCatalog(&cfg); err != nil {
		return err
	}
	a := &App{Config: cfg}
	defer func() { err = errors.Join(err, a.close()) }()
	if err := a.lockDataDirectory(); err != nil {
		return fmt.Errorf("every server must be stopped first: %w", err)
	}
	move := func() error {
		return store.MoveCatalog(ctx, cmp.Or(cfg.Catalog, a.Config.EmbeddedDSN(datadir.CatalogFile)), dsn, copied)
	}
	if err := move(); apperr.ReasonOf(err) != "SERVER_RUNNING" {
		return err
	}
	// The move refuses any lease, but a lease may have outlived its server.
	if err := a.openCatalog(ctx); err != nil {
		return err
	}
	if err := a.checkServersStopped(ctx); err != nil {
		return err
	}
	if err := a.Catalog.DropLeases(ctx); err != nil {
		return err
	}
	return move()
}

// checkServersStopped needs the data directory's lock, which proves that the directory's own server is stopped.
func (a *App) checkServersStopped(ctx context.Context) error {
	return a.Catalog.CheckStopped(ctx, serverName(a.Config.Data), a.Config.LeaseDuration)
}
