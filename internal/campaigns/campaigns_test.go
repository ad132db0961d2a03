package campaigns_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

var system = scope.System("test")

func TestMain(m *testing.M) { testenv.Main(m) }

func history(t *testing.T, s *apptest.Server) *pb.StudentHistory {
	t.Helper()
	found, err := pb.NewStudentServiceClient(s.Admin).GetStudentHistory(t.Context(), &pb.GetStudentHistoryRequest{StudentId: "1"})
	require.NoError(t, err)
	return found
}

func historyDates(t *testing.T, s *apptest.Server) []string {
	t.Helper()
	return lists.Map(history(t, s).GetEntries(), func(e *pb.StudentHistoryEntry) string { return e.GetScorecard().GetCampaignDate() })
}

func trendDates(t *testing.T, s *apptest.Server, ids ...int32) []string {
	t.Helper()
	trend, err := pb.NewReportServiceClient(s.Admin).GetTrendReport(t.Context(), &pb.GetTrendReportRequest{CampaignIds: ids})
	require.NoError(t, err)
	return lists.Map(trend.GetPoints(), (*pb.TrendReportPoint).GetDate)
}

func refused(t *testing.T, s *apptest.Server, args ...string) (output string) {
	t.Helper()
	stdout, stderr, exit := s.Command(t, s.Config.AdminToken, args...)
	require.NotZero(t, exit, stdout)
	return stdout + stderr
}

// twoYears gives three boys a scorecard in campaigns 1 and 2, and refreshes both reports.
func twoYears(t *testing.T, s *apptest.Server, secondDate string) fitness.School {
	t.Helper()
	school := s.School(t, "A", "East")
	for _, date := range []string{"2024-10-15", secondDate} {
		campaign := s.Campaign(t, date)
		s.Import(t, campaign, school, apptest.Boys(3)...)
		_, err := s.Reports.Refresh(t.Context(), system, campaign)
		require.NoError(t, err)
	}
	return school
}

func requireReconciled(t *testing.T, s *apptest.Server, campaign string) {
	t.Helper()
	s.MustRun(t, "reconcile", "--campaign", campaign) // it fails if there is a difference
}

func TestACorrectedDateReachesHistoriesTrendsAndGraduationScores(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		school := twoYears(t, s, "2024-09-20")
		require.EqualValues(t, 1, history(t, s).GetGraduation().GetYears())
		s.MustRun(t, "campaign", "lock", "--campaign", "2")

		assert.Contains(t, s.MustRun(t, "campaign", "update", "--campaign", "2", "--date", "2025-10-20", "--dry-run"), "would be")
		require.Equal(t, []string{"2024-10-15", "2024-09-20"}, historyDates(t, s))
		assert.Equal(t, `campaign 2 is "Autumn", on 2025-10-20, in the academic year 2025-2026`,
			s.MustRun(t, "campaign", "update", "--campaign", "2", "--name", "Autumn", "--date", "2025-10-20"))

		assert.Equal(t, []string{"2025-10-20", "2024-10-15"}, historyDates(t, s))
		assert.EqualValues(t, 2, history(t, s).GetGraduation().GetYears())
		assert.Equal(t, []string{"2024-10-15", "2025-10-20"}, trendDates(t, s))

		s.MustRun(t, "campaign", "reopen", "--campaign", "2")
		s.Import(t, 2, school, apptest.Boy(4))
		requireReconciled(t, s, "2")
		s.MustRun(t, "rebuild", "--campaign", "2")
		requireReconciled(t, s, "2")

		s.MustRun(t, "student", "erase", "--student", "1", "--yes")
		var versions, months int
		clickHouse := apptest.Open(t, s.Config.ClickHouse.DSN)
		require.NoError(t, clickHouse.QueryRow("SELECT toInt32(count()) FROM scorecards WHERE student = 1 AND presence != 3").Scan(&versions))
		require.NoError(t, clickHouse.QueryRow("SELECT toInt32(uniqExact(toYYYYMM(date))) FROM scorecards WHERE campaign = 2").Scan(&months))
		assert.Zero(t, versions, "erasure leaves only tombstones")
		assert.Equal(t, 1, months, "the campaign keeps its first partition")
		requireReconciled(t, s, "2")
	})
}

