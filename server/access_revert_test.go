package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

// undoFixture is a campaign with things to undo: an import for each school, and a removed scorecard for each student.
type undoFixture struct {
	campaign fitness.CampaignID
	// reverts has a dry run of reverting each school's import.
	reverts map[fitness.SchoolID]*pb.Job
}

func newUndoFixture(t *testing.T, s *apptest.Server, schools ...fitness.School) undoFixture {
	t.Helper()
	u := undoFixture{s.Campaign(t, "2023-10-15"), map[fitness.SchoolID]*pb.Job{}}
	for _, school := range schools {
		u.reverts[school.ID] = u.importAndRevert(t, s, s.Config.AdminToken, school, school.Code+"1")
	}
	return u
}

// importAndRevert imports one student, and returns a dry run of reverting that import.
func (u undoFixture) importAndRevert(t *testing.T, s *apptest.Server, token string, school fitness.School, number string) *pb.Job {
	t.Helper()
	run := func(args ...string) string {
		stdout, stderr, exit := s.Command(t, token, args...)
		require.Zero(t, exit, stderr)
		return strings.TrimSpace(stdout)
	}
	path := filepath.Join(t.TempDir(), "class.csv")
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, "student_no,name,sex,grade,class,pull_ups\n%s,Pupil,M,8,1,5\n", number), 0o600))
	imported := run("import", path, "--campaign", fmt.Sprint(u.campaign), "--school", school.Code, "--detach")
	run("job", "watch", imported)
	run("job", "revert", imported, "--dry-run")
	page, err := pb.NewJobServiceClient(s.Admin).ListJobs(t.Context(), &pb.ListJobsRequest{Kind: "revert"})
	require.NoError(t, err)
	return page.GetJobs()[0]
}

// addValues removes the student from the campaign, and adds the values that requests to undo something need.
func (u undoFixture) addValues(t *testing.T, s *apptest.Server, class string, student testStudent) testStudent {
	t.Helper()
	request := ledger.Request{Scope: scope.System("test"), Campaign: u.campaign}
	card, err := s.Ledger.Enrol(t.Context(), request, student.student, fitness.Placement{Grade: 7, Class: class, Sex: fitness.Male})
	require.NoError(t, err)
	_, err = s.Ledger.RemoveScorecard(t.Context(), request, student.student, card.Revision)
	require.NoError(t, err)
	revert := u.reverts[student.school.ID]
	student.values["removed_campaign"], student.values["revert_job_id"], student.values["import_job_id"] = u.campaign, revert.GetId(), revert.GetRevert().GetImportJobId()
	return student
}
