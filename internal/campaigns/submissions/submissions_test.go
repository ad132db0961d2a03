package submissions_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns/submissions"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestSubmitWithdrawApproveAndReturn(t *testing.T) {
	t.Parallel()
	for _, engine := range testenv.Engines(t) {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, engine)
			teacher := f.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.a.ID})
			officer := f.Token(t, auth.TokenSpec{Role: scope.Officer, Region: "North"})
			const correct = "result correct $C --student 1 --item pull_ups --value "
			for _, step := range []struct{ token, line, says string }{
				{officer, "submission approve $C --school A", "no submission that waits"},
				{teacher, "submission submit $C --dry-run", "A is in progress"},
				{teacher, correct + "9", ""},
				{teacher, "submission submit $C", "A is submitted in campaign 1 (submission 1)\nenrolled: 3, finished: 3, results: 24"},
				{teacher, "submission submit $C", "(submission 1)"},
				{teacher, "submission approve $C", "may not make this call"},
				{teacher, "submission withdraw $C", "A is in progress"},
				{teacher, "submission withdraw $C", "A is in progress"},
				{teacher, correct + "10", ""},
				{teacher, "submission submit $C", "(submission 2)"},
				{officer, "submission approve $C --school A --number 1", "latest submission is number 2, not 1"},
				{officer, "submission approve $C --school A --number 2", "A is approved"},
				{officer, "submission approve $C --school A", "A is approved"},
				{teacher, "submission submit $C", "A is approved"},
				{teacher, "submission withdraw $C", "ask your officer"},
				{teacher, correct + "11", "has submitted its results"},
				{officer, "submission return $C --school A --reason=", "reason: is required"},
				{officer, "submission return $C --school A --reason G000002-looks-wrong", "A is returned"},
				{officer, "submission return $C --school A --reason again", "A is returned"},
				{teacher, correct + "12", ""},
			} {
				stdout, stderr, exit := f.as(step.token, step.line)
				require.Contains(t, stdout+stderr, step.says, step.line)
				require.True(t, step.says != "" || exit == 0, stderr)
			}
			history := f.run("submission history $C --school A")
			assert.Equal(t, []string{"return 2", "approve 2", "submit 2", "withdraw 1", "submit 1"},
				regexp.MustCompile(`(return|approve|submit|withdraw) \d`).FindAllString(strings.Join(strings.Fields(history), " "), -1))

			audit, err := pb.NewAuditServiceClient(f.Conn(t, teacher)).ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{})
			require.NoError(t, err)
			var states []string
			for _, entry := range audit.GetEntries() {
				if entry.GetSubject() == "submission" {
					states = append(states, entry.GetChanges()[0].GetAfter())
				}
			}
			assert.Equal(t, []string{"returned", "approved", "submitted", "withdrawn", "submitted"}, states)

			views := []string{"submission history $C --school A", "submission list $C", "audit --school A"}
			for _, line := range views {
				require.Contains(t, f.run(line), "looks-wrong", line)
			}
			f.run("student erase --student 2 --yes")
			for _, line := range views {
				assert.NotContains(t, f.run(line), "looks-wrong", line)
			}
		})
	}
}

func TestCheckSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, "jobs")
	rows := []fitness.Enrolment{apptest.Boy(5), apptest.Boy(6), apptest.Boy(7), apptest.Boy(8)}
	for i, reading := range []fitness.Reading{
		{Status: fitness.Deferred},
		{Status: fitness.Exempt, Excuse: fitness.NewExcuse(fitness.ExcuseDetails{Reason: "asthma", Certificate: "7"})},
		{Status: fitness.Exempt, Excuse: fitness.NewExcuse(fitness.ExcuseDetails{Certificate: "8", ApprovedBy: "Ms Wang"})},
	} {
		reading.Item = apptest.Item("run_1000m")
		rows[i].Readings = []fitness.Reading{reading}
		for _, other := range apptest.Boy(0).Readings {
			if other.Item != reading.Item {
				rows[i].Readings = append(rows[i].Readings, other)
			}
		}
	}
	rows[3].Readings = nil
	f.Import(t, f.campaign, f.a, rows...)
	_, err := pb.NewTransferServiceClient(f.Admin).RequestTransfers(t.Context(), &pb.RequestTransfersRequest{
		CampaignId: int32(f.campaign), SchoolId: int32(f.a.ID), Students: []*pb.RequestedStudent{{NationalNo: "G000004", Name: "Student 4"}},
	})
	require.NoError(t, err)
	file := f.file("late.csv", "student_no,name,sex,grade,class,pull_ups\nG9,Late,M,8,1,5\n")
	for _, flags := range []string{"--school A", "--school A --dry-run", "--school B"} {
		f.run("import " + file + " $C --detach " + flags)
	}

	for _, call := range []string{"preview", "submit", "repeat"} {
		submit := f.Submissions.Submit
		if call == "preview" {
			submit = f.Submissions.Preview
		}
		status, check, err := submit(t.Context(), system, f.request(f.a))
		require.NoError(t, err)
		assert.Equal(t, call != "preview", status.Submission.State.HandedIn())
		assert.Equal(t, []int64{7, 5, 48, 1, 1, 1}, []int64{check.Enrolled, check.Finished, check.Results, check.Missing, check.Deferred, check.Undocumented}, call)
		assert.Equal(t, []int{1, 1}, []int{check.PendingTransfers, check.RunningImports})
		var gaps []string
		for _, gap := range check.Gaps {
			gaps = append(gaps, fmt.Sprint(gap.Name, ": ", len(gap.Missing), len(gap.Deferred), len(gap.Undocumented)))
		}
		assert.Equal(t, []string{"Student 5: 0 1 0", "Student 6: 0 0 1", "Student 8: 8 0 0"}, gaps)
		assert.Contains(t, check.Items, fitness.ItemProgress{Item: check.Gaps[0].Deferred[0], Expected: 7, Recorded: 5})
	}
}

