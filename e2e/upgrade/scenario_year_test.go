package upgrade_test

import (
	"fmt"
	"strings"
)

// This part of the scenario stores what a district does in a year. Its requests name these by id:
//
//	schools    4 LAKE and 5 RIVER in the region "coast", 6 FIELD, which moves from "coast" to "plain", and 7, which is hidden
//	students   18-27 of LAKE, 28-31 of RIVER, and 32-36 of FIELD
//	campaigns  8 the year, 9 its spot check, 10 the next year, 11 hidden

const (
	// The unknown header needs a column mapping.
	lakeFile = `学籍号,姓名,性别,年级,班级,hold,slalom
L01,陈静,F,5,A,120,15
L02,Retaker,M,5,A,20,45
L03,Exempt,F,5,A,免测,免测
L04,Leaver,M,5,A,80,18
L05,Removed,F,5,B,70,19
L06,Twice,M,5,B,60,
L07,Twice,M,5,B,,17
L08,Failing,F,6,A,缓测,40
L09,Leaver Too,M,6,A,75,18
L10,Removed Too,F,6,A,缓测,16
`
	riverFile = fileHeader + `R01,Mover,M,5,A,95,17
R02,Asked For,F,5,A,65,18
R03,Double,F,6,A,85,
R04,Double,F,6,A,,16
`
	fieldFile = fileHeader + `F01,Fern,F,5,A,100,15
F02,Flint,M,6,A,45,22
F03,Same,F,5,B,60,20
F04,Same,F,5,B,61,19
F05,Same,F,5,B,62,18
`
	districtFile = "学校," + fileHeader + "RIVER,R02,Asked For,F,5,A,800,18\nFIELD,F01,Fern,F,5,A,100,55\n"
)

func (r *recorder) storeAYear() {
	r.addDistrict()
	r.requireSuccess("mapped import", r.importFile("admin", 8, "LAKE&mapping=F%3Dplank", lakeFile))
	r.requireSuccess("roster", r.importFile("admin", 8, "RIVER", riverFile))
	r.requireSuccess("roster", r.importFile("admin", 8, "FIELD", fieldFile))
	r.addPeople()
	r.correctFiles()
	r.correctStudents()
	r.correctDistrict()
	r.requireSuccess("spot check", r.rosterJob(`{"name": "Check", "date": "2024-12-01", "spot_check_of_id": 8, "sample": {"size": 2, "seed": 7}}`))
	r.requireSuccess("retests", r.importFile("admin", 9, "LAKE", fileHeader+"L01,陈静,F,5,A,118,15\n"))
	r.requireSuccess("spot check's import", r.importFile("admin", 9, "FIELD", strings.ReplaceAll(fieldFile, ",45,", ",40,")))
	const promotion = `{"name": "Next", "date": "2025-11-12", "promote_from_id": 8, "dry_run": %t}`
	r.requireSuccess("promotion's dry run", r.rosterJob(fmt.Sprintf(promotion, true)))
	r.requireSuccess("promotion", r.rosterJob(fmt.Sprintf(promotion, false)))
	r.admin("POST /v1/campaigns", `{"name": "Hidden", "date": "2025-01-01"}`)
	r.admin("DELETE /v1/campaigns/11", "")
	r.submitSchools()
	r.as("guardian", "GET /v1/students/18/history", "")
	r.as("head", "GET /v1/campaigns/8/export", "")
	r.await("the reads to be logged", func() bool { return len(r.databases["catalog"].lastColumn("SELECT 1 FROM read_log")) > 1 })
}

const createYear = `{"name": "Year", "date": "2024-11-10", "standard": "club@1", "deadline": "2024-12-31", "request_id": "year"}`

func (r *recorder) addDistrict() {
	r.admin("POST /v1/regions", `{"name": "province"}`)
	r.admin("POST /v1/regions", `{"name": "coast", "parent": "province"}`)
	r.admin("POST /v1/regions", `{"name": "flats", "parent": "province"}`)
	for _, code := range []string{"LAKE", "RIVER", "FIELD", "CLOSED"} {
		r.admin("POST /v1/schools", fmt.Sprintf(`{"code": %q, "region": "coast", "request_id": %[1]q}`, code))
	}
	r.admin("POST /v1/campaigns", createYear)
}

// correctFiles sends a file that confirms most values, and then a wrong one, which it reverts.
func (r *recorder) correctFiles() {
	r.requireSuccess("second import", r.importFile("head", 8, "LAKE&request_id=second", strings.ReplaceAll(lakeFile, ",120,15", ",125,14")))
	wrongFile := strings.NewReplacer(",95,17", ",59,27", "Asked For", "Misspelt").Replace(riverFile)
	r.requireSuccess("reverted import", r.importFile("officer", 8, "RIVER", wrongFile))
	r.requireSuccess("revert", r.as("officer", "POST /v1/jobs/"+r.jobs["reverted import"]+":revert", "{}"))
	r.requireSuccess("retakes", r.importFile("head", 8, "LAKE&retake=true", fileHeader+"L02,Retaker,M,5,A,50,45\n"))
	r.requireSuccess("district's dry run", r.upload(r.tokens["officer"], "POST /v1/campaigns/8/imports?all_schools=true&dry_run=true&run_time=RUN_TIME_FORM_SECONDS", []byte(districtFile)))
}

