package upgrade_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/fitledger/fitledger/internal/fitness"
)

// A call is a REST request and its response. Its JSON form is stored in the fixtures.
type call struct {
	// Caller is a key of the recording's tokens.
	Caller string `json:"caller"`
	// Request is the method and the path, as in "GET /v1/schools?page_size=1".
	Request  string          `json:"request"`
	Body     json.RawMessage `json:"body,omitempty"`
	Status   int             `json:"status"`
	Response object          `json:"answer"`
}

// replay repeats a recorded call, and checks that the response has every field of the recorded response.
func (d *deployment) replay(c call, tokens map[string]string, shift time.Duration) {
	d.t.Helper()
	status, response := d.send(tokens[c.Caller], shiftAuditToken(d.t, c.Request, shift), string(c.Body))
	what := c.Caller + ": " + c.Request + " " + string(c.Body)
	if status != c.Status {
		d.t.Errorf("%s\n  the status is %d, and the release's was %d: %.300s", what, status, c.Status, encode(d.t, response))
		return
	}
	if c.revealedSmallGroup() {
		c.Response = parse(d.t, `{"rows": [{"withheld": true}]}`)
	}
	removeLaterBuiltIns(c.Request, c.Response, response)
	assertResponse(d.t, c.Response, response, shift, what)
}

// shiftAuditToken moves the position in an audit's page token, which is a time, as far as the stored times were moved.
func shiftAuditToken(t *testing.T, request string, shift time.Duration) string {
	t.Helper()
	firstPage, token, paged := strings.Cut(request, "page_token=")
	if !paged || !strings.HasPrefix(request, "GET /v1/audit") {
		return request
	}
	position, err := base64.RawURLEncoding.DecodeString(token)
	require.NoError(t, err)
	return firstPage + "page_token=" + base64.RawURLEncoding.EncodeToString([]byte(shiftTimesIn(string(position), shift)))
}

// revealedSmallGroup reports whether the recorded row must now be withheld. Format 1's release showed these to analysts, who could
// subtract them from other reports.
func (c call) revealedSmallGroup() bool {
	rows := c.Response.list("rows")
	return strings.HasSuffix(c.Caller, "analyst") && len(rows) == 1 && rows[0]["withheld"] == false && strings.Contains(c.Request, "filter.grade=5")
}

// removeLaterBuiltIns takes the built-in standard that the recorded release lacked, and its items, out of a list of all
// standards or all items.
func removeLaterBuiltIns(request string, recorded, response object) {
	vision := fitness.VisionStandard()
	var list, key string
	switch request {
	case "GET /v1/standards":
		list, key = "standards", "ref"
	case "GET /v1/items":
		list, key = "items", "code"
	default:
		return
	}
	elements, _ := response[list].([]any)
	response[list] = slices.DeleteFunc(elements, func(element any) bool {
		name := object(element.(map[string]any)).text(key)
		return countWhere(recorded.list(list), key, name) == 0 && (name == vision.Ref || vision.ItemByCode(name) != nil)
	})
}

// admin makes a call as the admin, and requires it to succeed.
func (d *deployment) admin(request, body string) object {
	d.t.Helper()
	status, response := d.send(d.config.AdminToken, request, body)
	require.Equalf(d.t, http.StatusOK, status, "%s %s: %v", request, body, response)
	return response
}

func (d *deployment) send(token, request, body string) (status int, response object) {
	d.t.Helper()
	return d.sendWithContentType("application/json", token, request, strings.NewReader(body))
}

// upload sends a file that must be accepted, and returns its job.
func (d *deployment) upload(token, request string, file []byte) object {
	d.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("file", "results")
	require.NoError(d.t, err)
	_, err = part.Write(file)
	require.NoError(d.t, err)
	require.NoError(d.t, form.Close())
	status, job := d.sendWithContentType(form.FormDataContentType(), token, request, &body)
	require.Equalf(d.t, http.StatusOK, status, "%s: %v", request, job)
	return job
}

func (d *deployment) sendWithContentType(contentType, token, request string, body io.Reader) (status int, response object) {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), waitTimeout)
	defer cancel()
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(ctx, method, "http://"+d.server.Config.HTTP+path, body)
	require.NoError(d.t, err)
	req.Close = true
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", contentType)
	resp, err := http.DefaultClient.Do(req)
	require.NoError(d.t, err, request)
	defer resp.Body.Close()
	content, err := io.ReadAll(resp.Body)
	require.NoError(d.t, err, request)
	return resp.StatusCode, decodeResponse(d.t, resp.Header.Get("Content-Type"), content)
}

// decodeResponse converts a response to an object. It returns the lines of a text file, the rows of a workbook's sheets,
// or the last message of a stream.
func decodeResponse(t *testing.T, contentType string, content []byte) object {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(string(content)), "\n")
	switch {
	case strings.HasPrefix(contentType, "text/"):
		return parse(t, encode(t, map[string]any{"lines": lines}))
	case strings.Contains(contentType, "spreadsheet"):
		book, err := excelize.OpenReader(bytes.NewReader(content))
		require.NoError(t, err)
		defer book.Close()
		sheets := map[string][][]string{}
		for _, sheet := range book.GetSheetList() {
			sheets[sheet], err = book.GetRows(sheet)
			require.NoError(t, err)
		}
		return parse(t, encode(t, sheets))
	}
	message := parse(t, lines[len(lines)-1])
	if streamed, ok := message["result"].(map[string]any); ok {
		return streamed
	}
	return message
}
