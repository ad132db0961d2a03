package upgrade_test

import (
	"maps"
	"slices"

	"github.com/stretchr/testify/require"
)

func (r *recorder) readEveryKindOfRecord() {
	for _, path := range []string{
		"/v1/schools", "/v1/students", "/v1/campaigns", "/v1/campaigns/2/changes", "/v1/campaigns/3/changes", "/v1/tokens",
		"/v1/items", "/v1/standards/club@1?include_definition=true", "/v1/shards", "/v1/status", "/v1/parked-events", "/v1/jobs",
		"/v1/campaigns/1/scorecards", "/v1/campaigns/3/scorecards", "/v1/campaigns/3/scorecards/1", "/v1/students/8/history",
		"/v1/results/" + r.resultWithHistory + "/versions",
		"/v1/imports/" + r.jobs["import"] + "/sheets", "/v1/imports/" + r.jobs["import"] + "/problems",
		"/v1/imports/" + r.jobs["import"] + "/errorWorkbook", "/v1/imports/" + r.jobs["failed import"] + "/problems",
		"/v1/backfills/" + r.jobs["backfill"] + "/problems", "/v1/jobs/" + r.jobs["reconciliation"] + "/differences",
		"/v1/campaigns/2/report?group_by=REPORT_DIMENSION_ITEM&include_distribution=true",
		"/v1/campaigns/3/completion?group_by=REPORT_DIMENSION_CLASS", "/v1/trend?item=plank",
	} {
		r.get("admin", path)
	}
	r.exportCampaigns()
	r.get("admin", "/v1/imports/"+r.jobs["import of an erased student"]+"/changes")
	r.recordRefusal("CAMPAIGN_LOCKED", "admin", "DELETE /v1/campaigns/2/scorecards/1?revision=1", "")
	r.readWhatWasRemoved()
	r.readAsEachRole()
}

// exportCampaigns reads every result from the shards.
func (r *recorder) exportCampaigns() {
	for _, campaign := range r.admin("GET /v1/campaigns", "").list("campaigns") {
		r.get("admin", "/v1/campaigns/"+campaign.text("id")+"/export")
	}
}

func (r *recorder) readWhatWasRemoved() {
	r.recordRefusal("STUDENT_NOT_FOUND", "admin", "GET /v1/students/6", "")
	r.recordRefusal("SCORECARD_NOT_FOUND", "admin", "GET /v1/campaigns/2/scorecards/6", "")
	r.recordRefusal("SCORECARD_NOT_FOUND", "admin", "GET /v1/campaigns/3/scorecards/12", "")
	r.recordRefusal("RESULT_NOT_FOUND", "admin", "GET "+r.deletedResult, "")
	r.expect(r.get("admin", r.deletedResult+"/versions").list("versions")[0], `{"result": {"status": "RESULT_STATUS_DELETED"}, "reason": "entry_error"}`)
}

func (r *recorder) readAsEachRole() {
	for _, caller := range slices.Sorted(maps.Keys(r.tokens)) {
		switch caller {
		case "expired":
			r.recordRefusal("TOKEN_EXPIRED", caller, "GET /v1/me", "")
		case "revoked":
			r.recordRefusal("TOKEN_REVOKED", caller, "GET /v1/me", "")
		default:
			r.get(caller, "/v1/me")
		}
	}
	r.get("issued admin", "/v1/tokens?role=ROLE_ADMIN")
	for _, caller := range []string{"analyst", "regional analyst", "teacher"} {
		r.get(caller, "/v1/schools")
		r.get(caller, "/v1/campaigns/2/report?group_by=REPORT_DIMENSION_SCHOOL")
	}
	r.get("student", "/v1/students/me/history")
	r.recordRefusal("ROLE_NOT_ALLOWED", "analyst", "GET /v1/students", "")
	r.recordRefusal("OUT_OF_SCOPE", "student", "GET /v1/students/2", "")
	r.recordRefusal("OUT_OF_SCOPE", "teacher", "GET /v1/campaigns/2/scorecards/10", "")
}

