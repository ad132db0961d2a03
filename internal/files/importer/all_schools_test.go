package importer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const districtHeader = "school," + localHeader

// districtFile interleaves the rows of schools that each number their students from 101.
func districtFile(students, height int, schools ...string) string {
	var file strings.Builder
	file.WriteString(districtHeader)
	for n := 1; n <= students; n++ {
		for _, school := range schools {
			fmt.Fprintf(&file, "%s,%d,Student %d of %s,M,8,1班,%d\n", school, 100+n, n, school, height)
		}
	}
	return file.String()
}

func (f *mistakeFixture) uploadForAll(content string, flags ...string) imported {
	f.t.Helper()
	return f.runWith(writeFile(f.t, content), append(flags, "--all-schools")...)
}

// schoolCounts returns each school's code, accepted and rejected rows, and new students.
func (f *mistakeFixture) schoolCounts(job int64) []string {
	f.t.Helper()
	page, err := pb.NewImportServiceClient(f.Admin).ListImportSchools(f.t.Context(), &pb.ListImportSchoolsRequest{JobId: job})
	require.NoError(f.t, err)
	return lists.Map(page.GetSchools(), func(s *pb.ImportSchool) string {
		return fmt.Sprint(s.GetSchoolCode(), " ", s.GetRowsAccepted(), s.GetRowsRejected(), s.GetStudentsCreated())
	})
}

func TestAllSchoolsIsPredictedImportedAndReverted(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newMistakeFixture(t, engine)
		hidden := f.School(t, "GONE", "north")
		_, err := f.Catalog.ChangeSchool(t.Context(), hidden.ID, func(s *fitness.School) { s.State = fitness.StateHidden })
		require.NoError(t, err)
		file := districtFile(3, 165, "S07", "s06") + "S99,1,Ann,F,8,1班,160\nGONE,1,Bo,M,8,1班,160\n,1,Cy,M,8,1班,160\nS07,109,Di,M,8,1班,x\n"

		dry, done := f.uploadForAll(file, "--dry-run"), f.uploadForAll(file)
		require.Equal(t, dry.report(), done.report())
		assert.Equal(t, []string{"UNKNOWN_SCHOOL", "UNKNOWN_SCHOOL", "MISSING_SCHOOL"}, done.problemCodes()[:3])
		assert.Equal(t, []string{"S06 3 0 3", "S07 3 1 3"}, f.schoolCounts(done.id))
		assert.NotContains(t, f.MustRun(t, "school", "list"), "S99")
		assert.Equal(t, 3, strings.Count(f.MustRun(t, "student", "list", "--school", "S07"), "of S07"))
		stdout, _ := f.output(done)
		assert.Regexp(t, `rows: 6 accepted, 4 rejected\n(.*\n)+S07 +S07 +3 +1 `, stdout)

		workbook := filepath.Join(t.TempDir(), "errors.xlsx")
		f.MustRun(t, "job", "errors", fmt.Sprint(done.id), "-o", workbook)
		f.School(t, "S99", "south")
		fixed := f.runWith(workbook, "--all-schools", "--dry-run")
		assert.Equal(t, []string{"S07 0 1 0", "S99 1 0 1"}, f.schoolCounts(fixed.id))

		assert.Contains(t, f.MustRun(t, "job", "revert", fmt.Sprint(done.id)), "6 students off the roster, 6 withdrawn")
		assert.Empty(t, f.heights())
	})
}

