package quality_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns/quality"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

var system = scope.System("test")

// row returns the row of boy n, with one result.
func row(n int, grade fitness.Grade, class, item string, value fitness.Hundredths) fitness.Enrolment {
	row := apptest.Boy(n)
	row.Grade, row.Class = grade, class
	row.Readings = []fitness.Reading{{Item: apptest.Item(item), Status: fitness.Measured, Value: value}}
	return row
}

// list reads every page of size 1, and describes each finding by its rule and its first student.
func list(t *testing.T, s *apptest.Server, token string, campaign fitness.CampaignID, school fitness.SchoolID) (lines []string) {
	t.Helper()
	client := pb.NewFindingServiceClient(s.Conn(t, token))
	for req := (&pb.ListFindingsRequest{CampaignId: int32(campaign), SchoolId: int32(school), PageSize: 1}); ; {
		page, err := client.ListFindings(t.Context(), req)
		require.NoError(t, err)
		for _, f := range page.GetFindings() {
			student := f.GetStudents()[0]
			line := fmt.Sprint(f.GetRule(), " ", student.GetNationalNo(), " ", student.GetValues()[0].GetValue())
			if lastYear := student.GetValues()[0].LastYearValue; lastYear != nil {
				line += fmt.Sprint(" from ", *lastYear)
			}
			lines = append(lines, line)
		}
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			require.Len(t, lines, int(page.GetFindingCount()))
			return lines
		}
	}
}

func TestEachRoleSeesItsOwnFindings(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	school, other := s.School(t, "A", "north"), s.School(t, "B", "north")
	lastYear, campaign := s.Campaign(t, "2025-10-15"), s.Campaign(t, "2026-10-15")
	s.Import(t, lastYear, school, row(1, 7, "1", "height", 171_00))
	moved := s.Import(t, lastYear, other, row(2, 7, "1", "height", 172_00))[0]
	s.MustRun(t, "student", "transfer", "--student", fmt.Sprint(moved.Student()), "--school", "A")
	s.Import(t, campaign, school, row(1, 8, "1", "height", 160_00), row(2, 8, "1", "height", 160_00), row(3, 8, "2", "sprint_50m", 5_60))

	// Student 2's last year is another school's.
	whole := []string{"IMPLAUSIBLE_VALUE G000003 5.6", "SHORTER_THAN_LAST_YEAR G000001 160 from 171"}
	assert.Equal(t, whole, list(t, s, s.Token(t, auth.TokenSpec{Role: scope.Officer, Region: "north"}), campaign, school.ID))
	teacher := s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: school.ID})
	assert.Equal(t, whole, list(t, s, teacher, campaign, 0))
	classTeacher := s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: school.ID, Classes: []scope.Class{{Grade: 8, Name: "1"}}})
	assert.Equal(t, []string{"SHORTER_THAN_LAST_YEAR G000001 160"}, list(t, s, classTeacher, campaign, 0))
	status, _ := s.REST(t, s.Config.AdminToken, http.MethodGet, fmt.Sprintf("/v1/campaigns/%d/findings", campaign), "")
	assert.Equal(t, http.StatusBadRequest, status, "an admin must name the school")

	check := []string{"check", "--campaign", fmt.Sprint(campaign)}
	stdout, stderr, exit := s.Command(t, teacher, check...)
	assert.Zero(t, exit)
	assert.Regexp(t, `A +SHORTER_THAN_LAST_YEAR +grade 8 1 +height +G000001 Student 1 +the student is .* \(height 171 → 160\)`, stdout)
	assert.Equal(t, "students checked: 3; findings: 2\n", stderr)
	assert.Contains(t, s.MustRun(t, append(check, "--format", "csv")...), "than last year,1,8,1,G000001,Student 1,height,160,171")
	assert.Regexp(t, `"finding_count": +2`, s.MustRun(t, append(check, "--format", "json")...))
	_, _, exit = s.Command(t, s.Token(t, auth.TokenSpec{Role: scope.Analyst}), check...)
	assert.NotZero(t, exit)

	// A count of the whole school is cached by now, and must not reach a teacher of one class.
	classScope, err := scope.New("", scope.Grant{Role: scope.Teacher, School: school.ID, Classes: []scope.Class{{Grade: 8, Name: "1"}}})
	require.NoError(t, err)
	for i, caller := range []scope.Scope{system, classScope, system} {
		counts, err := s.Quality.CountFindings(t.Context(), caller, campaign, []fitness.SchoolID{school.ID})
		require.NoError(t, err)
		assert.Equal(t, 2-i%2, counts[school.ID])
	}
	_, err = s.Quality.CountFindings(t.Context(), classScope, campaign, []fitness.SchoolID{other.ID})
	assert.Error(t, err)
}

