package web

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestHandler(t *testing.T) {
	built := fstest.MapFS{
		"static/app/index.html":      {Data: []byte("the app")},
		"static/app/assets/a-123.js": {Data: []byte("its script")},
	}
	for _, c := range []struct {
		name, method, path string
		files              fstest.MapFS
		status             int
		body, cache        string
	}{
		{"the front page", http.MethodGet, "/", built, http.StatusOK, "the app", "no-cache"},
		{"a page of the app", http.MethodGet, "/students/7", built, http.StatusOK, "the app", "no-cache"},
		{"a folder is not listed", http.MethodGet, "/assets/", built, http.StatusOK, "the app", "no-cache"},
		{"an asset", http.MethodGet, "/assets/a-123.js", built, http.StatusOK, "its script", "immutable"},
		{"an asset of another release", http.MethodGet, "/assets/a-122.js", built, http.StatusNotFound, "not found", "no-cache"},
		{"a call that lacks its prefix", http.MethodPost, "/campaigns", built, http.StatusMethodNotAllowed, "/v1/", "no-cache"},
		{"a binary without the app", http.MethodGet, "/", fstest.MapFS{}, http.StatusOK, "make build", "no-cache"},
	} {
		t.Run(c.name, func(t *testing.T) {
			answer := httptest.NewRecorder()
			handler(c.files).ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), c.method, c.path, nil))
			assert.Equal(t, c.status, answer.Code)
			assert.Contains(t, answer.Body.String(), c.body)
			assert.Contains(t, answer.Header().Get("Cache-Control"), c.cache)
			assert.Contains(t, answer.Header().Get("Content-Security-Policy"), "default-src 'none'")
		})
	}
}
