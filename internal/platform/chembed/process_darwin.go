package chembed

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// childAttributes stop a terminal's Ctrl-C from reaching the child, so that the parent can finish its writes first.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// threadStates returns one letter, for the state of the process's most active thread. It is empty if that cannot be read.
func threadStates(ctx context.Context, pid int) string {
	output, _ := exec.CommandContext(ctx, "ps", "-o", "state=", "-p", strconv.Itoa(pid)).Output()
	state := strings.TrimSpace(string(output))
	return state[:min(1, len(state))]
}
