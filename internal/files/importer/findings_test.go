package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns/quality"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

const findingsHeader = "school,national_no,name,sex,grade,class,height,sprint_50m\n"

// dryRunFindings reads a job's findings a page at a time, and returns the school, rule and students of each.
func dryRunFindings(t *testing.T, s *apptest.Server, job int64) (lines []string) {
	t.Helper()
	for req := (&pb.ListImportFindingsRequest{JobId: job, PageSize: 2}); ; {
		page, err := pb.NewImportServiceClient(s.Admin).ListImportFindings(t.Context(), req)
		require.NoError(t, err)
		for _, f := range page.GetFindings() {
			words := []string{f.GetSchoolCode(), f.GetRule()}
			for _, student := range f.GetStudents() {
				words = append(words, student.GetName())
			}
			lines = append(lines, strings.Join(words, " "))
		}
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			return lines
		}
	}
}

// requireFindingsCameTrue requires that a school has each of a dry run's findings, now that the file is imported.
func requireFindingsCameTrue(t *testing.T, s *apptest.Server, dryRun int64, campaign fitness.CampaignID, code string) {
	t.Helper()
	predicted, _, err := s.Importer.Findings(t.Context(), scope.System("test"), dryRun, 0, 100)
	require.NoError(t, err)
	if len(predicted) == 0 {
		return
	}
	school, err := s.Catalog.SchoolByCode(t.Context(), code)
	require.NoError(t, err)
	page, err := s.Quality.Findings(t.Context(), scope.System("test"), campaign, school.ID, quality.Position{}, 1000)
	require.NoError(t, err)
	describe := func(f *pb.Finding) string {
		return fmt.Sprint(f.GetMessage(), f.GetItems(), f.GetClasses(), f.GetStudentCount())
	}
	require.Subset(t, lists.Map(page.Findings, describe), lists.Map(predicted, describe))
}

func TestADryRunChecksTheScorecardsAsTheFileWouldLeaveThem(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	school := s.School(t, "S1", "")
	lastYear, campaign := fmt.Sprint(s.Campaign(t, "2025-10-01")), fmt.Sprint(s.Campaign(t, "2026-10-01"))
	s.MustRun(t, "import", writeFile(t, findingsHeader+"S1,G1,Al,M,7,1,170,\n"), "--campaign", lastYear, "--school", "S1")
	s.MustRun(t, "import", "--campaign", campaign, "--school", "S1", writeFile(t, findingsHeader+
		"S1,G2,Bo,M,8,1,,8.8\nS1,G3,Cy,M,8,1,,8.8\nS1,G4,Di,M,8,1,,8.8\nS1,G5,Ed,M,8,1,,5.5\nS1,G8,Hal,M,8,2,,5.5\n"))

	// The file corrects Ed, makes five equal sprints with the stored ones, and leaves Hal's finding alone.
	file := writeFile(t, findingsHeader+"S1,G1,Al,M,8,1,160,8.8\nS1,G5,Ed,M,8,1,,8.8\nS1,G6,Flo,M,8,1,,5.6\n")
	teacher := s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: school.ID})
	_, stderr, exit := s.Command(t, teacher, "import", file, "--campaign", campaign, "--dry-run")
	require.Zero(t, exit, stderr)
	assert.Contains(t, stderr, "finding IMPLAUSIBLE_VALUE: grade 8 1: G6 Flo: sprint_50m: 5.6 s is outside")
	const dryRun = 3
	want := []string{"S1 IDENTICAL_VALUES Al Bo Cy Di Ed", "S1 IMPLAUSIBLE_VALUE Flo", "S1 SHORTER_THAN_LAST_YEAR Al"}
	assert.Equal(t, want, dryRunFindings(t, s, dryRun))

	_, stderr, exit = s.Command(t, teacher, "import", file, "--campaign", campaign)
	require.Zero(t, exit, stderr)
	assert.Contains(t, stderr, "findings in the school's results: 4")

	// Bo is in no row of the file, and Flo had no id in the dry run.
	for i, number := range []string{"G2", "G6"} {
		page, err := pb.NewStudentServiceClient(s.Admin).ListStudents(t.Context(), &pb.ListStudentsRequest{NationalNo: number})
		require.NoError(t, err)
		s.MustRun(t, "student", "erase", "--student", fmt.Sprint(page.GetStudents()[0].GetId()), "--yes")
		assert.Equal(t, want[i+1:], dryRunFindings(t, s, dryRun))
	}
}

func TestAResumedDryRunListsEachSchoolsFindingsOnce(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	campaign := fmt.Sprint(s.Campaign(t, "2026-10-01"))
	file, want := findingsHeader, []string{}
	for _, school := range []string{"S1", "S2"} {
		s.School(t, school, "")
		for _, name := range []string{"Al", "Bo", "Cy"} {
			file += fmt.Sprintf("%s,%s,%s,M,8,1,,5.6\n", school, strings.ToUpper(school+name), name)
			want = append(want, school+" IMPLAUSIBLE_VALUE "+name)
		}
	}
	s.Importer.UseSmallBatches(2, func(job jobs.Job, rowsBefore int) error {
		if (job.Fence == 1 && rowsBefore == 2) || (job.Fence == 2 && rowsBefore == 5) {
			return jobs.RetryLater("interrupted")
		}
		return nil
	})
	s.MustRun(t, "import", writeFile(t, file), "--campaign", campaign, "--all-schools", "--dry-run")
	assert.Equal(t, want, dryRunFindings(t, s, 1))
	page, err := pb.NewImportServiceClient(s.Admin).ListImportSchools(t.Context(), &pb.ListImportSchoolsRequest{JobId: 1})
	require.NoError(t, err)
	assert.Equal(t, []int32{3, 3}, []int32{page.GetSchools()[0].GetFindingCount(), page.GetSchools()[1].GetFindingCount()})
}
