package importer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestDryRunThenImportThenAgain(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	campaign := s.Campaign(t, "2026-10-01")
	run := func(flags ...string) (stdout, stderr string) {
		stdout, stderr, exit := s.Command(t, s.Config.AdminToken,
			append([]string{"import", writeFile(t, header+boyLines(1, 3)), "--campaign", fmt.Sprint(campaign), "--school", "new"}, flags...)...)
		require.Zero(t, exit, stderr)
		return stdout, stderr
	}
	const counts = "rows: 3 accepted, 0 rejected\nstudents: 3 new to the campaign\nresults: 6 created, 0 changed, 0 unchanged, 0 kept\n"

	stdout, stderr := run("--dry-run")
	require.Equal(t, "dry run, nothing was written\n"+counts, stdout)
	require.Contains(t, stderr, "would create school NEW")
	require.Contains(t, stderr, "column E (height) is height (cm)")
	schools, err := s.Catalog.Schools(t.Context(), fitness.School{}, 0, 1)
	require.NoError(t, err)
	require.Empty(t, schools)
	students, err := s.Catalog.Students(t.Context(), fitness.Student{}, 0, 1)
	require.NoError(t, err)
	require.Empty(t, students)
	require.Empty(t, exportedValues(t, s, campaign, "height"))

	stdout, stderr = run()
	require.Equal(t, counts, stdout)
	require.Contains(t, stderr, "created school NEW")
	require.Contains(t, s.MustRun(t, "job", "list", "--school", "new"), "class.csv")
	report := sampletest.Lines(t, []byte(s.MustRun(t, "report", "--campaign", fmt.Sprint(campaign), "--by", "item", "--format", "csv")))
	require.Equal(t, "3", report[0]["count"], "the command waits for the report")

	exported := s.MustRun(t, "export", "--campaign", fmt.Sprint(campaign))
	stdout, stderr = run()
	require.Contains(t, stdout, "0 new to the campaign\nresults: 0 created, 0 changed, 6 unchanged")
	require.Empty(t, stderr)
	require.Equal(t, exported, s.MustRun(t, "export", "--campaign", fmt.Sprint(campaign)), "versions included")
}

func TestWhatWasSetByHandIsKeptUnlessOverwritten(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	campaign, school := s.Campaign(t, "2026-10-01"), s.School(t, "S1", "north")
	cards, jump, results := s.Import(t, campaign, school, apptest.Boys(4)...), apptest.Item("standing_long_jump"), pb.NewResultServiceClient(s.Admin)
	_, err := results.CorrectResult(t.Context(), &pb.CorrectResultRequest{DataId: int64(cards[0].Result(jump)), Version: 1, Value: new(231.0)})
	require.NoError(t, err)
	_, err = results.DeleteResult(t.Context(), &pb.DeleteResultRequest{DataId: int64(cards[1].Result(jump)), Version: 1})
	require.NoError(t, err)
	file := writeFile(t, header+strings.ReplaceAll(boyLines(1, 3), ",221", ",200")+"G000004,Student 4,M,8,165,\n")
	args := []string{"import", file, "--campaign", fmt.Sprint(campaign)}
	teacher := teacherToken(t, s, school)

	stdout, stderr, exit := s.Command(t, teacher, args...)
	require.Zero(t, exit, stderr)
	require.Contains(t, stdout, "0 created, 1 changed, 4 unchanged, 2 kept")
	require.Contains(t, stderr, "kept: row 2: standing_long_jump")
	require.Contains(t, stderr, "kept: row 3: standing_long_jump")
	require.Equal(t, map[string]string{"G000001": "231", "G000003": "200", "G000004": "221"}, exportedValues(t, s, campaign, "standing_long_jump"))

	stdout, stderr, exit = s.Command(t, teacher, append(args, "--overwrite")...)
	require.Zero(t, exit, stderr)
	require.Contains(t, stdout, "1 created, 1 changed, 5 unchanged, 0 kept")
	require.Equal(t, map[string]string{"G000001": "200", "G000002": "200", "G000003": "200", "G000004": "221"}, exportedValues(t, s, campaign, "standing_long_jump"))
}

func TestAFileWithoutResultsEnrolsItsStudents(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	campaign := s.Campaign(t, "2026-10-01")
	job := watchUntil(t, s, submit(t, s, campaign, "S1", "学籍号,姓名,性别,年级\nG1,甲,男,初二\nG2,乙,女,初二\n"), succeeded)
	require.EqualValues(t, 2, job.GetImport().GetStudentsEnrolled())
	page, err := pb.NewScorecardServiceClient(s.Admin).ListScorecards(t.Context(), &pb.ListScorecardsRequest{CampaignId: int32(campaign)})
	require.NoError(t, err)
	require.Len(t, page.GetScorecards(), 2)
	require.Empty(t, page.GetScorecards()[0].GetResults())
}

