package upgrade_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/api"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// TestRecordFixture writes a folder of testdata. At a release that has a new storage format, run
//
//	FITLEDGER_RECORD_FORMAT=3 make test-go PACKAGES=./e2e/upgrade TESTFLAGS='-count=1 -run RecordFixture'
//
// To record with another binary, name it in FITLEDGER_TEST_BINARY.
func TestRecordFixture(t *testing.T) {
	format := os.Getenv("FITLEDGER_RECORD_FORMAT")
	if format == "" {
		t.Skip("it runs at a release, when FITLEDGER_RECORD_FORMAT is set")
	}
	require.Len(t, testenv.Engines(t), 3, "a fixture needs every SQL engine, which `make test-go` starts")
	folder := "testdata/format" + format
	require.NoError(t, os.MkdirAll(folder, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(folder, checksumFile), []byte(migrationChecksums(t)), 0o644))
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		recordFixture(t, engine, filepath.Join(folder, engine.Name))
		if engine == testenv.SQLite {
			recordCommitLog(t, folder)
		}
	})
}

// A recorder runs the scenario against a release, and records the responses.
type recorder struct {
	*deployment
	clickHouse *proctest.Proxy
	tokens     map[string]string
	// jobs has job ids, keyed by each job's purpose in the scenario.
	jobs map[string]string
	// retries are the scenario's writes, each with the response to its first attempt.
	retries []call
	// conflicts are different writes that reuse the request ids of retries.
	conflicts []call
	// resultWithHistory is the data id of a result that has several versions.
	resultWithHistory string
	// deletedResult is the path of a result that was deleted by hand.
	deletedResult string
	// replacedSnapshotPage is the path of the second page of a report whose snapshot was replaced after the first page.
	replacedSnapshotPage string
	// consistencyToken comes from a write that has not been delivered to any view.
	consistencyToken string
	// invitationCode belongs to an invitation that is still open.
	invitationCode string

	calls []call
	// unstable matches the fields that differ between runs. They are removed from recorded responses.
	unstable *regexp.Regexp
}

func recordFixture(t *testing.T, engine testenv.Engine, folder string) {
	r := &recorder{deployment: newDeployment(t, engine), jobs: map[string]string{}}
	r.tokens = map[string]string{"admin": r.config.AdminToken}
	r.clickHouse = proctest.StartProxy(t, r.config.ClickHouse.DSN)
	r.config.ClickHouse.DSN = r.clickHouse.DSN
	r.start()

	r.storeFinishedWork()
	r.leaveWorkPending()
	assert.Equal(t, tablesLeftEmpty, emptyTables(r.databases), "the scenario must put a row in every other table")
	recorded := recording{DumpTime: time.Now().UTC(), Tokens: r.tokens}
	r.dump(folder)
	r.start()

	r.unstable = regexp.MustCompile(`^(read_time|location|disks)$`)
	r.readEveryKindOfRecord()
	r.readPeople()
	r.readTheYear()
	r.readSecondPages()
	r.retryWrites()
	r.readWithConsistencyToken()
	r.assertEveryListWasPaged()
	recorded.WhilePaused, r.calls = r.calls, nil

	r.finishPendingWork()
	r.unstable = regexp.MustCompile(`^(.*_time|location|snapshot_id|refresh_due|moved_rows|longest_pause|secret)$`)
	r.readResumedWork()
	r.writeNewRecords()
	r.signInAgain()
	recorded.AfterResuming = r.calls
	recorded.write(t, folder)
}

// callUnrecorded makes a call without recording it.
func (r *recorder) callUnrecorded(caller, request, body string) call {
	r.t.Helper()
	require.Contains(r.t, r.tokens, caller)
	c := call{Caller: caller, Request: request, Body: json.RawMessage(body)}
	c.Status, c.Response = r.send(r.tokens[caller], request, body)
	return c
}

// requireCall makes a call that must succeed, without recording it.
func (r *recorder) requireCall(caller, request, body string) call {
	r.t.Helper()
	c := r.callUnrecorded(caller, request, body)
	require.Equalf(r.t, http.StatusOK, c.Status, "%s: %s %s: %v", caller, request, body, c.Response)
	return c
}

// as is [deployment.admin] for any caller.
func (r *recorder) as(caller, request, body string) object {
	r.t.Helper()
	return r.requireCall(caller, request, body).Response
}

// record records a call that must succeed.
func (r *recorder) record(caller, request, body string) object {
	r.t.Helper()
	c := r.requireCall(caller, request, body)
	removeFields(map[string]any(c.Response), r.unstable)
	r.calls = append(r.calls, c)
	return c.Response
}

func (r *recorder) get(caller, path string) object {
	r.t.Helper()
	return r.record(caller, "GET "+path, "")
}

// messageFields are not recorded, because a later release may reword an error.
var messageFields = regexp.MustCompile(`^(message|description)$`)

// recordRefusal records a call that must fail with the given error reason.
func (r *recorder) recordRefusal(reason, caller, request, body string) {
	r.t.Helper()
	c := r.callUnrecorded(caller, request, body)
	assert.Containsf(r.t, encode(r.t, c.Response), `"reason":"`+reason+`"`, "%s: %s %s", caller, request, body)
	removeFields(map[string]any(c.Response), messageFields)
	r.calls = append(r.calls, c)
}

// expect checks fields of a response, so that a bug in the release or the scenario is not recorded as correct.
func (r *recorder) expect(response object, fields string) {
	r.t.Helper()
	assertResponse(r.t, parse(r.t, fields), response, 0, "the release's answer")
}

func removeFields(value any, names *regexp.Regexp) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(name string, _ any) bool { return names.MatchString(name) })
		for _, field := range value {
			removeFields(field, names)
		}
	case []any:
		for _, element := range value {
			removeFields(element, names)
		}
	}
}

// assertEveryListWasPaged fails if the API has a paged list that the scenario leaves out.
func (r *recorder) assertEveryListWasPaged() {
	r.t.Helper()
	for path, methods := range parse(r.t, string(api.OpenAPI))["paths"].(map[string]any) {
		get, _ := methods.(map[string]any)["get"].(map[string]any)
		if countWhere(object(get).list("parameters"), "name", "page_token") == 0 {
			continue
		}
		paged := regexp.MustCompile("^GET " + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, `\w+`) + `\?.*page_token=`)
		assert.Truef(r.t, slices.ContainsFunc(r.calls, func(c call) bool { return paged.MatchString(c.Request) }), "no page token of %s is recorded", path)
	}
}

// withParameter adds a query parameter, such as "page_size=1", to a path.
func withParameter(path, parameter string) string {
	if strings.Contains(path, "?") {
		return path + "&" + parameter
	}
	return path + "?" + parameter
}
