// Package chembed runs a real ClickHouse server without an installation. The engine is chDB, the embeddable build of
// ClickHouse. This program loads it in a child process, so that a crash in the engine does not take the program down.
// Clients connect over ClickHouse's native protocol, as they would to any other ClickHouse.
package chembed

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/gofrs/flock"

	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	startTimeout     = 5 * time.Minute // ClickHouse opens every table before it responds
	stopTimeout      = 10 * time.Second
	statementTimeout = 10 * time.Second
	dialTimeout      = 2 * time.Second
)

// Options configure [Start].
type Options struct {
	// Dir is the data directory. If it is empty, the server uses a temporary directory and deletes it when it stops.
	Dir string
	// Source says where the engine comes from.
	Source Source
	// Listener accepts the clients, and the server closes it when it stops. The default is a free port on loopback.
	Listener net.Listener
	// Password is the password of the user fitledger. The default is a random one.
	Password string
	// S3Region is the region that the table function s3 signs its requests for. By default, ClickHouse chooses.
	S3Region string
	// Logger logs restarts. The default is [slog.Default].
	Logger *slog.Logger
}

// A Server is a running ClickHouse. It restarts the engine whenever that crashes or freezes.
//
// Its data must be a copy of something else, because it deletes files that are too damaged for the engine to start.
type Server struct {
	executable string
	library    string
	dir        string
	temporary  bool
	password   string
	s3Region   string
	logger     *slog.Logger
	lock       *flock.Flock
	proxy      *proxy

	current atomic.Pointer[process]
	stop    func() error
	// lastDiscard is when damaged data was last deleted.
	lastDiscard time.Time
	// forwarding has the goroutines behind the connections of [Server.connect].
	forwarding sync.WaitGroup
}

// Start downloads the engine if necessary, starts it, and returns once it responds to queries. The context applies
// only to starting. The server runs until [Server.Close] is called or this process exits, even by a crash.
func Start(ctx context.Context, opts Options) (_ *Server, err error) {
	if !runIfChildCalled.Load() {
		return nil, errors.New("chembed: this program does not call RunIfChild")
	}
	s := &Server{password: cmp.Or(opts.Password, rand.Text()), s3Region: opts.S3Region, logger: cmp.Or(opts.Logger, slog.Default())}
	if s.executable, err = os.Executable(); err != nil {
		return nil, err
	}
	if s.library, err = opts.Source.Fetch(ctx); err != nil {
		return nil, err
	}
	if err := s.lockDir(opts.Dir); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.releaseDir())
		}
	}()
	if err := s.launchOrDiscard(ctx); err != nil {
		return nil, err
	}
	if s.proxy, err = startProxy(ctx, opts.Listener, s.serveClient); err != nil {
		s.current.Load().kill()
		return nil, err
	}
	if err := s.writeFile(dsnFile, s.DSN()+"\n"); err != nil {
		return nil, errors.Join(err, s.shutDown(ctx))
	}

	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var supervisor sync.WaitGroup
	supervisor.Go(func() { s.supervise(running) })
	s.stop = sync.OnceValue(func() error {
		cancel()
		supervisor.Wait()
		return errors.Join(s.shutDown(context.WithoutCancel(ctx)), s.releaseDir())
	})
	return s, nil
}

// DSN returns the clickhouse-go DSN of the server's database. It includes the password, and stays valid when the
// engine restarts. An operator can find it in the file "dsn" in the data directory.
func (s *Server) DSN() string {
	return (&url.URL{Scheme: "clickhouse", User: url.UserPassword(user, s.password), Host: s.addr(), Path: database}).String()
}

// Pid returns the id of the latest ClickHouse process.
func (s *Server) Pid() int { return s.current.Load().cmd.Process.Pid }

// Close stops the server and waits for it. It may be called more than once.
func (s *Server) Close() error { return s.stop() }

func (s *Server) addr() string { return s.proxy.listener.Addr().String() }

func (s *Server) lockDir(dir string) (err error) {
	if dir == "" {
		s.temporary = true
		if dir, err = os.MkdirTemp("", "fitledger-clickhouse-"); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, temporaryMarker), nil, 0o600); err != nil {
			return err
		}
	}
	if s.dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	s.lock = flock.New(filepath.Join(s.dir, "lock"))
	locked, err := s.lock.TryLock()
	if err == nil && !locked {
		return fmt.Errorf("another server is using %s", s.dir)
	}
	return err
}

func (s *Server) releaseDir() error {
	if s.temporary {
		return errors.Join(s.lock.Close(), os.RemoveAll(s.dir))
	}
	return s.lock.Close()
}

