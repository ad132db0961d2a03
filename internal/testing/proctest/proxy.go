package proctest

import (
	"context"
	"net"
	"net/url"
	"sync"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// A Proxy forwards connections from a server to one of its databases, and can simulate network failures.
type Proxy struct {
	// DSN connects to the database through the proxy.
	DSN string

	addr, target string
	release      func()
	running      sync.WaitGroup

	mu       sync.Mutex
	listener net.Listener  // nil while the proxy refuses connections
	unfrozen chan struct{} // closed, except while the proxy is frozen
	pairs    map[*connPair]bool
	triggers []*trigger
}

// newProxy starts a proxy on loopback for a MySQL, PostgreSQL or ClickHouse DSN.
func newProxy(ctx context.Context, dsn string) (*Proxy, error) {
	address, err := url.Parse(dsn)
	if err != nil {
		return nil, err
	}
	p := &Proxy{target: address.Host, unfrozen: make(chan struct{}), pairs: map[*connPair]bool{}}
	if p.addr, p.release, err = testenv.ReserveAddr(ctx); err != nil {
		return nil, err
	}
	address.Host = p.addr
	p.DSN = address.String()
	if err := p.Restore(); err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

// Drop closes every open connection. The proxy still accepts new ones.
func (p *Proxy) Drop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for pair := range p.pairs {
		pair.disconnect()
	}
}

// Refuse closes every connection and the port, to simulate a database that is down.
func (p *Proxy) Refuse() {
	p.mu.Lock()
	if p.listener != nil {
		_ = p.listener.Close()
		p.listener = nil
	}
	p.mu.Unlock()
	p.Drop()
}

// Freeze stops forwarding data, to simulate a database that hangs. Connections stay open, and new ones are accepted.
func (p *Proxy) Freeze() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if isClosed(p.unfrozen) {
		p.unfrozen = make(chan struct{})
	}
}

// Restore undoes Refuse and Freeze. Data that was sent during the freeze is then delivered.
func (p *Proxy) Restore() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !isClosed(p.unfrozen) {
		close(p.unfrozen)
	}
	if p.listener != nil {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", p.addr)
	if err != nil {
		return err
	}
	p.listener = listener
	p.running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.running.Go(func() { p.serve(listener, client) })
		}
	})
	return nil
}

// stop closes the port and every connection, and waits for the proxy's goroutines.
func (p *Proxy) stop() {
	p.Refuse()
	p.running.Wait()
	p.release()
}

// A connPair is a client's connection to the proxy, and the proxy's matching connection to the database.
type connPair struct {
	ended      <-chan struct{}
	disconnect func()
}

func (p *Proxy) serve(listener net.Listener, client net.Conn) {
	defer client.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	database, err := new(net.Dialer).DialContext(ctx, "tcp", p.target)
	if err != nil {
		return
	}
	pair := &connPair{ended: ctx.Done(), disconnect: func() {
		cancel()
		_, _ = client.Close(), database.Close()
	}}
	p.mu.Lock()
	if p.pairs[pair] = true; p.listener != listener {
		pair.disconnect() // Refuse was called after this connection was accepted
	}
	p.mu.Unlock()

	watcher := &connWatcher{proxy: p}
	var responses sync.WaitGroup
	responses.Go(func() { p.forward(pair, database, client, watcher.onResponse) })
	p.forward(pair, client, database, watcher.onRequest)
	responses.Wait()

	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.pairs, pair)
}

// forward copies data in one direction until a connection fails or shouldForward returns false. It then closes both
// connections.
func (p *Proxy) forward(pair *connPair, from, to net.Conn, shouldForward func([]byte) bool) {
	defer pair.disconnect()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err == nil && !shouldForward(buffer[:n]) {
			return
		}
		p.mu.Lock()
		unfrozen := p.unfrozen
		p.mu.Unlock()
		select {
		case <-unfrozen:
		case <-pair.ended:
			return
		}
		if err != nil {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
