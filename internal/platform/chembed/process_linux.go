package chembed

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// childAttributes stop a terminal's Ctrl-C from reaching the child, so that the parent can finish its writes first. They also
// resume a stopped child when the parent dies, so that it exits and releases its files.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGCONT}
}

// threadStates returns the state of each of a process's threads, as one letter. It is empty if they cannot be read.
func threadStates(_ context.Context, pid int) string {
	var states []byte
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid)) // fails only for a bad pattern
	for _, file := range files {
		stat, _ := os.ReadFile(file) // the thread may have ended
		// The state follows the thread's name, which is in parentheses.
		if end := bytes.LastIndex(stat, []byte(") ")); end >= 0 && end+2 < len(stat) {
			states = append(states, stat[end+2])
		}
	}
	return string(states)
}
