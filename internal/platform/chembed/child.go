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
	// childCommand is the first argument of the child process, and how it shows in ps.
	childCommand = "embedded-clickhouse"
	// temporaryMark is a file in a directory that the child removes when it outlives its parent.
	temporaryMark = "temporary"
	// lifelineFD is a pipe that only the parent can write to. It ends when the parent does,
	// however that happens and on every Unix.
	lifelineFD = 3
)

var canBeChild atomic.Bool

// RunIfChild runs ClickHouse and exits if this process was started by [Start], and otherwise returns
// at once. A program that calls Start must call it first thing in main.
func RunIfChild() {
	if len(os.Args) != 4 || os.Args[1] != childCommand {
		canBeChild.Store(true)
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
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline"))
		if _, err := os.Stat(filepath.Join(dir, temporaryMark)); err == nil {
			_ = os.RemoveAll(dir)
		}
		// ClickHouse's files are crash-safe, and a successor may already be waiting for them.
		os.Exit(1)
	}()

	// The child of a parent that was killed a moment ago may still be on its way out.
	lock := flock.New(filepath.Join(dir, "engine.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	return runClickHouse(library, []string{
		"clickhouse",
		"--path=" + filepath.Join(dir, "data"),
		"--config-file=" + filepath.Join(dir, configFile),
		"--query=SYSTEM START LISTEN TCP; " + holdingQuery,
	})
}
