package proctest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// startChild starts a process that is killed if this process dies. The channel closes once cmd.ProcessState is set.
func startChild(cmd *exec.Cmd) (<-chan struct{}, error) {
	dieWithParent(cmd)
	started, exited := make(chan error), make(chan struct{})
	go func() {
		// Linux sends the parent-death signal when the starting thread exits, so that thread must stay alive.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- cmd.Start()
		_ = cmd.Wait() // callers read ProcessState
		close(exited)
	}()
	return exited, <-started
}

type process struct {
	cmd    *exec.Cmd
	exited <-chan struct{}
}

// startLogged starts a process that appends its output to a log file, and runs in that file's directory.
func startLogged(cmd *exec.Cmd, logPath string) (*process, error) {
	log, err := os.OpenFile(logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Dir(logPath), log, log
	exited, err := startChild(cmd)
	if err != nil {
		return nil, err
	}
	return &process{cmd: cmd, exited: exited}, nil
}

// childOf returns the id of a running child of the parent process.
func childOf(ctx context.Context, parent int) (pid int, running bool) {
	output, _ := exec.CommandContext(ctx, "ps", "-A", "-o", "ppid=,pid=,stat=").Output()
	for line := range strings.Lines(string(output)) {
		if f := strings.Fields(line); len(f) == 3 && f[0] == strconv.Itoa(parent) && f[2][0] != 'Z' {
			pid, err := strconv.Atoi(f[1])
			return pid, err == nil
		}
	}
	return 0, false
}

// Alive reports whether a process is running. A zombie process does not count.
func Alive(ctx context.Context, pid int) bool {
	state, err := exec.CommandContext(ctx, "ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return err == nil && !strings.HasPrefix(strings.TrimSpace(string(state)), "Z")
}

func lastLines(log string) string {
	lines := strings.Split(log, "\n")
	return strings.Join(lines[max(0, len(lines)-60):], "\n")
}
