package server_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

const outOfScope = apperr.ReasonOutOfScope

func TestListsAndExportsHaveExactlyTheCallersStudents(t *testing.T) {
	t.Parallel()
	for _, engine := range testenv.Engines(t) {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			f := newRolesFixture(t, engine)
			for token, want := range map[string][]int{f.officer: {1, 4, 7, 10, 2, 5, 8, 11}, f.classTeacher: {1, 4}} {
				for _, path := range []string{
					"/v1/students?name=", "/v1/students?name=dent", "/v1/campaigns/1/scorecards?search=", "/v1/campaigns/1/results?item=height",
				} {
					assert.Equal(t, want, f.students(token, path), path)
				}
				assert.Equal(t, want, f.exported(token))
			}
			assert.Len(t, f.students(f.officer, "/v1/campaigns/1/results?grade=8"), 8*10, "eight results, the BMI and the total")
			assert.Equal(t, []int{2, 5, 8, 11}, f.exported(f.officer, "--school", "B"))
			assert.Equal(t, []int{1, 4}, f.exported(f.classTeacher, "--school", "A"))
			assert.Empty(t, f.students(f.classTeacher, "/v1/students?national_no=G000007"))
			assert.NotContains(t, f.call(f.classTeacher, "GET /v1/campaigns/1/classes", "", `"1"`), `"2"`)

			for _, student := range []fitness.StudentID{2, 3, 4, 7} {
				_, err := f.Ledger.RemoveScorecard(t.Context(), ledger.Request{Scope: scope.System("test"), Campaign: f.campaign}, student, 1)
				require.NoError(t, err)
			}
			require.NoError(t, f.Ledger.AwaitDelivery(t.Context(), f.campaign, store.CampaignView))
			assert.Equal(t, []int{4, 7, 2}, f.students(f.officer, "/v1/campaigns/1/removedScorecards?grade=8"))
			assert.Equal(t, []int{4}, f.students(f.classTeacher, "/v1/campaigns/1/removedScorecards?grade=8"))
		})
	}
}

func TestAClassTeacherCannotTakeOrGiveAwayAStudent(t *testing.T) {
	t.Parallel()
	f := newRolesFixture(t, testenv.Engines(t)[0])
	spring, nextYear := f.Campaign(t, "2025-04-15"), f.Campaign(t, "2025-10-15")
	enrol := func(token string, campaign fitness.CampaignID, student, grade int, class, want string) {
		t.Helper()
		f.call(token, fmt.Sprintf("POST /v1/campaigns/%d/scorecards", campaign),
			fmt.Sprintf(`{"student_id": %d, "placement": {"grade": %d, "class_name": %q, "sex": "SEX_MALE"}}`, student, grade, class), want)
	}
	teacher := f.classTeacher

	f.call(teacher, "PATCH /v1/campaigns/1/scorecards/1", `{"revision": 1, "class_name": "2", "student_name": "Moved"}`, outOfScope)
	f.call(teacher, "PATCH /v1/campaigns/1/scorecards/7", `{"revision": 1, "class_name": "1"}`, outOfScope)
	f.call(teacher, "GET /v1/students/1", "", "Student 1")
	f.call(teacher, "PATCH /v1/campaigns/1/scorecards/1", `{"revision": 1, "school_id": 1, "student_name": "Renamed"}`, "Renamed")
	f.call(teacher, "PATCH /v1/students/1", `{"school_id": 2}`, outOfScope)
	enrol(teacher, spring, 7, 8, "1", outOfScope)
	enrol(teacher, spring, 1, 8, "2", outOfScope)
	enrol(teacher, spring, 1, 8, "1", "")
	f.call(f.officer, "DELETE /v1/campaigns/1/scorecards/10?revision=1", "", "")
	enrol(teacher, f.campaign, 10, 8, "1", outOfScope)

	f.call(teacher, "POST /v1/students", `{"national_no": "N13", "name": "Newcomer"}`, "")
	f.call(teacher, "POST /v1/students", `{"national_no": "N13", "name": "Newcomer"}`, "holder_id")
	assert.NotContains(t, f.call(teacher, "POST /v1/students", `{"national_no": "G000007"}`, "outside your classes"), "Student 7")
	enrol(teacher, f.campaign, 13, 8, "1", "")
	f.call(teacher, "PATCH /v1/students/13", `{"name": "Corrected"}`, "Corrected")

	ninth := f.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.a.ID, Classes: []scope.Class{{Grade: 9, Name: "1"}}})
	enrol(ninth, spring, 4, 9, "1", outOfScope)
	enrol(ninth, nextYear, 7, 9, "1", outOfScope)
	enrol(ninth, nextYear, 4, 9, "1", "")
	require.NoError(t, f.Ledger.AwaitDelivery(t.Context(), nextYear, store.StudentView))
	assert.NotContains(t, f.call(ninth, "GET /v1/students/4/history", "", "2025-10-15"), "2024-10-15")

	enrol(f.officer, nextYear, 1, 9, "2", "")
	require.NoError(t, f.Ledger.AwaitDelivery(t.Context(), f.campaign, store.CampaignView))
	f.call(teacher, "PATCH /v1/students/1", `{"name": "Too late"}`, outOfScope)
	assert.Equal(t, []int{4, 13}, f.students(teacher, "/v1/students?name="))
}

func TestAnOutcomeIsReplayedOnlyWithinTheScope(t *testing.T) {
	t.Parallel()
	f := newRolesFixture(t, testenv.Engines(t)[0])
	const correction = `{"revision": 1, "grade": 9, "request_id": "same"}`
	teacher := f.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.a.ID})
	for _, c := range []struct{ first, second, request string }{
		{teacher, f.classTeacher, "PATCH /v1/campaigns/1/scorecards/7"},
		{f.Config.AdminToken, f.officer, "PATCH /v1/campaigns/1/scorecards/3"},
	} {
		outcome := f.call(c.first, c.request, correction, "")
		assert.NotContains(t, f.call(c.second, c.request, correction, outOfScope), "Student")
		assert.Equal(t, outcome, f.call(c.first, c.request, correction, ""))
	}
}

