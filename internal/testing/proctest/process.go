package proctest

import (
	"os/exec"
	"runtime"
)

// startTied starts a process that dies with this one. The channel closes once cmd.ProcessState is set.
func startTied(cmd *exec.Cmd) (<-chan struct{}, error) {
	dieWithParent(cmd)
	started, exited := make(chan error), make(chan struct{})
	go func() {
		// Linux takes the starting thread, not its process, for the parent.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- cmd.Start()
		_ = cmd.Wait() // ProcessState tells
		close(exited)
	}()
	return exited, <-started
}
