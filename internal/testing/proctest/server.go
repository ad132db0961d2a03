//go:build unix

package proctest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"

	"github.com/fitledger/fitledger/internal/app/client"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	readyTimeout = 10 * time.Minute // the first start on a machine downloads ClickHouse
	exitTimeout  = 3 * time.Minute
	pollInterval = 20 * time.Millisecond
)

// A Server is a `fitledger serve` process. It keeps its addresses and data directory across restarts.
type Server struct {
	// Config has the data directory and the addresses filled in. A change applies at the next Restart.
	Config config.Config
	// Admin is a connection that sends the admin token. It reconnects automatically.
	Admin *grpc.ClientConn

	dir      string
	args     []string
	releases []func()
	current  atomic.Pointer[process]
}

// Launch starts a server and waits until it is ready. If cfg has no data directory, Launch makes a temporary one. Each
// address that is empty or has port 0 gets a free port. args are extra flags for `serve`.
func Launch(ctx context.Context, cfg config.Config, args ...string) (_ *Server, err error) {
	s := &Server{Config: cfg, args: args}
	if s.dir, err = os.MkdirTemp("", "fitledger-process-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	s.Config.Data = cmp.Or(cfg.Data, filepath.Join(s.dir, "data"))
	for _, addr := range []*string{&s.Config.HTTP, &s.Config.GRPC, &s.Config.Metrics} {
		if *addr == "" || strings.HasSuffix(*addr, ":0") {
			var release func()
			if *addr, release, err = testenv.ReserveAddr(ctx); err != nil {
				return nil, err
			}
			s.releases = append(s.releases, release)
		}
	}
	if s.Admin, err = client.Dial(client.Options{Server: s.Config.GRPC, Token: cfg.AdminToken}); err != nil {
		return nil, err
	}
	return s, s.Restart(ctx)
}

// Restart kills the server if it is running, starts it, and waits until it is ready.
func (s *Server) Restart(ctx context.Context) error {
	s.Kill()
	file := filepath.Join(s.dir, "fitledger.yaml")
	if err := writeConfig(file, s.Config); err != nil {
		return err
	}
	cmd, err := command(context.WithoutCancel(ctx), nil, append([]string{"serve", "--config", file}, s.args...)...)
	if err != nil {
		return err
	}
	started, err := startLogged(cmd, s.logPath())
	if err != nil {
		return err
	}
	s.current.Store(started)

	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	for !s.Ready(ctx) {
		select {
		case <-started.exited:
			return fmt.Errorf("the server did not start (%s):\n%s", cmd.ProcessState, lastLines(s.Log()))
		case <-ctx.Done():
			return fmt.Errorf("the server did not become ready: %w\n%s", ctx.Err(), lastLines(s.Log()))
		case <-time.After(pollInterval):
		}
	}
	s.reconnect(ctx)
	return nil
}

// Ready reports whether /readyz responds with status 200.
func (s *Server) Ready(ctx context.Context) bool {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.Config.HTTP+"/readyz", nil)
	if err != nil {
		return false
	}
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}

// reconnect makes Admin connect now, instead of after its backoff delay.
func (s *Server) reconnect(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	for state := s.Admin.GetState(); state != connectivity.Ready; state = s.Admin.GetState() {
		s.Admin.Connect()
		s.Admin.ResetConnectBackoff()
		if !s.Admin.WaitForStateChange(ctx, state) {
			return
		}
	}
}

// Pid returns the id of the server's latest process.
func (s *Server) Pid() int { return s.current.Load().cmd.Process.Pid }

// Kill sends SIGKILL to the server, and waits for it to exit.
func (s *Server) Kill() {
	if p := s.current.Load(); p != nil {
		_ = p.cmd.Process.Kill() // fails only if the process has already exited
		<-p.exited
	}
}

// Freeze stops the server with SIGSTOP. Its connections stay open.
func (s *Server) Freeze() error { return s.current.Load().cmd.Process.Signal(syscall.SIGSTOP) }

// Resume continues a frozen server with SIGCONT.
func (s *Server) Resume() error { return s.current.Load().cmd.Process.Signal(syscall.SIGCONT) }

// Terminate sends SIGTERM and waits. It returns an error unless the server exits with status 0.
func (s *Server) Terminate() error {
	p := s.current.Load()
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	select {
	case <-p.exited:
	case <-time.After(exitTimeout):
		s.Kill()
	}
	if !p.cmd.ProcessState.Success() {
		return fmt.Errorf("after SIGTERM the server ended with %s", p.cmd.ProcessState)
	}
	return nil
}

// ClickHousePid returns the process id of the server's embedded ClickHouse, if it is running.
func (s *Server) ClickHousePid(ctx context.Context) (pid int, running bool) {
	return childOf(ctx, s.Pid())
}

// Command runs the binary as a client of this server, with the admin token.
func (s *Server) Command(ctx context.Context, args ...string) (Output, error) {
	return Run(ctx, []string{"FITLEDGER_SERVER=" + s.Config.GRPC, "FITLEDGER_TOKEN=" + s.Config.AdminToken}, args...)
}

// Log returns everything that the server has printed, across restarts.
func (s *Server) Log() string {
	text, _ := os.ReadFile(s.logPath()) // the file does not exist before the first start
	return string(text)
}

func (s *Server) logPath() string { return filepath.Join(s.dir, "server.log") }

// Close kills the server and its embedded ClickHouse, and removes the temporary files.
func (s *Server) Close() error {
	s.Kill()
	if s.Admin != nil {
		_ = s.Admin.Close() // fails only if it is already closed
	}
	for _, release := range s.releases {
		release()
	}
	// ClickHouse exits by itself after its parent dies. It keeps this lock until it has exited.
	engine := flock.New(filepath.Join(s.Config.Data, datadir.ClickHouseDirectory, "engine.lock"))
	ctx, cancel := context.WithTimeout(context.Background(), exitTimeout)
	defer cancel()
	_, err := engine.TryLockContext(ctx, pollInterval)
	if errors.Is(err, os.ErrNotExist) {
		err = nil
	}
	return errors.Join(err, engine.Close(), os.RemoveAll(s.dir))
}
