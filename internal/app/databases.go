package app

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/operations/cluster"
	"github.com/fitledger/fitledger/internal/operations/reconcile"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/chembed"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/platform/lease"
	"github.com/fitledger/fitledger/shardrouter"
)

const analyticsCheckTimeout = 3 * time.Second

func (a *App) openDatabases(ctx context.Context, progress io.Writer) (err error) {
	cfg := &a.Config
	if err := a.lockDataDirectory(); err != nil {
		return err
	}
	if cfg.AdminToken == "" {
		if cfg.AdminToken, err = auth.AdminTokenFile(cfg.AdminTokenPath()); err != nil {
			return err
		}
	}

	if err := a.openCatalog(ctx); err != nil {
		return err
	}
	a.leases = lease.Holder{Catalog: a.Catalog, Name: serverName(cfg.Data), Duration: cfg.LeaseDuration}

	shards, views := shardDatabases(cfg)
	if a.Router, err = shardrouter.Open(ctx, a.Catalog, shards, views); err != nil {
		return err
	}
	a.closers = append(a.closers, a.Router.Close)

	if !cfg.Cluster.Configured() {
		return a.openClickHouse(ctx, progress)
	}
	if a.cluster, err = cluster.Open(ctx, a.Catalog, cfg.Cluster); err != nil {
		return err
	}
	a.Analytics, a.closers = a.cluster, append(a.closers, a.cluster.Close)
	return nil
}

func (a *App) openClickHouse(ctx context.Context, progress io.Writer) error {
	cfg := &a.Config
	if cfg.ClickHouse.DSN == "" {
		embedded, err := chembed.Start(ctx, chembed.Options{
			Dir:    filepath.Join(cfg.Data, datadir.ClickHouseDirectory),
			Source: chembed.Source{Library: cfg.ClickHouse.Library, Mirror: cfg.ClickHouse.Mirror, Progress: progress},
		})
		if err != nil {
			return err
		}
		a.closers, cfg.ClickHouse.DSN = append(a.closers, embedded.Close), embedded.DSN()
	}
	db, err := analytics.Open(cfg.ClickHouse.DSN)
	if err != nil {
		return err
	}
	a.Analytics, a.clickHouse, a.closers = db, db, append(a.closers, db.Close)
	if campaigns, err := a.Catalog.CampaignIDs(ctx); err == nil && len(campaigns) == 0 {
		// This must precede the first campaign. If it fails, the only cost is one needless refill.
		_ = reconcile.AcknowledgeFirstStart(ctx, a.Catalog, db)
	}
	return a.checkAnalytics(ctx)
}

// checkAnalytics refuses a schema that is newer than this build. It ignores other errors, because the server can run
// while ClickHouse is down.
func (a *App) checkAnalytics(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, analyticsCheckTimeout)
	defer cancel()
	if err := a.Analytics.Ping(ctx); apperr.ReasonOf(err) == analytics.ReasonNewerSchema {
		return err
	}
	return nil
}

func (a *App) lockDataDirectory() (err error) {
	if a.Config.Data, err = filepath.Abs(a.Config.Data); err != nil {
		return err
	}
	if err := os.MkdirAll(a.Config.Data, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(a.Config.Data, datadir.LockFile))
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return fmt.Errorf("another server is using %s; give this one its own --data", a.Config.Data)
	}
	a.closers = append(a.closers, lock.Close)
	return nil
}

// serverName returns the name under which this server takes leases. The name survives a restart, and it is unique
// because no two servers share a data directory.
func serverName(data string) string {
	host, _ := os.Hostname()
	sum := sha256.Sum256([]byte(data))
	return fmt.Sprintf("%.100s/%x", host, sum[:4])
}

func shardDatabases(cfg *config.Config) (shards, views []shardrouter.Database) {
	for _, db := range cfg.Shards {
		shards = append(shards, shardrouter.Database{Name: db.Name, DSN: db.DSN})
		views = append(views, shardrouter.Database{Name: db.Name, DSN: db.DSN, Implied: true})
	}
	if len(shards) == 0 {
		// The shard and the views use separate files, because SQLite allows one writer at a time in each file.
		shards = []shardrouter.Database{{Name: datadir.ShardName, DSN: cfg.EmbeddedDSN(datadir.ShardFile), Implied: true}}
		views = []shardrouter.Database{{Name: datadir.ShardName, DSN: cfg.EmbeddedDSN(datadir.ViewsFile), Implied: true}}
	}
	if len(cfg.Views) > 0 {
		views = nil
		for _, db := range cfg.Views {
			views = append(views, shardrouter.Database{Name: db.Name, DSN: db.DSN})
		}
	}
	return shards, views
}
