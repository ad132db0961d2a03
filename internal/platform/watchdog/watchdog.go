// Package watchdog makes a database that hangs fail as quickly as one that refuses connections.
//
// A deadline alone cannot tell a slow statement from a dead host, so it has to be long, and every
// call would wait it out. A watchdog sits under a driver. When the database has gone silent on all
// connections, and does not accept a new one either, it closes them and refuses to dial until that changes.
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

// silence is how long calls may go unanswered before the database is probed.
const silence = 500 * time.Millisecond

// ErrHung is the error of a dial, a read or a write while the database hangs.
var ErrHung = errors.New("the database has stopped answering")

// DialFunc is the form of [net.Dialer.DialContext].
type DialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// Watchdog watches the connections to one database.
type Watchdog struct {
	dial     DialFunc
	probe    func(context.Context)
	patience time.Duration
	stop     func()

	// waiting counts the dials, reads and writes in progress, and heard is set by any answer.
	waiting atomic.Int64
	heard   atomic.Bool
	hung    atomic.Bool

	mu    sync.Mutex
	conns map[*conn]bool
}

// Start returns a running watchdog. probe logs in over a connection of its own, not made by
// [Watchdog.Dial], and closes it. The database hangs if that takes as long as patience; a refusal is an answer.
func Start(dial DialFunc, probe func(context.Context), patience time.Duration) *Watchdog {
	w := &Watchdog{dial: dial, probe: probe, patience: patience, conns: map[*conn]bool{}}
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() { w.watch(ctx) })
	w.stop = func() {
		cancel()
		watching.Wait()
	}
	return w
}

// Close stops the watchdog, and leaves the connections to their owner.
func (w *Watchdog) Close() error {
	w.stop()
	return nil
}

func (w *Watchdog) watch(ctx context.Context) {
	wait.Every(ctx, silence, func() {
		// An answer on any connection during the probe shows a database that is only busy.
		if w.heard.Swap(false) || w.waiting.Load() == 0 || !w.probeHangs(ctx) || w.heard.Load() {
			return
		}
		w.hangUp()
		for w.probeHangs(ctx) { // each probe takes its time
		}
		w.hung.Store(false)
	})
}

func (w *Watchdog) probeHangs(ctx context.Context) bool {
	deadline := time.Now().Add(w.patience)
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	w.probe(limited)
	return ctx.Err() == nil && !time.Now().Before(deadline)
}

func (w *Watchdog) hangUp() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hung.Store(true)
	for c := range w.conns {
		_ = c.Conn.Close()
	}
}

// Dial is the function for the driver to connect with.
func (w *Watchdog) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	if w.hung.Load() {
		return nil, ErrHung
	}
	w.waiting.Add(1)
	plain, err := w.dial(ctx, network, address)
	w.waiting.Add(-1)
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.hung.Load() {
		return nil, errors.Join(ErrHung, plain.Close())
	}
	c := &conn{Conn: plain, watchdog: w}
	w.conns[c] = true
	return c, nil
}

type conn struct {
	net.Conn
	watchdog *Watchdog
}

func (c *conn) Read(p []byte) (int, error) {
	n, err := c.watchdog.await(c.Conn.Read, p)
	if n > 0 {
		c.watchdog.heard.Store(true)
	}
	return n, err
}

func (c *conn) Write(p []byte) (int, error) { return c.watchdog.await(c.Conn.Write, p) }

func (w *Watchdog) await(transfer func([]byte) (int, error), p []byte) (int, error) {
	w.waiting.Add(1)
	defer w.waiting.Add(-1)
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
	return nil // hangUp was first
}

// SyscallConn lets a driver go on checking that a pooled connection is still open.
func (c *conn) SyscallConn() (syscall.RawConn, error) {
	if raw, ok := c.Conn.(syscall.Conn); ok {
		return raw.SyscallConn()
	}
	return nil, errors.ErrUnsupported
}
