package board_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/reports"
	"github.com/fitledger/fitledger/internal/reports/board"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// newBoard returns a server whose campaign 1 has a school in each state. Only FAR is outside the North.
func newBoard(t *testing.T) *apptest.Server {
	t.Helper()
	s := apptest.New(t)
	require.Equal(t, "1", s.MustRun(t, "campaign", "create", "--name", "Autumn", "--date", "2025-10-15", "--deadline", "2025-12-31"))
	s.School(t, "EMPTY", "North")
	s.School(t, "FAR", "")
	s.School(t, "HIDDEN", "North")
	for i, code := range []string{"ROSTER", "BUSY", "SENT", "BACK", "DONE"} {
		rows := []fitness.Enrolment{apptest.Boy(10 * i), apptest.Boy(10*i + 1)}
		// The girl has only her height, and a result that her grade is not tested on.
		rows[1].Sex, rows[1].Readings = fitness.Female, []fitness.Reading{
			{Item: apptest.Item("height"), Status: fitness.Measured, Value: 160_00}, {Item: apptest.Item("rope_skipping"), Status: fitness.Measured, Value: 90_00},
		}
		if code == "ROSTER" {
			rows[0].Readings, rows[1].Readings = nil, rows[1].Readings[:1]
		}
		cards := s.Import(t, 1, s.School(t, code, "North"), rows...)
		if code == "ROSTER" { // a deleted result does not start a school
			outcomes, err := s.Ledger.WriteResults(t.Context(), ledger.Request{Scope: scope.System("test"), Campaign: 1}, []ledger.ResultWrite{
				{Student: cards[1].Student(), Version: 1, Reading: fitness.Reading{Item: apptest.Item("height"), Status: fitness.Deleted}},
			})
			require.NoError(t, apperr.First(err, outcomes[0].Err))
		}
	}
	_, err := s.Catalog.ChangeSchool(t.Context(), 3, func(school *fitness.School) { school.State = fitness.StateHidden })
	require.NoError(t, err)
	for _, step := range [][2]string{{"submit", "SENT"}, {"submit", "BACK"}, {"return", "BACK"}, {"submit", "DONE"}, {"approve", "DONE"}} {
		s.MustRun(t, "submission", step[0], "--campaign", "1", "--school", step[1], "--reason", "checked")
	}
	return s
}