func TestAServerThatCachedTheOldDateWritesTheNewOne(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	school := twoYears(t, s, "2025-10-15")
	student := fitness.Student{Identity: fitness.Identity{NationalNo: "NEW"}, School: school.ID}
	require.NoError(t, s.Catalog.AddStudents(t.Context(), []*fitness.Student{&student}))
	other := ledger.New(s.Catalog, s.Router)

	var corrected sync.Once
	outcomes, err := ledger.New(catalogWithHook{s.Catalog, func() {
		corrected.Do(func() {
			_, err := other.ChangeWriteRules(t.Context(), system, 2, "", func(c *fitness.Campaign) error { c.SetDate(20260301); return nil })
			require.NoError(t, err)
		})
	}}, s.Router).Commit(t.Context(), &ledger.Write{Scope: system, Campaign: 2, Edits: []ledger.Edit{{
		Student: student.ID,
		Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
			card.Enrol(student.Identity, fitness.Placement{School: school.ID, Grade: 8, Sex: fitness.Male})
			return nil, nil
		},
	}}})
	require.NoError(t, err)
	assert.Equal(t, []fitness.Date{20260301, 20251015}, []fitness.Date{outcomes[0].Card.Date, outcomes[0].Card.PartitionDate()})
}

// catalogWithHook calls afterRead each time that a campaign has been read.
type catalogWithHook struct {
	*store.Catalog
	afterRead func()
}

func (c catalogWithHook) Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error) {
	defer c.afterRead()
	return c.Catalog.Campaign(ctx, id)
}

func TestADateCorrectionResumesAfterARestart(t *testing.T) {
	t.Parallel()
	const students = 2100 // more than one page of the scan
	cfg := apptest.Config(t, testenv.SQLite)
	// The relay is disabled, so the job stalls after its first page, waiting for the views.
	s := apptest.Start(t, cfg, "relay")
	campaign := s.Campaign(t, "2072-10-15")
	s.Import(t, campaign, s.School(t, "A", ""), apptest.Boys(students)...)
	updated, err := pb.NewCampaignServiceClient(s.Admin).UpdateCampaign(t.Context(), &pb.UpdateCampaignRequest{CampaignId: 1, Date: new("2027-10-15")})
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		running, err := s.Jobs.Get(t.Context(), system, updated.GetDateJobId())
		return err == nil && running.Done > 0
	}, time.Minute, 10*time.Millisecond)
	s.Stop()

	s = apptest.Start(t, cfg)
	s.MustRun(t, "job", "watch", fmt.Sprint(updated.GetDateJobId()))
	checked := 0
	for page, err := range s.Ledger.Scan(t.Context(), system, campaign, 0) {
		require.NoError(t, err)
		for _, card := range page {
			require.Equal(t, []any{fitness.Date(20271015), int64(2)}, []any{card.Date, card.Revision})
			checked++
		}
	}
	assert.Equal(t, students, checked)
	last, err := s.Catalog.Student(t.Context(), students)
	require.NoError(t, err)
	assert.EqualValues(t, 20271015, last.SchoolSince, "or no upload before 2072 could transfer the student")
}

