package upgrade_test

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"
)

// writeByHand makes each kind of write that takes a request id, with every optional field.
func (r *recorder) writeByHand(caller string) {
	var students [3]string
	for i := range students {
		student := r.admin("POST /v1/students", fmt.Sprintf(`{"school_id": 1, "local_no": "%s%d", "name": "By %[1]s"}`, caller, i))
		students[i] = student.text("id")
	}
	r.writeScorecard(caller, students[0])
	r.writeResults(caller, students[1], students[2])
}

const placement = `{"school_id": 1, "region": "east", "grade": 5, "class_name": "甲", "sex": "SEX_FEMALE"}`

func (r *recorder) writeScorecard(caller, student string) {
	card := r.write(caller, "POST /v1/campaigns/3/scorecards", `{"student_id": `+student+`, "placement": `+placement+`}`, "FEMALE", "MALE")
	path := "/v1/campaigns/3/scorecards/" + student
	corrections := []struct{ fields, oldText, newText string }{
		{`"grade": 6`, `"grade": 6`, `"grade": 5`},
		{`"class_name": ""`, `"class_name"`, `"student_name"`},
		{`"sex": "SEX_MALE"`, "MALE", "FEMALE"},
		{`"student_name": "李 \"Lee\""`, "Lee", "Li"},
		{`"grade": 5, "class_name": "C", "sex": "SEX_FEMALE", "student_name": "Renamed"`, `"C"`, `"D"`},
	}
	if caller == "admin" {
		corrections = append(corrections, struct{ fields, oldText, newText string }{`"school_id": 2`, `"school_id": 2`, `"school_id": 3`})
	}
	for _, c := range corrections {
		card = r.write(caller, "PATCH "+path, `{"revision": `+card.text("revision")+`, `+c.fields+`}`, c.oldText, c.newText)
	}
	r.write(caller, "DELETE "+path+"?revision="+card.text("revision"), "", "revision=", "revision=9")
}

func (r *recorder) writeResults(caller, student, classmate string) {
	const create = "POST /v1/campaigns/3/results"
	plank := r.write(caller, create, `{"student_id": `+student+`, "item": "plank", "value": 61.25, "placement": `+placement+`}`, "甲", "乙")
	slalom := r.write(caller, create, `{"student_id": `+student+`, "item": "slalom", "status": "RESULT_STATUS_ABSENT"}`, "ABSENT", "EXEMPT")
	plankPath, slalomPath := "/v1/results/"+plank.text("data_id"), "/v1/results/"+slalom.text("data_id")
	plank = r.write(caller, "PATCH "+plankPath, `{"version": `+plank.text("version")+`, "value": 0}`, `"value": 0`, `"value": 1`)
	slalom = r.write(caller, "PATCH "+slalomPath, `{"version": `+slalom.text("version")+`, "status": "RESULT_STATUS_EXEMPT"}`, "EXEMPT", "ABSENT")

	batch := r.write(caller, create+":batchWrite", fmt.Sprintf(`{"writes": [
		{"student_id": %[1]s, "item": "plank", "version": %[3]s, "value": 88},
		{"student_id": %[1]s, "item": "slalom", "version": %[4]s, "status": "RESULT_STATUS_DELETED"},
		{"student_id": %[2]s, "item": "plank", "value": 99.5, "placement": %[5]s},
		{"student_id": %[2]s, "item": "slalom", "status": "RESULT_STATUS_ABSENT", "placement": %[5]s}
	]}`, student, classmate, plank.text("version"), slalom.text("version"), placement), "99.5", "99.4")
	r.write(caller, "DELETE "+plankPath+"?version="+batch.list("outcomes")[0].text("result.version"), "", "version=", "version=9")
	r.deletedResult = plankPath
}

// write makes a write with a new request id, and saves it in retries. It also saves a conflicting write with the same
// id, in which oldText is replaced by newText.
func (r *recorder) write(caller, request, body, oldText, newText string) object {
	r.t.Helper()
	id := fmt.Sprint("write-", len(r.retries))
	if body == "" {
		request += "&reason=entry_error&request_id=" + id
	} else {
		body = fmt.Sprintf(`{"reason": "retake", "request_id": %q, %s`, id, body[1:])
	}
	first := r.requireCall(caller, request, body)
	require.NotContains(r.t, encode(r.t, first.Response), `"error"`)
	r.retries = append(r.retries, first)
	r.conflicts = append(r.conflicts, call{
		Caller: caller, Request: strings.Replace(request, oldText, newText, 1), Body: []byte(strings.Replace(body, oldText, newText, 1)),
	})
	return first.Response
}

func (r *recorder) retryWrites() {
	for i, first := range r.retries {
		require.Equal(r.t, first.Response, r.record(first.Caller, first.Request, string(first.Body)))
		other := r.conflicts[i]
		r.recordRefusal("REQUEST_ID_REUSED", other.Caller, other.Request, string(other.Body))
	}
}

// writeNewRecords checks that new ids continue the old sequences, and that unique keys and version checks still apply.
func (r *recorder) writeNewRecords() {
	r.expect(r.record("admin", "POST /v1/schools", `{"code": "NEW"}`), `{"id": 8}`)
	r.expect(r.record("teacher", "POST /v1/students", `{"local_no": "NEW"}`), `{"id": 38}`)
	r.expect(r.record("admin", "POST /v1/campaigns", `{"name": "New", "date": "2026-03-01", "standard": "club"}`), `{"id": 12, "standard": "club@2"}`)
	r.expect(r.record("admin", "POST /v1/tokens", `{"role": "ROLE_ANALYST", "name": "New"}`), `{"id": "10"}`)
	r.recordRefusal("SCHOOL_EXISTS", "admin", "POST /v1/schools", `{"code": "north"}`)
	r.recordRefusal("STUDENT_EXISTS", "teacher", "POST /v1/students", `{"national_no": "G01"}`)
	r.recordRefusal("STUDENT_EXISTS", "teacher", "POST /v1/students", `{"local_no": "1"}`)

	result := "/v1/results/" + r.resultWithHistory
	version := r.get("teacher", result).number("version")
	r.recordRefusal("STALE_VERSION", "teacher", "PATCH "+result, fmt.Sprintf(`{"version": %d, "value": 44}`, version-1))
	r.record("teacher", "PATCH "+result, fmt.Sprintf(`{"version": %d, "value": 44}`, version))
	r.get("teacher", result+"/versions?page_size=2")
}
