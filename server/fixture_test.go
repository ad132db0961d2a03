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

const probeUploadLimit = 1 << 20

// A probe stands behind the edge in place of the real handlers, and does what a test tells it to.
type probe struct {
	pb.UnimplementedResultServiceServer
	pb.UnimplementedReportServiceServer
	interop.UnimplementedTestServiceServer

	answer   func(context.Context) error
	download func(io.Writer) error
}

func (p *probe) GetResult(ctx context.Context, req *pb.GetResultRequest) (*pb.Result, error) {
	if p.answer != nil {
		if err := p.answer(ctx); err != nil {
			return nil, err
		}
	}
	return &pb.Result{DataId: req.GetDataId()}, nil
}

func (*probe) CorrectResult(_ context.Context, req *pb.CorrectResultRequest) (*pb.Result, error) {
	return &pb.Result{Value: req.Value}, nil
}

func (*probe) GetReport(context.Context, *pb.GetReportRequest) (*pb.Report, error) {
	return &pb.Report{}, nil
}

func (p *probe) ExportReport(_ *pb.ExportReportRequest, stream grpc.ServerStreamingServer[httpbody.HttpBody]) error {
	return sendDownload(stream, "../秋季\r\n\"x\".csv", csvContentType, p.download)
}

func (*probe) StreamingInputCall(stream interop.TestService_StreamingInputCallServer) error {
	var size int
	for {
		piece, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return stream.SendAndClose(&interop.StreamingInputCallResponse{AggregatedPayloadSize: int32(size)})
		}
		if err != nil {
			return err
		}
		size += len(piece.GetPayload().GetBody())
	}
}

func forwardToProbe(ctx context.Context, conn *grpc.ClientConn, r *http.Request) (proto.Message, error) {
	first := &interop.StreamingInputCallRequest{}
	if err := readParameters(r, first); err != nil {
		return nil, err
	}
	stream, err := interop.NewTestServiceClient(conn).StreamingInputCall(ctx)
	if err != nil {
		return nil, err
	}
	return upload.Send(stream, first, requestBody{r.Body}, func(piece []byte) *interop.StreamingInputCallRequest {
		return &interop.StreamingInputCallRequest{Payload: &interop.Payload{Body: piece}}
	})
}

// namedRoles takes a role's name for its token.
type namedRoles struct{}

func (namedRoles) Authenticate(_ context.Context, token string) (auth.Principal, error) {
	var limit scope.Owner
	if scope.Role(token) == scope.Teacher {
		limit.School = 1
	}
	caller, err := scope.New(token, scope.Role(token), limit)
	if err != nil {
		return auth.Principal{}, apperr.Errorf(apperr.Unauthenticated, "TOKEN_INVALID", "no")
	}
	return auth.Principal{ID: token, Scope: caller}, nil
}

func (namedRoles) WasValid(token string) bool { return token == "admin" }

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// An edge is a running server with a probe behind it.
type edge struct {
	*Server
	log    logBuffer
	client *http.Client
	stop   func() error
}

func startEdge(t *testing.T, opts Options, p *probe) *edge {
	t.Helper()
	e := &edge{client: &http.Client{Transport: &http.Transport{}}}
	opts.GRPCAddr, opts.HTTPAddr, opts.Authenticator = "127.0.0.1:0", "127.0.0.1:0", namedRoles{}
	opts.logger = slog.New(slog.NewTextHandler(&e.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	rules := accessTable{interop.TestService_StreamingInputCall_FullMethodName: scope.WriteRecords}
	for method, allowed := range access {
		if method != pb.ResultService_DeleteResult_FullMethodName {
			rules[method] = allowed
		}
	}
	var err error
	e.Server, err = newServer(t.Context(), opts, []service{
		{&pb.ResultService_ServiceDesc, p, pb.RegisterResultServiceHandler},
		{&pb.ReportService_ServiceDesc, p, pb.RegisterReportServiceHandler},
		{&interop.TestService_ServiceDesc, p, func(context.Context, *runtime.ServeMux, *grpc.ClientConn) error { return nil }},
	}, []uploadRoute{{"POST /v1/upload", probeUploadLimit, forwardToProbe}}, rules)
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- e.Serve(ctx) }()
	e.stop = sync.OnceValue(func() error { cancel(); return <-served })
	t.Cleanup(func() {
		e.client.CloseIdleConnections()
		assert.NoError(t, e.stop())
	})
	return e
}

func (e *edge) dial(t *testing.T) *grpc.ClientConn {
	t.Helper()
	conn, err := grpc.NewClient(e.GRPCAddr(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

// request makes a request from a line such as "GET /healthz".
func (e *edge) request(t *testing.T, token, line string, body io.Reader) *http.Request {
	t.Helper()
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequestWithContext(t.Context(), method, "http://"+e.HTTPAddr()+path, body)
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

func (e *edge) do(t *testing.T, req *http.Request) reply {
	t.Helper()
	resp, err := e.client.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return reply{resp.StatusCode, resp.Header, string(body)}
}

func (e *edge) call(t *testing.T, token, line, body string) reply {
	t.Helper()
	return e.do(t, e.request(t, token, line, strings.NewReader(body)))
}

func (r reply) requireRefusal(t *testing.T, status int, reason string) {
	t.Helper()
	var answer struct{ Details []struct{ Reason string } }
	require.NoError(t, json.Unmarshal([]byte(r.body), &answer), r.body)
	require.NotEmpty(t, answer.Details, r.body)
	require.Equal(t, reason, answer.Details[0].Reason, r.body)
	require.Equal(t, status, r.status, r.body)
}