func TestCheckListsOnlyTheFirstStudents(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	rows := make([]fitness.Enrolment, 2*submissions.MaxGaps+1)
	for i := range rows {
		rows[i] = apptest.Boy(5000 - i)
		rows[i].Readings = nil
	}
	f.Import(t, f.campaign, f.b, rows...)
	_, check, err := f.Submissions.Preview(t.Context(), system, f.request(f.b))
	require.NoError(t, err)
	assert.Equal(t, []any{int64(len(rows)), submissions.MaxGaps, true, "G004000"}, []any{check.Missing, len(check.Gaps), check.Truncated, check.Gaps[0].Number()})
}

func TestSubmissionThatStoppedHalfwayIsFinished(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, "submissions")
	for _, school := range []fitness.School{f.a, f.b} {
		_, err := f.Catalog.ChangeSubmission(t.Context(), f.campaign, school.ID, func(s *fitness.Submission, _ []store.Job) error {
			s.State, s.Number, s.Step, s.Actor = fitness.SubmissionClosing, 1, 1, "teacher"
			return nil
		})
		require.NoError(t, err)
	}
	assert.Contains(t, f.run("submission list $C --school A"), "in progress")
	f.refuses("submission approve $C --school A --number 1", "no submission that waits")

	assert.Contains(t, f.run("submission submit $C --school A"), "is submitted in campaign 1 (submission 1)")
	go f.Submissions.Run(t.Context())
	require.Eventually(t, func() bool { return f.state(f.b) == fitness.SubmissionSubmitted }, time.Minute, 10*time.Millisecond)
	assert.Regexp(t, `submit +1 +1 +8 +teacher`, f.run("submission history $C --school B"))
}

func TestAnotherServerLearnsOfEachStepAtOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	other, version := ledger.New(f.Catalog, f.Router), int64(1)
	write := func(requestID string, version int64) error {
		outcomes, err := other.WriteResults(t.Context(), ledger.Request{Scope: system, Campaign: f.campaign, ID: requestID}, []ledger.ResultWrite{{
			Student: 1, Version: version, Reading: fitness.Reading{Item: apptest.Item("pull_ups"), Status: fitness.Measured, Value: fitness.Hundredths(version * 100)},
		}})
		require.NoError(t, err)
		return outcomes[0].Err
	}
	for round := range 3 {
		require.NoError(t, write(fmt.Sprint(round), version))
		f.run("submission submit $C --school A")
		f.run("submission submit $C --school B")
		assert.NoError(t, write(fmt.Sprint(round), version), "a retry gets its first outcome")
		version++
		assert.Equal(t, fitness.ReasonSchoolSubmitted, apperr.ReasonOf(write("", version)))
		f.run("submission withdraw $C --school A")
	}
}

func TestSpotCheckIsNotSubmitted(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	check, err := f.Catalog.AddCampaign(t.Context(), fitness.Campaign{
		Name: "Check", Date: 20251101, SpotCheckOf: f.campaign, WriteRules: fitness.WriteRules{Standard: fitness.DefaultStandard().Ref},
	}, fitness.Audit{})
	require.NoError(t, err)
	f.campaign = check.ID
	f.refuses("submission submit $C --school A", "is a spot check")
	f.refuses("submission list $C", "is a spot check")
}