// readSecondPages records the second page of every list, using the token from the first page. A token depends on the
// filters and the caller's scope, so the calls cover every filter and every kind of scope.
func (r *recorder) readSecondPages() {
	admin, staff := []string{"admin"}, []string{"admin", "teacher"}
	district := []string{"admin", "officer", "head"}
	everyone := []string{"admin", "teacher", "analyst", "regional analyst"}
	const reportFilter = "filter.region=east&filter.school_id=1&filter.grade=5&filter.class_name=A&filter.sex=SEX_FEMALE"
	for _, list := range []struct {
		callers []string
		path    string
	}{
		{[]string{"admin", "analyst", "regional analyst"}, "/v1/schools"},
		{[]string{"admin", "regional analyst"}, "/v1/schools?region=east"},
		{staff, "/v1/students"},
		{staff, "/v1/students?school_id=1"},
		{append(staff, "student"), "/v1/students/1/history"},
		{append(everyone, "student"), "/v1/campaigns"},
		{admin, "/v1/campaigns/2/changes"},
		{everyone, "/v1/standards"},
		{admin, "/v1/tokens"},
		{admin, "/v1/tokens?role=ROLE_TEACHER&school_id=1"},
		{admin, "/v1/tokens?role=ROLE_STUDENT&student_id=1"},
		{staff, "/v1/results/" + r.resultWithHistory + "/versions"},
		{staff, "/v1/campaigns/3/results"},
		{staff, "/v1/campaigns/3/results?school_id=1&grade=5&class_name=A&item=plank"},
		{staff, "/v1/campaigns/3/scorecards"},
		{staff, "/v1/campaigns/3/scorecards?school_id=1&grade=5&class_name=A&completion=COMPLETION_COMPLETE&search=Li"},
		{staff, "/v1/campaigns/3/classes?school_id=1"},
		{[]string{"teacher"}, "/v1/campaigns/3/classes"},
		{staff, "/v1/jobs"},
		{staff, "/v1/jobs?kind=import&state=JOB_STATE_SUCCEEDED&campaign_id=3&school_id=1"},
		{staff, "/v1/imports/" + r.jobs["import"] + "/sheets"},
		{staff, "/v1/imports/" + r.jobs["import"] + "/problems"},
		{admin, "/v1/backfills/" + r.jobs["backfill"] + "/problems"},
		{admin, "/v1/jobs/" + r.jobs["reconciliation"] + "/differences"},
		{admin, "/v1/parked-events"},
		{admin, "/v1/parked-events?campaign_id=4&shard=" + r.admin("GET /v1/parked-events", "").list("events")[0].text("shard")},
		{everyone, "/v1/campaigns/3/report?group_by=REPORT_DIMENSION_ITEM&include_distribution=true&" + reportFilter},
		{everyone, "/v1/campaigns/3/report?group_by=REPORT_DIMENSION_REGION&group_by=REPORT_DIMENSION_CLASS&group_by=REPORT_DIMENSION_SEX&item=plank"},
		{everyone, "/v1/campaigns/3/completion?group_by=REPORT_DIMENSION_CLASS&filter.region=east&filter.grade=5"},
		{[]string{"admin", "analyst", "regional analyst"}, "/v1/campaigns/3/ranking"},
		{[]string{"admin", "regional analyst"}, "/v1/campaigns/2/ranking?item=plank&metric=RANKING_METRIC_PASS_RATE&filter.region=east&filter.grade=5"},
		{district, "/v1/audit?student_id=18"},
		{district, "/v1/users"},
		{district, "/v1/invitations?include_closed=true"},
		{district, "/v1/transfers"},
		{district, "/v1/campaigns/8/excuses?school_id=4"},
		{district, "/v1/campaigns/8/failures?school_id=4"},
		{district, "/v1/campaigns/8/findings?school_id=4"},
		{district, "/v1/campaigns/8/leavers?school_id=4"},
		{district, "/v1/campaigns/8/removedScorecards?school_id=4"},
		{district, "/v1/campaigns/8/submissions/4/steps"},
		{district, "/v1/campaigns/10/graduationRecords?school_id=4"},
		{district, "/v1/imports/" + r.jobs["second import"] + "/changes"},
		{[]string{"officer"}, "/v1/campaigns/8/scorecards"},
		{[]string{"tutor"}, "/v1/campaigns/8/scorecards"},
		{[]string{"admin", "officer"}, "/v1/campaigns/8/submissions"},
		{admin, "/v1/campaigns/9/comparison"},
		{admin, "/v1/students:duplicates?school_id=6"},
		{admin, "/v1/reverts/" + r.jobs["revert"] + "/lines"},
		{admin, "/v1/jobs/" + r.jobs["promotion's dry run"] + "/roster-counts"},
		{admin, "/v1/imports/" + r.jobs["district's dry run"] + "/schools"},
		{admin, "/v1/imports/" + r.jobs["district's dry run"] + "/findings"},
	} {
		for _, caller := range list.callers {
			path := withParameter(list.path, "page_size=1")
			first := r.callUnrecorded(caller, "GET "+path, "").Response
			require.NotEmptyf(r.t, first.text("next_page_token"), "%s: %s: %v", caller, path, first)
			r.get(caller, path+"&page_token="+first.text("next_page_token"))
		}
	}
	r.expect(r.get("admin", r.replacedSnapshotPage).list("rows")[0], `{"group": {"school_code": "HILL"}, "figures": {"max": 110}}`)
}

