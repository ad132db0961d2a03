package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/operations/reconcile"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/store"
)

// Restored describes a finished restore.
type Restored struct {
	Manifest
	// Replaced is the directory to which the previous databases were moved. It is empty if there were none.
	Replaced string
}

// Restore copies a backup into a data directory that no server is using. If replace is set, it moves any existing
// databases aside. It changes nothing if the backup is incomplete or damaged.
func Restore(ctx context.Context, options Options, dir string, replace bool) (restored Restored, err error) {
	if options.ExternalSQL {
		return restored, errNotEmbedded
	}
	if options.AnalyticsCluster {
		return restored, errors.New("the analytics cluster holds scorecards that may be newer than the backup; restore without cluster.storage, " +
			"and start every node with an empty disk before you configure it again")
	}
	if restored.Manifest, err = readManifest(dir); err != nil {
		return restored, err
	}
	if err := os.MkdirAll(options.DataDir, 0o700); err != nil {
		return restored, err
	}
	lock := flock.New(filepath.Join(options.DataDir, datadir.LockFile))
	defer lock.Close()
	if locked, err := lock.TryLock(); err != nil || !locked {
		return restored, errors.Join(err, fmt.Errorf("a server is using %s; stop it first", options.DataDir))
	}
	existing := databaseFilesIn(options.DataDir)
	if len(existing) > 0 && !replace {
		return restored, fmt.Errorf("%s holds a deployment; give --replace to move it aside, or another --data", options.DataDir)
	}
	if err := checkClickHouseEmpty(ctx, options.ClickHouseDSN); err != nil {
		return restored, err
	}

	staging := filepath.Join(options.DataDir, "restoring")
	defer os.RemoveAll(staging)
	if err := stage(ctx, dir, restored.Manifest, staging); err != nil {
		return restored, err
	}
	// Move the old catalog out first, and the new catalog in last. A server refuses to open a shard without its catalog,
	// so an interrupted restore never leaves a mixture that a server would start on.
	if len(existing) > 0 {
		if restored.Replaced, err = os.MkdirTemp(options.DataDir, "replaced-"); err != nil {
			return restored, err
		}
		if err := move(existing, options.DataDir, restored.Replaced); err != nil {
			return restored, err
		}
	}
	staged := databaseFilesIn(staging)
	slices.Reverse(staged)
	return restored, move(staged, staging, options.DataDir)
}

func readManifest(dir string) (manifest Manifest, err error) {
	text, err := os.ReadFile(filepath.Join(dir, manifestFile))
	if errors.Is(err, fs.ErrNotExist) {
		return manifest, fmt.Errorf("%s is not a finished backup: it has no %s", dir, manifestFile)
	}
	if err == nil {
		err = json.Unmarshal(text, &manifest)
	}
	if err != nil {
		return manifest, fmt.Errorf("read the backup's %s: %w", manifestFile, err)
	}
	if manifest.Format != manifestFormat {
		return manifest, fmt.Errorf("the backup has format %d, but this build reads only %d; run a newer Fitledger", manifest.Format, manifestFormat)
	}
	return manifest, nil
}

// databaseFilesIn returns the names of the database files that exist in a directory, starting with the catalog's.
func databaseFilesIn(dir string) []string {
	var names []string
	for _, name := range databaseFiles {
		names = append(names, name, name+"-wal", name+"-shm")
	}
	return slices.DeleteFunc(append(names, datadir.ClickHouseDirectory), func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return errors.Is(err, fs.ErrNotExist)
	})
}

// checkClickHouseEmpty refuses an external ClickHouse that has scorecards. They may be newer than the backup, and use
// ids that the restored catalog would assign again.
func checkClickHouseEmpty(ctx context.Context, dsn string) error {
	if dsn == "" {
		return nil
	}
	db, err := analytics.Open(dsn)
	if err != nil {
		return err
	}
	defer db.Close()
	empty, err := db.Empty(ctx)
	if err == nil && !empty {
		return errors.New("the configured ClickHouse database holds scorecards, which may be newer than the backup; empty it, or name another")
	}
	return err
}

// stage copies the backup's files into the staging directory, and verifies them. It then queues a job in the
// staged catalog, so that the next server refills ClickHouse.
func stage(ctx context.Context, dir string, manifest Manifest, staging string) error {
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o700)); err != nil {
		return err
	}
	for _, name := range databaseFiles {
		err := writeFile(filepath.Join(staging, name), func(w io.Writer) error {
			sum, err := copyAndHash(w, filepath.Join(dir, name))
			if err == nil && sum != manifest.SHA256[name] {
				return fmt.Errorf("the backup is damaged: %s does not have the checksum that it was written with", name)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	// A checksum shows only that a file is as it was written, and an earlier build wrote backups unverified.
	if err := verify(ctx, staging); err != nil {
		return fmt.Errorf("the backup cannot be restored: %w", err)
	}
	return withCatalog(ctx, staging, func(catalog *store.Catalog) error {
		if err := catalog.DropLeases(ctx); err != nil {
			return err
		}
		return reconcile.PlanRefill(ctx, catalog, "restore")
	})
}
