package upgrade_test

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// The scenario's requests name these by id:
//
//	schools    1 NORTH and 2 HILL in the region "east", and 3 SOUTH in "west"
//	students   1-6 of NORTH, 7-9 of HILL, 10-11 of SOUTH, and from 12 those who are entered by hand
//	campaigns  1 national and backfilled, 2 locked, 3 rescored and written by hand,
//	           4 being rescored, 5 being imported, 6 being backfilled, 7 written during a move

const clubStandard = `name: club
version: %d
title: Club fitness badge
bonus_cap: 5
bands:
  - {name: gold, from: 80, level: excellent}
  - {name: silver, from: 50, level: pass}
  - {name: none, from: 0, level: fail}
stages: [{from: 5, to: 6}]
items:
  - {code: plank, name: Plank, unit: s, better: higher, min: 0, max: 900}
  - {code: slalom, name: Slalom, unit: s, better: lower, min: 8, max: 60}
groups:
  - sexes: [M, F]
    grades: [5, 6]
    weights: {plank: 60, slalom: 40}
    scores:
      plank: {100: %d, 75: 80, 50: 45}
      slalom: {100: 15, 75: 17.5, 50: 20}
    bonuses:
      plank: {2: 30}
`

const (
	fileHeader = "学籍号,姓名,性别,年级,班级,plank,slalom\n"
	northFile  = fileHeader + `G01,王芳,F,5,A,155,14.5
G02,Li Wei,M,5,A,105,17.25
G03,Li Na,F,5,A,85,19
G04,Li Jun,M,5,B,50,21
G05,Ann O'Neil,F,6,A,缺考,16
G06,Bo Erased,M,6,B,70,
`
	hillFile = fileHeader + `G07,Cy Hill,M,5,A,110,16
G08,Di Moved,F,5,A,60,18
G09,Ed Erasing,M,5,A,90,免测
`
	southFile = fileHeader + `G10,Fay South,F,5,A,47,19.5
G11,Gus South,M,5,A,130,15
`
	rowsToReject   = "G90,Too Long,M,5,A,9000,15\nG91,No Number,F,5,A,60,fast\nG92,No Sex,X,5,A,60,15\n"
	backfillHeader = "student_no,grade,sex,item,value,version,deleted\n"
)

func (r *recorder) storeFinishedWork() {
	r.addSecondShard()
	r.requireSuccess("rebalance", r.admin("POST /v1/shards:rebalance", "{}"))
	r.addSchoolsAndCampaigns()
	r.importRosters()
	r.issueTokens()
	r.admin("PATCH /v1/students/1", `{"local_no": "1"}`)
	r.admin("PATCH /v1/students/8", `{"school_id": 3}`)
	r.requireSuccess("erasure", r.admin("POST /v1/students/6:erase", "{}"))
	r.leaveErasureHalfway()

	r.admin("POST /v1/campaigns/2:lock", `{"reason": "reported"}`)
	r.admin("POST /v1/campaigns/2:reopen", `{"reason": "one more pupil"}`)
	r.admin("POST /v1/campaigns/2:lock", `{"reason": "reported again"}`)
	r.requireSuccess("rescore", r.admin("POST /v1/campaigns/3:rescore", `{"standard": "club@2", "reason": "new thresholds"}`))
	r.requireSuccess("spread", r.admin("POST /v1/campaigns/3:spread", `{"view_count": 2}`))
	r.writeByHand("admin")
	r.writeByHand("teacher")
	r.runJobsWithLists()
	r.storeAYear()
	r.parkEvents()
	r.replaceSnapshot()
}

// requireSuccess waits for a job to succeed, and saves its id under purpose.
func (r *recorder) requireSuccess(purpose string, job object) {
	r.t.Helper()
	job = r.awaitJob(job)
	require.Equal(r.t, "JOB_STATE_SUCCEEDED", job.text("state"), job)
	r.jobs[purpose] = job.text("id")
}

