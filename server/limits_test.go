package server

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding/gzip"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	interop "google.golang.org/grpc/interop/grpc_testing"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/listen"
	"github.com/fitledger/fitledger/internal/platform/quota"
)

const exportLine = "POST /v1/reports:export"

func as(t *testing.T, token string) context.Context {
	return metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+token)
}

func requireReason(t *testing.T, reason string, err error) {
	t.Helper()
	details := status.Convert(err).Details()
	require.NotEmpty(t, details, "%v", err)
	require.Equal(t, reason, details[0].(*errdetails.ErrorInfo).GetReason(), "%v", err)
}

func awaitUse(t *testing.T, p *pool, isReached func(used int64) bool) {
	t.Helper()
	require.Eventually(t, func() bool { return isReached(p.groups.Used()) }, time.Minute, time.Millisecond)
}

func awaitFree(t *testing.T, pools ...*pool) {
	t.Helper()
	for _, p := range pools {
		awaitUse(t, p, func(used int64) bool { return used == 0 })
	}
}

// endless is a download that never ends. It sends the error that stopped it to ended, unless that is nil.
func endless(ended chan<- error) *stubHandlers {
	return &stubHandlers{download: func(w io.Writer) (err error) {
		for chunk := make([]byte, chunkBytes); err == nil; {
			_, err = w.Write(chunk)
		}
		if ended != nil {
			ended <- err
		}
		return err
	}}
}

// startDownload begins a REST download, and reads none of its body.
func (s *testServer) startDownload(t *testing.T, token string) *http.Response {
	t.Helper()
	req := s.request(t, token, exportLine, strings.NewReader("{}"))
	if s.client.Transport.(*http.Transport).ForceAttemptHTTP2 {
		req.URL.Scheme = "https"
	}
	resp, err := s.client.Do(req)
	require.NoError(t, err)
	t.Cleanup(func() { resp.Body.Close() })
	require.Equal(t, http.StatusOK, resp.StatusCode)
	return resp
}

// startBody sends the headers of a request with a body of size bytes, and only the first sent of them.
func (s *testServer) startBody(t *testing.T, token, line string, size, sent int) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", s.HTTPAddr())
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", line, token, size)
	require.NoError(t, err)
	_, err = conn.Write(bytes.Repeat([]byte(" "), sent))
	require.NoError(t, err)
	return conn
}

func readReply(t *testing.T, conn net.Conn) reply {
	t.Helper()
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return reply{resp.StatusCode, resp.Header, string(body)}
}

func TestUnreadDownloadsAreLimitedForACallerTheirSchoolAndInAll(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{Limits: Limits{Downloads: quota.Shares{PerCaller: 1, PerSchool: 2, Total: 3}}}, endless(nil))
	requireRefused := func(token string) {
		refused := s.call(t, token, exportLine, "{}")
		refused.requireRefusal(t, 429, "TOO_MANY_DOWNLOADS")
		require.Equal(t, "1", refused.header.Get("Retry-After"))
		stream, err := pb.NewReportServiceClient(s.dial(t)).ExportReport(as(t, token), &pb.ExportReportRequest{})
		require.NoError(t, err)
		_, err = stream.Recv()
		requireReason(t, "TOO_MANY_DOWNLOADS", err)
	}
	first := s.startDownload(t, "teacher")
	requireRefused("teacher")
	s.startDownload(t, "teacher:2") //nolint:bodyclose // the test's clean-up closes it
	requireRefused("teacher:3")
	s.startDownload(t, "analyst") //nolint:bodyclose // the test's clean-up closes it
	requireRefused("admin")
	require.Equal(t, http.StatusOK, s.call(t, "teacher", "GET /v1/results/1", "").status)

	first.Body.Close()
	awaitUse(t, s.interceptor.pools.downloads, func(used int64) bool { return used == 2 })
	s.startDownload(t, "teacher:3") //nolint:bodyclose // the test's clean-up closes it
}

func TestAnUnreadDownloadIsEnded(t *testing.T) {
	t.Parallel()
	limits := Limits{StallTimeout: 300 * time.Millisecond}
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		opts, ended := Options{Limits: limits}, make(chan error, 1)
		var trust *tls.Config
		if protocol == "HTTP/2.0" {
			opts.TLSCertFile, opts.TLSKeyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
			trust = writeCertificate(t, opts, time.Unix(1, 0))
		}
		s := startServer(t, opts, endless(ended))
		s.client.Transport = &http.Transport{TLSClientConfig: trust, ForceAttemptHTTP2: trust != nil}
		resp := s.startDownload(t, "admin") //nolint:bodyclose // the test's clean-up closes it
		require.Equal(t, protocol, resp.Proto)
		require.Error(t, <-ended)
		p := s.interceptor.pools
		awaitFree(t, p.downloads, p.streams, p.calls, p.bytes)
		_, err := io.Copy(io.Discard, resp.Body)
		require.Error(t, err, "the client can tell that the file is incomplete")
	}

	ended := make(chan error, 1)
	s := startServer(t, Options{Limits: limits}, endless(ended))
	stream, err := pb.NewReportServiceClient(s.dial(t)).ExportReport(as(t, "admin"), &pb.ExportReportRequest{})
	require.NoError(t, err)
	require.ErrorIs(t, <-ended, errStalled)
	awaitFree(t, s.interceptor.pools.downloads)
	for err == nil {
		_, err = stream.Recv()
	}
	requireReason(t, "TRANSFER_STALLED", err)
	awaitFree(t, s.interceptor.pools.bytes)
}

