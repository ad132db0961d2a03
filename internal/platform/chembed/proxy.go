package chembed

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"
)

// A proxy forwards clients to the engine. Its address stays the same when the engine restarts. It also closes
// connections to the engine cleanly, because `clickhouse local` crashes when an idle connection is reset. A client
// causes such a reset by closing with a response unread, for example after it cancels a query.
type proxy struct {
	listener net.Listener
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

func startProxy(ctx context.Context, listener net.Listener, serve func(context.Context, net.Conn)) (_ *proxy, err error) {
	if listener == nil {
		if listener, err = listenOnLoopback(ctx); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	p := &proxy{listener: listener, cancel: cancel}
	p.running.Go(func() {
		for {
			client, err := listener.Accept()
			switch {
			case err == nil:
				p.running.Go(func() { serve(ctx, client) })
			case errors.Is(err, net.ErrClosed):
				return
			default:
				time.Sleep(100 * time.Millisecond) // the process is probably out of file descriptors, which may pass
			}
		}
	})
	return p, nil
}

// disconnectAll closes the port and every client's connection. Each goroutine ends when the engine closes its side.
func (p *proxy) disconnectAll() {
	_ = p.listener.Close()
	p.cancel()
}

func (s *Server) serveClient(ctx context.Context, client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()
	child := s.current.Load()
	hello, ok := authenticate(client, s.password, func(name string) (bool, error) { return s.hasDatabase(ctx, child, name) })
	if !ok {
		return
	}
	engine, err := dialEngine(ctx, child.addr)
	if err != nil {
		return // the engine is restarting, and the client will retry
	}
	forward(client, io.MultiReader(hello, client), engine)
}

func dialEngine(ctx context.Context, addr string) (net.Conn, error) {
	return (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", addr)
}

// forward sends requests to the engine and its responses to the client, and then closes both connections.
func forward(client net.Conn, requests io.Reader, engine net.Conn) {
	defer engine.Close()
	var sending sync.WaitGroup
	sending.Go(func() {
		_, _ = io.Copy(engine, requests)
		_ = engine.(*net.TCPConn).CloseWrite()
	})
	_, _ = io.Copy(client, engine)
	_ = client.Close()
	_, _ = io.Copy(io.Discard, engine)
	sending.Wait()
}

func listenOnLoopback(ctx context.Context) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
}
