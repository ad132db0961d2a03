package students_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestACorrectionOfAStudentReachesEverything(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newIdentityFixture(t, engine)
		f.MustRun(t, "campaign", "lock", "--campaign", "1")
		_, stderr, exit := f.Command(t, f.teacher, "student", "update", "--student", "1", "--name", "李明", "--national-no", "ｇ７７")
		require.Zero(t, exit, stderr)
		f.requireEverywhere(t, 1, "李明", "Student 1")
		f.requireEverywhere(t, 1, "G77", "G000001")
		for _, number := range []string{"Ｇ７７", "g000001"} {
			stale := t.TempDir() + "/stale.csv"
			require.NoError(t, os.WriteFile(stale, []byte("grade,class,student_no,name,sex,pull_ups\n8,1,"+number+",Student 1,M,12\n"), 0o600))
			f.MustRun(t, "import", stale, "--campaign", "2", "--school", "S1")
			f.requireEverywhere(t, 1, "李明", "Student 1")
		}
		student := f.student(t, 1)
		assert.Equal(t, []bool{true, true, false}, []bool{student.NameByHand, student.NumberByHand, student.SchoolByHand})
		assert.Contains(t, f.MustRun(t, "reconcile", "--campaign", "1"), "no differences")
	})
}

func TestANameCorrectedInTheGridRenamesTheStudent(t *testing.T) {
	t.Parallel()
	f := newIdentityFixture(t, testenv.SQLite)
	f.MustRun(t, "campaign", "lock", "--campaign", "1")
	const path, rename = "/v1/campaigns/2/scorecards/1", `{"revision": 1, "student_name": "李明", "request_id": "r1"}`

	// A refused correction renames nobody.
	f.call(t, http.StatusConflict, "PATCH", path, `{"revision": 9, "student_name": "Stale"}`)
	f.call(t, http.StatusBadRequest, "PATCH", path, `{"revision": 1, "student_name": "Misplaced", "grade": 0}`)
	f.call(t, http.StatusBadRequest, "PATCH", "/v1/campaigns/1/scorecards/1", `{"revision": 1, "student_name": "Locked"}`)
	assert.Contains(t, f.call(t, http.StatusBadRequest, "PATCH", path, `{"revision": 1, "student_name": " "}`), "NAME_REQUIRED")
	assert.Contains(t, f.call(t, http.StatusBadRequest, "PATCH", "/v1/students/1", `{"name": ""}`), "NAME_REQUIRED")
	assert.Equal(t, "Student 1", f.student(t, 1).Name)

	first := f.call(t, http.StatusOK, "PATCH", path, rename)
	f.requireEverywhere(t, 1, "李明", "Student 1")
	assert.True(t, f.student(t, 1).NameByHand)
	require.NoError(t, f.Students.FinishIdentityUpdates(t.Context(), 0))

	// The revision in the answer is still current, and a late retry does not undo a later rename.
	f.call(t, http.StatusOK, "PATCH", path, `{"revision": 2, "student_name": "李敏"}`)
	assert.JSONEq(t, first, f.call(t, http.StatusOK, "PATCH", path, rename))
	assert.Contains(t, f.call(t, http.StatusBadRequest, "PATCH", path, `{"revision": 3, "student_name": "Reused", "request_id": "r1"}`), "REQUEST_ID_REUSED")
	f.requireEverywhere(t, 1, "李敏", "李明")
}

func TestAnOldSchoolCannotRenameAStudentWhoLeft(t *testing.T) {
	t.Parallel()
	f := newIdentityFixture(t, testenv.SQLite)
	f.School(t, "S2", "East")
	f.MustRun(t, "student", "transfer", "--student", "1", "--school", "S2")
	assert.True(t, f.student(t, 1).SchoolByHand)

	const path = "/v1/campaigns/1/scorecards/1"
	revision := f.card(t, 1, 1).Revision
	assert.Contains(t, f.call(t, http.StatusForbidden, "PATCH", path, fmt.Sprintf(`{"revision": %d, "student_name": "Other"}`, revision)), "STUDENT_LEFT_SCHOOL")
	f.call(t, http.StatusOK, "PATCH", path, fmt.Sprintf(`{"revision": %d, "student_name": "Student 1", "class_name": "2"}`, revision))
	assert.Equal(t, "Student 1", f.student(t, 1).Name)

	f.MustRun(t, "student", "update", "--student", "1", "--name", "李明")
	assert.Equal(t, "李明", f.card(t, 1, 1).Name)
}

func TestACorrectionSurvivesACrashBeforeItReachesTheScorecards(t *testing.T) {
	t.Parallel()
	f := newIdentityFixture(t, testenv.SQLite)
	f.MustRun(t, "campaign", "lock", "--campaign", "1")
	f.renameInCatalog(t, 1, "李明")
	assert.Contains(t, f.MustRun(t, "reconcile", "--campaign", "1"), "no differences", "a pending update is no difference")
	require.Equal(t, "Student 1", f.card(t, 1, 1).Name)

	f.Stop()
	f.Server = apptest.Start(t, f.Config)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		updates, err := f.Catalog.IdentityUpdates(t.Context(), 0, 1)
		require.NoError(c, err)
		require.Empty(c, updates)
	}, time.Minute, 50*time.Millisecond)
	f.requireEverywhere(t, 1, "李明", "Student 1")
}