func TestAnOfficerTransfersAndMergesOnlyAmongTheirSchools(t *testing.T) {
	t.Parallel()
	f := newRolesFixture(t, testenv.Engines(t)[0])
	run := func(wantExit int, args ...string) string {
		t.Helper()
		stdout, stderr, exit := f.Command(t, f.officer, args...)
		require.Equal(t, wantExit, exit, "%v: %s", args, stderr)
		return stdout
	}
	limited := f.Token(t, auth.TokenSpec{Role: scope.Student, Student: 4, School: f.a.ID})

	run(0, "student", "transfer", "--student", "1", "--school", "B", "--campaign", "1", "--class", "3")
	assert.Equal(t, []int{1, 2, 5, 8, 11}, f.exported(f.officer, "--school", "B"))
	assert.Equal(t, []int{4, 7, 10, 1, 2, 5, 8, 11}, f.exported(f.officer))
	run(1, "student", "transfer", "--student", "3", "--school", "B", "--campaign", "1")

	// The officer has student 6, but not their scorecard.
	f.MustRun(t, "student", "transfer", "--student", "6", "--school", "A")
	run(1, "student", "transfer", "--student", "6", "--school", "B", "--campaign", "1")
	run(0, "transfer", "request", "--campaign", "1", "--school", "A", "--national-no", "G000006", "--name", "Student 6")
	run(1, "transfer", "confirm", "2")
	f.call(f.officer, "GET /v1/campaigns/1/scorecards/6", "", outOfScope)
	f.MustRun(t, "transfer", "request", "--campaign", "1", "--school", "C", "--national-no", "G000005", "--name", "Student 5")
	run(0, "transfer", "confirm", "3")
	assert.Regexp(t, `^ID.*\n3 .*\n2 .*\n1 .*\n$`, run(0, "transfer", "list"))

	run(1, "student", "merge", "--student", "6", "--into", "2", "--keep", "into")
	run(0, "student", "merge", "--student", "4", "--into", "2", "--keep", "into")
	require.NoError(t, f.Ledger.AwaitDelivery(t.Context(), f.campaign, store.StudentView))
	// The link is for school A, and the remaining student's scorecard is at B.
	f.call(limited, "GET /v1/campaigns/1/scorecards/2", "", outOfScope)
	f.call(limited, "GET /v1/students/me/history", "", outOfScope)
}

func TestSeveralGrantsAreNotCombined(t *testing.T) {
	t.Parallel()
	f, ctx := newRolesFixture(t, testenv.Engines(t)[0]), t.Context()
	person, err := scope.New("test",
		scope.Grant{Role: scope.Analyst}, scope.Grant{Role: scope.Guardian, Student: 3}, scope.Grant{Role: scope.Guardian, Student: 7},
		scope.Grant{Role: scope.Teacher, School: f.a.ID, Classes: []scope.Class{{Grade: 8, Name: "1"}}}, scope.Grant{Role: scope.Teacher, School: f.b.ID})
	require.NoError(t, err)

	want := []fitness.StudentID{1, 4, 2, 5, 8, 11}
	cards, err := f.Ledger.Scorecards(ctx, person, ledger.CampaignQuery{CampaignFilter: store.CampaignFilter{Campaign: f.campaign}, Limit: 20}, 0)
	require.NoError(t, err)
	assert.Equal(t, want, lists.Map(cards, func(card fitness.Scorecard) fitness.StudentID { return card.ID.Student() }))
	found, err := f.Students.Students(ctx, person, fitness.Student{}, 0, 0, 20)
	require.NoError(t, err)
	assert.Equal(t, want, lists.Map(found, func(s fitness.Student) fitness.StudentID { return s.ID }))

	rename := students.StudentChange{Name: ledger.Optional[string]{Value: "Renamed", Set: true}}
	for student, want := range map[fitness.StudentID][2]string{
		1: {}, 2: {}, 3: {"", outOfScope}, 7: {"", outOfScope}, 6: {outOfScope, outOfScope}, 10: {outOfScope, outOfScope},
	} {
		_, readErr := f.Students.History(ctx, person, ledger.HistoryQuery{Student: student, Limit: 5})
		_, writeErr := f.Students.ChangeStudent(ctx, person, student, rename)
		got := [2]string{apperr.ReasonOf(readErr), apperr.ReasonOf(writeErr)}
		assert.Equal(t, want, got, "student %d", student)
	}

	// A class's teacher cannot take a student of that class to a school that they have the whole of.
	_, err = f.Students.ChangeStudent(ctx, person, 1, students.StudentChange{School: ledger.Optional[fitness.SchoolID]{Value: f.b.ID, Set: true}})
	assert.Equal(t, outOfScope, apperr.ReasonOf(err))
	_, err = f.Students.CorrectScorecard(ctx, ledger.Request{Scope: person, Campaign: f.campaign},
		ledger.ScorecardCorrection{Student: 4, Revision: 1, School: ledger.Optional[fitness.SchoolID]{Value: f.b.ID, Set: true}})
	assert.Equal(t, outOfScope, apperr.ReasonOf(err))
	atB := apptest.Boy(1).Placement
	atB.School = f.b.ID
	_, err = f.Ledger.Enrol(ctx, ledger.Request{Scope: person, Campaign: f.Campaign(t, "2025-10-15")}, 1, atB)
	assert.Equal(t, outOfScope, apperr.ReasonOf(err))
}
