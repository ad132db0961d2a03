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

func TestAnErrorKeepsItsReasonAndLosesItsCause(t *testing.T) {
	t.Parallel()
	driver := errors.New("dial tcp db7: secret driver text")
	failures := make(chan func() error, 1)
	e := startEdge(t, Options{}, &probe{answer: func(context.Context) error { return (<-failures)() }})
	fail := func(failure func() error) reply {
		failures <- failure
		answer := e.call(t, "admin", "GET /v1/results/1", "")
		require.NotContains(t, answer.body, "driver")
		return answer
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
		{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "INVALID_FIELD", "domain": "fitledger", "metadata": {}},
		{"@type": "type.googleapis.com/google.rpc.BadRequest",
		 "field_violations": [{"field": "name", "description": "张三\ufffd", "reason": ""}]}]}`,
		fail(func() error { return apperr.InvalidField("name", "张三\xff") }).body)

	require.Contains(t, e.log.String(), "secret driver text")
	require.Contains(t, e.log.String(), "a driver panicked")
	require.NotContains(t, e.log.String(), "张三")
}

func TestACallNeedsATokenAndARule(t *testing.T) {
	t.Parallel()
	e := startEdge(t, Options{}, &probe{})
	missing := e.call(t, "", "GET /v1/results/1", "")
	missing.requireRefusal(t, 401, reasonNoToken)
	require.Equal(t, "Bearer", missing.header.Get("WWW-Authenticate"))
	e.call(t, "nonsense", "GET /v1/results/1", "").requireRefusal(t, 401, "TOKEN_INVALID")
	e.call(t, "analyst", "GET /v1/results/1", "").requireRefusal(t, 403, "ROLE_NOT_ALLOWED")
	e.call(t, "admin", "DELETE /v1/results/1", "").requireRefusal(t, 403, "ROLE_NOT_ALLOWED") // left out of this edge's table

	pasted := e.request(t, "", "GET /v1/results/1", nil)
	pasted.Header.Set("Authorization", "Bearer “令牌”")
	e.do(t, pasted).requireRefusal(t, 401, reasonNoToken)
}

func TestEveryCallHasADeadline(t *testing.T) {
	t.Parallel()
	left := make(chan time.Duration, 1)
	e := startEdge(t, Options{}, &probe{answer: func(ctx context.Context) error {
		deadline, _ := ctx.Deadline()
		left <- time.Until(deadline)
		return nil
	}})
	for asked, want := range map[string]time.Duration{"": defaultCallTime, "10M": 10 * time.Minute, "9H": maxCallTime} {
		req := e.request(t, "admin", "GET /v1/results/1", nil)
		req.Header.Set("Grpc-Timeout", asked)
		require.Equal(t, http.StatusOK, e.do(t, req).status)
		require.InEpsilon(t, want, <-left, 0.5)
	}
}

func TestOneCallersFloodDoesNotLimitAnother(t *testing.T) {
	t.Parallel()
	e := startEdge(t, Options{RateLimit: 1}, &probe{})
	allowed, answer := 0, e.call(t, "teacher", "GET /v1/results/1", "")
	for ; answer.status == http.StatusOK && allowed < 100; allowed++ {
		answer = e.call(t, "teacher", "GET /v1/results/1", "")
	}
	answer.requireRefusal(t, 429, reasonRateLimited)
	require.GreaterOrEqual(t, allowed, 2)
	require.Equal(t, http.StatusOK, e.call(t, "admin", "GET /v1/results/1", "").status)
}

func TestCallsWithoutAValidTokenAreLimitedByAddress(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ token, line string }{
		{"", "GET /v1/results/1"}, {"nonsense", "GET /v1/results/1"}, {"nonsense", "POST /v1/upload"}, {"", "GET /metrics"},
	} {
		e := startEdge(t, Options{RateLimit: 1}, &probe{})
		refused, answer := -1, reply{status: http.StatusUnauthorized}
		for ; answer.status == http.StatusUnauthorized && refused < 100; refused++ {
			req := e.request(t, c.token, c.line, nil)
			req.Header.Set("X-Forwarded-For", fmt.Sprint("127.0.1.", refused+1))
			answer = e.do(t, req)
		}
		answer.requireRefusal(t, 429, reasonRateLimited)
		require.GreaterOrEqual(t, refused, 2)
		require.Equal(t, []string{"127.0.0.1"}, e.guard.refusals.byKey.Keys(), "the client's own address, not the gateway's or one that it claims")
		require.Equal(t, http.StatusOK, e.call(t, "admin", "GET /v1/results/1", "").status, "a known token from the same address")
	}

	e := startEdge(t, Options{RateLimit: 1}, &probe{})
	client, code := pb.NewResultServiceClient(e.dial(t)), codes.Unauthenticated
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
	e := startEdge(t, Options{MetricsAddr: "127.0.0.1:0"}, &probe{})
	e.call(t, "analyst", "GET /v1/results/1", "")
	for _, path := range []string{"/metrics", "/debug/pprof/", "/debug/pprof/heap", "/debug/pprof/profile", "/debug/pprof/trace"} {
		e.call(t, "", "GET "+path, "").requireRefusal(t, 401, reasonNoToken)
		e.call(t, "teacher", "GET "+path, "").requireRefusal(t, 403, "ROLE_NOT_ALLOWED")
	}
	const counted = `fitledger_rpc_calls_total{code="PermissionDenied",method="fitledger.v1.ResultService/GetResult"} 1`
	require.Contains(t, e.call(t, "admin", "GET /metrics", "").body, counted)
	require.Equal(t, http.StatusOK, e.call(t, "admin", "GET /debug/pprof/heap", "").status)

	scrape := func(path string) reply {
		req := e.request(t, "", "GET "+path, nil)
		req.URL.Host = e.scrapePort.Addr().String()
		return e.do(t, req)
	}
	require.Contains(t, scrape("/metrics").body, counted)
	require.Equal(t, http.StatusNotFound, scrape("/debug/pprof/heap").status)
}
