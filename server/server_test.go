package server

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestHealthOpenAPIAndReflectionNeedNoToken(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	s := startServer(t, Options{Ready: func(context.Context) error {
		if down.Load() {
			return &apperr.Error{Kind: apperr.Unavailable, Message: "the catalog is unavailable", Cause: errors.New("driver text")}
		}
		return nil
	}}, &stubHandlers{})
	conn := s.dial(t)
	health := func() healthpb.HealthCheckResponse_ServingStatus {
		response, err := healthpb.NewHealthClient(conn).Check(t.Context(), &healthpb.HealthCheckRequest{})
		require.NoError(t, err)
		return response.GetStatus()
	}
	require.Equal(t, healthpb.HealthCheckResponse_SERVING, health())
	require.Equal(t, http.StatusOK, s.call(t, "", "GET /readyz", "").status)

	down.Store(true)
	require.Equal(t, healthpb.HealthCheckResponse_NOT_SERVING, health())
	unready := s.call(t, "", "GET /readyz", "")
	require.Equal(t, http.StatusServiceUnavailable, unready.status)
	require.Equal(t, "not ready: the catalog is unavailable\n", unready.body)
	require.Equal(t, http.StatusOK, s.call(t, "", "GET /healthz", "").status)

	require.Contains(t, s.call(t, "", "GET /openapi.json", "").body, "/v1/results/{data_id}")
	stream, err := reflectionpb.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context())
	require.NoError(t, err)
	require.NoError(t, stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}}))
	listed, err := stream.Recv()
	require.NoError(t, err)
	require.Contains(t, listed.String(), "fitledger.v1.ResultService")
}

func TestStoppingLetsACallFinish(t *testing.T) {
	t.Parallel()
	callStarted, stopping := make(chan struct{}), make(chan struct{})
	s := startServer(t, Options{}, &stubHandlers{onGetResult: func(ctx context.Context) error {
		close(callStarted)
		<-stopping
		return ctx.Err()
	}})
	s.http.RegisterOnShutdown(func() { close(stopping) })
	go func() {
		<-callStarted
		_ = s.stop() // the test's clean-up checks this error
	}()
	require.Equal(t, http.StatusOK, s.call(t, "admin", "GET /v1/results/1", "").status)
}

func TestPlainTextStaysOnLoopback(t *testing.T) {
	t.Parallel()
	const local = "127.0.0.1:0"
	for _, opts := range []Options{
		{GRPCAddr: ":0", HTTPAddr: local},
		{GRPCAddr: local, HTTPAddr: "0.0.0.0:0"},
		{GRPCAddr: local, HTTPAddr: local, MetricsAddr: "[::]:0"},
	} {
		_, err := openListeners(t.Context(), opts, nil)
		require.ErrorContains(t, err, "--allow-plaintext")
	}
}

// writeCertificate writes a new self-signed pair, and returns the settings of a client that trusts only it.
func writeCertificate(t *testing.T, opts Options, modified time.Time) *tls.Config {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})
	require.NoError(t, os.WriteFile(opts.TLSCertFile, certPEM, 0o600))
	require.NoError(t, os.WriteFile(opts.TLSKeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	require.NoError(t, os.Chtimes(opts.TLSCertFile, modified, modified))
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(certPEM))
	return &tls.Config{RootCAs: roots}
}

func TestTLSCoversBothPortsAndReloadsARenewedCertificate(t *testing.T) {
	t.Parallel()
	opts := Options{TLSCertFile: filepath.Join(t.TempDir(), "cert.pem"), TLSKeyFile: filepath.Join(t.TempDir(), "key.pem")}
	first := writeCertificate(t, opts, time.Unix(1, 0))
	s := startServer(t, opts, &stubHandlers{})
	requireServed := func(trust *tls.Config) {
		conn, err := grpc.NewClient(s.GRPCAddr(), grpc.WithTransportCredentials(credentials.NewTLS(trust)))
		require.NoError(t, err)
		defer conn.Close()
		_, err = healthpb.NewHealthClient(conn).Check(t.Context(), &healthpb.HealthCheckRequest{})
		require.NoError(t, err)

		s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: trust, ForceAttemptHTTP2: true}}
		defer s.client.CloseIdleConnections()
		req := s.request(t, "admin", "GET /v1/results/1", nil)
		req.URL.Scheme = "https"
		require.Equal(t, http.StatusOK, s.do(t, req).status)
	}
	requireServed(first)
	requireServed(writeCertificate(t, opts, time.Unix(2, 0)))

	_, err := healthpb.NewHealthClient(s.dial(t)).Check(t.Context(), &healthpb.HealthCheckRequest{})
	require.Error(t, err, "plain text")
}
