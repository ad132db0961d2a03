//go:build unix

package proctest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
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
	readyTimeout = 10 * time.Minute // the first start on a machine fetches ClickHouse
	drainTimeout = time.Minute
	pollInterval = 20 * time.Millisecond
)

// A Server is `fitledger serve`, with addresses and a data directory that last across restarts.
type Server struct {
	// Config has the data directory and the addresses filled in. A change applies at the next Restart.
	Config config.Config
	// Admin is a connection with the admin token. It reconnects by itself.
	Admin *grpc.ClientConn

	dir      string
	args     []string
	releases []func()
	current  atomic.Pointer[process]
}

type process struct {
	cmd    *exec.Cmd
	exited <-chan struct{}
}

// startLogged starts a process in its log's directory.
func startLogged(cmd *exec.Cmd, logPath string) (*process, error) {
	log, err := os.OpenFile(logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Dir(logPath), log, log
	exited, err := startTied(cmd)
	if err != nil {
		return nil, err
	}
	return &process{cmd: cmd, exited: exited}, nil
}

// Launch starts a server and waits until it is ready. An empty data directory becomes a temporary
// one, and an address that is empty or has port 0 gets a free port. args are further flags of `serve`.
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
	if s.Admin, err = s.Dial(cfg.AdminToken); err != nil {
		return nil, err
	}
	return s, s.Restart(ctx)
}

// Dial returns a connection whose calls carry a token. The caller closes it.
func (s *Server) Dial(token string) (*grpc.ClientConn, error) {
	return client.Dial(client.Options{Server: s.Config.GRPC, Token: token})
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

// Ready tells whether /readyz answers 200.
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

// reconnect cuts short the pause that Admin makes after failed attempts.
func (s *Server) reconnect(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	for state := s.Admin.GetState(); state != connectivity.Ready; state = s.Admin.GetState() {
		s.Admin.Connect()
		s.Admin.ResetConnectBackoff()
		if !s.Admin.WaitForStateChange(ctx, state) {
			return
		}
	}
}

// Pid is the id of the process that is the server, or that last was.
func (s *Server) Pid() int { return s.current.Load().cmd.Process.Pid }

// Exited is closed when the present process ends.
func (s *Server) Exited() <-chan struct{} { return s.current.Load().exited }

// Kill ends the server with SIGKILL, and waits for that.
func (s *Server) Kill() {
	if p := s.current.Load(); p != nil {
		_ = p.cmd.Process.Kill() // fails only if it has already ended
		<-p.exited
	}
}

// Freeze stops the server with SIGSTOP. Its connections stay open.
func (s *Server) Freeze() error { return s.current.Load().cmd.Process.Signal(syscall.SIGSTOP) }

// Wake lets a frozen server go on.
func (s *Server) Wake() error { return s.current.Load().cmd.Process.Signal(syscall.SIGCONT) }

// Terminate sends SIGTERM and waits. It fails unless the server exits with status 0.
func (s *Server) Terminate() error {
	p := s.current.Load()
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	select {
	case <-p.exited:
	case <-time.After(drainTimeout):
		s.Kill()
	}
	if !p.cmd.ProcessState.Success() {
		return fmt.Errorf("after SIGTERM the server ended with %s", p.cmd.ProcessState)
	}
	return nil
}

// ClickHousePid returns the id of the server's embedded ClickHouse, if that is running.
func (s *Server) ClickHousePid(ctx context.Context) (pid int, running bool) {
	return childOf(ctx, s.Pid())
}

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

// Alive tells whether a process is running. One that has ended and waits to be reaped is not.
func Alive(ctx context.Context, pid int) bool {
	state, err := exec.CommandContext(ctx, "ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return err == nil && !strings.HasPrefix(strings.TrimSpace(string(state)), "Z")
}

// Command runs the binary as a client of this server, with the admin token.
func (s *Server) Command(ctx context.Context, args ...string) (Output, error) {
	return Run(ctx, []string{"FITLEDGER_SERVER=" + s.Config.GRPC, "FITLEDGER_TOKEN=" + s.Config.AdminToken}, args...)
}

// Log returns all that the server has printed, over all its starts.
func (s *Server) Log() string {
	text, _ := os.ReadFile(s.logPath()) // there is none before the first start
	return string(text)
}

func (s *Server) logPath() string { return filepath.Join(s.dir, "server.log") }

// Close kills the server and its embedded ClickHouse, and removes what Launch made.
func (s *Server) Close() error {
	s.Kill()
	if s.Admin != nil {
		_ = s.Admin.Close() // fails only the second time
	}
	for _, release := range s.releases {
		release()
	}
	// The engine leaves when its parent dies, and holds this lock until then.
	engine := flock.New(filepath.Join(s.Config.Data, datadir.ClickHouseDirectory, "engine.lock"))
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	_, err := engine.TryLockContext(ctx, pollInterval)
	if errors.Is(err, os.ErrNotExist) {
		err = nil
	}
	return errors.Join(err, engine.Close(), os.RemoveAll(s.dir))
}

func lastLines(log string) string {
	lines := strings.Split(log, "\n")
	return strings.Join(lines[max(0, len(lines)-60):], "\n")
}
