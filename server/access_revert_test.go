package server_test

import (
	"fmt"
	"os"
	"path/filepath"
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
		path := filepath.Join(t.TempDir(), "class.csv")
		require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, "student_no,name,sex,grade,pull_ups\n%s1,Pupil,M,8,5\n", school.Code), 0o600))
		imported := s.MustRun(t, "import", path, "--campaign", fmt.Sprint(u.campaign), "--school", school.Code, "--detach")
		s.MustRun(t, "job", "watch", imported)
		s.MustRun(t, "job", "revert", imported, "--dry-run")
		page, err := pb.NewJobServiceClient(s.Admin).ListJobs(t.Context(), &pb.ListJobsRequest{Kind: "revert"})
		require.NoError(t, err)
		u.reverts[school.ID] = page.GetJobs()[0]
	}
	return u
}

// addValues removes the student from the campaign, and adds the values that requests to undo something need.
func (u undoFixture) addValues(t *testing.T, s *apptest.Server, student testStudent) testStudent {
	t.Helper()
	request := ledger.Request{Scope: scope.System("test"), Campaign: u.campaign}
	card, err := s.Ledger.Enrol(t.Context(), request, student.student, fitness.Placement{Grade: 7, Sex: fitness.Male})
	require.NoError(t, err)
	_, err = s.Ledger.RemoveScorecard(t.Context(), request, student.student, card.Revision)
	require.NoError(t, err)
	revert := u.reverts[student.school.ID]
	student.values["removed_campaign"], student.values["revert_job_id"], student.values["import_job_id"] = u.campaign, revert.GetId(), revert.GetRevert().GetImportJobId()
	return student
}
