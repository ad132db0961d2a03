package followup_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

type fixture struct {
	*apptest.Server
	t        *testing.T
	school   fitness.School
	campaign fitness.CampaignID
	cards    []fitness.CardID
}

// newFixture has four boys who pass everything.
func newFixture(t *testing.T, engine testenv.Engine) *fixture {
	t.Helper()
	s := apptest.Start(t, apptest.Config(t, engine), "reports")
	f := &fixture{Server: s, t: t, school: s.School(t, "S1", "north"), campaign: s.Campaign(t, "2025-10-15")}
	f.cards = s.Import(t, f.campaign, f.school, apptest.Boys(4)...)
	return f
}

// run runs a command about one scorecard.
func (f *fixture) run(card fitness.CardID, args ...string) string {
	f.t.Helper()
	return f.MustRun(f.t, append(args, "--campaign", fmt.Sprint(card.Campaign()), "--student", fmt.Sprint(card.Student()))...)
}

func (f *fixture) file(args ...string) string {
	f.t.Helper()
	path := filepath.Join(f.t.TempDir(), "list.csv")
	f.MustRun(f.t, append(args, "--campaign", fmt.Sprint(f.campaign), "-o", path)...)
	content, err := os.ReadFile(path)
	require.NoError(f.t, err)
	return string(content)
}

// awaitView returns once the campaign view shows every write.
func (f *fixture) awaitView() {
	f.t.Helper()
	cards, err := f.Ledger.Cards(f.t.Context(), scope.System("test"), f.cards)
	require.NoError(f.t, err)
	for _, card := range cards {
		_, err := pb.NewFollowUpServiceClient(f.Admin).ListExcuses(f.t.Context(),
			&pb.ListExcusesRequest{CampaignId: int32(f.campaign), ConsistencyToken: ledger.ConsistencyToken(&card)})
		require.NoError(f.t, err)
	}
}

func TestMarkingAndListingExcuses(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f, ctx := newFixture(t, engine), t.Context()
		f.run(f.cards[0], "scorecard", "mark", "--exempt", "--replace-values", "--excuse", "=asthma", "--certificate", "A7")
		f.run(f.cards[0], "scorecard", "mark", "--exempt", "--approved-by", "Ms Lin")
		f.run(f.cards[1], "result", "correct", "--item", "pull_ups", "--deferred")
		f.run(f.cards[2], "result", "correct", "--item", "pull_ups", "--absent")
		assert.Contains(t, f.run(f.cards[3], "scorecard", "mark", "--exempt", "--replace-values", "--dry-run"), "exempt")
		f.awaitView()

		client := pb.NewFollowUpServiceClient(f.Admin)
		req := &pb.ListExcusesRequest{CampaignId: int32(f.campaign), PageSize: 1}
		first, err := client.ListExcuses(ctx, req)
		require.NoError(t, err)
		whole := first.GetStudents()[0].GetGroups()[0]
		assert.True(t, whole.GetWholeTest())
		assert.Empty(t, whole.GetMissingDetails())
		req.PageToken = first.GetNextPageToken()
		second, err := client.ListExcuses(ctx, req)
		require.NoError(t, err)
		assert.Equal(t, []string{"pull_ups"}, second.GetStudents()[0].GetGroups()[0].GetItems())
		assert.Empty(t, second.GetNextPageToken())

		assert.Contains(t, f.file("follow-up", "excuses"), ",true,'=asthma,A7,Ms Lin,\n")
		assert.Regexp(t, "^school,.*\nS1,8,.*,deferred,pull_ups,false,,,,reason certificate approved_by\n$", f.file("follow-up", "excuses", "--missing-details"))
		assert.Regexp(t, `absent +pull_ups$`, f.MustRun(t, "follow-up", "excuses", "--campaign", fmt.Sprint(f.campaign), "--status", "absent"))
		assert.Contains(t, f.run(f.cards[0], "audit"), "Ms Lin")

		scorecards := pb.NewScorecardServiceClient(f.Admin)
		toTest, err := scorecards.ListScorecards(ctx, &pb.ListScorecardsRequest{CampaignId: int32(f.campaign), ToBeTested: true})
		require.NoError(t, err)
		assert.Len(t, toTest.GetScorecards(), 1)
		classes, err := scorecards.ListClasses(ctx, &pb.ListClassesRequest{CampaignId: int32(f.campaign), SchoolId: int32(f.school.ID)})
		require.NoError(t, err)
		assert.EqualValues(t, 1, classes.GetClasses()[0].GetIncomplete())

		f.run(f.cards[0], "scorecard", "mark", "--clear")
		f.Import(t, f.campaign, f.school, apptest.Boy(1))
		assert.NotContains(t, f.file("follow-up", "excuses"), "asthma")
		assert.Contains(t, f.run(f.cards[0], "result", "versions", "--item", "total"), "80.7", "an upload fills the items again")
	})
}