func TestARequestThatStallsOrTricklesIsEnded(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{Limits: Limits{StallTimeout: 300 * time.Millisecond}}, &stubHandlers{})
	for _, line := range []string{"PATCH /v1/results/1", "POST /v1/upload"} {
		readReply(t, s.startBody(t, "admin", line, 500_000, 100_000)).requireRefusal(t, 429, "TRANSFER_STALLED")
	}

	conn := s.dial(t)
	silent, err := conn.NewStream(as(t, "admin"), &grpc.StreamDesc{ClientStreams: true}, pb.ResultService_GetResult_FullMethodName)
	require.NoError(t, err)
	requireReason(t, "TRANSFER_STALLED", silent.RecvMsg(&pb.Result{}))

	trickle, err := interop.NewTestServiceClient(conn).StreamingInputCall(as(t, "admin"))
	for tick := time.Tick(10 * time.Millisecond); err == nil; <-tick {
		err = trickle.Send(&interop.StreamingInputCallRequest{Payload: &interop.Payload{Body: []byte("x")}})
	}
	_, err = trickle.CloseAndRecv()
	requireReason(t, "TRANSFER_STALLED", err)
	p := s.interceptor.pools
	awaitFree(t, p.streams, p.calls, p.bytes)
}

func TestProgressRestartsTheStallClock(t *testing.T) {
	t.Parallel()
	clock := stallClock{timeout: time.Minute}
	clock.record(progressBytes-1, 50*time.Second)
	require.Equal(t, 10*time.Second, clock.remaining())
	clock.record(1, 9*time.Second)
	require.Equal(t, time.Minute, clock.remaining())
}

func TestALargeBodyIsNotAwaitedWithoutAToken(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{Limits: Limits{StallTimeout: time.Hour}}, &stubHandlers{})
	for token, reason := range map[string]string{"": reasonNoToken, "nonsense": "TOKEN_INVALID"} {
		for _, line := range []string{"PATCH /v1/results/1", "POST /v1/upload"} {
			readReply(t, s.startBody(t, token, line, stubUploadLimit, maxPublicBytes+1)).requireRefusal(t, 401, reason)
		}
		unsent, err := s.dial(t).NewStream(as(t, token), &grpc.StreamDesc{ClientStreams: true}, pb.ResultService_CorrectResult_FullMethodName)
		require.NoError(t, err)
		requireReason(t, reason, unsent.RecvMsg(&pb.Result{}))
	}
	large := &healthpb.HealthCheckRequest{Service: strings.Repeat("x", maxHealthCheckBytes)}
	for _, options := range [][]grpc.CallOption{nil, {grpc.UseCompressor(gzip.Name)}} {
		_, err := healthpb.NewHealthClient(s.dial(t)).Check(t.Context(), large, options...)
		requireReason(t, reasonTooLarge, err)
	}
}

func TestACallersBodiesShareALimitOnBothProtocols(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{Limits: Limits{BodyMiB: quota.Shares{PerCaller: 1, PerSchool: 2, Total: 4}}}, &stubHandlers{})
	const size = 600_000
	reason := strings.Repeat("x", size)
	correct := func(token string, options ...grpc.CallOption) error {
		_, err := pb.NewResultServiceClient(s.dial(t)).CorrectResult(as(t, token), &pb.CorrectResultRequest{Reason: reason}, options...)
		return err
	}
	unfinished := s.startBody(t, "teacher", "PATCH /v1/results/1", size+1, size)
	awaitUse(t, s.interceptor.pools.bytes, func(used int64) bool { return used == size })

	requireReason(t, "TOO_MANY_BYTES", correct("teacher"))
	requireReason(t, "TOO_MANY_BYTES", correct("teacher", grpc.UseCompressor(gzip.Name)))
	readReply(t, s.startBody(t, "teacher", "PATCH /v1/results/1", size, 1<<20-size+1)).requireRefusal(t, 429, "TOO_MANY_BYTES")
	require.NoError(t, correct("admin"))

	unfinished.Close()
	awaitFree(t, s.interceptor.pools.bytes)
	require.NoError(t, correct("teacher", grpc.UseCompressor(gzip.Name)))
}

