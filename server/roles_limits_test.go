package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// run runs a command that must succeed, and returns its trimmed output.
func (f *rolesFixture) run(token string, args ...string) string {
	f.t.Helper()
	stdout, stderr, exit := f.Command(f.t, token, args...)
	require.Zero(f.t, exit, stderr)
	return strings.TrimSpace(stdout)
}

// upload imports rows into a campaign's school A, waits for the job, and returns its id.
func (f *rolesFixture) upload(token string, campaign any, rows string) string {
	f.t.Helper()
	path := filepath.Join(f.t.TempDir(), "class.csv")
	require.NoError(f.t, os.WriteFile(path, []byte("student_no,name,sex,grade,class,pull_ups\n"+rows), 0o600))
	job := f.run(token, "import", path, "--campaign", fmt.Sprint(campaign), "--school", "A", "--detach")
	f.call(token, "GET /v1/jobs/"+job+":watch", "", "JOB_STATE_SUCCEEDED")
	return job
}

func TestAClassTeachersRevertLeavesAloneAStudentWhoChangedClass(t *testing.T) {
	t.Parallel()
	f := newRolesFixture(t, testenv.SQLite)
	f.upload(f.officer, f.campaign, "G000013,Student 13,M,8,1,5\n")
	job := f.upload(f.classTeacher, f.campaign, "G000001,Moved,M,8,1,5\nG000004,Stayed,M,8,1,5\nG000013,Promoted,M,8,1,6\n")
	f.upload(f.officer, f.campaign, "G000001,,M,8,2,5\n")
	f.call(f.officer, "PATCH /v1/students/13", `{"name": "Secret"}`, "")
	f.upload(f.officer, f.Campaign(t, "2025-10-15"), "G000013,,M,9,2,5\n")

	lines := f.run(f.classTeacher, "job", "revert", job)
	assert.NotContains(t, lines, "Secret")
	f.call(f.officer, "GET /v1/students/4", "", "Student 4")
	f.call(f.officer, "GET /v1/students/1", "", "Moved")
}

func TestAClassTeacherUploadsAStudentWhoHasNoClass(t *testing.T) {
	t.Parallel()
	f := newRolesFixture(t, testenv.SQLite)
	f.call(f.officer, "POST /v1/students", `{"school_id": 1, "national_no": "G000013", "name": "New"}`, "")
	// This student's class is on a later roster, which an upload does not read.
	f.upload(f.officer, f.Campaign(t, "2025-10-15"), "G000014,Placed,M,9,2,5\n")

	f.upload(f.classTeacher, f.campaign, "G000013,New,M,8,1,5\nG000014,Placed,M,8,1,5\n")
	f.call(f.classTeacher, "GET /v1/students/13", "", "New")
	f.call(f.officer, fmt.Sprintf("GET /v1/campaigns/%d/scorecards/14", f.campaign), "", "SCORECARD_NOT_FOUND")
}

func TestTheAuditShowsAnOfficerNoAccessThatWasGivenElsewhere(t *testing.T) {
	t.Parallel()
	f := newRolesFixture(t, testenv.SQLite)
	admin := f.Config.AdminToken
	f.Token(t, auth.TokenSpec{Role: scope.Student, Student: 3, Region: "West"})
	f.call(admin, "POST /v1/invitations", `{"login": "parent", "grant": {"role": "ROLE_GUARDIAN", "student_id": 3}}`, "")
	f.call(admin, "PATCH /v1/students/3", fmt.Sprintf(`{"school_id": %d}`, f.a.ID), "")
	f.Token(t, auth.TokenSpec{Role: scope.Student, Student: 3, Region: "East"})
	f.Token(t, auth.TokenSpec{Role: scope.Student, Student: 3})

	entries := f.call(f.officer, "GET /v1/audit?student_id=3", "", "")
	assert.Equal(t, 2, strings.Count(entries, `"token"`), entries)
	assert.NotRegexp(t, "West|parent", entries)
}
