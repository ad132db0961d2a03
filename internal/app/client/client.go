// Package client connects the commands, and the tests, to a server.
package client

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

const (
	maxResponseBytes = 64 << 20
	// windowBytes is fixed, which spares each call the pings by which gRPC would size it.
	windowBytes = 4 << 20
)

// Options say where a server is and how to reach it. TLS is used beyond loopback, and on request.
type Options struct {
	// Server is host:port.
	Server string
	Token  string
	TLS    bool
	// CAFile holds the certificates to trust in place of the system's. It implies TLS.
	CAFile string
	// AllowPlaintext sends the token unencrypted even beyond loopback.
	AllowPlaintext bool
}

// Dial returns a connection on which every call carries the token. It connects on first use.
func Dial(o Options) (*grpc.ClientConn, error) {
	host, _, err := net.SplitHostPort(o.Server)
	if err != nil {
		return nil, fmt.Errorf("the server must be given as host:port of its gRPC port, not %q", o.Server)
	}
	transport := insecure.NewCredentials()
	local := host == "" || host == "localhost" || net.ParseIP(host).IsLoopback()
	if o.TLS || o.CAFile != "" || (!local && !o.AllowPlaintext) {
		config := &tls.Config{MinVersion: tls.VersionTLS12}
		if o.CAFile != "" {
			pem, err := os.ReadFile(o.CAFile)
			if err != nil {
				return nil, err
			}
			if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
				return nil, fmt.Errorf("%s holds no certificate", o.CAFile)
			}
		}
		transport = credentials.NewTLS(config)
	}
	return grpc.NewClient(o.Server,
		grpc.WithTransportCredentials(transport),
		grpc.WithPerRPCCredentials(bearer(o.Token)),
		grpc.WithDisableServiceConfig(),
		grpc.WithStaticStreamWindowSize(windowBytes),
		grpc.WithStaticConnWindowSize(windowBytes),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxResponseBytes)),
	)
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	if b == "" {
		return map[string]string{}, nil
	}
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false } // Dial has decided that
