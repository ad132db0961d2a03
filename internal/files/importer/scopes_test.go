package importer_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// importAs uploads a file to campaign 1 with a token, and returns its job once that has succeeded.
func importAs(t *testing.T, s *apptest.Server, token, content string, args ...string) *pb.Job {
	t.Helper()
	stdout, stderr, exit := s.Command(t, token, append([]string{"import", writeFile(t, content), "--campaign", "1", "--detach"}, args...)...)
	require.Zero(t, exit, stderr)
	id, err := strconv.ParseInt(strings.TrimSpace(stdout), 10, 64)
	require.NoError(t, err)
	return watchUntil(t, s, id, succeeded)
}

func visibleJobs(t *testing.T, s *apptest.Server, token string) []int64 {
	t.Helper()
	page, err := pb.NewJobServiceClient(s.Conn(t, token)).ListJobs(t.Context(), &pb.ListJobsRequest{})
	require.NoError(t, err)
	return lists.Map(page.GetJobs(), (*pb.Job).GetId)
}

func requireNoAccess(t *testing.T, s *apptest.Server, token string, job *pb.Job) {
	t.Helper()
	assert.NotContains(t, visibleJobs(t, s, token), job.GetId())
	for _, call := range [][2]string{{"GET", ""}, {"POST", ":cancel"}, {"POST", ":revert"}} {
		code, body := s.REST(t, token, call[0], fmt.Sprintf("/v1/jobs/%d%s", job.GetId(), call[1]), "")
		require.Equal(t, 403, code, body)
	}
}

func TestOfficerImportsForTheirRegionOnly(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, configWithoutReports(t, engine), "reports")
		campaign, a, b, c := s.Campaign(t, "2025-10-15"), s.School(t, "A", "East"), s.School(t, "B", "East"), s.School(t, "C", "West")
		officerOf := func(region string) string { return s.Token(t, auth.TokenSpec{Role: scope.Officer, Region: region}) }
		officer := officerOf("East")
		for _, code := range []string{"C", "NEW"} {
			_, stderr, exit := s.Command(t, officer, "import", writeFile(t, header+boyLines(1, 1)), "--campaign", "1", "--school", code)
			assert.NotZero(t, exit)
			assert.Contains(t, stderr, "outside your scope")
		}
		single := importAs(t, s, officer, header+boyLines(9, 9), "--school", "A")
		const district = "school," + header + "A,G1,Ann,F,8,160,170\nB,G2,Bo,M,8,170,200\nC,G3,Cy,M,8,171,201\n"
		job := importAs(t, s, officer, district, "--all-schools")
		assert.Equal(t, map[string]string{"G000009": "165", "G1": "160", "G2": "170"}, exportedValues(t, s, campaign, "height"))
		stored, err := s.Catalog.Job(t.Context(), job.GetId())
		require.NoError(t, err)
		assert.Equal(t, `{"grants":[{"role":"officer","region":"East"}],"parts":[{"school":1},{"school":2}]}`, string(stored.Limits))
		assert.Equal(t, "import:region East", stored.Line)

		assert.Equal(t, []int64{job.GetId(), single.GetId()}, visibleJobs(t, s, officerOf("East")))
		schoolAdmin := s.Token(t, auth.TokenSpec{Role: scope.SchoolAdmin, School: a.ID})
		assert.Equal(t, []int64{single.GetId()}, visibleJobs(t, s, schoolAdmin))
		requireNoAccess(t, s, schoolAdmin, job)
		requireNoAccess(t, s, officerOf("West"), job)
		_, stderr, exit := s.Command(t, officer, "job", "revert", fmt.Sprint(job.GetId()))
		require.Zero(t, exit, stderr)
		assert.Equal(t, map[string]string{"G000009": "165"}, exportedValues(t, s, campaign, "height"))

		// The analyst's grant covers every school, and must not lend that to the other grants.
		person := func(grants ...scope.Grant) scope.Scope {
			caller, err := scope.New("Ms Li", append(grants, scope.Grant{Role: scope.Analyst})...)
			require.NoError(t, err)
			return caller.WithID("user:1")
		}
		inB, inC := scope.Grant{Role: scope.Teacher, School: b.ID}, scope.Grant{Role: scope.SchoolAdmin, School: c.ID}
		own, err := s.Importer.Submit(t.Context(), person(inB, inC), &pb.ImportOptions{CampaignId: 1, AllSchools: true}, strings.NewReader(district))
		require.NoError(t, err)
		watchUntil(t, s, own.ID, succeeded)
		assert.Equal(t, map[string]string{"G000009": "165", "G2": "170", "G3": "171"}, exportedValues(t, s, campaign, "height"))
		listed, err := s.Jobs.List(t.Context(), person(inB, inC), jobs.Job{}, 0, 1)
		require.NoError(t, err)
		assert.Equal(t, []int64{own.ID}, lists.Map(listed, func(job jobs.Job) int64 { return job.ID }))
		_, err = s.Jobs.Get(t.Context(), person(inB), own.ID)
		assert.True(t, apperr.IsKind(err, apperr.Denied), "a creator who has lost a school loses the job")

		renamed, err := scope.New("Mrs Wang", inB, inC)
		require.NoError(t, err)
		for name, tc := range map[string]struct {
			caller scope.Scope
			owns   bool
		}{
			"renamed":  {renamed.WithID("user:1"), true},
			"namesake": {person(inB, inC).WithID("user:2"), false},
			"no id":    {person(inB, inC).WithID(""), false},
		} {
			_, err = s.Jobs.Get(t.Context(), tc.caller, own.ID)
			assert.Equal(t, tc.owns, err == nil, name)
			listed, err = s.Jobs.List(t.Context(), tc.caller, jobs.Job{}, 0, 100)
			require.NoError(t, err)
			assert.Equal(t, tc.owns, slices.ContainsFunc(listed, func(job jobs.Job) bool { return job.ID == own.ID }), name)
		}
	})
}

