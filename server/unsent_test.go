package server

import (
	"bytes"
	"crypto/tls"
	"encoding/binary"
	"io"
	"net/http"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	interop "google.golang.org/grpc/interop/grpc_testing"
	"google.golang.org/protobuf/proto"

	"github.com/fitledger/fitledger/internal/platform/listen"
	"github.com/fitledger/fitledger/internal/platform/quota"
)

// oneByteWindow returns an HTTP/2 client that takes one byte of a response until it is read. gRPC's own takes at least 64 KiB.
func oneByteWindow(t *testing.T, trust *tls.Config) *http.Client {
	transport := &http.Transport{TLSClientConfig: trust, Protocols: new(http.Protocols), HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 1}}
	transport.Protocols.SetHTTP2(true)
	transport.Protocols.SetUnencryptedHTTP2(true)
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

// callUnread makes a unary gRPC call as a teacher, and returns the headers of its response. It reads nothing else until hangUp.
func (s *testServer) callUnread(t *testing.T, client *http.Client, method, encoding string, request proto.Message) (_ http.Header, hangUp func()) {
	t.Helper()
	frame, err := proto.MarshalOptions{}.MarshalAppend(binary.BigEndian.AppendUint32([]byte{0}, uint32(proto.Size(request))), request)
	require.NoError(t, err)
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+s.GRPCAddr()+method, bytes.NewReader(frame))
	require.NoError(t, err)
	req.Header = http.Header{"Content-Type": {"application/grpc"}, "Authorization": {"Bearer teacher"}, "Grpc-Encoding": {encoding}}
	resp, err := client.Do(req)
	require.NoError(t, err)
	hangUp = func() { resp.Body.Close() }
	t.Cleanup(hangUp)
	return resp.Header, hangUp
}

func TestUnreadGRPCResponsesAreBoundedHoweverSmall(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{Limits: Limits{BodyMiB: quota.Shares{PerCaller: 1, PerSchool: 2, Total: 4}}}, &stubHandlers{})
	client := oneByteWindow(t, nil)
	for method, allowed := range map[string]int64{
		interop.TestService_UnaryCall_FullMethodName: 1 << 20 / minUnsentBytes,
		healthpb.Health_Check_FullMethodName:         healthCheckShares.PerSchool,
	} {
		var hangUps []func()
		for range allowed {
			header, hangUp := s.callUnread(t, client, method, "identity", &interop.Empty{})
			require.Empty(t, header.Get("Grpc-Status"))
			hangUps = append(hangUps, hangUp)
		}
		header, _ := s.callUnread(t, client, method, "identity", &interop.Empty{})
		require.Equal(t, "8", header.Get("Grpc-Status"), "RESOURCE_EXHAUSTED")
		for _, hangUp := range hangUps {
			hangUp()
		}
	}
	p := s.interceptor.pools
	require.Eventually(t, func() bool {
		runtime.GC()
		return p.bytes.callers.Used()+p.healthChecks.groups.Used() == 0
	}, time.Minute, 10*time.Millisecond)
}

func TestUnreadCompressedResponsesAreBounded(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{Limits: Limits{BodyMiB: quota.Shares{PerCaller: 1, PerSchool: 2, Total: 4}}}, &stubHandlers{})
	client := oneByteWindow(t, nil)
	call := func() (http.Header, func()) {
		runtime.GC()
		return s.callUnread(t, client, interop.TestService_UnaryCall_FullMethodName, "gzip", &interop.SimpleRequest{ResponseSize: 3 << 19})
	}
	first, hangUp := call()
	require.Equal(t, "gzip", first.Get("Grpc-Encoding"))
	require.Eventually(t, func() bool { return s.interceptor.pools.bytes.callers.Used() == 0 }, time.Minute, time.Millisecond)
	second, _ := call()
	require.Equal(t, "identity", second.Get("Grpc-Encoding"))
	third, _ := call()
	require.Equal(t, "8", third.Get("Grpc-Status"), "RESOURCE_EXHAUSTED")

	hangUp()
	require.Eventually(t, func() bool { runtime.GC(); return s.interceptor.pools.compressedBytes.Used() == 0 }, time.Minute, 10*time.Millisecond)
}

func TestAnAddressHoldsNoMoreHTTP2RequestsThanConnections(t *testing.T) {
	t.Parallel()
	opts := Options{Limits: Limits{Connections: listen.ConnectionLimits{PerAddress: 3, Total: 10}}}
	opts.TLSCertFile, opts.TLSKeyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	client := oneByteWindow(t, writeCertificate(t, opts, time.Unix(1, 0)))
	s := startServer(t, opts, &stubHandlers{})
	var unread []io.ReadCloser
	for _, path := range []string{"/openapi.json", "/healthz", "/v1/results/1"} {
		resp, err := client.Get("https://" + s.HTTPAddr() + path)
		require.NoError(t, err)
		defer resp.Body.Close()
		unread = append(unread, resp.Body)
	}
	_, err := client.Get("https://" + s.HTTPAddr() + "/healthz") //nolint:bodyclose // there is no response
	require.ErrorContains(t, err, "stream error")

	for _, body := range unread {
		body.Close()
	}
	awaitFree(t, s.interceptor.pools.http2Requests)
}
