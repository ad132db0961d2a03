package chembed

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

const keptOutputBytes = 2048

// A process is one run of the child process.
type process struct {
	cmd     *exec.Cmd
	addr    string // the address that the engine listens on
	started time.Time
	output  tailBuffer
	exited  chan struct{}
}

func startProcess(addr, executable string, args ...string) (*process, error) {
	childEnd, parentEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()

	p := &process{
		cmd:     exec.Command(executable, args...), //nolint:noctx // the child outlives the call that starts it
		addr:    addr,
		started: time.Now(),
		exited:  make(chan struct{}),
	}
	p.cmd.Env = append(os.Environ(), "AWS_EC2_METADATA_DISABLED=true")
	p.cmd.Stderr = &p.output
	p.cmd.ExtraFiles = []*os.File{childEnd}
	p.cmd.SysProcAttr = childAttributes()
	if err := p.cmd.Start(); err != nil {
		parentEnd.Close()
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // exitError reports it
		parentEnd.Close()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // fails only if the process has already exited
	<-p.exited
}

// exitError describes how the process exited. Call it only after exited is closed.
func (p *process) exitError() error {
	if output := strings.TrimSpace(string(p.output)); output != "" {
		return fmt.Errorf("%s: %s", p.cmd.ProcessState, output)
	}
	return fmt.Errorf("%s", p.cmd.ProcessState)
}

// A tailBuffer keeps the last keptOutputBytes that were written to it.
type tailBuffer []byte

func (t *tailBuffer) Write(p []byte) (int, error) {
	all := append(*t, p...)
	*t = all[max(0, len(all)-keptOutputBytes):]
	return len(p), nil
}
