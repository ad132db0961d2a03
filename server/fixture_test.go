package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	interop "google.golang.org/grpc/interop/grpc_testing"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/upload"
)

const stubUploadLimit = 1 << 20

// stubHandlers replaces the real handlers, so that a test can control what the interceptor and the gateway receive.
type stubHandlers struct {
	pb.UnimplementedResultServiceServer
	pb.UnimplementedReportServiceServer
	interop.UnimplementedTestServiceServer

	onListResults func(context.Context) error
	onGetResult   func(context.Context) error
	download      func(io.Writer) error
}

func (h *stubHandlers) GetResult(ctx context.Context, req *pb.GetResultRequest) (*pb.Result, error) {
	if h.onGetResult != nil {
		if err := h.onGetResult(ctx); err != nil {
			return nil, err
		}
	}
	return &pb.Result{DataId: req.GetDataId()}, nil
}

func (h *stubHandlers) ListResults(ctx context.Context, _ *pb.ListResultsRequest) (*pb.ListResultsResponse, error) {
	return &pb.ListResultsResponse{}, h.onListResults(ctx)
}

func (*stubHandlers) CorrectResult(_ context.Context, req *pb.CorrectResultRequest) (*pb.Result, error) {
	return &pb.Result{Value: req.Value}, nil
}

func (*stubHandlers) GetReport(context.Context, *pb.GetReportRequest) (*pb.Report, error) {
	return &pb.Report{}, nil
}

func (h *stubHandlers) ExportReport(_ *pb.ExportReportRequest, stream grpc.ServerStreamingServer[httpbody.HttpBody]) error {
	return sendDownload(stream, "../秋季\r\n\"x\".csv", csvContentType, h.download)
}

func (*stubHandlers) UnaryCall(_ context.Context, req *interop.SimpleRequest) (*interop.SimpleResponse, error) {
	return &interop.SimpleResponse{Payload: &interop.Payload{Body: make([]byte, req.GetResponseSize())}}, nil
}

func (*stubHandlers) StreamingInputCall(stream interop.TestService_StreamingInputCallServer) error {
	var size int
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return stream.SendAndClose(&interop.StreamingInputCallResponse{AggregatedPayloadSize: int32(size)})
		}
		if err != nil {
			return err
		}
		size += len(chunk.GetPayload().GetBody())
	}
}

func forwardToStub(ctx context.Context, conn *grpc.ClientConn, r *http.Request) (proto.Message, error) {
	first := &interop.StreamingInputCallRequest{}
	if err := readParameters(r, first); err != nil {
		return nil, err
	}
	stream, err := interop.NewTestServiceClient(conn).StreamingInputCall(ctx)
	if err != nil {
		return nil, err
	}
	return upload.Send(stream, first, requestBody{r.Body}, func(chunk []byte) *interop.StreamingInputCallRequest {
		return &interop.StreamingInputCallRequest{Payload: &interop.Payload{Body: chunk}}
	})
}

// roleNameAuthenticator accepts the name of a role as a token for that role. "teacher:2" is another teacher of the same school.
type roleNameAuthenticator struct{}

func (roleNameAuthenticator) Authenticate(_ context.Context, token string) (auth.Principal, error) {
	name, _, _ := strings.Cut(token, ":")
	role := scope.Role(name)
	grant := map[scope.Role]scope.Grant{scope.Teacher: {School: 1}, scope.Student: {Student: 1}}[role]
	grant.Role = role
	caller, err := scope.New(token, grant)
	if err != nil {
		return auth.Principal{}, apperr.Errorf(apperr.Unauthenticated, "TOKEN_INVALID", "no")
	}
	return auth.Principal{ID: token, Scope: caller.WithID(token)}, nil
}

func (roleNameAuthenticator) WasValid(token string) bool { return token == "admin" }

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(h []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(h)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// A testServer is a running server with stubHandlers.
type testServer struct {
	*Server
	log    logBuffer
	client *http.Client
	stop   func() error
}

func startServer(t *testing.T, opts Options, h *stubHandlers) *testServer {
	t.Helper()
	s := &testServer{client: &http.Client{Transport: &http.Transport{}}}
	opts.GRPCAddr, opts.HTTPAddr = "127.0.0.1:0", "127.0.0.1:0"
	if opts.Authenticator == nil {
		opts.Authenticator = roleNameAuthenticator{}
	}
	opts.logger = slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	rules := accessTable{
		interop.TestService_StreamingInputCall_FullMethodName: scope.WriteRecords,
		interop.TestService_UnaryCall_FullMethodName:          scope.ReadRecords,
	}
	for method, allowed := range access {
		if method != pb.ResultService_DeleteResult_FullMethodName {
			rules[method] = allowed
		}
	}
	var err error
	s.Server, err = newServer(t.Context(), opts, []service{
		{&pb.ResultService_ServiceDesc, h, pb.RegisterResultServiceHandler},
		{&pb.ReportService_ServiceDesc, h, pb.RegisterReportServiceHandler},
		{&interop.TestService_ServiceDesc, h, func(context.Context, *runtime.ServeMux, *grpc.ClientConn) error { return nil }},
	}, []uploadRoute{{"POST /v1/upload", stubUploadLimit, forwardToStub}}, rules)
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx) }()
	s.stop = sync.OnceValue(func() error { cancel(); return <-served })
	t.Cleanup(func() {
		s.client.CloseIdleConnections()
		assert.NoError(t, s.stop())
	})
	return s
}

func (s *testServer) dial(t *testing.T) *grpc.ClientConn {
	t.Helper()
	conn, err := grpc.NewClient(s.GRPCAddr(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

// request builds a request from a line such as "GET /healthz".
func (s *testServer) request(t *testing.T, token, line string, body io.Reader) *http.Request {
	t.Helper()
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequestWithContext(t.Context(), method, "http://"+s.HTTPAddr()+path, body)
	require.NoError(t, err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded") // as `curl -d` does
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	return req
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (s *testServer) do(t *testing.T, req *http.Request) reply {
	t.Helper()
	resp, err := s.client.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return reply{resp.StatusCode, resp.Header, string(body)}
}

func (s *testServer) call(t *testing.T, token, line, body string) reply {
	t.Helper()
	return s.do(t, s.request(t, token, line, strings.NewReader(body)))
}

func (r reply) requireRefusal(t *testing.T, status int, reason string) {
	t.Helper()
	var response struct {
		Details []struct {
			Reason string `json:"reason"`
		} `json:"details"`
	}
	require.NoError(t, json.Unmarshal([]byte(r.body), &response), r.body)
	require.NotEmpty(t, response.Details, r.body)
	require.Equal(t, reason, response.Details[0].Reason, r.body)
	require.Equal(t, status, r.status, r.body)
}