// readWithConsistencyToken reads each view twice: without, and then with, the consistency token of an undelivered
// write.
func (r *recorder) readWithConsistencyToken() {
	for _, path := range []string{"/v1/campaigns/3/results?item=plank&page_size=1", "/v1/students/1/history"} {
		behind := r.get("teacher", path)
		require.NotEqual(r.t, behind, r.get("teacher", withParameter(path, "consistency_token="+r.consistencyToken)))
	}
}

// readResumedWork records the outcome of each pending job, and then the contents of the shards and their copies.
func (r *recorder) readResumedWork() {
	for _, job := range []struct{ purpose, details string }{
		{"pending erasure", `"erasure": {"student_id": 9, "scorecards": 2}`},
		{"queued reconciliation", `"reconcile": {"repair": true, "scorecards": "4", "found": "0"}`},
		{"pending rescore", `"rescore": {"scorecards": "6"}`},
		{"written import", `"import": {"rows_accepted": 2, "results_created": 4}`},
		{"half-written import", `"import": {"rows_accepted": 5, "rows_rejected": 3, "students_enrolled": 5, "results_created": 10, "results_unchanged": 0}`},
		{"half-written backfill", `"backfill": {"lines_applied": 5, "lines_unchanged": 0, "lines_in_conflict": 1}`},
		{"queued import", `"import": {"students_enrolled": 1, "results_created": 2, "results_changed": 1, "results_unchanged": 1}`},
		{"pending revert", `"revert": {"results_deleted": 10, "scorecards_withdrawn": 3}`},
		{"pending merge", `"merge": {"scorecards": 1, "results": 1}`},
		{"pending date correction", `"date_correction": {"scorecards": "10"}`},
		{"pending drain", `"progress": {"done": "512", "total": "512"}`},
	} {
		r.expect(r.get("admin", "/v1/jobs/"+r.jobs[job.purpose]), `{"state": "JOB_STATE_SUCCEEDED", `+job.details+`}`)
	}
	rebuild := r.get("admin", "/v1/jobs/"+r.jobs["pending rebuild"])
	r.expect(rebuild, `{"state": "JOB_STATE_SUCCEEDED", "progress": {"done": "11", "total": "11"}}`)
	delete(rebuild["rebuild"].(map[string]any), "scorecards") // it depends on how far the imports have got
	r.expect(r.get("admin", "/v1/parked-events"), `{"events": []}`)
	r.exportCampaigns()
	for _, path := range []string{
		"/v1/shards", "/v1/imports/" + r.jobs["half-written import"] + "/problems", "/v1/backfills/" + r.jobs["half-written backfill"] + "/problems",
		"/v1/campaigns/4/results?item=total", "/v1/campaigns/5/results?item=plank", "/v1/students/2/history", "/v1/trend?item=plank",
	} {
		r.get("admin", path)
	}
	// The drain has moved these outcomes to the other shard.
	for _, first := range r.retries[:3] {
		r.record(first.Caller, first.Request, string(first.Body))
	}
}
