package chembed

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"
)

// A relay is the port that clients know. It outlasts each child, and it ends connections to the
// engine gently: `clickhouse local` aborts when an idle connection is reset, which a client does by
// closing with an answer unread, as after a cancelled query.
type relay struct {
	listener net.Listener
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

func startRelay(ctx context.Context, listener net.Listener, password string, engineAddr func() string) (_ *relay, err error) {
	if listener == nil {
		if listener, err = listenOnLoopback(ctx); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	r := &relay{listener: listener, cancel: cancel}
	r.running.Go(func() {
		for {
			client, err := listener.Accept()
			switch {
			case err == nil:
				r.running.Go(func() { forward(ctx, client, password, engineAddr()) })
			case errors.Is(err, net.ErrClosed):
				return
			default:
				time.Sleep(100 * time.Millisecond) // out of file descriptors, for now
			}
		}
	})
	return r, nil
}

// hangUp drops every client. The goroutines end as the engine closes its side.
func (r *relay) hangUp() {
	_ = r.listener.Close()
	r.cancel()
}

func forward(ctx context.Context, client net.Conn, password, engineAddr string) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()
	hello, admitted := admit(client, password)
	if !admitted {
		return
	}
	engine, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", engineAddr)
	if err != nil {
		return // it is restarting, and the client will try again
	}
	defer engine.Close()

	var sending sync.WaitGroup
	sending.Go(func() {
		_, _ = io.Copy(engine, io.MultiReader(hello, client))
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
