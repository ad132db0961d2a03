// Package backup copies and restores a deployment that keeps its databases in its data directory.
//
// The catalog, the shard and the views are copied as they were at one instant. A restored server therefore recovers as
// it would after a power cut: it delivers pending events, and resumes unfinished jobs. ClickHouse cannot be copied at
// that same instant, so the backup leaves it out, and the restored server refills it from the shard.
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
	"time"

	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/store"
)

const (
	manifestFile   = "manifest.json"
	manifestFormat = 1
)

var databaseFiles = []string{datadir.CatalogFile, datadir.ShardFile, datadir.ViewsFile}

// Options describe the deployment to back up or restore.
type Options struct {
	// DataDir is the server's data directory.
	DataDir string
	// ExternalSQL is set if the configuration names a catalog, a shard or a view shard of its own.
	ExternalSQL bool
	// ClickHouseDSN is empty unless the deployment uses an external ClickHouse server.
	ClickHouseDSN string
	// AnalyticsCluster is set if the deployment uses an analytics cluster.
	AnalyticsCluster bool
}

// Manifest describes a backup. Its JSON is a stored format. It is written last, so a directory without a
// manifest is an unfinished backup.
type Manifest struct {
	Format int       `json:"format"`
	Taken  time.Time `json:"taken"`
	// SHA256 maps each file's name to its checksum.
	SHA256 map[string]string `json:"sha256"`
}

var errNotEmbedded = errors.New("this deployment has databases outside its data directory; docs/operators/backup.md has the procedure for those")

// Take writes a backup into a directory that is empty or does not exist, and verifies it. If it fails, it leaves the
// directory empty. The server may keep running.
func Take(ctx context.Context, options Options, dir string) (manifest Manifest, err error) {
	if options.ExternalSQL {
		return manifest, errNotEmbedded
	}
	if _, err := os.Stat(filepath.Join(options.DataDir, datadir.CatalogFile)); errors.Is(err, fs.ErrNotExist) {
		return manifest, fmt.Errorf("%s holds no deployment; give the --data or --config that the server has", options.DataDir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return manifest, err
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		return manifest, errors.Join(err, fmt.Errorf("%s is not empty; each backup needs a directory of its own", dir))
	}
	copies := make([]store.FileCopy, len(databaseFiles))
	for i, name := range databaseFiles {
		copies[i] = store.FileCopy{From: filepath.Join(options.DataDir, name), To: filepath.Join(dir, name)}
	}
	defer func() {
		if err != nil {
			for _, name := range append([]string{manifestFile}, databaseFilesIn(dir)...) {
				_ = os.Remove(filepath.Join(dir, name))
			}
		}
	}()
	manifest = Manifest{Format: manifestFormat, Taken: time.Now().UTC().Truncate(time.Second), SHA256: map[string]string{}}
	if err := store.CopyTogether(ctx, copies...); err != nil {
		return manifest, err
	}
	if err := verify(ctx, dir); err != nil {
		return manifest, fmt.Errorf("no backup was made: %w", err)
	}
	for _, name := range databaseFiles {
		if manifest.SHA256[name], err = copyAndHash(io.Discard, filepath.Join(dir, name)); err != nil {
			return manifest, err
		}
	}
	err = writeFile(filepath.Join(dir, manifestFile), func(w io.Writer) error { return json.NewEncoder(w).Encode(manifest) })
	return manifest, errors.Join(err, syncDirectory(dir))
}

// verify checks that the databases in a directory are intact, belong together, and are all that the deployment has.
func verify(ctx context.Context, dir string) error {
	m, err := store.VerifyCopies(ctx, filepath.Join(dir, datadir.CatalogFile), filepath.Join(dir, datadir.ShardFile), filepath.Join(dir, datadir.ViewsFile))
	if err != nil {
		return err
	}
	// A shard that was added through the API is in the shard map, but may be absent from the configuration.
	for _, member := range slices.Concat(m.Shards.Members, m.Views.Members) {
		if member.Name != datadir.ShardName || member.DSN != "" {
			return errNotEmbedded
		}
	}
	return nil
}

func withCatalog(ctx context.Context, dir string, work func(*store.Catalog) error) error {
	catalog, err := store.OpenCatalog(ctx, "sqlite:"+filepath.Join(dir, datadir.CatalogFile))
	if err != nil {
		return err
	}
	return errors.Join(work(catalog), catalog.Close())
}