func (r *recorder) addSchoolsAndCampaigns() {
	r.admin("POST /v1/schools", `{"code": "NORTH", "name": "北方小学", "region": "east"}`)
	r.admin("POST /v1/schools", `{"code": "HILL", "name": "Hill School", "region": "east"}`)
	r.admin("POST /v1/schools", `{"code": "SOUTH", "name": "South School", "region": "west"}`)
	for version, bestPlank := range []int{120, 100} {
		r.admin("POST /v1/standards", encode(r.t, object{"definition": fmt.Sprintf(clubStandard, version+1, bestPlank)}))
	}
	r.admin("POST /v1/campaigns", `{"name": "National", "date": "2024-10-15"}`)
	for i, name := range []string{"Locked", "Rescored", "Rescoring", "Importing", "Backfilling"} {
		r.admin("POST /v1/campaigns", fmt.Sprintf(`{"name": %q, "date": "2025-%02d-10", "standard": "club@1"}`, name, 2*i+3))
	}
	r.admin("POST /v1/campaigns", `{"name": "Moving", "date": "2026-01-10", "standard": "club@1"}`)
}

func (r *recorder) importFile(caller string, campaign int, school, file string) object {
	r.t.Helper()
	return r.upload(r.tokens[caller], fmt.Sprintf("POST /v1/campaigns/%d/imports?run_time=RUN_TIME_FORM_SECONDS&school_code=%s", campaign, school), []byte(file))
}

func (r *recorder) importRosters() {
	r.requireSuccess("import of an erased student", r.importFile("admin", 2, "NORTH", northFile))
	for _, campaign := range []int{2, 3} {
		r.requireSuccess("roster", r.importFile("admin", campaign, "HILL", hillFile))
		r.requireSuccess("roster", r.importFile("admin", campaign, "SOUTH", southFile))
	}
	for _, campaign := range []int{3, 4} {
		r.requireSuccess("roster", r.importFile("admin", campaign, "NORTH", strings.ReplaceAll(northFile, ",85,", ",95,")))
	}
}

func (r *recorder) issueTokens() {
	for _, token := range []struct{ caller, request string }{
		{"issued admin", `{"role": "ROLE_ADMIN", "name": "Office"}`},
		{"analyst", `{"role": "ROLE_ANALYST", "name": "Province"}`},
		{"regional analyst", `{"role": "ROLE_ANALYST", "name": "East office", "region": "east"}`},
		{"teacher", `{"role": "ROLE_TEACHER", "name": "Ms Zhao", "school_id": 1, "ttl": "86400s"}`},
		{"student", `{"role": "ROLE_STUDENT", "student_id": 1}`},
		{"student's second", `{"role": "ROLE_STUDENT", "student_id": 1}`},
		{"expired", `{"role": "ROLE_TEACHER", "name": "Stand-in", "school_id": 1, "ttl": "1s"}`},
		{"revoked", `{"role": "ROLE_TEACHER", "name": "Mr Gone", "school_id": 1}`},
	} {
		issued := r.admin("POST /v1/tokens", token.request)
		r.tokens[token.caller] = issued.text("secret")
		if token.caller == "revoked" {
			r.admin("POST /v1/tokens/"+issued.text("id")+":revoke", "{}")
		}
	}
	r.await("a token to expire", func() bool { return r.callUnrecorded("expired", "GET /v1/me", "").Status == http.StatusUnauthorized })
}

