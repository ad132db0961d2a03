package server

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

type listeners struct {
	grpcPort, httpPort net.Listener
	scrapePort         net.Listener // nil unless configured
}

func listen(ctx context.Context, opts Options) (listeners, error) {
	var cert *certificate
	if opts.TLSCertFile != "" || opts.TLSKeyFile != "" {
		if opts.TLSCertFile == "" || opts.TLSKeyFile == "" {
			return listeners{}, errors.New("TLS needs both a certificate file and a key file")
		}
		cert = &certificate{certFile: opts.TLSCertFile, keyFile: opts.TLSKeyFile}
		if _, err := cert.get(nil); err != nil {
			return listeners{}, fmt.Errorf("load the TLS certificate: %w", err)
		}
	}

	var firstErr error
	open := func(name, addr string, protocols ...string) net.Listener {
		if firstErr != nil {
			return nil
		}
		listener, err := openPort(ctx, addr, cert != nil || opts.AllowPlaintext)
		if err != nil {
			firstErr = fmt.Errorf("listen for %s: %w", name, err)
			return nil
		}
		if cert == nil {
			return listener
		}
		return tls.NewListener(listener, &tls.Config{GetCertificate: cert.get, NextProtos: protocols, MinVersion: tls.VersionTLS12})
	}
	l := listeners{grpcPort: open("gRPC", opts.GRPCAddr, "h2"), httpPort: open("HTTP", opts.HTTPAddr, "h2", "http/1.1")}
	if opts.MetricsAddr != "" {
		l.scrapePort = open("metrics", opts.MetricsAddr, "h2", "http/1.1")
	}
	if firstErr != nil {
		l.closePorts()
		return listeners{}, firstErr
	}
	return l, nil
}

func openPort(ctx context.Context, addr string, beyondLoopback bool) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, err
	}
	if !beyondLoopback && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("%q is beyond loopback, where tokens and results would travel in plain text: "+
			"configure TLS or, behind a proxy that provides it, pass --allow-plaintext", addr)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", resolved.String())
}

func (l listeners) closePorts() {
	for _, listener := range []net.Listener{l.grpcPort, l.httpPort, l.scrapePort} {
		if listener != nil {
			_ = listener.Close()
		}
	}
}

// A certificate follows its files, so that a renewal needs no restart.
type certificate struct {
	certFile, keyFile string

	mu       sync.Mutex
	loaded   *tls.Certificate
	modified time.Time
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Halfway through a renewal the two files do not match, and the old pair still serves.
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