func TestACampaignWithScorecardsIsHiddenAndAnEmptyOneIsDeleted(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		school := twoYears(t, s, "2025-10-15")
		assert.Contains(t, refused(t, s, "campaign", "delete", "--campaign", "2"), "has 3 scorecards with 24 results from 1 schools\nit would be hidden")
		require.Len(t, historyDates(t, s), 2)

		assert.Contains(t, s.MustRun(t, "campaign", "delete", "--campaign", "2", "--yes"), "it is hidden")
		assert.NotContains(t, s.MustRun(t, "campaign", "list"), "2025-10-15")
		assert.Contains(t, s.MustRun(t, "campaign", "list", "--hidden"), "2025-10-15")
		assert.Equal(t, []string{"2024-10-15"}, historyDates(t, s))
		assert.EqualValues(t, 1, history(t, s).GetGraduation().GetYears())
		assert.Equal(t, []string{"2024-10-15"}, trendDates(t, s))
		assert.Equal(t, []string{"2024-10-15"}, trendDates(t, s, 1, 2))
		_, err := s.Importer.WriteBatch(t.Context(), importer.Batch{Scope: system, Campaign: 2, School: school, Rows: apptest.Boys(1)})
		assert.Equal(t, "CAMPAIGN_HIDDEN", apperr.ReasonOf(err))
		code, _ := s.REST(t, s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: school.ID}), "GET", "/v1/campaigns?show_hidden=true", "")
		assert.Equal(t, http.StatusForbidden, code)

		_, err = pb.NewStudentServiceClient(s.Admin).UpdateStudent(t.Context(), &pb.UpdateStudentRequest{StudentId: 1, Name: new("Renamed")})
		require.NoError(t, err)
		s.MustRun(t, "student", "erase", "--student", "2", "--yes")
		s.MustRun(t, "campaign", "restore", "--campaign", "2")
		assert.Equal(t, []string{"2025-10-15", "2024-10-15"}, historyDates(t, s))
		exported := s.MustRun(t, "export", "--campaign", "2")
		assert.Contains(t, exported, "Renamed")
		assert.NotContains(t, exported, "Student 2")

		empty := fmt.Sprint(s.Campaign(t, "2026-10-15"))
		assert.Contains(t, s.MustRun(t, "campaign", "delete", "--campaign", empty, "--yes"), "it is deleted for good")
		assert.NotContains(t, s.MustRun(t, "campaign", "list", "--hidden"), "2026-10-15")
		assert.Contains(t, refused(t, s, "campaign", "restore", "--campaign", empty), "there is no campaign 3")
		assert.EqualValues(t, 4, s.Campaign(t, "2026-10-15"), "an id is never used again")
	})
}

func TestCreatingTwiceWithOneRequestIDMakesOne(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		for _, create := range [][]string{{"campaign", "create", "--date", "2026-10-15"}, {"school", "create", "--code", "A"}} {
			command := func(name string) []string {
				return slices.Concat(create, []string{"--request-id", "once", "--name", name})
			}
			var calls sync.WaitGroup
			for range 4 {
				calls.Go(func() {
					stdout, stderr, _ := s.Command(t, s.Config.AdminToken, command("First")...)
					assert.Equal(t, "1\n", stdout, stderr)
				})
			}
			calls.Wait()
			assert.Contains(t, refused(t, s, command("Second")...), "already used")
			assert.Equal(t, 1, strings.Count(s.MustRun(t, create[0], "list"), "First"))
		}
	})
}

func TestAFarDateGetsAWarningAndIsNotTheDefault(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	client := pb.NewCampaignServiceClient(s.Admin)
	defaultID := func() int32 {
		list, err := client.ListCampaigns(t.Context(), &pb.ListCampaignsRequest{PageSize: 1})
		require.NoError(t, err)
		return list.GetDefaultCampaignId()
	}
	inDays := func(n int) string { return time.Now().AddDate(0, 0, n).Format(time.DateOnly) }
	require.Zero(t, defaultID())

	checked, err := client.CreateCampaign(t.Context(), &pb.CreateCampaignRequest{Name: "Typo", Date: "2072-10-15", DryRun: true})
	require.NoError(t, err)
	assert.Equal(t, "DATE_FAR_AHEAD", checked.GetWarnings()[0].GetReason())
	stdout, stderr, _ := s.Command(t, s.Config.AdminToken, "campaign", "create", "--name", "Typo", "--date", "2072-10-15")
	assert.Equal(t, "1\n", stdout)
	assert.Contains(t, stderr, "warning: 2072-10-15 is more than a year after today")
	for _, days := range []int{-10, 30} {
		_, stderr, exit := s.Command(t, s.Config.AdminToken, "campaign", "create", "--name", "Near", "--date", inDays(days))
		require.Equal(t, []any{0, ""}, []any{exit, stderr})
	}
	assert.EqualValues(t, 2, defaultID())
	s.MustRun(t, "campaign", "lock", "--campaign", "2")
	assert.EqualValues(t, 3, defaultID())
	s.MustRun(t, "campaign", "delete", "--campaign", "3", "--yes")
	s.MustRun(t, "campaign", "lock", "--campaign", "1")
	assert.EqualValues(t, 2, defaultID(), "with no open campaign, the nearest locked one")

	_, stderr, _ = s.Command(t, s.Config.AdminToken, "campaign", "update", "--campaign", "1", "--date", "1972-10-15")
	assert.Contains(t, stderr, "warning: 1972-10-15 is more than two years before today")
}