func TestUnreadGRPCResponsesCountForTheirCaller(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{Limits: Limits{BodyMiB: quota.Shares{PerCaller: 1, PerSchool: 2, Total: 4}}}, &stubHandlers{})
	conn, err := grpc.NewClient(s.GRPCAddr(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(64<<10))
	require.NoError(t, err)
	defer conn.Close()
	unread, err := conn.NewStream(as(t, "teacher"), &grpc.StreamDesc{}, interop.TestService_UnaryCall_FullMethodName)
	require.NoError(t, err)
	require.NoError(t, unread.SendMsg(&interop.SimpleRequest{ResponseSize: 5 << 20})) // more than the total
	callers := s.interceptor.pools.bytes.callers
	require.Eventually(t, func() bool { return callers.Used() > 5<<20 }, time.Minute, time.Millisecond)

	results := pb.NewResultServiceClient(conn)
	_, err = results.GetResult(as(t, "teacher"), &pb.GetResultRequest{})
	requireReason(t, "TOO_MANY_BYTES", err)
	_, err = results.GetResult(as(t, "admin"), &pb.GetResultRequest{})
	require.NoError(t, err)

	require.NoError(t, conn.Close())
	require.Eventually(t, func() bool { runtime.GC(); return callers.Used() == 0 }, time.Minute, 10*time.Millisecond)
}

func TestCallsWithoutATokenCrowdOutNeitherCallersNorHealthChecks(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{Limits: Limits{
		Calls: quota.Shares{PerCaller: 1, PerSchool: 2, Total: 2}, Connections: listen.ConnectionLimits{PerAddress: 6, Total: 6},
	}}, endless(nil))
	for range 2 {
		s.startBody(t, "", "PATCH /v1/results/1", 10, 1)
	}
	awaitUse(t, s.interceptor.pools.anonymousCalls, func(used int64) bool { return used == 2 })
	s.call(t, "", "GET /v1/results/1", "").requireRefusal(t, 429, "TOO_MANY_CALLS")
	download := s.startDownload(t, "admin") //nolint:bodyclose // the test's clean-up closes it
	s.call(t, "admin", "GET /v1/results/1", "").requireRefusal(t, 429, "TOO_MANY_CALLS")

	s.client.CloseIdleConnections()
	for range 20 {
		s.startBody(t, "", "PATCH /v1/results/1", 10, 0)
	}
	require.Equal(t, http.StatusOK, s.call(t, "", "GET /readyz", "").status)
	_, err := healthpb.NewHealthClient(s.dial(t)).Check(t.Context(), &healthpb.HealthCheckRequest{})
	require.NoError(t, err)
	require.LessOrEqual(t, s.interceptor.pools.connections.Open(), 6)
	_, err = io.CopyN(io.Discard, download.Body, 32<<20)
	require.NoError(t, err, "a connection in use is never closed to make room")
}

func TestOnlyAnsweredCallsCountAsTraffic(t *testing.T) {
	t.Parallel()
	groups := make(chan string, 10)
	s := startServer(t, Options{CountCall: func(group string, _ time.Time) { groups <- group }}, &stubHandlers{})
	for _, token := range []string{"", "analyst", "teacher", "teacher:2", "admin"} {
		s.call(t, token, "GET /v1/results/1", "")
		s.call(t, token, "GET /v1/campaigns/1/results", "") // the handler fails
	}
	require.Len(t, groups, 3)
	require.Equal(t, []string{"school:1", "school:1", ""}, []string{<-groups, <-groups, <-groups})
}

// changingAuthenticator gives every token the rights of the role that it has stored.
type changingAuthenticator struct {
	roleNameAuthenticator
	role atomic.Value
}

// Authenticate takes the token "built-in" for one that the server issued, and any other for a JWT.
func (a *changingAuthenticator) Authenticate(ctx context.Context, token string) (auth.Principal, error) {
	role := a.role.Load().(string)
	if role == "expired" {
		return auth.Principal{}, apperr.Errorf(apperr.Unauthenticated, auth.ReasonExpired, "too late")
	}
	caller, err := a.roleNameAuthenticator.Authenticate(ctx, role)
	if token == "built-in" {
		caller.Token = 1
	}
	return caller, err
}

func TestAStreamEndsOnlyIfItsCallerLosesRights(t *testing.T) {
	t.Parallel()
	rights, ended := &changingAuthenticator{}, make(chan error, 1)
	s := startServer(t, Options{Authenticator: rights, recheckInterval: time.Millisecond}, endless(ended))
	uploadWhileChanging := func(token, from, to string) error {
		awaitFree(t, s.interceptor.pools.streams)
		rights.role.Store(from)
		stream, err := interop.NewTestServiceClient(s.dial(t)).StreamingInputCall(as(t, token))
		require.NoError(t, err)
		awaitUse(t, s.interceptor.pools.streams, func(used int64) bool { return used == 1 })
		rights.role.Store(to)
		_, err = stream.CloseAndRecv()
		return err
	}
	require.NoError(t, uploadWhileChanging("built-in", "teacher", "admin"))
	requireReason(t, "ACCESS_CHANGED", uploadWhileChanging("built-in", "admin", "teacher"))
	requireReason(t, auth.ReasonExpired, uploadWhileChanging("built-in", "teacher", "expired"))
	require.NoError(t, uploadWhileChanging("jwt", "teacher", "expired"))

	rights.role.Store("teacher")
	s.startDownload(t, "any") //nolint:bodyclose // the test's clean-up closes it
	rights.role.Store("nobody")
	require.Equal(t, "TOKEN_INVALID", apperr.ReasonOf(<-ended))
}
