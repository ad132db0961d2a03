package chembed

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

const keptOutputBytes = 2048

// A process is one run of the child.
type process struct {
	cmd     *exec.Cmd
	addr    string // where it listens
	started time.Time
	output  tail
	exited  chan struct{}
}

func startProcess(addr, executable string, args ...string) (*process, error) {
	childEnd, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()

	p := &process{
		cmd:     exec.Command(executable, args...), //nolint:noctx // it outlives the call that starts it
		addr:    addr,
		started: time.Now(),
		exited:  make(chan struct{}),
	}
	p.cmd.Env = append(os.Environ(), "AWS_EC2_METADATA_DISABLED=true")
	p.cmd.Stderr = &p.output
	p.cmd.ExtraFiles = []*os.File{childEnd}
	p.cmd.SysProcAttr = ownProcessGroup()
	if err := p.cmd.Start(); err != nil {
		lifeline.Close()
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // exitError reports it
		lifeline.Close()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // fails only if it has already ended
	<-p.exited
}

// exitError says how the process ended. It may be called once exited is closed.
func (p *process) exitError() error {
	if output := strings.TrimSpace(string(p.output)); output != "" {
		return fmt.Errorf("%s: %s", p.cmd.ProcessState, output)
	}
	return fmt.Errorf("%s", p.cmd.ProcessState)
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	all := append(*t, p...)
	*t = all[max(0, len(all)-keptOutputBytes):]
	return len(p), nil
}