func TestAllSchoolsResumesAfterEveryBatch(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	// Each batch fails once, after its commit. The first failure after the dry run adds a school that would come before the others.
	var nextFailure atomic.Int64
	var batches atomic.Int32
	f.Importer.UseSmallBatches(smallBatch, func(job jobs.Job, rowsBefore int) error {
		position := job.ID*1000 + int64(rowsBefore)
		if position < nextFailure.Load() {
			return nil
		}
		nextFailure.Store(position + 1)
		if batches.Add(1) == 6 {
			if _, err := f.Catalog.AddSchool(t.Context(), fitness.School{Code: "A1"}); err != nil {
				return err
			}
		}
		return jobs.RetryLater("interrupted")
	})
	file := districtFile(6, 165, "S07", "S06") + "A1,1,Ann,F,8,1班,160\n"
	dry, done := f.uploadForAll(file, "--dry-run"), f.uploadForAll(file)
	require.Equal(t, dry.report(), done.report())
	assert.EqualValues(t, 2*5, batches.Load(), "one batch without a school, and two for each school")
	assert.EqualValues(t, 2, done.GetClassesCreated())
	assert.Equal(t, []string{"S06 6 0 6", "S07 6 0 6"}, f.schoolCounts(dry.id))
	assert.Equal(t, []string{"S06 6 0 6", "S07 6 0 6"}, f.schoolCounts(done.id))
}

func TestAllSchoolsUsesEachSchoolsOwnRoster(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.School(t, "S08", "north")
	f.uploadForAll("school,national_no," + localHeader +
		"S06,G1,101,Ann,F,8,1班,\nS07,G2,101,Ann,F,7,2班,\nS06,G3,102,Bo,M,8,1班,\nS07,G4,102,Cy,M,7,2班,\n")
	f.Importer.UseSmallBatches(1, func(job jobs.Job, rowsBefore int) error {
		if job.Fence == 1 && rowsBefore == 3 {
			return jobs.RetryLater("interrupted")
		}
		return nil
	})
	file := "school,local_no,name,height\nS07,,Ann,152\nS06,,Ann,151\nS07,102,,154\nS06,102,,153\nS06,,Cy,160\nS08,,Ann,160\n"
	dry, done := f.uploadForAll(file, "--dry-run"), f.uploadForAll(file)
	require.Equal(t, dry.report(), done.report())
	assert.Equal(t, map[string]string{"G1": "151", "G2": "152", "G3": "153", "G4": "154"}, f.heights())
	assert.Equal(t, []string{"S06 2 1 0", "S07 2 0 0", "S08 0 1 0"}, f.schoolCounts(done.id))
}

func TestAllSchoolsJoinsADevicesLinesWithinEachSchool(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	done := f.uploadForAll("school,local_no,sex,grade,item,value\nS07,101,M,8,height,171\nS06,101,M,8,height,161\nS07,101,M,8,weight,60\nS06,101,M,8,weight,50\n")
	assert.Empty(t, done.problemCodes())
	assert.Equal(t, []string{"S06 1 0 1", "S07 1 0 1"}, f.schoolCounts(done.id))
	assert.EqualValues(t, 4, done.GetResultsCreated())
}

func TestAllSchoolsAndASchoolsImportAreRevertedInEitherOrder(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	district := func() imported { return f.uploadForAll(districtFile(2, 165, "S06", "S07")) }
	own := func() imported { return f.upload(districtFile(2, 170, "S06")) }
	for _, imports := range [][]func() imported{{district, own}, {own, district}} {
		// The first revert has to keep the students whom the second import lists.
		for _, job := range []imported{imports[0](), imports[1]()} {
			f.MustRun(t, "job", "revert", fmt.Sprint(job.id))
		}
		assert.NotContains(t, f.MustRun(t, "student", "list"), "Student")
	}
}

func TestAllSchoolsWarnsOfEachSchoolByItself(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.uploadForAll(districtFile(12, 165, "S06", "S07"))
	wrong := f.uploadForAll(districtFile(12, 165, "S06")+strings.TrimPrefix(districtFile(12, 150, "S07"), districtHeader), "--dry-run")
	require.Len(t, wrong.GetFileWarnings(), 1)
	assert.Equal(t, "S07", wrong.GetFileWarnings()[0].GetSchoolCode())
	_, stderr := f.output(wrong)
	assert.Equal(t, 1, strings.Count(stderr, "warning: school S07: the file replaces 12 of 12 stored values"))
}

