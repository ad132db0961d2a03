// Package listen opens TCP ports, with TLS if it is configured. Without TLS it refuses an address beyond loopback,
// unless plain text is explicitly allowed.
package listen

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"
)

// Security says how a port is protected.
type Security struct {
	CertFile, KeyFile string
	// AllowPlaintext permits an address beyond loopback without TLS.
	AllowPlaintext bool
	// Connections, if it is set, limits the port's connections.
	Connections *Connections
}

// Open listens on addr. With TLS, it offers the given ALPN protocols.
func (s Security) Open(ctx context.Context, addr string, protocols ...string) (net.Listener, error) {
	if s.CertFile == "" && s.KeyFile == "" {
		return s.openPort(ctx, addr, s.AllowPlaintext)
	}
	if s.CertFile == "" || s.KeyFile == "" {
		return nil, errors.New("TLS needs both a certificate file and a key file")
	}
	cert := &certificate{certFile: s.CertFile, keyFile: s.KeyFile}
	if _, err := cert.get(nil); err != nil {
		return nil, fmt.Errorf("load the TLS certificate: %w", err)
	}
	listener, err := s.openPort(ctx, addr, true)
	if err != nil {
		return nil, err
	}
	return tls.NewListener(listener, &tls.Config{GetCertificate: cert.get, NextProtos: protocols, MinVersion: tls.VersionTLS12}), nil
}

func (s Security) openPort(ctx context.Context, addr string, beyondLoopback bool) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, err
	}
	if !beyondLoopback && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("%q is beyond loopback, where tokens and results would travel in plain text: "+
			"configure TLS or, behind a proxy that provides it, pass --allow-plaintext", addr)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", resolved.String())
	if port, ok := listener.(*net.TCPListener); ok && s.Connections != nil {
		return limitedListener{port, s.Connections}, nil
	}
	return listener, err
}

// A certificate reloads its files when they change, so that a renewal needs no restart.
type certificate struct {
	certFile, keyFile string

	mu       sync.Mutex
	loaded   *tls.Certificate
	modified time.Time
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// During a renewal the two files may not match yet. The old certificate stays in use until they do.
	if err := c.reload(); err != nil && c.loaded == nil {
		return nil, err
	}
	return c.loaded, nil
}

func (c *certificate) reload() error {
	info, err := os.Stat(c.certFile)
	if err != nil || info.ModTime().Equal(c.modified) {
		return err
	}
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return err
	}
	c.loaded, c.modified = &pair, info.ModTime()
	return nil
}