func TestACorrectionNeverReachesAnErasedScorecard(t *testing.T) {
	t.Parallel()
	f := newIdentityFixture(t, testenv.SQLite)
	f.renameInCatalog(t, 1, "李明")
	readBeforeErasure := f.student(t, 1)
	f.MustRun(t, "student", "erase", "--student", "1", "--yes")
	require.NoError(t, f.Students.FinishIdentityUpdates(t.Context(), 0))
	card := f.card(t, 1, 1)
	card.ReplaceIdentity(&readBeforeErasure)
	assert.Equal(t, fitness.Erased, card.Presence)
	assert.Zero(t, card.Identity)
}

func TestATakenNumberNamesItsHolderOnlyWithinTheCallersScope(t *testing.T) {
	t.Parallel()
	f := newIdentityFixture(t, testenv.SQLite)
	f.Import(t, 2, f.School(t, "S2", "East"), apptest.Boy(3))

	refusal := f.call(t, http.StatusConflict, "PATCH", "/v1/students/1", `{"national_no": "g000002"}`)
	for _, want := range []string{"STUDENT_EXISTS", "holder_id", "Student 2", "student merge --student 1 --into 2"} {
		assert.Contains(t, refusal, want)
	}
	assert.Contains(t, f.call(t, http.StatusConflict, "POST", "/v1/students", `{"national_no": "Ｇ000002"}`), "Student 2")
	refusal = f.call(t, http.StatusConflict, "PATCH", "/v1/students/1", `{"national_no": "G000003"}`)
	assert.Contains(t, refusal, "another school")
	assert.NotRegexp(t, "holder_id|Student 3", refusal)

	_, err := f.Catalog.ChangeStudents(t.Context(), []fitness.StudentID{3}, func(s *fitness.Student) error { s.Withdrawn = true; return nil })
	require.NoError(t, err)
	f.call(t, http.StatusOK, "PATCH", "/v1/students/1", `{"national_no": "G000003"}`)
}

func TestErasureReachesARevertedImportAfterAPersonReusesItsNumber(t *testing.T) {
	t.Parallel()
	f := newIdentityFixture(t, testenv.SQLite)
	file := t.TempDir() + "/wrong.csv"
	require.NoError(t, os.WriteFile(file, []byte("national_no,name,sex,grade,height\nG7,Ann Lee,F,8,161\nG8,Student 1,M,8,162\n"), 0o600))
	f.MustRun(t, "import", file, "--campaign", fmt.Sprint(f.Campaign(t, "2026-10-15")), "--school", "S2")
	imports, err := pb.NewJobServiceClient(f.Admin).ListJobs(t.Context(), &pb.ListJobsRequest{})
	require.NoError(t, err)
	f.MustRun(t, "job", "revert", fmt.Sprint(imports.GetJobs()[0].GetId()))
	enrol := `{"student_id": 3, "placement": {"grade": 8, "sex": "SEX_FEMALE"}}`
	status, body := f.REST(t, f.Config.AdminToken, "POST", "/v1/campaigns/1/scorecards", enrol)
	require.Equal(t, http.StatusNotFound, status, "a student who is in no list cannot get a scorecard: %s", body)
	require.Contains(t, body, "STUDENT_NOT_FOUND")

	assert.Regexp(t, `"id": ?3\b`, f.call(t, http.StatusOK, "POST", "/v1/students", `{"national_no": "G7", "name": "Ann Lee"}`))
	assert.Contains(t, f.MustRun(t, "student", "list", "--school", "S1"), "Ann Lee")
	f.call(t, http.StatusOK, "POST", "/v1/campaigns/1/scorecards", enrol)
	f.call(t, http.StatusOK, "PATCH", "/v1/students/1", `{"national_no": "G8"}`)
	f.MustRun(t, "reconcile", "--all")

	require.Regexp(t, `Ann Lee.*161`, f.MustRun(t, "audit"))
	for _, id := range []string{"1", "3"} {
		f.MustRun(t, "student", "erase", "--student", id, "--yes")
	}
	assert.NotRegexp(t, `Ann Lee|Student 1|\b(G7|G8|161|162)\b`, f.MustRun(t, "audit"))
}

func TestReconciliationRepairsAWrongIdentityAndKeepsAnOldCorrection(t *testing.T) {
	t.Parallel()
	f := newIdentityFixture(t, testenv.SQLite)
	f.renameOnScorecard(t, 2, 1, "李明", fitness.ByHand)
	f.renameOnScorecard(t, 2, 2, "Damaged", fitness.ByImport)
	f.Import(t, 2, f.school, apptest.Boy(1))
	require.Equal(t, "李明", f.card(t, 2, 1).Name, "an upload keeps the correction")

	stdout, _, exit := f.Command(t, f.Config.AdminToken, "reconcile", "--campaign", "2")
	assert.NotZero(t, exit)
	assert.Regexp(t, `shard +identity +2 +2`, stdout)
	assert.Contains(t, f.MustRun(t, "reconcile", "--campaign", "2", "--repair"), "2 differed, 0 left")
	f.requireEverywhere(t, 1, "李明", "Student 1")
	f.requireEverywhere(t, 2, "Student 2", "Damaged")
	assert.True(t, f.student(t, 1).NameByHand)
}

