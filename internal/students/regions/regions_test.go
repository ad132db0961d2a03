package regions_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

var system = scope.System("test")

func TestMain(m *testing.M) { testenv.Main(m) }

// byRegion returns how many scorecards a campaign's report has under each region.
func byRegion(t *testing.T, s *apptest.Server, token string, campaign fitness.CampaignID, filter string) map[string]int {
	t.Helper()
	_, err := s.Reports.Refresh(t.Context(), system, campaign)
	require.NoError(t, err)
	report, err := pb.NewReportServiceClient(s.Conn(t, token)).GetReport(t.Context(), &pb.GetReportRequest{
		CampaignId: int32(campaign), GroupBy: []pb.ReportDimension{pb.ReportDimension_REPORT_DIMENSION_REGION}, Filter: &pb.ReportFilter{Region: filter},
	})
	require.NoError(t, err)
	counts := map[string]int{}
	for _, row := range report.GetRows() {
		counts[row.GetGroup().GetRegion()] = int(row.GetFigures().GetCount())
	}
	return counts
}

func TestARegionIsCorrectedOnlyInTheChosenCampaigns(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		admin, before := s.Config.AdminToken, s.School(t, "A", "West")
		s.School(t, "B", "East")
		kept, chosen, empty := s.Campaign(t, "2024-10-15"), s.Campaign(t, "2025-10-15"), s.Campaign(t, "2026-10-15")
		s.Import(t, kept, before, apptest.Boys(3)...)
		s.Import(t, chosen, before, apptest.Boys(3)...)
		correct := []string{"school", "update", "--school", "A", "--region", "east", "--campaign", "2"}

		assert.Equal(t, "CAMPAIGN DATE SCORECARDS REGION NEW REGION 2 2025-10-15 3 West East 1 2024-10-15 3 West West",
			strings.Join(strings.Fields(s.MustRun(t, append(correct, "--dry-run")...)), " "))
		require.Equal(t, map[string]int{"West": 3}, byRegion(t, s, admin, chosen, ""))
		assert.Equal(t, `3 scorecards moved to the region "East"`, s.MustRun(t, correct...))

		after, err := s.Catalog.School(t.Context(), before.ID)
		require.NoError(t, err)
		require.Equal(t, "East", after.Region)
		s.Import(t, kept, after, apptest.Boys(4)...)
		s.Import(t, chosen, before, apptest.Boys(4)...) // an import that read the school before the correction
		s.Import(t, empty, before, apptest.Boys(4)...)
		assert.Equal(t, map[string]int{"West": 4}, byRegion(t, s, admin, kept, ""))
		assert.Equal(t, map[string]int{"East": 4}, byRegion(t, s, admin, chosen, ""))
		assert.Equal(t, map[string]int{"East": 4}, byRegion(t, s, admin, empty, ""))

		s.MustRun(t, "campaign", "lock", "--campaign", "1")
		s.MustRun(t, "school", "update", "--school", "A", "--region", "East", "--all-campaigns")
		assert.Equal(t, map[string]int{"East": 4}, byRegion(t, s, admin, kept, ""))
		s.MustRun(t, "reconcile", "--campaign", "1")

		moved, err := pb.NewSchoolServiceClient(s.Admin).UpdateSchool(t.Context(), &pb.UpdateSchoolRequest{SchoolId: int32(after.ID), Region: new("North")})
		require.NoError(t, err)
		after.Region = moved.GetRegion()
		s.Import(t, chosen, after, apptest.Boys(5)...)
		assert.Equal(t, map[string]int{"East": 5}, byRegion(t, s, admin, chosen, ""), "a second upload does not split the school")
	})
}