// launch starts a child process and waits until it is ready.
func (s *Server) launch(ctx context.Context) error {
	addr, err := freeAddr(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(s.dir, 0o700), s.writeConfig(addr.Port)); err != nil {
		return err
	}
	child, err := startProcess(addr.String(), s.executable, childCommand, s.library, s.dir)
	if err != nil {
		return fmt.Errorf("start ClickHouse: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		err := s.exec(ctx, child, "CREATE DATABASE IF NOT EXISTS "+database)
		if err == nil {
			if err := s.removeOrphans(); err != nil {
				s.logger.WarnContext(ctx, "cannot delete the files of ClickHouse's lost tables", "error", err)
			}
			s.current.Store(child)
			return nil
		}
		if time.Since(child.started) > dialTimeout && isStopped(threadStates(ctx, child.cmd.Process.Pid)) {
			child.kill()
			return fmt.Errorf("start ClickHouse: %w", errFrozen)
		}
		select {
		case <-child.exited:
			return fmt.Errorf("start ClickHouse: %w", child.exitError())
		case <-ctx.Done():
			child.kill()
			return fmt.Errorf("start ClickHouse: %w", errors.Join(ctx.Err(), err))
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// supervise restarts the engine whenever it is down, until ctx ends.
func (s *Server) supervise(ctx context.Context) {
	// The delay keeps growing across restarts, so that an engine that crashes right after each start does not restart
	// in a tight loop.
	const longestDelay = 10 * time.Second
	delay := wait.Backoff(100*time.Millisecond, longestDelay)
	for {
		child := s.current.Load()
		err := s.watch(ctx, child)
		if err == nil {
			return
		}
		if time.Since(child.started) > longestDelay {
			delay.Reset()
		}
		for ; err != nil; err = s.launchOrDiscard(ctx) {
			if ctx.Err() != nil {
				return
			}
			s.logger.WarnContext(ctx, "embedded ClickHouse is down; restarting it", "error", err)
			if wait.Sleep(ctx, delay.NextBackOff()) != nil {
				return
			}
		}
		_ = s.writeFile(dsnFile, s.DSN()+"\n") // it may have been deleted, and only an operator reads it
		s.logger.InfoContext(ctx, "embedded ClickHouse is back", "pid", s.Pid())
	}
}

// shutDown kills the keep-alive query, which makes ClickHouse close its tables and exit.
func (s *Server) shutDown(ctx context.Context) error {
	child := s.current.Load()
	s.proxy.disconnectAll() // otherwise ClickHouse would wait for idle clients
	defer s.forwarding.Wait()
	defer s.proxy.running.Wait()
	defer child.kill()
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	for {
		// The kill is repeated because ClickHouse starts listening just before the keep-alive query begins.
		err := s.exec(ctx, child, killKeepAliveQuery)
		select {
		case <-child.exited:
			return nil
		case <-ctx.Done():
			return fmt.Errorf("ClickHouse did not stop when asked, and was killed: %w", cmp.Or(err, ctx.Err()))
		case <-time.After(time.Second):
		}
	}
}

func (s *Server) exec(ctx context.Context, child *process, statement string) error {
	conn, err := s.connect(child)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	return conn.Exec(ctx, statement)
}

// connect returns a client of the engine. Its connections are forwarded as the proxy's are, so it is safe to abandon a call.
func (s *Server) connect(child *process) (clickhouse.Conn, error) {
	return clickhouse.Open(&clickhouse.Options{
		Addr:        []string{child.addr},
		Auth:        clickhouse.Auth{Username: user, Password: s.password},
		DialTimeout: dialTimeout,
		DialContext: func(ctx context.Context, addr string) (net.Conn, error) {
			engine, err := dialEngine(ctx, addr)
			if err != nil {
				return nil, err
			}
			near, far := net.Pipe()
			s.forwarding.Go(func() { forward(far, far, engine) })
			return near, nil
		},
	})
}

// freeAddr returns a loopback address for the engine to listen on. The engine takes a while to start, and another
// process could be assigned the same port meanwhile. To prevent that, freeAddr leaves a closed connection on the port in
// the TIME_WAIT state. The system does not assign such a port, but a server that asks for it by number can bind it.
func freeAddr(ctx context.Context) (*net.TCPAddr, error) {
	listener, err := listenOnLoopback(ctx)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	client, err := new(net.Dialer).DialContext(ctx, "tcp", listener.Addr().String())
	if err != nil {
		return nil, err
	}
	defer client.Close()
	accepted, err := listener.Accept()
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), accepted.Close() // the side that closes first enters TIME_WAIT
}
