//go:build unix

package testenv

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

const (
	readyTimeout   = 3 * time.Minute
	restartTimeout = 2 * time.Minute
	nobody         = 65534
)

// ServerOptions configure [StartMySQL] and [StartPostgres].
type ServerOptions struct {
	// Durable makes each commit reach the disk, as crash tests and benchmarks need. Without it the
	// server is faster, and its data may not survive [Server.Kill].
	Durable bool
	// Args are extra arguments for the server. They override the default ones.
	Args []string
}

// A Server is a private MySQL, PostgreSQL or SeaweedFS on loopback, with its data in a temporary directory. Its
// methods are not safe for concurrent use.
type Server struct {
	Engine

	dir      string
	port     int
	password string
	user     *syscall.Credential // nil means the current user
	command  []string
	// stopSignal ends the server at once, and leaves no child process or shared memory behind.
	stopSignal syscall.Signal
	// checkReady returns nil once the server can be used.
	checkReady func(context.Context) error

	releasePorts []func()

	process *os.Process
	exited  chan struct{}
}

func newServer(ctx context.Context, name string, user *syscall.Credential) (*Server, error) {
	dir, err := os.MkdirTemp("", "fitledger-"+name+"-")
	if err != nil {
		return nil, err
	}
	s := &Server{Engine: Engine{Name: name}, dir: dir, password: rand.Text(), user: user}
	s.checkReady = func(ctx context.Context) error { return s.Ping(ctx) }
	s.port, err = s.reservePort(ctx)
	if err := errors.Join(err, s.chown(dir)); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// reservePort returns a port that stays reserved until Stop, so that no other test takes it during a start or restart.
func (s *Server) reservePort(ctx context.Context) (int, error) {
	addr, release, err := ReserveAddr(ctx)
	if err != nil {
		return 0, err
	}
	s.releasePorts = append(s.releasePorts, release)
	return int(netip.MustParseAddrPort(addr).Port()), nil
}

// Kill ends the server with SIGKILL, as a crash would, and keeps its data for [Server.Restart].
func (s *Server) Kill() { s.signalAndWait(syscall.SIGKILL) }

// Restart starts a killed server again on the same port, and waits until it has recovered.
func (s *Server) Restart(ctx context.Context) error {
	// PostgreSQL refuses to start until every backend process of the killed server has exited.
	for deadline := time.Now().Add(restartTimeout); ; {
		err := s.start(ctx)
		if err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
	}
}

// Stop ends the server and removes its data.
func (s *Server) Stop() error {
	s.signalAndWait(s.stopSignal)
	for _, release := range s.releasePorts {
		release()
	}
	return os.RemoveAll(s.dir)
}

func (s *Server) signalAndWait(signal syscall.Signal) {
	if s.process != nil {
		_ = s.process.Signal(signal) // fails only if the process has already exited
		<-s.exited
	}
}

// create writes the files into the server's directory, runs the initialize command, and starts the server.
func (s *Server) create(ctx context.Context, files map[string]string, initialize ...string) (_ *Server, err error) {
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Stop())
		}
	}()
	for name, text := range files {
		if err := errors.Join(os.WriteFile(s.path(name), []byte(text), 0o600), s.chown(s.path(name))); err != nil {
			return nil, err
		}
	}
	cmd := exec.CommandContext(ctx, initialize[0], initialize[1:]...)
	cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: s.user}
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initialize %s: %w\n%s", s.Name, err, output)
	}
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Server) start(ctx context.Context) error {
	log, err := os.Create(s.path("server.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(s.command[0], s.command[1:]...) //nolint:noctx // the server outlives the call that starts it
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.user, Setpgid: true}
	endWithParent(cmd.SysProcAttr, s.stopSignal)

	started, exited := make(chan error), make(chan struct{})
	go func() {
		// Linux sends the parent-death signal when the starting thread exits, so that thread must stay alive.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- cmd.Start()
		_ = cmd.Wait() // the exit status does not matter, because a signal ends the server
		close(exited)
	}()
	if err := <-started; err != nil {
		return err
	}
	s.process, s.exited = cmd.Process, exited

	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	for {
		select {
		case <-exited:
			output, _ := os.ReadFile(log.Name())
			return fmt.Errorf("start %s: %s\n%s", s.Name, cmd.ProcessState, output)
		case <-time.After(100 * time.Millisecond):
		}
		err := s.checkReady(ctx)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			s.signalAndWait(s.stopSignal)
			return fmt.Errorf("start %s: %w", s.Name, errors.Join(ctx.Err(), err))
		}
	}
}

func (s *Server) path(name string) string { return filepath.Join(s.dir, name) }

// chown gives a file to the user that the server runs as.
func (s *Server) chown(path string) error {
	if s.user == nil {
		return nil
	}
	return os.Chown(path, int(s.user.Uid), int(s.user.Gid))
}
