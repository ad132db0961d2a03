package chembed

import (
	"context"
	"errors"
	"strings"
	"time"
)

const (
	checkInterval = time.Second
	// An engine is frozen once this many checks in a row find it stopped by a signal, or find that it neither answers nor has
	// anything to run. Checks are counted and not timed, because this process may be paused along with the engine.
	maxStoppedChecks = 3
	maxSilentChecks  = 20
)

var (
	errFrozen    = errors.New("it was frozen, and has been killed")
	errFilesGone = errors.New("its files were deleted")
)

// watch waits until the engine is down, and returns why. It kills an engine that can no longer work. It returns nil if ctx ends first.
func (s *Server) watch(ctx context.Context, child *process) error {
	var freeze freezeDetector
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-child.exited:
			return child.exitError()
		case <-time.After(checkInterval):
		}
		if s.filesAreGone() {
			child.kill()
			return errFilesGone
		}
		answers := func() bool { return s.ping(ctx, child) == nil }
		if freeze.check(threadStates(ctx, child.cmd.Process.Pid), answers) && ctx.Err() == nil {
			child.kill()
			return errFrozen
		}
	}
}

// A freezeDetector tells a frozen engine from a busy one, which may be just as slow to answer.
type freezeDetector struct{ stopped, silent int }

// check reports whether the engine is frozen. states has the letter that ps shows for each of its threads.
func (d *freezeDetector) check(states string, answers func() bool) bool {
	switch {
	case isStopped(states):
		d.stopped++
	case states == "" || strings.ContainsAny(states, "RDU") || answers(): // R waits for a core, and D or U for a disk
		*d = freezeDetector{}
	default:
		d.stopped, d.silent = 0, d.silent+1
	}
	return d.stopped >= maxStoppedChecks || d.silent >= maxSilentChecks
}

func isStopped(states string) bool { return strings.Contains(states, "T") }

func (s *Server) ping(ctx context.Context, child *process) error {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	conn, err := s.connect(child)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Ping(ctx)
}