func TestClassTeacherUploadsOnlyTheirOwnClasses(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	campaign, school := s.Campaign(t, "2025-10-15"), s.School(t, "A", "East")
	s.School(t, "B", "East")
	const columns = "student_no,local_no,name,sex,grade,class,height\n"
	whole := importAs(t, s, teacherToken(t, s, school), columns+"G1,1,Ann,F,8,1,150\nG2,2,Bo,M,8,1,150\nG3,3,Zora,F,8,2,150\nG4,4,Zeke,M,8,2,150\nG5,5,Zita,F,8,2,150\nG6,6,Ann,F,8,2,150\n")
	importAs(t, s, s.Config.AdminToken, columns+"G7,7,Zane,M,8,1,150\n", "--school", "B")
	teacherOf := func(class string) string {
		return s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: school.ID, Classes: []scope.Class{{Grade: 8, Name: class}}})
	}
	teacher := teacherOf("1")
	job := importAs(t, s, teacher, columns+strings.Join([]string{
		"G3,,Zora,F,8,2,160", // another class
		"G4,,Zeke,M,8,1,160", // pulled from another class
		",5,Other,F,8,1,160", // the number of a student of another class
		"G7,,Zane,M,8,1,160", // pulled from another school
		"G8,,Zack,M,8,2,160", // a new student of another class
		"G10,,Zed,M,8,2,999", // an invalid row of another class
		",,Ann,,,,161",       // her namesake in another class is no candidate
		"G2,,Bo,M,8,,162",
		"G9,,Cy,M,8,1,163",
		"G11,,Di,F,8,1,999",
	}, "\n")+"\n", "--overwrite")
	heights := map[string]string{"G1": "161", "G2": "162", "G3": "150", "G4": "150", "G5": "150", "G6": "150", "G7": "150", "G9": "163"}
	assert.Equal(t, heights, exportedValues(t, s, campaign, "height"))
	assert.EqualValues(t, 7, job.GetImport().GetRowsRejected())

	ctx, client := t.Context(), pb.NewImportServiceClient(s.Conn(t, teacher))
	problems, err := client.ListImportProblems(ctx, &pb.ListImportProblemsRequest{JobId: job.GetId()})
	require.NoError(t, err)
	assert.Equal(t, 6, strings.Count(problems.String(), "NOT_IN_OWN_CLASSES"))
	changes, err := client.ListImportChanges(ctx, &pb.ListImportChangesRequest{JobId: job.GetId()})
	require.NoError(t, err)
	sheets, err := client.ListImportSheets(ctx, &pb.ListImportSheetsRequest{JobId: job.GetId()})
	require.NoError(t, err)
	workbook := filepath.Join(t.TempDir(), "errors.xlsx")
	s.Command(t, teacher, "import", writeFile(t, columns+"G3,,Zora,F,8,2,160\nG11,,Di,F,8,1,999\n"), "--campaign", "1", "--dry-run", "--errors", workbook)
	shown := fmt.Sprint(problems, changes, sheets, readRows(t, workbook))
	assert.Contains(t, shown, "Di")
	assert.NotRegexp(t, "Zora|Zeke|Zita|Zane|Zack|Zed|G6", shown)
	assert.Zero(t, importAs(t, s, teacher, columns+"G3,,Zora,F,8,2,160\n").GetImport().GetRowsAccepted())

	assert.Contains(t, visibleJobs(t, s, teacher), job.GetId())
	assert.Contains(t, visibleJobs(t, s, teacherToken(t, s, school)), job.GetId())
	requireNoAccess(t, s, teacher, whole)
	requireNoAccess(t, s, teacherOf("1"), job)
	requireNoAccess(t, s, teacherOf("2"), job)

	// Bo changes class, so the revert must leave him alone.
	s.Import(t, campaign, school, fitness.Enrolment{
		Identity: fitness.Identity{NationalNo: "G2", Name: "Bo"}, Placement: fitness.Placement{Grade: 8, Class: "2", Sex: fitness.Male},
	})
	_, stderr, exit := s.Command(t, teacher, "job", "revert", fmt.Sprint(job.GetId()))
	require.Zero(t, exit, stderr)
	heights["G1"] = "150"
	delete(heights, "G9")
	assert.Equal(t, heights, exportedValues(t, s, campaign, "height"))
}

