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

// Restored says what a restore did.
type Restored struct {
	Manifest
	// Replaced is the directory that holds what the data directory had before, if it had anything.
	Replaced string
}

// Restore puts a backup into a data directory that no server is using. With replace, the
// databases that are there are moved aside. It changes nothing unless the backup is whole.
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
	if held, err := lock.TryLock(); err != nil || !held {
		return restored, errors.Join(err, fmt.Errorf("a server is using %s; stop it first", options.DataDir))
	}
	present := presentIn(options.DataDir)
	if len(present) > 0 && !replace {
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
	// The catalog leaves first and arrives last. A server refuses a shard without its catalog, so it never starts on a mixture.
	if len(present) > 0 {
		if restored.Replaced, err = os.MkdirTemp(options.DataDir, "replaced-"); err != nil {
			return restored, err
		}
		if err := move(present, options.DataDir, restored.Replaced); err != nil {
			return restored, err
		}
	}
	staged := presentIn(staging)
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
	if manifest.Format != format {
		return manifest, fmt.Errorf("the backup has format %d, but this build reads only %d; run a newer Fitledger", manifest.Format, format)
	}
	return manifest, nil
}

// presentIn returns the names of the databases' files in a directory, the catalog's first.
func presentIn(dir string) []string {
	var names []string
	for _, name := range databaseFiles {
		names = append(names, name, name+"-wal", name+"-shm")
	}
	return slices.DeleteFunc(append(names, datadir.ClickHouseDirectory), func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return errors.Is(err, fs.ErrNotExist)
	})
}

// checkClickHouseEmpty refuses an external ClickHouse that would be ahead, and hold ids that will be given out again.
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

// stage copies and checks the backup's files, and leaves the work for the next server in the catalog.
func stage(ctx context.Context, dir string, manifest Manifest, staging string) error {
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o700)); err != nil {
		return err
	}
	for _, name := range databaseFiles {
		err := writeFile(filepath.Join(staging, name), func(w io.Writer) error {
			sum, err := readFile(w, filepath.Join(dir, name))
			if err == nil && sum != manifest.SHA256[name] {
				return fmt.Errorf("the backup is damaged: %s does not have the checksum that it was written with", name)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return withCatalog(ctx, staging, func(catalog *store.Catalog) error {
		if err := catalog.DropLeases(ctx); err != nil {
			return err
		}
		return reconcile.PlanRefill(ctx, catalog, "restore")
	})
}

func move(names []string, from, to string) error {
	for _, name := range names {
		if err := os.Rename(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return errors.Join(syncDirectory(to), syncDirectory(from))
}