func TestLastYearIsTheNewestOrdinaryCampaignOfTheYearBefore(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	school := s.School(t, "A", "")
	measure := func(campaign fitness.CampaignID, item string, value fitness.Hundredths) fitness.CampaignID {
		s.Import(t, campaign, school, row(1, 8, "1", item, value))
		return campaign
	}
	measure(s.Campaign(t, "2025-08-31"), "height", 171_00)
	measure(s.Campaign(t, "2026-09-01"), "height", 172_00)
	campaign := measure(s.Campaign(t, "2026-10-15"), "height", 160_00)
	assert.Empty(t, list(t, s, s.Config.AdminToken, campaign, school.ID))

	measure(s.Campaign(t, "2025-09-01"), "height", 173_00)
	autumn := measure(s.Campaign(t, "2025-10-15"), "height", 174_00)
	measure(s.Campaign(t, "2026-04-01"), "sprint_50m", 8_00)
	spotCheck, err := s.Catalog.AddCampaign(t.Context(), fitness.Campaign{
		Name: "Spot check", Date: 20251120, SpotCheckOf: autumn, WriteRules: fitness.WriteRules{Standard: fitness.DefaultStandard().Ref},
	}, fitness.Audit{})
	require.NoError(t, err)
	measure(spotCheck.ID, "height", 175_00)
	s.MustRun(t, "campaign", "delete", "--campaign", fmt.Sprint(measure(s.Campaign(t, "2025-12-01"), "height", 176_00)), "--yes")
	assert.Equal(t, []string{"SHORTER_THAN_LAST_YEAR G000001 160 from 174"}, list(t, s, s.Config.AdminToken, campaign, school.ID))
}

func TestACountIsCachedUntilAnythingBehindItChanges(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		a, b, empty := s.School(t, "A", ""), s.School(t, "B", ""), s.School(t, "C", "")
		lastYear, campaign := s.Campaign(t, "2025-10-15"), s.Campaign(t, "2026-10-15")
		ids := s.Import(t, campaign, a, row(1, 8, "1", "height", 160_00), row(2, 8, "1", "sprint_50m", 5_60), row(3, 8, "1", "sprint_50m", 5_50))
		// Each step adds 100 to the cached counts, so a count below 100 was made anew.
		requireCounts := func(step string, want ...int) {
			t.Helper()
			counts, err := s.Quality.CountFindings(t.Context(), system, campaign, []fitness.SchoolID{a.ID, b.ID, empty.ID})
			require.NoError(t, err)
			require.Equal(t, want, []int{counts[a.ID], counts[b.ID], counts[empty.ID]}, step)
			s.Quality.MiscountCached(100)
		}
		requireCounts("at first", 2, 0, 0)
		requireCounts("no change", 102, 100, 100)

		s.Import(t, lastYear, a, row(1, 7, "1", "height", 170_00))
		requireCounts("a scorecard is added to last year", 3, 200, 200)

		_, err := s.Ledger.Commit(t.Context(), &ledger.Write{Scope: system, Campaign: campaign, Cause: fitness.ByTransfer, Edits: []ledger.Edit{{
			Student: ids[1].Student(),
			Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
				card.School = b.ID
				return nil, nil
			},
		}}})
		require.NoError(t, err)
		requireCounts("a scorecard moves, which writes no history at its old school", 2, 1, 300)

		s.MustRun(t, "student", "erase", "--student", fmt.Sprint(ids[2].Student()), "--yes")
		requireCounts("a student is erased", 1, 101, 400)

		s.MustRun(t, "campaign", "delete", "--campaign", fmt.Sprint(lastYear), "--yes")
		requireCounts("last year is hidden", 0, 1, 0)
	})
}

// The manual quotes these counts.
func TestFindingsOfTheRealSamples(t *testing.T) {
	t.Parallel()
	samples := sampletest.Real(t)
	s := apptest.New(t)
	campaign := s.Campaign(t, "2026-10-15")
	got := map[string]map[string]int{}
	for _, sample := range samples {
		school := s.School(t, sample.Name, "")
		s.MustRun(t, "import", sample.Path, "--campaign", fmt.Sprint(campaign), "--school", school.Code)
		page, err := s.Quality.Findings(t.Context(), system, campaign, school.ID, quality.Position{}, 1000)
		require.NoError(t, err)
		got[sample.Name] = map[string]int{"students": page.StudentsChecked}
		for _, f := range page.Findings {
			got[sample.Name][f.GetRule()]++
		}
	}
	t.Log("\n" + s.MustRun(t, "check", "--campaign", fmt.Sprint(campaign)))
	assert.Equal(t, map[string]map[string]int{
		"schools":    {"students": 2000, quality.ImplausibleValue: 8, quality.IdenticalValues: 1, quality.BunchedAbovePass: 1},
		"university": {"students": 1939, quality.ImplausibleValue: 7, quality.BunchedAbovePass: 1},
	}, got)
}