func TestBadMarksAreRefused(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	mark := fmt.Sprintf("/v1/campaigns/%d/scorecards/%d:markUntested", f.campaign, f.cards[0].Student())
	jump := fmt.Sprint("/v1/results/", f.cards[0].Result(apptest.Item("standing_long_jump")))
	status, _ := f.REST(t, f.Config.AdminToken, http.MethodPatch, jump, `{"version": 1, "value": 230, "retake": true, "request_id": "r"}`)
	require.Equal(t, http.StatusOK, status)
	for _, c := range []struct{ method, path, body, want string }{
		{http.MethodPost, mark, `{"status": "RESULT_STATUS_EXEMPT"}`, "NOTHING_TO_MARK"},
		{http.MethodPost, mark, `{}`, "must be absent, deferred"},
		{http.MethodPost, mark, `{"status": "RESULT_STATUS_ABSENT", "excuse": {"reason": "flu"}}`, "is only for"},
		{http.MethodPost, mark, `{"status": "RESULT_STATUS_EXEMPT", "items": ["run_800m"]}`, "ITEM_OF_OTHER_SEX"},
		{http.MethodPost, mark, `{"status": "RESULT_STATUS_EXEMPT", "revision": 1}`, "STALE_VERSION"},
		{http.MethodPatch, jump, `{"version": 2, "status": "RESULT_STATUS_ABSENT", "retake": true}`, "needs a value"},
		{http.MethodPatch, jump, `{"version": 1, "value": 230, "retake": true}`, "STALE_VERSION"},
		{http.MethodPatch, jump, `{"version": 1, "value": 230, "request_id": "r"}`, "REQUEST_ID_REUSED"},
	} {
		_, body := f.REST(t, f.Config.AdminToken, c.method, c.path, c.body)
		assert.Contains(t, body, c.want, c.body)
	}
}

func TestListingFailuresAndRetakes(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	jump := func(card fitness.CardID, flags ...string) {
		f.run(card, append([]string{"result", "correct", "--item", "standing_long_jump", "--value"}, flags...)...)
	}
	f.run(f.cards[0], "scorecard", "mark", "--absent", "--replace-values")
	for _, card := range f.cards[1:3] {
		jump(card, "100")
		jump(card, "221", "--retake")
	}
	for i, date := range []string{"2026-09-01", "2026-08-31"} { // only the second is in the same academic year
		jump(f.Import(t, f.Campaign(t, date), f.school, apptest.Boy(i+2))[0], "230", "--retake")
	}
	f.awaitView()

	list := func(kind pb.FailureKind, stillFailing bool) (cards []fitness.CardID) {
		page, err := pb.NewFollowUpServiceClient(f.Admin).ListFailures(t.Context(),
			&pb.ListFailuresRequest{CampaignId: int32(f.campaign), Kind: kind, StillFailing: stillFailing})
		require.NoError(t, err)
		for _, student := range page.GetStudents() {
			cards = append(cards, fitness.NewCardID(f.campaign, fitness.StudentID(student.GetSubject().GetStudentId())))
		}
		return cards
	}
	assert.Equal(t, f.cards[:3], list(pb.FailureKind_FAILURE_KIND_ANY, false))
	assert.Equal(t, f.cards[:1], list(pb.FailureKind_FAILURE_KIND_ANY, true))
	assert.Equal(t, f.cards[:1], list(pb.FailureKind_FAILURE_KIND_TOTAL, false))
	assert.Equal(t, f.cards[1:3], list(pb.FailureKind_FAILURE_KIND_RETAKEN, false))
	assert.Equal(t, f.cards[2:3], list(pb.FailureKind_FAILURE_KIND_SECOND_RETAKE, false))
	assert.Regexp(t, `standing_long_jump,221,\d+,true,1,100,0,true\n.*total,80.7,80.7,true,,`, f.file("follow-up", "failures", "--kind", "second-retake"))
	assert.Contains(t, f.MustRun(t, "follow-up", "failures", "--campaign", fmt.Sprint(f.campaign)), "(before retake: 100) SECOND RETAKE")
}
