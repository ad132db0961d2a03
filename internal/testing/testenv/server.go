//go:build unix

package testenv

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

const (
	readyTimeout   = 3 * time.Minute
	restartTimeout = 30 * time.Second
	nobody         = 65534
)

// ServerOptions configure [StartMySQL] and [StartPostgres].
type ServerOptions struct {
	// Durable makes each commit reach the disk, as crash tests and benchmarks need. Without it the
	// server is faster, and its data may not survive [Server.Kill].
	Durable bool
	// Args are passed to the server after the usual ones, which they override.
	Args []string
}

// A Server is a private MySQL or PostgreSQL on a free loopback port, with its data in a temporary
// directory. Its methods are not for concurrent use.
type Server struct {
	Engine

	dir      string
	port     int
	password string
	user     *syscall.Credential // nil: this process's own
	command  []string
	// quit ends the server at once, without leaving anything behind.
	quit syscall.Signal
	// ready succeeds once the server can be used.
	ready func(context.Context) error

	process *os.Process
	exited  chan struct{}
}

func newServer(ctx context.Context, name string, user *syscall.Credential) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "fitledger-"+name+"-")
	if err != nil {
		return nil, err
	}
	s := &Server{
		Engine:   Engine{Name: name},
		dir:      dir,
		port:     listener.Addr().(*net.TCPAddr).Port,
		password: rand.Text(),
		user:     user,
	}
	s.ready = func(ctx context.Context) error { return s.Ping(ctx) }
	return s, s.own(dir)
}

// Pid is the id of the server's main process.
func (s *Server) Pid() int { return s.process.Pid }

// Kill ends the server with SIGKILL, as a crash would, and keeps its data for [Server.Restart].
func (s *Server) Kill() { s.end(syscall.SIGKILL) }

// Restart starts a killed server again on the same port, and waits until it has recovered.
func (s *Server) Restart(ctx context.Context) error {
	// PostgreSQL refuses to start while a backend of the killed server is still leaving.
	for giveUp := time.Now().Add(restartTimeout); ; {
		err := s.start(ctx)
		if err == nil || ctx.Err() != nil || time.Now().After(giveUp) {
			return err
		}
	}
}

// Stop ends the server and removes its data.
func (s *Server) Stop() error {
	s.end(s.quit)
	return os.RemoveAll(s.dir)
}

func (s *Server) end(signal syscall.Signal) {
	if s.process != nil {
		_ = s.process.Signal(signal) // fails only if it has already ended
		<-s.exited
	}
}

// create makes the data directory by running initialize, then starts the server.
func (s *Server) create(ctx context.Context, files map[string]string, initialize ...string) (_ *Server, err error) {
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Stop())
		}
	}()
	for name, text := range files {
		if err := errors.Join(os.WriteFile(s.path(name), []byte(text), 0o600), s.own(s.path(name))); err != nil {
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
	cmd := exec.Command(s.command[0], s.command[1:]...) //nolint:noctx // it outlives the call that starts it
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.user, Setpgid: true}
	endWithParent(cmd.SysProcAttr, s.quit)

	started, exited := make(chan error), make(chan struct{})
	go func() {
		// Linux takes the starting thread, not its process, for the parent.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- cmd.Start()
		_ = cmd.Wait() // it is always ended by a signal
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
		err := s.ready(ctx)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			s.end(s.quit)
			return fmt.Errorf("start %s: %w", s.Name, errors.Join(ctx.Err(), err))
		}
	}
}

func (s *Server) path(name string) string { return filepath.Join(s.dir, name) }

func (s *Server) own(path string) error {
	if s.user == nil {
		return nil
	}
	return os.Chown(path, int(s.user.Uid), int(s.user.Gid))
}