func TestAClassTeacherMaySpellTheirClassInAnyUsualWay(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	campaign, school := s.Campaign(t, "2025-10-15"), s.School(t, "A", "East")
	const columns = "student_no,name,sex,grade,class,height\n"
	importAs(t, s, teacherToken(t, s, school), columns+"G1,Ann,F,8,1班,150\nG2,Zora,F,8,一班,150\n")
	teacher, stderr, exit := s.Command(t, s.Config.AdminToken, "token", "create", "--role", "teacher", "--school", "A", "--class", "8:1班")
	require.Zero(t, exit, stderr)
	assert.NotContains(t, stderr, "warning")

	job := importAs(t, s, strings.TrimSpace(teacher), columns+strings.Join([]string{
		"G1,Ann,F,8,1,161", "G3,Bo,M,8,八(1)班,162", "G4,Cy,M,8,801,163",
		"G2,Zora,F,8,1,164",    // a student of another class
		"G5,Zed,M,8,一班,165",    // the exact name of another class
		"G6,Zak,M,8,七(1)班,166", // another grade
		"G7,Zoe,F,8,11,167",
	}, "\n")+"\n")
	assert.EqualValues(t, 4, job.GetImport().GetRowsRejected())
	assert.Equal(t, map[string]string{"G1": "161", "G2": "150", "G3": "162", "G4": "163"}, exportedValues(t, s, campaign, "height"))

	for _, command := range [][]string{{"token", "create"}, {"user", "invite", "--login", "li"}} {
		_, stderr, exit = s.Command(t, s.Config.AdminToken, append(command, "--role", "teacher", "--school", "A", "--class", "8:1", "--class", "8:1班")...)
		require.Zero(t, exit, stderr)
		assert.Contains(t, stderr, "no roster of the school has 8:1,", "the rows made no class named 1")
		assert.NotContains(t, stderr, "1班")
	}
}