func (r *recorder) runJobsWithLists() {
	// The file gives another value for a result that was corrected by hand, so one problem is of the kind "kept".
	result := r.admin("GET /v1/campaigns/3/scorecards/2", "").list("results")[0]
	r.admin("PATCH /v1/results/"+result.text("data_id"), fmt.Sprintf(`{"version": %s, "value": 106, "reason": "retake"}`, result.text("version")))
	r.resultWithHistory = result.text("data_id")
	book := r.workbook(fileHeader+"G02,Li Wei,M,5,A,105,17\n"+rowsToReject, fileHeader+"G03,Li Na,F,5,A,96,19\n", "Notes\n")
	r.requireSuccess("import", r.importFile("teacher", 3, "NORTH", book))
	r.requireSuccess("dry run", r.importFile("teacher", 3, "NORTH&dry_run=true&overwrite=true&grade=5&sex=SEX_MALE", book))
	r.jobs["failed import"] = r.awaitJob(r.importFile("teacher", 3, "NORTH", "no,header\n1,2\n")).text("id")

	r.requireSuccess("backfill", r.upload(r.tokens["admin"], "POST /v1/campaigns/1/backfills?school_code=NORTH", []byte(backfillHeader+`G01,4,F,height,141.5,3,
G01,4,F,weight,33,1,
G01,4,F,height,140,2,
G02,4,M,vital_capacity,2100,7,
G02,4,M,height,,2,true
G02,4,M,juggling,3,1,
G02,4,M,weight,heavy,1,
`)))
	r.requireSuccess("clean reconciliation", r.admin("POST /v1/campaigns/2:reconcile", "{}"))
	r.requireSuccess("rebuild", r.admin("POST /v1/destinations:rebuild", `{"campaign_id": 1, "full_speed": true}`))
}

// workbook returns an xlsx file with a sheet for each CSV text.
func (r *recorder) workbook(sheets ...string) string {
	book := excelize.NewFile()
	defer book.Close()
	for i, text := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		_, err := book.NewSheet(name)
		require.NoError(r.t, err)
		for row, line := range strings.Split(strings.TrimSpace(text), "\n") {
			require.NoError(r.t, book.SetSheetRow(name, fmt.Sprint("A", row+1), new(strings.Split(line, ","))))
		}
	}
	file, err := book.WriteToBuffer()
	require.NoError(r.t, err)
	return file.String()
}

// parkEvents makes the relay park the events of a write. It then runs a reconciliation, which finds the outdated
// copies.
func (r *recorder) parkEvents() {
	r.awaitDelivery()
	r.restartPaused()
	r.admin("POST /v1/campaigns/4/results", `{"student_id": 7, "item": "plank", "value": 77, "placement": {"grade": 5, "sex": "SEX_MALE"}}`)
	// The relay parks an event whose scorecard count is wrong. The count is restored below, so that the event can be
	// replayed.
	for _, shard := range []string{"shard", "second"} {
		r.databases[shard].exec("UPDATE outbox SET cards = cards + 1")
	}
	r.resumeLeases()
	r.awaitDelivery()
	for _, shard := range []string{"shard", "second"} {
		r.databases[shard].exec("UPDATE parked_events SET cards = cards - 1")
	}
	r.requireSuccess("reconciliation", r.admin("POST /v1/campaigns/4:reconcile", "{}"))
}

// replaceSnapshot publishes a snapshot of each campaign. Campaign 3 also keeps a replaced snapshot.
func (r *recorder) replaceSnapshot() {
	for _, campaign := range []int{1, 2, 3, 4, 8} {
		r.admin(fmt.Sprintf("POST /v1/campaigns/%d/report:refresh", campaign), "{}")
	}
	r.dropReplacedSnapshots()
	const report = "/v1/campaigns/3/report?group_by=REPORT_DIMENSION_SCHOOL&item=plank&page_size=1"
	r.replacedSnapshotPage = report + "&page_token=" + r.admin("GET "+report, "").text("next_page_token")
	r.requireSuccess("roster", r.importFile("admin", 3, "HILL", fileHeader+"G07,Cy Hill,M,5,A,175,16\n"))
	r.admin("POST /v1/campaigns/3/report:refresh", "{}")
}

// dropReplacedSnapshots keeps the fixture small. It expires the replaced snapshots, and restarts the server, which
// drops them.
func (r *recorder) dropReplacedSnapshots() {
	r.databases["catalog"].exec("UPDATE report_snapshots SET retired_at = 1 WHERE retired_at > 0")
	r.start()
	r.await("replaced snapshots to be dropped", func() bool {
		stored := r.databases["clickhouse"].lastColumn(`SELECT name FROM system.tables WHERE database = currentDatabase() AND match(name, '^snapshot_[0-9_]+$')`)
		return len(stored) == len(r.databases["catalog"].lastColumn("SELECT 1 FROM report_snapshots WHERE retired_at = 0"))
	})
}
