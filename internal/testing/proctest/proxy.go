package proctest

import (
	"context"
	"net"
	"net/url"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// A Proxy stands between a server and one of its databases, and fails as a network does.
type Proxy struct {
	// DSN is the database's, by way of the proxy.
	DSN string

	addr, target string
	release      func()
	running      sync.WaitGroup

	mu       sync.Mutex
	listener net.Listener  // nil while refusing
	thawed   chan struct{} // open while frozen
	links    map[*link]bool
	traps    []*trap
}

// NewProxy starts a proxy on loopback for a MySQL, PostgreSQL or ClickHouse DSN.
func NewProxy(ctx context.Context, dsn string) (*Proxy, error) {
	address, err := url.Parse(dsn)
	if err != nil {
		return nil, err
	}
	p := &Proxy{target: address.Host, thawed: make(chan struct{}), links: map[*link]bool{}}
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

// Drop closes every open connection. New ones are served.
func (p *Proxy) Drop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.links {
		l.cut()
	}
}

// Refuse closes every connection and the port, as when the database is down.
func (p *Proxy) Refuse() {
	p.mu.Lock()
	if p.listener != nil {
		_ = p.listener.Close()
		p.listener = nil
	}
	p.mu.Unlock()
	p.Drop()
}

// Freeze keeps connections open and accepts new ones, but passes nothing on, as when the database hangs.
func (p *Proxy) Freeze() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if closed(p.thawed) {
		p.thawed = make(chan struct{})
	}
}

// Restore undoes Refuse and Freeze. What was sent during a freeze arrives now.
func (p *Proxy) Restore() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !closed(p.thawed) {
		close(p.thawed)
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

// Close ends the proxy and its connections.
func (p *Proxy) Close() {
	p.Refuse()
	p.running.Wait()
	p.release()
}

// A link is one client's connection to the database.
type link struct {
	client, database net.Conn
	ended            <-chan struct{}
	cut              func()
}

func (p *Proxy) serve(listener net.Listener, client net.Conn) {
	defer client.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	database, err := (&net.Dialer{Timeout: 5 * time.Second}).DialContext(ctx, "tcp", p.target)
	if err != nil {
		return
	}
	l := &link{client: client, database: database, ended: ctx.Done(), cut: func() {
		cancel()
		_, _ = client.Close(), database.Close()
	}}
	p.mu.Lock()
	if p.links[l] = true; p.listener != listener {
		l.cut() // Refuse came in between
	}
	p.mu.Unlock()

	w := &watch{proxy: p}
	var answers sync.WaitGroup
	answers.Go(func() { p.pump(l, database, client, w.answered) })
	p.pump(l, client, database, w.sent)
	answers.Wait()

	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.links, l)
}

// pump copies one direction of a link for as long as passes allows, and then cuts the link.
func (p *Proxy) pump(l *link, from, to net.Conn, passes func([]byte) bool) {
	defer l.cut()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err == nil && !passes(buffer[:n]) {
			return
		}
		p.mu.Lock()
		thawed := p.thawed
		p.mu.Unlock()
		select {
		case <-thawed:
		case <-l.ended:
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

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
