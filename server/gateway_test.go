package server

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestJSONDistinguishesZeroFromNull(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{}, &stubHandlers{})
	zero := s.call(t, "admin", "PATCH /v1/results/1", "\uFEFF"+`{"value": 0, "version": "1", "reason": "100%"}`)
	require.Regexp(t, `"value": ?0,`, zero.body)
	require.Regexp(t, `"data_id": ?"0"`, zero.body)
	require.Equal(t, "no-store", zero.header.Get("Cache-Control"))
	blank := s.call(t, "admin", "PATCH /v1/results/1", `{"value": null}`)
	require.Equal(t, http.StatusOK, blank.status)
	require.NotContains(t, blank.body, `"value"`)
}

func TestInputThatWouldBeIgnoredIsRefused(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{}, &stubHandlers{})
	for _, tc := range []struct {
		line, body       string
		status           int
		reason, mentions string
	}{
		{"PATCH /v1/results/1", `{"valeu": 231}`, 400, reasonMalformed, "valeu"},
		{"PATCH /v1/results/1", `{"value": 231} {"value": 1}`, 400, reasonMalformed, "not JSON"},
		{"PATCH /v1/results/1", `value=231`, 400, reasonMalformed, "not JSON"},
		{"PATCH /v1/results/1", strings.Repeat("[", 1<<20), 400, reasonMalformed, "not JSON"},
		{"PATCH /v1/results/1?version=1", `{"value": 231}`, 400, apperr.ReasonInvalidField, "version"},
		{"DELETE /v1/results/1", `{"version": "1"}`, 400, reasonMalformed, "no body"},
		{"GET /v1/results/one", "", 400, reasonMalformed, "data_id"},
		{"GET /v1/results/1?verbose=1", "", 400, apperr.ReasonInvalidField, "verbose"},
		{"GET /v1/campaigns/1/results?grad=7", "", 400, apperr.ReasonInvalidField, "grad"},
		{"GET /v1/campaigns/1/results?grade=7&grade=8", "", 400, reasonMalformed, "grade"},
		{"GET /v1/campaigns/1/results?class_name=%zz", "", 400, reasonMalformed, "query string"},
		{"GET /v1/campaigns/1/results?class_name=%C8%FD%B0%E0", "", 400, apperr.ReasonInvalidField, "UTF-8"},
		{"GET /v1/campaigns/1/report?filter.grad=7", "", 400, apperr.ReasonInvalidField, "filter.grad"},
		{"POST /v1/reports:export?format=csv", "{}", 400, apperr.ReasonInvalidField, "format"},
		{"POST /v1/upload?dry=1", "", 400, apperr.ReasonInvalidField, "dry"},
		{"GET /v1/nothing", "", 404, reasonUnknownRoute, "openapi.json"},
		{"POST /v1/results/1", "", 405, reasonUnknownRoute, "POST"},
	} {
		response := s.call(t, "admin", tc.line, tc.body)
		response.requireRefusal(t, tc.status, tc.reason)
		require.Contains(t, response.body, tc.mentions)
	}
	require.Equal(t, http.StatusOK, s.call(t, "admin", "GET /v1/campaigns/1/report?filter.grade=7&pageSize=1", "").status)
}

func TestBodySizeIsLimitedWithOrWithoutContentLength(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{}, &stubHandlers{})
	for line, limit := range map[string]int{"PATCH /v1/results/1": maxRequestBytes, "POST /v1/upload": stubUploadLimit} {
		fits := "{}" + strings.Repeat(" ", limit-2)
		require.Equal(t, http.StatusOK, s.call(t, "teacher", line, fits).status)
		s.call(t, "teacher", line, fits+" ").requireRefusal(t, 413, reasonTooLarge)
		chunked := io.MultiReader(strings.NewReader(fits + " "))
		s.do(t, s.request(t, "teacher", line, chunked)).requireRefusal(t, 413, reasonTooLarge)
	}
}

func TestAccessTableAppliesToUploads(t *testing.T) {
	t.Parallel()
	s := startServer(t, Options{}, &stubHandlers{})
	file := strings.Repeat("x", 200_000)
	require.JSONEq(t, `{"aggregated_payload_size": 200000}`, s.call(t, "teacher", "POST /v1/upload", file).body)
	s.call(t, "", "POST /v1/upload", file).requireRefusal(t, 401, reasonNoToken)
	s.call(t, "student", "POST /v1/upload", file).requireRefusal(t, 403, "ROLE_NOT_ALLOWED")
}

func TestADownloadArrivesExactlyOrVisiblyFails(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("0123456789", chunkBytes/3)
	start := func(file string, finalErr error) *testServer {
		return startServer(t, Options{}, &stubHandlers{download: func(w io.Writer) error {
			_, err := io.WriteString(w, file)
			return errors.Join(err, finalErr)
		}})
	}
	const export = "POST /v1/reports:export"

	for _, file := range []string{large, ""} {
		got := start(file, nil).call(t, "admin", export, "{}")
		require.Equal(t, file, got.body)
		require.Equal(t, csvContentType, got.header.Get("Content-Type"))
		_, params, err := mime.ParseMediaType(got.header.Get("Content-Disposition"))
		require.NoError(t, err)
		require.Equal(t, "_秋季___x_.csv", params["filename"])
	}

	down := apperr.Errorf(apperr.Unavailable, apperr.ReasonDatabaseDown, "down")
	early := start("header", down).call(t, "admin", export, "{}")
	early.requireRefusal(t, 503, apperr.ReasonDatabaseDown)
	require.Empty(t, early.header.Get("Content-Disposition"))

	late := start(large, down)
	resp, err := late.client.Do(late.request(t, "admin", export, strings.NewReader("{}")))
	require.NoError(t, err)
	defer resp.Body.Close()
	_, err = io.ReadAll(resp.Body)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func TestOnlyListedOriginsMayCall(t *testing.T) {
	t.Parallel()
	const portal = "https://portal.example"
	allowed := func(s *testServer, origin string) string {
		req := s.request(t, "", "OPTIONS /v1/results/1", nil)
		req.Header.Set("Origin", origin)
		req.Header.Set("Access-Control-Request-Method", "PATCH")
		req.Header.Set("Access-Control-Request-Headers", "authorization,content-type")
		return s.do(t, req).header.Get("Access-Control-Allow-Origin")
	}
	require.Empty(t, allowed(startServer(t, Options{}, &stubHandlers{}), portal))
	s := startServer(t, Options{CORSOrigins: []string{portal}}, &stubHandlers{})
	require.Equal(t, portal, allowed(s, portal))
	require.Empty(t, allowed(s, "https://other.example"))
}
