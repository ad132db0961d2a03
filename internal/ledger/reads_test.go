package ledger_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestAConsistencyTokenShowsTheWriteWithTheRelayStopped(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, 1, "relay")
	token := must[*pb.Result](t)(f.correctJump(f.cards[0], 1, 231)).GetConsistencyToken()

	list := &pb.ListResultsRequest{CampaignId: int32(f.campaign), Item: jump}
	assert.Empty(t, must[*pb.ListResultsResponse](t)(f.ListResults(t.Context(), list)).GetResults())
	list.ConsistencyToken = token
	assert.Equal(t, 231.0, must[*pb.ListResultsResponse](t)(f.ListResults(t.Context(), list)).GetResults()[0].GetValue())
	history := must[*pb.StudentHistory](t)(f.GetStudentHistory(t.Context(), &pb.GetStudentHistoryRequest{StudentId: "1", ConsistencyToken: token}))
	assert.Equal(t, 231.0, resultOf(history.GetEntries()[0].GetScorecard(), jump).GetValue())

	list.ConsistencyToken = token[:len(token)-2]
	_, err := f.ListResults(t.Context(), list)
	assertRefused(t, err, codes.InvalidArgument, apperr.ReasonInvalidField)
}

func TestAPageTokenWorksOnlyWithItsQuery(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, 3)
	req := &pb.ListScorecardsRequest{CampaignId: int32(f.campaign), PageSize: 2}
	req.PageToken = must[*pb.ListScorecardsResponse](t)(f.ListScorecards(t.Context(), req)).GetNextPageToken()
	last := must[*pb.ListScorecardsResponse](t)(f.ListScorecards(t.Context(), req))
	assert.Len(t, last.GetScorecards(), 1)
	assert.Empty(t, last.GetNextPageToken())

	teacher := f.Conn(t, f.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.school.ID}))
	_, err := pb.NewScorecardServiceClient(teacher).ListScorecards(t.Context(), req)
	assertRefused(t, err, codes.InvalidArgument, "INVALID_PAGE_TOKEN")
	_, err = f.ListResults(t.Context(), &pb.ListResultsRequest{CampaignId: int32(f.campaign), PageToken: req.GetPageToken()})
	assertRefused(t, err, codes.InvalidArgument, "INVALID_PAGE_TOKEN")
	req.Grade = 8
	_, err = f.ListScorecards(t.Context(), req)
	assertRefused(t, err, codes.InvalidArgument, "INVALID_PAGE_TOKEN")
}

func TestARareItemIsFoundAcrossShortPages(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, 0)
	rows := apptest.Boys(1000)
	rows[999].Readings = append(rows[999].Readings, fitness.Reading{Item: apptest.Item("rope_skipping"), Status: fitness.Measured, Value: 99_00})
	f.Import(t, f.campaign, f.school, rows...)

	req := &pb.ListResultsRequest{CampaignId: int32(f.campaign), Item: "rope_skipping", PageSize: 1}
	first := must[*pb.ListResultsResponse](t)(f.ListResults(t.Context(), req))
	assert.Empty(t, first.GetResults())
	req.PageToken = first.GetNextPageToken()
	second := must[*pb.ListResultsResponse](t)(f.ListResults(t.Context(), req))
	require.Len(t, second.GetResults(), 1)
	assert.Equal(t, "G001000", second.GetResults()[0].GetSubject().GetStudentNo())
}

func TestHistoryAcrossATransfer(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, 1)
	next, older := f.School(t, "B", "South"), f.Campaign(t, "2024-10-15")
	boy := apptest.Boy(1)
	boy.Grade = 9
	f.Import(t, f.Campaign(t, "2026-10-15"), next, boy)
	boy.Grade = 7
	f.Import(t, older, f.school, boy) // an older campaign that is uploaded later does not transfer the student back
	assert.EqualValues(t, next.ID, must[*pb.Student](t)(f.GetStudent(t.Context(), &pb.GetStudentRequest{StudentId: "1"})).GetSchoolId())

	historyOf := func(grant auth.TokenSpec, req *pb.GetStudentHistoryRequest) (*pb.StudentHistory, []string) {
		history := must[*pb.StudentHistory](t)(pb.NewStudentServiceClient(f.Conn(t, f.Token(t, grant))).GetStudentHistory(t.Context(), req))
		var lines []string
		for _, entry := range history.GetEntries() {
			line := fmt.Sprint(entry.GetScorecard().GetCampaignDate(), " ", resultOf(entry.GetScorecard(), "total").GetValue())
			if changes := entry.GetChanges(); len(changes) > 0 {
				line += fmt.Sprintf(" (%+.1f)", changes[len(changes)-1].GetValueChange())
			}
			lines = append(lines, line)
		}
		return history, lines
	}
	_, lines := historyOf(auth.TokenSpec{Role: scope.Teacher, School: f.school.ID}, &pb.GetStudentHistoryRequest{StudentId: "1"})
	assert.Equal(t, []string{"2025-10-15 80.7 (-5.0)", "2024-10-15 85.7"}, lines)
	_, lines = historyOf(auth.TokenSpec{Role: scope.Teacher, School: next.ID}, &pb.GetStudentHistoryRequest{StudentId: "1"})
	assert.Equal(t, []string{"2026-10-15 77.1"}, lines, "a change since last year would reveal the other school's total")

	own, lines := historyOf(auth.TokenSpec{Role: scope.Student, Student: 1}, &pb.GetStudentHistoryRequest{StudentId: "me", PageSize: 1})
	assert.Equal(t, []string{"2026-10-15 77.1 (-3.6)"}, lines)
	assert.Equal(t, []any{80.15, int32(3), true}, []any{own.GetGraduation().GetScore(), own.GetGraduation().GetYears(), own.GetGraduation().GetFinal()})
	assert.Len(t, own.GetNextSteps(), 6)
}
