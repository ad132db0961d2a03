//go:build unix

package faults_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/datadir"
)

// smallDiskVariable names a directory on a file system that the test may fill. scripts/with-small-disk sets it.
const smallDiskVariable = "FITLEDGER_TEST_SMALL_DISK"

// dataOnSmallDisk returns a new data directory on the small disk, or "" if there is no such disk.
func dataOnSmallDisk(t *testing.T) string {
	if os.Getenv(smallDiskVariable) == "" {
		return ""
	}
	dir := filepath.Join(os.Getenv(smallDiskVariable), "data")
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(dir)) })
	return dir
}

// lostCopies are the faults that destroy a copy in the data directory. The server must refill it by itself.
func (w *workload) lostCopies() []fault {
	views, clickHouse := filepath.Join(w.Config.Data, datadir.ViewsFile), filepath.Join(w.Config.Data, datadir.ClickHouseDirectory)
	deleteViews := func() {
		for _, suffix := range []string{"", "-wal", "-shm"} {
			require.NoError(w.t, os.RemoveAll(views+suffix))
		}
	}
	deleteViewsWhileServing := func() {
		deleteViews()
		w.eventually(func(t *assert.CollectT) { require.FileExists(t, views, "the server did not replace the file") })
	}
	stopped := func(name string, damage func() error) fault {
		return fault{name, func() { w.whileStopped(func() { require.NoError(w.t, damage()) }) }}
	}
	return []fault{
		{"delete the views while serving", deleteViewsWhileServing},
		{"delete the views, and kill the server before they are refilled", func() { deleteViewsWhileServing(); w.killSoon() }},
		stopped("truncate the views", func() error { deleteViews(); return os.WriteFile(views, []byte("SQLite format 3\x00"), 0o600) }),
		stopped("delete ClickHouse's files", func() error { return os.RemoveAll(clickHouse) }),
		stopped("truncate a ClickHouse table's definition", func() error {
			return os.Truncate(filepath.Join(clickHouse, "data/metadata/fitledger/scorecards.sql"), 90)
		}),
	}
}

// freezeEngine stops the embedded ClickHouse with a signal, and waits for the server to kill it.
func (w *workload) freezeEngine() {
	pid := w.awaitEngine()
	require.NoError(w.t, syscall.Kill(pid, syscall.SIGSTOP))
	w.awaitExit(pid)
}

// whileStopped kills the server, calls damage once its ClickHouse has exited too, and starts the server.
func (w *workload) whileStopped(damage func()) {
	w.Kill()
	engine := flock.New(filepath.Join(w.Config.Data, datadir.ClickHouseDirectory, "engine.lock"))
	_, err := engine.TryLockContext(w.t.Context(), pollInterval)
	require.NoError(w.t, errors.Join(err, engine.Close()))
	damage()
	w.restart()
}

// fillDisk takes all the free space until the clients have been refused for a while, and the server says that it is not ready.
func (w *workload) fillDisk() {
	filler, err := os.Create(filepath.Join(os.Getenv(smallDiskVariable), "filler"))
	require.NoError(w.t, err)
	defer func() { assert.NoError(w.t, errors.Join(filler.Close(), os.Remove(filler.Name()))) }()

	const refusals = 30
	block, before := make([]byte, 1<<20), w.retries.Load()
	w.eventually(func(t *assert.CollectT) {
		// The server frees space meanwhile, so each check fills the disk again.
		var err error
		for err == nil {
			_, err = filler.Write(block)
		}
		require.ErrorIs(t, err, syscall.ENOSPC)
		require.Greater(t, w.retries.Load(), before+refusals)
		require.False(t, w.Ready(w.t.Context()))
	})
}
