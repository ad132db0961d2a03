package server

import (
	"context"
	"fmt"
	"net"

	"github.com/fitledger/fitledger/internal/platform/listen"
)

type listeners struct {
	grpcPort, httpPort net.Listener
	metricsPort        net.Listener // nil unless configured
}

func openListeners(ctx context.Context, opts Options, connections *listen.Connections) (listeners, error) {
	security := listen.Security{CertFile: opts.TLSCertFile, KeyFile: opts.TLSKeyFile, AllowPlaintext: opts.AllowPlaintext, Connections: connections}
	var firstErr error
	open := func(name, addr string, protocols ...string) net.Listener {
		if firstErr != nil {
			return nil
		}
		listener, err := security.Open(ctx, addr, protocols...)
		if err != nil {
			firstErr = fmt.Errorf("listen for %s: %w", name, err)
		}
		return listener
	}
	l := listeners{grpcPort: open("gRPC", opts.GRPCAddr, "h2"), httpPort: open("HTTP", opts.HTTPAddr, "h2", "http/1.1")}
	if opts.MetricsAddr != "" {
		l.metricsPort = open("metrics", opts.MetricsAddr, "h2", "http/1.1")
	}
	if firstErr != nil {
		l.closePorts()
		return listeners{}, firstErr
	}
	return l, nil
}

func (l listeners) closePorts() {
	for _, listener := range []net.Listener{l.grpcPort, l.httpPort, l.metricsPort} {
		if listener != nil {
			_ = listener.Close()
		}
	}
}
