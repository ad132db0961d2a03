// Package client opens gRPC connections to a server, for the commands and the tests.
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
	// windowBytes is a fixed flow-control window. Without it, gRPC would send pings during calls to size the window.
	windowBytes = 4 << 20
)

// Options say where a server is and how to connect to it. TLS is the default for any server beyond loopback.
type Options struct {
	// Server is host:port.
	Server string
	Token  string
	// TLS turns TLS on for a loopback address too.
	TLS bool
	// CAFile is a file of certificates to trust instead of the system's. Setting it turns TLS on.
	CAFile string
	// AllowPlaintext sends the token unencrypted even beyond loopback.
	AllowPlaintext bool
	// Language is the language to ask for messages in, such as "zh". It may be empty.
	Language string
	// WaitWhenBusy repeats a call that the server refuses because too many are in progress.
	WaitWhenBusy bool
}

// UsesTLS reports whether the connection is encrypted.
func (o Options) UsesTLS() bool {
	host, _, _ := net.SplitHostPort(o.Server)
	local := host == "" || host == "localhost" || net.ParseIP(host).IsLoopback()
	return o.TLS || o.CAFile != "" || (!local && !o.AllowPlaintext)
}

// Dial returns a connection that sends the token with every call. It connects on first use.
func Dial(o Options) (*grpc.ClientConn, error) {
	if _, _, err := net.SplitHostPort(o.Server); err != nil {
		return nil, fmt.Errorf("the server must be given as host:port of its gRPC port, not %q", o.Server)
	}
	transport := insecure.NewCredentials()
	if o.UsesTLS() {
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
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithPerRPCCredentials(callHeaders{o.Token, o.Language}),
		grpc.WithDisableServiceConfig(),
		grpc.WithStaticStreamWindowSize(windowBytes),
		grpc.WithStaticConnWindowSize(windowBytes),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxResponseBytes)),
	}
	if o.WaitWhenBusy {
		options = append(options, grpc.WithChainUnaryInterceptor(invokeWhileBusy), grpc.WithChainStreamInterceptor(streamWhileBusy))
	}
	return grpc.NewClient(o.Server, options...)
}

// callHeaders are sent with every call.
type callHeaders struct{ token, language string }

func (h callHeaders) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	headers := map[string]string{}
	if h.token != "" {
		headers["authorization"] = "Bearer " + h.token
	}
	if h.language != "" {
		headers["accept-language"] = h.language
	}
	return headers, nil
}

func (callHeaders) RequireTransportSecurity() bool { return false } // Dial has already decided whether TLS is needed