func TestNumbersOfFormat1AreNormalizedAndCollisionsSurvive(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newIdentityFixture(t, engine)
		require.NoError(t, f.Catalog.AddStudents(t.Context(), []*fitness.Student{
			{School: f.school.ID, Identity: fitness.Identity{NationalNo: "Ｇ９", LocalNo: "０９", Name: "Wide"}},
			{School: f.school.ID, Identity: fitness.Identity{NationalNo: "Ｇ000001", Name: "Collides"}},
		}))
		f.Students.RunNumberNormalizer(t.Context())
		assert.Equal(t, fitness.Identity{NationalNo: "G9", LocalNo: "09", Name: "Wide"}, f.student(t, 3).Identity)
		for _, number := range []string{"G9", "g9", "Ｇ９", "G\u200b9"} {
			assert.Contains(t, f.MustRun(t, "student", "list", "--national-no", number), "Wide")
		}
		assert.Regexp(t, `Student 1\n.*Collides`, f.MustRun(t, "student", "list", "--national-no", "Ｇ000001"))
		assert.Contains(t, f.call(t, http.StatusOK, "GET", "/v1/campaigns/1/scorecards?search="+url.QueryEscape("ｇ０００００２"), ""), "Student 2")

		f.MustRun(t, "student", "update", "--student", "4", "--name", "Renamed")
		assert.Regexp(t, `\n4 +Ｇ000001 +Renamed +1 +G000001 +Student 1 +same number$`, f.MustRun(t, "student", "duplicates", "--school", "S1"))
		f.MustRun(t, "student", "merge", "--student", "1", "--into", "4")
		assert.Equal(t, "G000001", f.student(t, 4).NationalNo)
	})
}

func TestStudentsAreFoundByNameAndAsLikelyDuplicates(t *testing.T) {
	t.Parallel()
	f := newIdentityFixture(t, testenv.SQLite)
	for _, body := range []string{
		`{"national_no": "G1", "name": "张三"}`, `{"national_no": "G1X", "name": "张 三"}`, `{"local_no": "7", "name": "张三"}`,
		`{"national_no": "G500", "name": "张三丰"}`,
	} {
		f.call(t, http.StatusOK, "POST", "/v1/students", body)
	}
	found := func(token string, args ...string) (ids []string) {
		stdout, stderr, exit := f.Command(t, token, append([]string{"student", "list"}, args...)...)
		require.Zero(t, exit, stderr)
		return regexp.MustCompile(`(?m)^\d+`).FindAllString(stdout, -1)
	}
	assert.Equal(t, []string{"3", "4", "5", "6"}, found(f.teacher, "--name", "张三"))
	assert.Equal(t, []string{"2"}, found(f.teacher, "--name", "DENT2"))
	assert.Equal(t, []string{"3", "5"}, found(f.Config.AdminToken, "--name", "张三"))

	var pairs []string
	for req := (&pb.ListDuplicateStudentsRequest{PageSize: 1}); len(pairs) == 0 || req.GetPageToken() != ""; {
		page, err := pb.NewStudentServiceClient(f.Conn(t, f.teacher)).ListDuplicateStudents(t.Context(), req)
		require.NoError(t, err)
		require.Len(t, page.GetDuplicates(), 1)
		d := page.GetDuplicates()[0]
		pairs, req.PageToken = append(pairs, fmt.Sprint(d.GetStudent().GetId(), d.GetOther().GetId(), d.GetReason())), page.GetNextPageToken()
	}
	assert.Equal(t, []string{"4 3 DUPLICATE_REASON_SIMILAR_NUMBER", "5 3 DUPLICATE_REASON_SAME_NAME", "5 4 DUPLICATE_REASON_SAME_NAME"}, pairs)
}

func TestTheCommandLineCorrectsAResult(t *testing.T) {
	t.Parallel()
	f := newIdentityFixture(t, testenv.SQLite)
	correct := []string{"result", "correct", "--campaign", "2", "--student", "1", "--item", "pull_ups"}
	for _, step := range [][2]string{
		{"--value=0", "8 -> 0 (version 2)"},
		{"--absent", "0 -> absent (version 3)"},
		{"--exempt", "absent -> exempt (version 4)"},
		{"--delete", "exempt -> deleted (version 5)"},
		{"--value=11", "blank -> 11 (version 6)"},
	} {
		assert.Equal(t, "Student 1, pull_ups: "+step[1], f.MustRun(t, append(correct, step[0])...))
	}
	_, stderr, exit := f.Command(t, f.teacher, append(correct, "--value=9000")...)
	assert.NotZero(t, exit)
	assert.Contains(t, stderr, "pull_ups")
	card := f.card(t, 2, 1)
	assert.EqualValues(t, 11_00, card.Result(apptest.Item("pull_ups")).Value)
}