func TestRenamingARegionReachesSchoolsScorecardsAndTokens(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		admin, school := s.Config.AdminToken, s.School(t, "A", "Esat")
		s.School(t, "B", "West")
		locked, open := s.Campaign(t, "2024-10-15"), s.Campaign(t, "2025-10-15")
		s.Import(t, locked, school, apptest.Boys(12)...)
		s.Import(t, open, school, apptest.Boys(12)...)
		s.MustRun(t, "campaign", "lock", "--campaign", "1")
		analyst := s.Token(t, auth.TokenSpec{Role: scope.Analyst, Region: "esat"})

		assert.Equal(t, `"Esat" would be renamed to "East", with 1 schools and 1 analysts' tokens`,
			s.MustRun(t, "region", "rename", "--region", "ESAT", "--to", "East", "--dry-run"))
		assert.Equal(t, `"Esat" is renamed to "East", with 24 scorecards, 1 schools and 1 analysts' tokens`,
			s.MustRun(t, "region", "rename", "--region", "Esat", "--to", "East"))
		s.Import(t, open, school, apptest.Boys(13)...) // an import that read the school before the renaming
		assert.Equal(t, map[string]int{"East": 12}, byRegion(t, s, analyst, locked, "east"))
		assert.Equal(t, map[string]int{"East": 13}, byRegion(t, s, admin, open, ""))

		s.MustRun(t, "school", "create", "--code", "C", "--region", "EAST")
		assert.Equal(t, "SCHOOLS TOKENS NAME 2 1 East 1 0 West", strings.Join(strings.Fields(s.MustRun(t, "region", "list")), " "))
		assert.Equal(t, 2, strings.Count(s.MustRun(t, "school", "list", "--region", "east"), "East"))

		_, stderr, _ := s.Command(t, admin, "region", "rename", "--region", "East", "--to", "west")
		assert.Contains(t, stderr, `there is already a region "West"`)
		s.MustRun(t, "region", "rename", "--region", "East", "--to", "west", "--merge")
		s.MustRun(t, "region", "rename", "--region", "West", "--to", "WEST")
		assert.Equal(t, map[string]int{"WEST": 12}, byRegion(t, s, admin, locked, ""))
		s.MustRun(t, "reconcile", "--campaign", "1")
	})
}

func TestASchoolWithStudentsIsHiddenAndAnEmptyOneIsDeleted(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		admin, school, campaign := s.Config.AdminToken, s.School(t, "A", "East"), s.Campaign(t, "2025-10-15")
		cards := s.Import(t, campaign, school, apptest.Boys(2)...)
		s.Import(t, campaign, s.School(t, "B", "West"), apptest.Boy(3))
		teacher := s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: school.ID})
		historyLength := func() int {
			history, err := pb.NewStudentServiceClient(s.Admin).GetStudentHistory(t.Context(), &pb.GetStudentHistoryRequest{StudentId: "1"})
			require.NoError(t, err)
			return len(history.GetEntries())
		}

		assert.Contains(t, s.MustRun(t, "school", "delete", "--school", "A", "--dry-run"),
			"has 2 students, 2 scorecards in 1 campaigns, and 1 teachers' tokens\nit would be hidden")
		assert.Contains(t, s.MustRun(t, "school", "delete", "--school", "A", "--yes"), "it is hidden")
		assert.NotContains(t, s.MustRun(t, "school", "list"), "East")
		assert.Contains(t, s.MustRun(t, "school", "list", "--hidden"), "East")
		assert.Equal(t, map[string]int{"West": 1}, byRegion(t, s, admin, campaign, ""))
		assert.Zero(t, historyLength())
		code, body := s.REST(t, teacher, "GET", "/v1/campaigns", "")
		assert.Equal(t, http.StatusForbidden, code)
		assert.Contains(t, body, "SCHOOL_HIDDEN")
		_, err := s.Importer.WriteBatch(t.Context(), importer.Batch{Scope: system, Campaign: campaign, School: school, Rows: []fitness.Enrolment{apptest.Boy(4)}})
		assert.Equal(t, "SCHOOL_HIDDEN", apperr.ReasonOf(err))
		_, stderr, _ := s.Command(t, admin, "school", "create", "--code", "A")
		assert.Contains(t, stderr, "can restore it")

		s.MustRun(t, "school", "restore", "--school", "A")
		assert.Equal(t, map[string]int{"East": 2, "West": 1}, byRegion(t, s, admin, campaign, ""))
		assert.Equal(t, 1, historyLength())
		code, _ = s.REST(t, teacher, "GET", "/v1/campaigns", "")
		assert.Equal(t, http.StatusOK, code)

		// A reverted import leaves withdrawn students and scorecards, which do not count.
		for _, card := range cards {
			_, err := s.Ledger.Commit(t.Context(), &ledger.Write{Scope: system, Campaign: campaign, Edits: []ledger.Edit{{
				Student: card.Student(),
				Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
					card.Withdraw(fitness.Withdrawn, fitness.FromImport)
					return nil, nil
				},
			}}})
			require.NoError(t, err)
			_, err = s.Catalog.ChangeStudents(t.Context(), []fitness.StudentID{card.Student()}, func(s *fitness.Student) error { s.Withdrawn = true; return nil })
			require.NoError(t, err)
		}
		assert.Contains(t, s.MustRun(t, "school", "delete", "--school", "A", "--yes"), "it is deleted for good")
		assert.NotContains(t, s.MustRun(t, "school", "list", "--hidden"), "East")
		assert.Equal(t, "3", s.MustRun(t, "school", "create", "--code", "A"), "the code is free, and the id is not used again")
		tokens, err := s.Catalog.Tokens(t.Context(), store.Token{School: school.ID}, 0, 1)
		require.NoError(t, err)
		assert.False(t, tokens[0].Revoked.IsZero())
	})
}