func TestAllSchoolsStaysWithinATeachersScope(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	teacher, campaign := teacherToken(t, f.Server, f.own), fmt.Sprint(f.campaign)
	stdout, stderr, exit := f.Command(t, teacher, "import", writeFile(t, districtFile(2, 165, "S06", "S07")), "--campaign", campaign, "--all-schools")
	assert.Equal(t, 1, exit)
	assert.Contains(t, stdout, "rows: 2 accepted, 2 rejected")
	assert.Contains(t, stderr, "no school that you may import for")
	assert.NotContains(t, f.MustRun(t, "student", "list"), "of S07")

	district := f.uploadForAll(districtFile(2, 171, "S06", "S07"))
	audit, _, _ := f.Command(t, teacher, "audit")
	assert.Contains(t, audit, "171")
	assert.NotContains(t, audit, "S07")
	for _, command := range []string{"show", "changes", "revert"} {
		_, stderr, _ := f.Command(t, teacher, "job", command, fmt.Sprint(district.id))
		assert.Contains(t, stderr, "outside your scope", command)
	}
	_, body := f.REST(t, teacher, "GET", fmt.Sprintf("/v1/imports/%d/schools", district.id), "")
	assert.Contains(t, body, "OUT_OF_SCOPE")
}

func TestAllSchoolsRefusesASchoolOrAFileWithoutOne(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	_, stderr, exit := f.Command(t, f.Config.AdminToken, "import", writeFile(t, classFile(1, 8, 165)), "--campaign", fmt.Sprint(f.campaign), "--all-schools")
	assert.Equal(t, 1, exit)
	assert.Contains(t, stderr, "needs a column that names each row's school")
	_, err := f.Importer.Submit(t.Context(), scope.System("test"), &pb.ImportOptions{CampaignId: int32(f.campaign), AllSchools: true, SchoolCode: "S06"}, strings.NewReader(""))
	require.ErrorContains(t, err, "cannot be given with all_schools")
}

func TestErasureReachesAnImportForAllSchools(t *testing.T) {
	t.Parallel()
	s := apptest.New(t) // an erasure waits for ClickHouse
	f := &mistakeFixture{s, t, s.School(t, "S06", "north"), s.School(t, "S07", "north"), s.Campaign(t, "2100-10-01")}
	// These rows have no name, so only their school tells the two students apart.
	file := districtHeader + "S06,101,,M,8,1班,165\nS07,101,,M,8,1班,165\n"
	dry := f.uploadForAll(file, "--dry-run")
	f.uploadForAll(file)
	rejected := f.uploadForAll(districtHeader + "S06,101,,M,8,1班,x\nS07,102,,M,8,1班,165\n")
	require.Equal(t, f.own.ID, f.student(1).School)
	f.MustRun(t, "student", "erase", "--student", "1", "--yes")

	changes := f.MustRun(t, "job", "changes", fmt.Sprint(dry.id))
	assert.NotContains(t, changes, "101 of S06")
	assert.Contains(t, changes, "101 of S07")
	_, _, exit := f.Command(t, f.Config.AdminToken, "job", "errors", fmt.Sprint(rejected.id), "-o", filepath.Join(t.TempDir(), "errors.xlsx"))
	assert.Equal(t, 1, exit)
}

func TestHeldRowsOfAllSchoolsAreGivenSchoolBySchool(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.run(writeFile(t, classFile(2, 8, 165)), "S08")
	job := f.uploadForAll("school," + nationalHeader + "S06,G1,Student 1,M,8,1班,165\nS07,G2,Student 2,M,8,1班,165\n")
	_, rows, err := f.Importer.HeldRows(t.Context(), scope.System("test"), job.id, f.other.ID, importer.BatchRows)
	require.NoError(t, err)
	assert.Equal(t, []string{"G2"}, lists.Map(rows, func(row fitness.Enrolment) string { return row.NationalNo }))
	_, _, err = f.Importer.HeldRows(t.Context(), scope.System("test"), job.id, 0, importer.BatchRows)
	require.ErrorContains(t, err, "several schools")
}
