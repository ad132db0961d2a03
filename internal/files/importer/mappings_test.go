package importer_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	oddHeader  = "who,called,mf,yr,mass,dob\n"
	oddMapping = "A=national_no,B=name,C=sex,D=grade,E=weight:斤"
)

func sheetsOf(t *testing.T, s *apptest.Server, job int64) *pb.ListImportSheetsResponse {
	t.Helper()
	sheets, err := pb.NewImportServiceClient(s.Admin).ListImportSheets(t.Context(), &pb.ListImportSheetsRequest{JobId: job})
	require.NoError(t, err)
	return sheets
}

func TestAMappingIsSavedForTheSchool(t *testing.T) {
	s := startWithoutReports(t)
	campaign := s.Campaign(t, "2025-10-20")
	north, south := teacherToken(t, s, s.School(t, "N", "")), teacherToken(t, s, s.School(t, "S", ""))
	run := func(token string, wantExit int, args ...string) string {
		t.Helper()
		stdout, stderr, exit := s.Command(t, token, args...)
		require.Equal(t, wantExit, exit, stderr)
		return stdout + stderr
	}
	upload := func(token string, wantExit, weight int, args ...string) string {
		t.Helper()
		path := writeFile(t, fmt.Sprintf("%sG000001,Ann,F,8,%d,2010-05-06\n", oddHeader, weight))
		return run(token, wantExit, append([]string{"import", path, "--campaign", fmt.Sprint(campaign)}, args...)...)
	}
	weight := func() string { return exportedValues(t, s, campaign, "weight")["G000001"] }

	assert.Contains(t, upload(north, 1, 96, "--map", "E=grip"), "the meaning must be one of")
	upload(north, 0, 96, "--map", oddMapping, "--dry-run")
	upload(north, 1, 96)
	assert.Contains(t, upload(north, 0, 96, "--map", oddMapping), "saved the mapping")
	assert.Equal(t, "48", weight())

	assert.Contains(t, upload(north, 0, 100), "used the school's saved mapping")
	assert.Equal(t, "50", weight())
	upload(north, 1, 100, "--ignore-saved-mappings")
	upload(south, 1, 100)

	upload(north, 0, 52, "--map", "E=weight:kg")
	upload(north, 0, 53)
	assert.Equal(t, "53", weight())

	listed := strings.Split(strings.TrimSpace(run(north, 0, "mapping", "list")), "\n")
	require.Len(t, listed, 6)
	assert.Equal(t, []string{"E", "weight:kg", "mass"}, strings.Fields(listed[5])[2:])
	key := strings.Fields(listed[5])[0]
	assert.Contains(t, s.MustRun(t, "audit", "--school", "N"), key+":E=weight:kg")
	run(south, 1, "mapping", "forget", key)
	run(north, 0, "mapping", "forget", key)
	upload(north, 1, 53)
}

func TestARefusedFileShowsItsFirstRowsUntilTheStudentIsErased(t *testing.T) {
	s := apptest.New(t)
	campaign, school := s.Campaign(t, "2025-10-20"), s.School(t, "N", "")
	cards := s.Import(t, campaign, school, apptest.Boys(2)...)
	job := submit(t, s, campaign, "N", oddHeader+"G000001,Student 1,M,8,96,2010-05-06\nG000002,Student 2,M,8,98,2010-07-08\n")
	watchUntil(t, s, job, func(job *pb.Job) bool { return job.GetState() == pb.JobState_JOB_STATE_FAILED })
	firstRows := func() (rows []string) {
		for _, row := range sheetsOf(t, s, job).GetSheets()[0].GetTables()[0].GetFirstRows() {
			rows = append(rows, strings.Join(row.GetCells(), ","))
		}
		return rows
	}
	assert.Equal(t, []string{"G000001,Student 1,M,8,96,", "G000002,Student 2,M,8,98,"}, firstRows())
	assert.Equal(t, "national_no", sheetsOf(t, s, job).GetMeanings()[0].GetMeaning())

	s.MustRun(t, "student", "erase", "--student", fmt.Sprint(cards[0].Student()), "--yes")
	assert.Equal(t, []string{"G000002,Student 2,M,8,98,"}, firstRows())
}

func TestAResumedImportKeepsTheSavedMappingThatItBeganWith(t *testing.T) {
	cfg := configWithoutReports(t, testenv.SQLite)
	s := apptest.Start(t, cfg, "reports")
	campaign, school := s.Campaign(t, "2025-10-20"), s.School(t, "N", "")
	s.MustRun(t, "import", writeFile(t, oddHeader+"G000001,Ann,F,8,96,\n"), "--campaign", fmt.Sprint(campaign), "--school", "N", "--map", oddMapping)
	saved, err := s.Catalog.ColumnMappings(t.Context(), school.ID)
	require.NoError(t, err)

	var forgotten atomic.Bool
	s.Importer.UseSmallBatches(1, func(jobs.Job, int) error {
		if forgotten.Swap(true) {
			return nil
		}
		_, err := s.Catalog.DeleteColumnMapping(t.Context(), school.ID, saved[0].HeaderKey)
		return apperr.First(err, jobs.RetryLater("stopped by the test"))
	})
	job := watchUntil(t, s, submit(t, s, campaign, "N", oddHeader+"G000002,Bo,M,8,100,\nG000003,Cy,M,8,102,\n"), succeeded)
	assert.True(t, forgotten.Load())
	assert.Equal(t, saved[0].Entries(), job.GetImport().GetSavedMapping())
	assert.Equal(t, map[string]string{"G000001": "48", "G000002": "50", "G000003": "51"}, exportedValues(t, s, campaign, "weight"))
}
