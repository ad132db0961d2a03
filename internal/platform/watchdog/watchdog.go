// Package watchdog makes a database that hangs fail as quickly as one that refuses connections.
//
// A timeout cannot tell a slow statement from a dead host, so it has to be long, and every call would wait for it. A
// watchdog wraps the connections of a database driver. If the database stops responding on all of them and a new login
// hangs too, the watchdog closes them. It then refuses new connections until the database responds again.
package watchdog

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/fitledger/fitledger/internal/platform/wait"
)

// checkInterval is how long calls may get no response before the watchdog probes the database.
const checkInterval = 500 * time.Millisecond

// ErrHung is the error that a dial, read or write returns while the database hangs.
var ErrHung = errors.New("the database has stopped answering")

// DialFunc is the signature of [net.Dialer.DialContext].
type DialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// Watchdog watches the connections to one database.
type Watchdog struct {
	dial         DialFunc
	probe        func(context.Context)
	probeTimeout time.Duration
	stop         func()

	// pending counts the dials, reads and writes in progress. responded is set whenever data arrives.
	pending   atomic.Int64
	responded atomic.Bool
	hung      atomic.Bool

	mu    sync.Mutex
	conns map[*conn]bool
}

// Start returns a running watchdog. probe must log in on a new connection that does not come from [Watchdog.Dial], and
// then close it. The database counts as hung if a probe takes probeTimeout. A probe that fails sooner counts as a
// response.
func Start(dial DialFunc, probe func(context.Context), probeTimeout time.Duration) *Watchdog {
	w := &Watchdog{dial: dial, probe: probe, probeTimeout: probeTimeout, conns: map[*conn]bool{}}
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() { w.watch(ctx) })
	w.stop = func() {
		cancel()
		watching.Wait()
	}
	return w
}

// Close stops the watchdog. It does not close the connections.
func (w *Watchdog) Close() error {
	w.stop()
	return nil
}

func (w *Watchdog) watch(ctx context.Context) {
	wait.Every(ctx, checkInterval, func() {
		// If any connection gets a response during the probe, the database is busy and not hung.
		if w.responded.Swap(false) || w.pending.Load() == 0 || !w.probeHangs(ctx) || w.responded.Load() {
			return
		}
		w.markHung()
		for w.probeHangs(ctx) { // this does not spin, because a probe that hangs takes probeTimeout
		}
		w.hung.Store(false)
	})
}

func (w *Watchdog) probeHangs(ctx context.Context) bool {
	deadline := time.Now().Add(w.probeTimeout)
	probeCtx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	w.probe(probeCtx)
	return ctx.Err() == nil && !time.Now().Before(deadline)
}

func (w *Watchdog) markHung() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hung.Store(true)
	for c := range w.conns {
		_ = c.Conn.Close()
	}
}

// Dial opens a watched connection. The driver must use it for all its connections.
func (w *Watchdog) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	if w.hung.Load() {
		return nil, ErrHung
	}
	w.pending.Add(1)
	netConn, err := w.dial(ctx, network, address)
	w.pending.Add(-1)
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.hung.Load() {
		return nil, errors.Join(ErrHung, netConn.Close())
	}
	c := &conn{Conn: netConn, watchdog: w}
	w.conns[c] = true
	return c, nil
}

type conn struct {
	net.Conn
	watchdog *Watchdog
}

func (c *conn) Read(p []byte) (int, error) {
	n, err := c.watchdog.track(c.Conn.Read, p)
	if n > 0 {
		c.watchdog.responded.Store(true)
	}
	return n, err
}

func (c *conn) Write(p []byte) (int, error) { return c.watchdog.track(c.Conn.Write, p) }

func (w *Watchdog) track(transfer func([]byte) (int, error), p []byte) (int, error) {
	w.pending.Add(1)
	defer w.pending.Add(-1)
	n, err := transfer(p)
	if err != nil && w.hung.Load() {
		err = ErrHung
	}
	return n, err
}

func (c *conn) Close() error {
	c.watchdog.mu.Lock()
	delete(c.watchdog.conns, c)
	c.watchdog.mu.Unlock()
	if err := c.Conn.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil // the watchdog has already closed the connection
}

// SyscallConn exposes the socket, which a driver uses to check that a pooled connection is still open.
func (c *conn) SyscallConn() (syscall.RawConn, error) {
	if raw, ok := c.Conn.(syscall.Conn); ok {
		return raw.SyscallConn()
	}
	return nil, errors.ErrUnsupported
}