func TestRejectedRowsComeBackAsAWorkbook(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	campaign := s.Campaign(t, "2026-10-01")
	s.Import(t, campaign, s.School(t, "OTHER", "north"), apptest.Boy(2))
	file := writeFile(t, "学籍号,姓名,性别,年级,身高\nG000001,甲,男,初二,170\nG000002,Student 2,男,初二,171\nG000003,=1+1,男,初二,tall\n")
	workbook := filepath.Join(t.TempDir(), "errors.xlsx")
	_, stderr, exit := s.Command(t, teacherToken(t, s, s.School(t, "S1", "north")), "import", file, "--campaign", fmt.Sprint(campaign), "--errors", workbook)
	require.NotZero(t, exit)
	require.Contains(t, stderr, "row 3: another school holds")
	require.Contains(t, stderr, `row 4, column E (身高), value "tall"`)
	require.Equal(t, map[string]string{"G000001": "170", "G000002": "165"}, exportedValues(t, s, campaign, "height"))
	rows := readRows(t, workbook)
	require.Len(t, rows, 3)
	require.Contains(t, rows[1].Cell(0).Text, "其他学校")

	// The workbook can be uploaded unchanged. In a campaign where no other school has the student, their row is
	// accepted.
	next := s.Campaign(t, "2027-10-01")
	s.Command(t, s.Config.AdminToken, "import", workbook, "--campaign", fmt.Sprint(next), "--school", "S1")
	require.Equal(t, map[string]string{"G000002": "171"}, exportedValues(t, s, next, "height"))
}

func TestProblemsAreAllCountedButNotAllListed(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	const rejected = importer.MaxProblems + 5
	file := writeFile(t, header+boyLines(1, 1)+strings.ReplaceAll(boyLines(2, rejected+1), ",165,", ",x,"))
	workbook := filepath.Join(t.TempDir(), "errors.xlsx")
	_, stderr, _ := s.Command(t, s.Config.AdminToken, "import", file, "--campaign", fmt.Sprint(s.Campaign(t, "2026-10-01")), "--school", "S1", "--errors", workbook)
	require.Equal(t, importer.MaxProblems, strings.Count(stderr, `value "x"`))
	require.Contains(t, stderr, "and 5 more")
	require.Len(t, readRows(t, workbook), 1+rejected)
}

func TestTheConfiguredEncodingIsTheDefault(t *testing.T) {
	t.Parallel()
	cfg := configWithoutReports(t, testenv.SQLite)
	cfg.Imports.Encoding = "gb18030"
	s := apptest.Start(t, cfg, "reports")
	campaign := fmt.Sprint(s.Campaign(t, "2026-10-01"))
	s.MustRun(t, "import", sampletest.Path(t, "gb18030.csv"), "--campaign", campaign, "--school", "S1")
	sampletest.Expected(t).Check(t, []byte(s.MustRun(t, "export", "--campaign", campaign)))
	require.Contains(t, s.MustRun(t, "import", sampletest.Path(t, "clean.csv"), "--campaign", campaign, "--school", "S1", "--encoding", "utf-8"), "0 created, 0 changed")
}

func TestRefusedFileCreatesNoSchool(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	job := watchUntil(t, s, submit(t, s, s.Campaign(t, "2026-10-01"), "new", "%PDF-1.7"), func(job *pb.Job) bool { return job.GetEndTime() != nil })
	require.Equal(t, pb.JobState_JOB_STATE_FAILED, job.GetState())
	require.Contains(t, job.GetError().GetMessage(), "PDF")
	_, err := s.Catalog.SchoolByCode(t.Context(), "new")
	require.True(t, apperr.IsKind(err, apperr.NotFound))
}

func TestATeachersJobCommandsReachOnlyTheirSchool(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, configWithoutReports(t, testenv.SQLite), "reports", "jobs")
	campaign := s.Campaign(t, "2026-10-01")
	teacher := teacherToken(t, s, s.School(t, "S1", "north"))
	s.School(t, "S2", "north")
	own, others := fmt.Sprint(submit(t, s, campaign, "S1", header)), fmt.Sprint(submit(t, s, campaign, "S2", header))

	listed, _, _ := s.Command(t, teacher, "job", "list", "--state", "queued")
	require.Regexp(t, `^ID.*\n`+own+` +import +queued.*class.csv\n$`, listed)
	for _, action := range []string{"show", "watch", "cancel"} {
		_, stderr, _ := s.Command(t, teacher, "job", action, others)
		require.Contains(t, stderr, "outside your scope")
	}
	stdout, _, exit := s.Command(t, teacher, "job", "cancel", own)
	require.Equal(t, []any{"cancelled\n", 0}, []any{stdout, exit})
	_, stderr, exit := s.Command(t, teacher, "job", "watch", own)
	require.NotZero(t, exit)
	require.Contains(t, stderr, "was cancelled")
	require.Contains(t, s.MustRun(t, "job", "show", others), "JOB_STATE_QUEUED")
}
