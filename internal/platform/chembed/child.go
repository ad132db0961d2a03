package chembed

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/gofrs/flock"
)

const (
	// childCommand is the first argument of the child process, so it also identifies the process in ps.
	childCommand = "embedded-clickhouse"
	// temporaryMarker is a file that marks a data directory as temporary. The child deletes such a directory if the
	// parent dies.
	temporaryMarker = "temporary"
	// parentPipeFD is the child's end of a pipe whose other end only the parent has. The child reads EOF from it when
	// the parent exits. That works on every Unix, and even if the parent is killed.
	parentPipeFD = 3
)

var runIfChildCalled atomic.Bool

// RunIfChild checks whether [Start] started this process. If so, it runs ClickHouse and exits. Otherwise it returns at
// once. A program that calls Start must call RunIfChild at the beginning of main.
func RunIfChild() {
	if len(os.Args) != 4 || os.Args[1] != childCommand {
		runIfChildCalled.Store(true)
		return
	}
	if err := runChild(os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func runChild(library, dir string) error {
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(parentPipeFD, "parent-pipe"))
		if _, err := os.Stat(filepath.Join(dir, temporaryMarker)); err == nil {
			_ = os.RemoveAll(dir)
		}
		// Exiting at once is safe because ClickHouse's files survive a crash. A new child may already be waiting for
		// them.
		os.Exit(1)
	}()

	// If the previous parent was just killed, its child may not have exited yet.
	lock := flock.New(filepath.Join(dir, "engine.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	return runClickHouse(library, []string{
		"clickhouse",
		"--path=" + filepath.Join(dir, dataDir),
		"--config-file=" + filepath.Join(dir, configFile),
		"--query=SYSTEM START LISTEN TCP; " + keepAliveQuery,
	})
}
