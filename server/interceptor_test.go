package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestClientSeesAnErrorsReasonButNotItsCause(t *testing.T) {
	t.Parallel()
	driver := errors.New("dial tcp db7: secret driver text")
	failures := make(chan func() error, 1)
	s := startServer(t, Options{}, &stubHandlers{onGetResult: func(context.Context) error { return (<-failures)() }})
	fail := func(failure func() error) reply {
		failures <- failure
		response := s.call(t, "admin", "GET /v1/results/1", "")
		require.NotContains(t, response.body, "driver")
		return response
	}

	for kind, status := range map[apperr.Kind]int{
		apperr.Invalid: 400, apperr.NotFound: 404, apperr.Exists: 409, apperr.Conflict: 409, apperr.Precondition: 400,
		apperr.Unauthenticated: 401, apperr.Denied: 403, apperr.Exhausted: 429, apperr.Unavailable: 503,
	} {
		fail(func() error {
			return fmt.Errorf("driver call: %w", &apperr.Error{Kind: kind, Reason: "WHY", Message: "no", Cause: driver})
		}).requireRefusal(t, status, "WHY")
	}
	fail(func() error { return driver }).requireRefusal(t, 500, "INTERNAL")
	fail(func() error { panic("a driver panicked") }).requireRefusal(t, 500, "INTERNAL")
	fail(func() error { return errors.Join(driver, context.DeadlineExceeded) }).requireRefusal(t, 504, "DEADLINE_EXCEEDED")

	require.JSONEq(t, `{"code": 3, "message": "name: 张三\ufffd", "details": [
		{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "INVALID_FIELD", "domain": "fitledger", "metadata": {"field": "name"}},
		{"@type": "type.googleapis.com/google.rpc.BadRequest",
		 "field_violations": [{"field": "name", "description": "张三\ufffd", "reason": "",
		  "localized_message": {"locale": "en", "message": "张三\ufffd"}}]},
		{"@type": "type.googleapis.com/google.rpc.LocalizedMessage", "locale": "en", "message": "name: 张三\ufffd"}]}`,
		fail(func() error { return apperr.InvalidField("name", "张三\xff") }).body)

	require.Contains(t, s.log.String(), "secret driver text")
	require.Contains(t, s.log.String(), "a driver panicked")
	require.NotContains(t, s.log.String(), "张三")
}

func TestACallNeedsATokenAndAnAccessTableEntry(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{}, &stubHandlers{})
	missing := s.call(t, "", "GET /v1/results/1", "")
	missing.requireRefusal(t, 401, reasonNoToken)
	require.Equal(t, "Bearer", missing.header.Get("WWW-Authenticate"))
	s.call(t, "nonsense", "GET /v1/results/1", "").requireRefusal(t, 401, "TOKEN_INVALID")
	s.call(t, "analyst", "GET /v1/results/1", "").requireRefusal(t, 403, "ROLE_NOT_ALLOWED")
	s.call(t, "admin", "DELETE /v1/results/1", "").requireRefusal(t, 403, "ROLE_NOT_ALLOWED") // the test server's access table omits this RPC

	pasted := s.request(t, "", "GET /v1/results/1", nil)
	pasted.Header.Set("Authorization", "Bearer “令牌”")
	s.do(t, pasted).requireRefusal(t, 401, reasonNoToken)
}

func TestEveryCallHasADeadline(t *testing.T) {
	t.Parallel()
	remaining := make(chan time.Duration, 1)
	s := startServer(t, Options{}, &stubHandlers{onGetResult: func(ctx context.Context) error {
		deadline, _ := ctx.Deadline()
		remaining <- time.Until(deadline)
		return nil
	}})
	for requested, want := range map[string]time.Duration{"": defaultCallTimeout, "10M": 10 * time.Minute, "9H": maxCallTimeout} {
		req := s.request(t, "admin", "GET /v1/results/1", nil)
		req.Header.Set("Grpc-Timeout", requested)
		require.Equal(t, http.StatusOK, s.do(t, req).status)
		require.InEpsilon(t, want, <-remaining, 0.5)
	}
}