func (r *recorder) correctStudents() {
	scorecard := func(student int) (path, revision string) {
		path = fmt.Sprint("/v1/campaigns/8/scorecards/", student)
		return path, r.admin("GET "+path, "").text("revision")
	}
	path, revision := scorecard(20)
	r.write("tutor", "POST "+path+":markUntested", `{"revision": `+revision+`, "status": "RESULT_STATUS_EXEMPT", "items": ["plank"],
		"excuse": {"reason": "骨折", "certificate": "C-17", "approved_by": "The nurse"}}`, "C-17", "C-18")
	for _, student := range []int{21, 26} {
		path, revision = scorecard(student)
		r.write("head", "POST "+path+":markLeaver", `{"revision": `+revision+`}`, `"revision": `, `"revision": 9`)
	}
	for _, student := range []int{22, 27} {
		path, revision = scorecard(student)
		r.as("head", "DELETE "+path+"?revision="+revision, "")
	}
	r.requireSuccess("merge", r.as("head", "POST /v1/students/24:merge", `{"into_student_id": 23}`))

	requested := r.as("head", "POST /v1/transfers", `{"campaign_id": 8, "school_id": 4, "students": [
		{"national_no": "R01", "name": "Mover", "class_name": "B"}, {"national_no": "R02", "name": "Asked For"}
	]}`)
	r.as("officer", "POST /v1/transfers:confirm", `{"transfer_ids": [`+requested.list("outcomes")[0].text("transfer.id")+`]}`)
}

func (r *recorder) correctDistrict() {
	r.requireSuccess("date correction", r.correctDate(8, "2024-10-30"))
	r.requireSuccess("region correction", r.admin("POST /v1/schools/6:correctRegion", `{"region": "flats", "all_campaigns": true}`))
	r.requireSuccess("region rename", r.admin("POST /v1/regions:rename", `{"region": "flats", "new_name": "plain"}`))
	r.admin("DELETE /v1/schools/7", "")
}

// correctDate returns the job that gives a campaign's scorecards their new date.
func (r *recorder) correctDate(campaign int, date string) object {
	r.t.Helper()
	corrected := r.admin(fmt.Sprint("PATCH /v1/campaigns/", campaign), encode(r.t, object{"date": date, "reason": "wrong month"}))
	return object{"id": corrected.text("date_job_id")}
}

// rosterJob creates a campaign from another, and returns the job that fills its rosters.
func (r *recorder) rosterJob(request string) object {
	r.t.Helper()
	return object{"id": r.admin("POST /v1/campaigns", request).text("roster_job_id")}
}

// submitSchools leaves LAKE approved after a return, and FIELD returned.
func (r *recorder) submitSchools() {
	const lake, field = "POST /v1/campaigns/8/submissions/4", "POST /v1/campaigns/8/submissions/6"
	r.as("head", lake+":submit", "{}")
	r.as("officer", lake+":return", `{"number": 1, "reason": "check class B"}`)
	r.as("head", lake+":submit", `{"reason": "checked"}`)
	r.as("officer", lake+":approve", `{"number": 2}`)
	r.admin(field+":submit", "{}")
	r.admin(field+":return", `{"number": 1, "reason": "too few"}`)
}

func (r *recorder) readTheYear() {
	for _, path := range []string{
		"/v1/regions", "/v1/schools?show_hidden=true", "/v1/campaigns?show_hidden=true", "/v1/schools/4/columnMappings",
		"/v1/audit?student_id=18", "/v1/audit?student_id=23", "/v1/audit?job_id=" + r.jobs["revert"],
		"/v1/imports/" + r.jobs["second import"] + "/changes", "/v1/reverts/" + r.jobs["revert"] + "/lines",
		"/v1/campaigns/8/scorecards", "/v1/campaigns/8/excuses?school_id=4", "/v1/campaigns/8/failures?school_id=4",
		"/v1/campaigns/8/leavers?school_id=4", "/v1/campaigns/8/removedScorecards?school_id=4", "/v1/students/24", "/v1/transfers",
		"/v1/campaigns/8/submissions?region=province", "/v1/campaigns/8/submissions/4/steps", "/v1/campaigns/8/summary",
		"/v1/campaigns/9/comparison", "/v1/campaigns/10/graduationRecords?school_id=4",
	} {
		r.get("admin", path)
	}
	r.expect(r.record("admin", "POST /v1/campaigns", createYear), `{"id": 8}`)
	r.recordRefusal("SCHOOL_SUBMITTED", "head", "DELETE /v1/campaigns/8/scorecards/25?revision=2", "")
}