func TestBoardShowsEverySchool(t *testing.T) {
	t.Parallel()
	s := newBoard(t)
	list := func(token string, req *pb.ListSubmissionsRequest) (lines []string, first *pb.ListSubmissionsResponse) {
		req.CampaignId, req.Fresh = 1, true
		for more := true; more; more = req.GetPageToken() != "" {
			page, err := pb.NewSubmissionServiceClient(s.Conn(t, token)).ListSubmissions(t.Context(), req)
			require.NoError(t, err)
			if assert.Equal(t, first == nil, page.GetCounts() != nil); first == nil {
				first = page
			}
			for _, row := range page.GetRows() {
				submission := row.GetSubmission()
				lines = append(lines, fmt.Sprintf("%s %s %d/%d upload=%t overdue=%t", submission.GetSchoolCode(), submission.GetState().String()[len("SUBMISSION_STATE_"):],
					row.GetProgress().GetFinishedCount(), row.GetProgress().GetEnrolledCount(), row.GetLastUploadTime() != nil, submission.GetOverdue()))
			}
			req.PageToken = page.GetNextPageToken()
		}
		return lines, first
	}
	want := []string{
		"EMPTY NOT_STARTED 0/0 upload=false overdue=true",
		"FAR NOT_STARTED 0/0 upload=false overdue=true",
		"ROSTER NOT_STARTED 0/2 upload=true overdue=true",
		"BUSY IN_PROGRESS 1/2 upload=true overdue=true",
		"SENT SUBMITTED 1/2 upload=true overdue=false",
		"BACK RETURNED 1/2 upload=true overdue=true",
		"DONE APPROVED 1/2 upload=true overdue=false",
	}
	admin, inNorth := s.Config.AdminToken, slices.Concat(want[:1], want[2:])
	for _, size := range []int32{1, 2, 7, 100} {
		lines, first := list(admin, &pb.ListSubmissionsRequest{PageSize: size})
		assert.Equal(t, want, lines)
		c := first.GetCounts()
		assert.Equal(t, []int32{3, 1, 1, 1, 1, 5},
			[]int32{c.GetNotStartedCount(), c.GetInProgressCount(), c.GetSubmittedCount(), c.GetReturnedCount(), c.GetApprovedCount(), c.GetOverdueCount()})
		lines, _ = list(admin, &pb.ListSubmissionsRequest{PageSize: size, State: pb.SubmissionState_SUBMISSION_STATE_NOT_STARTED})
		assert.Equal(t, want[:3], lines)
	}
	lines, _ := list(admin, &pb.ListSubmissionsRequest{Region: "north"})
	assert.Equal(t, inNorth, lines)
	lines, _ = list(s.Token(t, auth.TokenSpec{Role: scope.Officer, Region: "North"}), &pb.ListSubmissionsRequest{})
	assert.Equal(t, inNorth, lines)
	lines, own := list(s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: 5}), &pb.ListSubmissionsRequest{})
	assert.Equal(t, want[3:4], lines)

	items := lists.Map(own.GetRows()[0].GetProgress().GetItems(), func(p *pb.ItemProgress) string {
		return fmt.Sprint(p.GetItem(), " ", p.GetRecordedCount(), "/", p.GetExpectedCount())
	})
	assert.ElementsMatch(t, []string{
		"height 2/2", "weight 1/2", "vital_capacity 1/2", "sprint_50m 1/2", "sit_and_reach 1/2", "standing_long_jump 1/2",
		"pull_ups 1/1", "run_1000m 1/1", "sit_ups 0/1", "run_800m 0/1",
	}, items)
	assert.Regexp(t, `BUSY +weight +2 +1 +50%`, s.MustRun(t, "submission", "list", "--campaign", "1", "--items"))
	_, stderr, _ := s.Command(t, admin, "submission", "list", "--campaign", "1", "--region", "Nowhere")
	assert.Contains(t, stderr, `there is no region "Nowhere"`)

	assert.Regexp(t, `BACK +returned .* 2025-12-31 \(overdue\) .* checked`, s.MustRun(t, "submission", "list", "--campaign", "1", "--state", "returned"))
	s.MustRun(t, "campaign", "update", "--campaign", "1", "--deadline", "")
	assert.NotContains(t, s.MustRun(t, "submission", "list", "--campaign", "1"), "overdue")
	assert.Regexp(t, `deadline.*2025-12-31`, s.MustRun(t, "audit", "--campaign", "1"))
}

// unreachable is a ClickHouse whose queries of results fail.
type unreachable struct{ reports.Warehouse }

func (u unreachable) GroupsWithResults(ctx context.Context, s analytics.Snapshot, _ analytics.Query, _ func(fitness.Placement)) error {
	return u.Results(ctx, s, analytics.ResultQuery{}, nil)
}

func (unreachable) Results(context.Context, analytics.Snapshot, analytics.ResultQuery, func(analytics.ResultGroup)) error {
	return apperr.Errorf(apperr.Unavailable, apperr.ReasonDatabaseDown, "ClickHouse is unavailable")
}

func TestBoardWorksWithoutClickHouse(t *testing.T) {
	t.Parallel()
	s := newBoard(t)
	service := &board.Service{
		Catalog: s.Catalog, Uploads: s.Ledger, Reports: reports.New(reports.Options{Catalog: s.Catalog, Router: s.Router, Warehouse: unreachable{s.Analytics}}),
	}
	page, err := service.List(t.Context(), scope.System("test"), board.Query{Campaign: 1, Limit: 100, Fresh: true, Today: 20251231})
	require.NoError(t, err)
	assert.True(t, page.NoProgress)
	assert.Equal(t, &board.Counts{ByState: [...]int{board.InProgress: 4, board.Submitted: 1, board.Returned: 1, board.Approved: 1}}, page.Counts,
		"the day of the deadline is not overdue")
	assert.Nil(t, page.Rows[3].Progress)
	assert.False(t, page.Rows[3].LastUpload.IsZero())
}