func TestOneCallersFloodDoesNotLimitAnother(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{RateLimit: 1}, &stubHandlers{})
	allowed, response := 0, s.call(t, "teacher", "GET /v1/results/1", "")
	for ; response.status == http.StatusOK && allowed < 100; allowed++ {
		response = s.call(t, "teacher", "GET /v1/results/1", "")
	}
	response.requireRefusal(t, 429, reasonRateLimited)
	require.GreaterOrEqual(t, allowed, 2)
	require.Equal(t, http.StatusOK, s.call(t, "admin", "GET /v1/results/1", "").status)
}

func TestCallsWithoutAValidTokenAreLimitedByAddress(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ token, line string }{
		{"", "GET /v1/results/1"}, {"nonsense", "GET /v1/results/1"}, {"nonsense", "POST /v1/upload"}, {"", "GET /metrics"},
	} {
		s := startServer(t, Options{RateLimit: 1}, &stubHandlers{})
		refused, response := -1, reply{status: http.StatusUnauthorized}
		for ; response.status == http.StatusUnauthorized && refused < 100; refused++ {
			req := s.request(t, c.token, c.line, nil)
			req.Header.Set("X-Forwarded-For", fmt.Sprint("127.0.1.", refused+1))
			response = s.do(t, req)
		}
		response.requireRefusal(t, 429, reasonRateLimited)
		require.GreaterOrEqual(t, refused, 2)
		require.Equal(t, []string{"127.0.0.1"}, s.interceptor.authFailureLimit.byKey.Keys(), "the limit must use the client's real address, not X-Forwarded-For")
		require.Equal(t, http.StatusOK, s.call(t, "admin", "GET /v1/results/1", "").status, "a known token from the same address")
	}

	s := startServer(t, Options{RateLimit: 1}, &stubHandlers{})
	client, code := pb.NewResultServiceClient(s.dial(t)), codes.Unauthenticated
	for n := 0; code == codes.Unauthenticated && n < 100; n++ {
		_, err := client.GetResult(metadata.AppendToOutgoingContext(t.Context(), forwardedFor, fmt.Sprint("127.0.1.", n)), &pb.GetResultRequest{})
		code = status.Code(err)
	}
	require.Equal(t, codes.ResourceExhausted, code)
}

func TestAnIPv6NetworkIsOneAddress(t *testing.T) {
	t.Parallel()
	require.Equal(t, addressKey("[2001:db8::1]:80"), addressKey("2001:db8::2"))
	require.NotEqual(t, addressKey("2001:db8::1"), addressKey("2001:db8:0:1::1"))
	require.NotEqual(t, addressKey("::ffff:127.0.0.1"), addressKey("::ffff:127.0.0.2"))
}

func TestMetricsAndProfilesAreNotPublic(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{MetricsAddr: "127.0.0.1:0"}, &stubHandlers{})
	s.call(t, "analyst", "GET /v1/results/1", "")
	for _, path := range []string{"/metrics", "/debug/pprof/", "/debug/pprof/heap", "/debug/pprof/profile", "/debug/pprof/trace"} {
		s.call(t, "", "GET "+path, "").requireRefusal(t, 401, reasonNoToken)
		s.call(t, "teacher", "GET "+path, "").requireRefusal(t, 403, "ROLE_NOT_ALLOWED")
	}
	const counted = `fitledger_rpc_calls_total{code="PermissionDenied",method="fitledger.v1.ResultService/GetResult"} 1`
	require.Contains(t, s.call(t, "admin", "GET /metrics", "").body, counted)
	require.Equal(t, http.StatusOK, s.call(t, "admin", "GET /debug/pprof/heap", "").status)

	scrape := func(path string) reply {
		req := s.request(t, "", "GET "+path, nil)
		req.URL.Host = s.metricsPort.Addr().String()
		return s.do(t, req)
	}
	require.Contains(t, scrape("/metrics").body, counted)
	require.Equal(t, http.StatusNotFound, scrape("/debug/pprof/heap").status)
}
