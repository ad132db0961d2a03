package importer_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	nationalHeader = "national_no,name,sex,grade,class,height\n"
	localHeader    = "local_no,name,sex,grade,class,height\n"
)

// mistakeFixture is a server with the schools S06 and S07, and a campaign that is dated after any transfer by hand.
type mistakeFixture struct {
	*apptest.Server
	t          *testing.T
	own, other fitness.School
	campaign   fitness.CampaignID
}

func newMistakeFixture(t *testing.T, engine testenv.Engine) *mistakeFixture {
	t.Helper()
	s := apptest.Start(t, configWithoutReports(t, engine), "reports")
	return &mistakeFixture{s, t, s.School(t, "S06", "north"), s.School(t, "S07", "north"), s.Campaign(t, "2100-10-01")}
}

// imported is what an import reports.
type imported struct {
	*pb.ImportDetails
	id       int64
	changes  []*pb.ImportChange
	problems []*pb.ImportProblem
}

func (f *mistakeFixture) run(path, school string, flags ...string) imported {
	f.t.Helper()
	return f.runWith(path, append([]string{"--school", school}, flags...)...)
}

func (f *mistakeFixture) runWith(path string, flags ...string) (result imported) {
	f.t.Helper()
	id, err := strconv.ParseInt(f.MustRun(f.t, append([]string{"import", path, "--campaign", fmt.Sprint(f.campaign), "--detach"}, flags...)...), 10, 64)
	require.NoError(f.t, err)
	result.id, result.ImportDetails = id, watchUntil(f.t, f.Server, id, succeeded).GetImport()
	imports := pb.NewImportServiceClient(f.Admin)
	for token, more := "", true; more; more = token != "" {
		page, err := imports.ListImportChanges(f.t.Context(), &pb.ListImportChangesRequest{JobId: id, PageSize: 37, PageToken: token})
		require.NoError(f.t, err)
		result.changes, token = append(result.changes, page.GetChanges()...), page.GetNextPageToken()
	}
	problems, err := imports.ListImportProblems(f.t.Context(), &pb.ListImportProblemsRequest{JobId: id, PageSize: 1000})
	require.NoError(f.t, err)
	result.problems = problems.GetProblems()
	return result
}

func (f *mistakeFixture) upload(content string, flags ...string) imported {
	f.t.Helper()
	return f.run(writeFile(f.t, content), f.own.Code, flags...)
}

// output returns what the command prints about a job.
func (f *mistakeFixture) output(job imported) (stdout, stderr string) {
	stdout, stderr, _ = f.Command(f.t, f.Config.AdminToken, "job", "watch", fmt.Sprint(job.id))
	return stdout, stderr
}

func (f *mistakeFixture) changeStudent(id fitness.StudentID, change func(*fitness.Student)) {
	f.t.Helper()
	_, err := f.Catalog.ChangeStudents(f.t.Context(), []fitness.StudentID{id}, func(s *fitness.Student) error { change(s); return nil })
	require.NoError(f.t, err)
}

func (f *mistakeFixture) student(id fitness.StudentID) fitness.Student {
	f.t.Helper()
	student, err := f.Catalog.Student(f.t.Context(), id)
	require.NoError(f.t, err)
	return student
}

func (f *mistakeFixture) heights() map[string]string {
	return exportedValues(f.t, f.Server, f.campaign, "height")
}

func (r imported) warnings() map[string]map[string]string {
	byCode := map[string]map[string]string{}
	for _, w := range r.GetFileWarnings() {
		byCode[w.GetCode()] = w.GetParams()
	}
	return byCode
}

func (r imported) problemCodes() (codes []string) {
	for _, p := range r.problems {
		if p.GetCode() != "SEAT_NUMBERS" {
			codes = append(codes, p.GetCode())
		}
	}
	return codes
}

func classFile(students, grade, height int) string {
	var file strings.Builder
	file.WriteString(nationalHeader)
	for n := 1; n <= students; n++ {
		fmt.Fprintf(&file, "G%d,Student %d,M,%d,1班,%d\n", n, n, grade, height)
	}
	return file.String()
}

func TestLastYearsFileShowsItsMovesAndValues(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	assert.Empty(t, f.upload(classFile(30, 8, 165)).warnings())

	dry := f.upload(classFile(30, 7, 158), "--dry-run")
	assert.Equal(t, map[string]string{"changed": "30", "stored": "30"}, dry.warnings()["MOST_VALUES_REPLACED"])
	assert.Equal(t, map[string]string{"dropped": "30", "students": "30"}, dry.warnings()["GRADES_DROPPED"])
	stdout, stderr := f.output(dry)
	assert.Contains(t, stdout, "30 moved to another grade")
	assert.Contains(t, stdout, "row 2: G1 Student 1: grade 8 -> 7\n")
	assert.Contains(t, stdout, "row 2: G1 Student 1: height 165 -> 158\n")
	assert.Contains(t, stderr, "warning: 30 of 30 students move to a lower grade")
	assert.Contains(t, stderr, "and 20 more changes")
	assert.Equal(t, 30, strings.Count(f.MustRun(t, "job", "changes", fmt.Sprint(dry.id)), "165 -> 158"))
	assert.Len(t, strings.Split(f.MustRun(t, "job", "changes", fmt.Sprint(dry.id), "--kind", "grade"), "\n"), 30)
	assert.Equal(t, "165", f.heights()["G1"])
}

func TestAnotherSchoolsFileNamesEachTransfer(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	file, thisYear := writeFile(t, classFile(80, 8, 165)), f.campaign
	f.campaign = f.Campaign(t, "2099-10-01")
	f.run(file, f.other.Code)
	f.campaign = thisYear
	for _, job := range []imported{f.run(file, f.own.Code, "--dry-run"), f.run(file, f.own.Code)} {
		assert.EqualValues(t, 80, job.GetStudentsTransferred())
		assert.Contains(t, job.warnings(), "MOSTLY_OTHER_SCHOOLS")
		stdout, _ := f.output(job)
		assert.Equal(t, 80, strings.Count(stdout, "transfer from school S07 to S06"))
		assert.Contains(t, stdout, "row 81: G80 Student 80: transfer")
	}

	lockedOut := f.run(writeFile(t, "学籍号,性别,年级,身高\nG2,男,初二,170\n"), f.other.Code)
	assert.Equal(t, map[string]string{"school_code": "S06", "school_name": "S06", "student_id": "2", "national_no": "G2"}, lockedOut.problems[0].GetParams())
	assert.Contains(t, lockedOut.problems[0].GetMessage(), "S06; to take the student over, request a transfer")
	workbook := filepath.Join(t.TempDir(), "errors.xlsx")
	f.MustRun(t, "job", "errors", fmt.Sprint(lockedOut.id), "-o", workbook)
	assert.Contains(t, readRows(t, workbook)[1].Cell(0).Text, "（S06）")
}

func TestANumberAloneRevealsNoName(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.run(writeFile(t, nationalHeader+"G1,Secret,M,8,1,165\nG2,Secret Too,M,8,1,165\n"), f.other.Code)
	for _, wantEnrolled := range []int{0, 1} {
		job := f.upload(nationalHeader + "G1,,F,8,1,150\nG2,Guess,F,8,1,150\n")
		assert.EqualValues(t, wantEnrolled, job.GetStudentsOfOtherSchools())
		assert.NotContains(t, fmt.Sprint(job.ImportDetails, job.changes, job.problems), "Secret")
		f.campaign = f.Campaign(t, "2101-10-01")
	}
}

func TestAStaleRosterKeepsATransferByHand(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newMistakeFixture(t, engine)
		const roster = "national_no,local_no,name,sex,grade,height\nG1,2401,张三,M,8,165\n"
		f.upload(roster)
		f.changeStudent(1, func(s *fitness.Student) {
			s.School, s.SchoolSince, s.SchoolByHand, s.LocalNo = f.other.ID, 20260101, true, ""
		})

		job := f.upload(strings.Replace(roster, "165", "166", 1))
		assert.Equal(t, []string{"KEPT_TRANSFER"}, job.problemCodes())
		assert.Equal(t, "166", f.heights()["G1"], "the old school still has this campaign's scorecard")

		f.campaign = f.Campaign(t, "2101-10-01")
		for _, stale := range []string{roster, localHeader + "2401,张三,M,8,1,165\n"} {
			job = f.upload(stale)
			assert.Equal(t, []string{"KEPT_TRANSFER"}, job.problemCodes())
			assert.Equal(t, []int32{0, 1, 0}, []int32{job.GetRowsAccepted(), job.GetRowsKeptOut(), job.GetStudentsCreated()})
		}
		assert.Empty(t, f.heights())
		assert.Equal(t, f.other.ID, f.student(1).School)

		assert.EqualValues(t, 1, f.upload(roster, "--overwrite").GetStudentsTransferred())
		assert.Equal(t, f.own.ID, f.student(1).School)
	})
}

func TestANameOrNumberSetByHandIsKept(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newMistakeFixture(t, engine)
		const file = "national_no,local_no,name,sex,grade,height\nG1,,张三,M,8,165\nG2X,,李四,M,8,165\n,2403,王五,M,8,165\n,2440,赵六,M,8,165\n"
		f.upload(file)
		f.changeStudent(1, func(s *fitness.Student) { s.Name, s.NameByHand = "张叁", true })
		f.changeStudent(2, func(s *fitness.Student) { s.NationalNo, s.NumberByHand = "G2", true })
		f.changeStudent(3, func(s *fitness.Student) { s.Name, s.NameByHand = "王武", true })
		f.changeStudent(4, func(s *fitness.Student) { s.LocalNo, s.NumberByHand = "2404", true })

		job := f.upload(strings.ReplaceAll(file, "165", "170"))
		assert.Equal(t, []string{"KEPT_NAME", "KEPT_NUMBER", "KEPT_NAME", "KEPT_NUMBER"}, job.problemCodes())
		assert.Equal(t, map[string]string{"G1": "170", "G2": "170", "2403": "170", "2404": "170"}, f.heights())
		assert.Equal(t, "张叁", f.student(1).Name)

		job = f.upload(file, "--overwrite")
		assert.Equal(t, []int32{2, 2, 0}, []int32{job.GetStudentsRenamed(), job.GetNumbersChanged(), job.GetStudentsCreated()})
		assert.Equal(t, map[string]string{"G1": "165", "G2X": "165", "2403": "165", "2440": "165"}, f.heights())
		assert.False(t, f.student(1).NameByHand)
	})
}

func TestAFileThatWentInBeforeSaysWhatItWouldUndo(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newMistakeFixture(t, engine)
		file := classFile(3, 8, 165)
		first := f.upload(file)
		assert.Empty(t, f.upload(nationalHeader+"G2,Student 2,M,8,1班,170\n").warnings())
		f.upload(file, "--dry-run")

		again := f.upload(file, "--dry-run")
		warning := again.warnings()["FILE_IMPORTED_BEFORE"]
		assert.Equal(t, []string{fmt.Sprint(first.id), "1", "0"}, []string{warning["job_id"], warning["results"], warning["others"]})
		stdout, stderr := f.output(again)
		assert.Contains(t, stderr, "this file went in before")
		assert.Contains(t, stdout, "G2 Student 2: height 170 -> 165")
	})
}

func TestAMistypedNumberIsRejectedNamingBothStudents(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.upload(nationalHeader + "G11,张三,M,8,1,165\nG12,李丽,F,8,1,150\nG13,王芳,F,8,1,151\nG14,赵六,M,8,1,166\n")
	const file = nationalHeader + "G13,李丽,F,8,1,152\nG11,陈静,F,8,1,153\nG14,赵陆,M,8,1,167\n"
	job := f.upload(file)
	require.Equal(t, []string{"NUMBER_MISTYPED", "NUMBER_MISTYPED", "STUDENT_RENAMED"}, job.problemCodes())
	assert.Equal(t, map[string]string{"number": "G13", "name": "李丽", "owner_name": "王芳", "name_number": "G12"}, job.problems[0].GetParams())
	assert.Equal(t, map[string]string{"number": "G11", "name": "陈静", "owner_name": "张三"}, job.problems[1].GetParams())
	assert.Equal(t, map[string]string{"G11": "165", "G12": "150", "G13": "151", "G14": "167"}, f.heights())
	stdout, _ := f.output(job)
	assert.Contains(t, stdout, "rename 赵六 -> 赵陆")

	f.campaign = f.Campaign(t, "2101-10-01")
	assert.Equal(t, []string{"NUMBER_MISTYPED", "NUMBER_MISTYPED"}, f.upload(file, "--overwrite").problemCodes(), "the sex is known from the last campaign")
}

func TestTwoClassesThatEachNumberFromOne(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	const first = localHeader + "1,张伟,M,8,1班,161\n2,李四,M,8,1班,162\n3,王五,M,8,1班,163\n"
	const second = localHeader + "1,张伟,M,8,2班,171\n2,赵六,M,8,2班,172\n3,孙七,M,8,2班,173\n"
	allRejected := []string{"NUMBER_IN_OTHER_CLASS", "NUMBER_OF_OTHER_STUDENT", "NUMBER_OF_OTHER_STUDENT"}
	f.upload(first)
	assert.Equal(t, allRejected, f.upload(second).problemCodes())
	assert.Equal(t, allRejected, f.upload(strings.ReplaceAll(second, "8,2班", "7,1班")).problemCodes())
	assert.Equal(t, []string{"NUMBER_IN_OTHER_CLASS"}, f.upload(localHeader+"1,张伟,M,8,2班,171\n").problemCodes())
	assert.Equal(t, map[string]string{"1": "161", "2": "162", "3": "163"}, f.heights())
	assert.EqualValues(t, 3, f.upload(strings.ReplaceAll(first, "1班", "3班")).GetClassesChanged(), "a whole class can move")

	f.campaign = f.Campaign(t, "2101-10-01")
	assert.Equal(t, allRejected, f.upload(second).problemCodes())
}

func TestLikelyDuplicatesAreAnnounced(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.upload("national_no,local_no,name,sex,grade\nG1,,张三,M,8\n,2402,李四,M,8\nG3,,王五,M,8\n")
	job := f.upload(nationalHeader+"G1X,张三,M,8,,165\nG2,李四,M,8,,165\nG4567,王五,M,8,,165\n", "--dry-run")
	assert.Equal(t, map[string]string{"count": "2"}, job.warnings()["LIKELY_DUPLICATES"])
	stdout, _ := f.output(job)
	assert.Contains(t, stdout, "row 2: G1X 张三: likely duplicate of G1 张三 (student 1)")
	assert.Contains(t, stdout, "row 3: G2 李四: likely duplicate of 2402 李四 (student 2)")
}

func TestANewClassAndANewSchoolAreAnnouncedWithTheLikelyMatch(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.upload(classFile(2, 7, 165))
	job := f.upload(nationalHeader + "G1,Student 1,M,7,初一(1)班,165\n")
	assert.Contains(t, job.warnings(), "NEW_CLASSES")
	stdout, _ := f.output(job)
	assert.Contains(t, stdout, "new class 初一(1)班 in grade 7; did you mean 1班?")

	f.School(t, "SO7", "north")
	file := writeFile(t, nationalHeader+"G9,Student 9,M,7,1班,165\n")
	for _, job := range []imported{f.run(file, "SO6", "--dry-run"), f.run(file, "SO6")} {
		assert.Equal(t, map[string]map[string]string{"NEW_SCHOOL": {"code": "SO6", "similar_code": "S06", "similar_name": "S06"}}, job.warnings())
		_, stderr := f.output(job)
		assert.Contains(t, stderr, "did you mean S06?")
	}
}

func TestSpellingsOfAClassShareAKey(t *testing.T) {
	for key, names := range map[string][]string{
		"1":  {"1", "01", "1班", "一班", "701", "初一(1)班", "初一（１）班", "七年级一班", "Class 1"},
		"2":  {"初一二班", "初一2班"},
		"12": {"十二班", "12班"},
		"a":  {"A", "A班"},
	} {
		for _, name := range names {
			assert.Equal(t, key, importer.ClassKey(name), name)
		}
	}
}

func TestCountsAddUpWhenStudentsWereRemovedByHand(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.upload(classFile(30, 8, 165))
	for student := int32(1); student <= 3; student++ {
		_, err := pb.NewScorecardServiceClient(f.Admin).DeleteScorecard(t.Context(),
			&pb.DeleteScorecardRequest{CampaignId: int32(f.campaign), StudentId: student, Revision: 1})
		require.NoError(t, err)
	}
	job := f.upload(classFile(30, 8, 165) + "G31,Student 31,M,8,1班,x\n")
	stdout, stderr := f.output(job)
	assert.Contains(t, stdout, "rows: 27 accepted, 1 rejected, 3 stayed out\n")
	assert.Contains(t, stderr, "rejected 1 of 31 rows")
	assert.Len(t, f.heights(), 27)
	assert.Contains(t, f.MustRun(t, "job", "changes", fmt.Sprint(job.id), "--kind", "kept-out"), "row 4: G3 Student 3: stays out, as the student was removed by hand")
}

func TestWithdrawnAndMergedStudents(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newMistakeFixture(t, engine)
		const header = "national_no,local_no,name,sex,grade,height\n"
		f.run(writeFile(t, header+"G1,2401,Wrong,M,8,\n"), f.other.Code)
		f.upload(header + "G2,2402,Wrong Too,M,8,\nG3,,张三,M,8,\nG3X,2403,张叁,M,8,\n")
		f.changeStudent(1, func(s *fitness.Student) { s.Withdrawn = true })
		f.changeStudent(2, func(s *fitness.Student) { s.Withdrawn = true })
		f.changeStudent(4, func(s *fitness.Student) { s.MergedInto = 3 })
		f.campaign = f.Campaign(t, "2099-10-01")

		job := f.upload(header + "G1,2402,Right,F,8,150\nG3X,2403,张叁,M,8,165\n")
		assert.Empty(t, job.problemCodes())
		assert.Equal(t, []int32{1, 0, 0}, []int32{job.GetStudentsCreated(), job.GetStudentsRenamed(), job.GetNumbersChanged()})
		assert.Equal(t, map[string]string{"G1": "150", "G3": "165"}, f.heights())
		revived := f.student(1)
		assert.Equal(t, []any{fitness.Identity{NationalNo: "G1", LocalNo: "2402", Name: "Right"}, f.own.ID, false}, []any{revived.Identity, revived.School, revived.Withdrawn})
		assert.Equal(t, fitness.Identity{NationalNo: "G3", Name: "张三"}, f.student(3).Identity)

		f.campaign = f.Campaign(t, "2098-10-01")
		f.MustRun(t, "backfill", writeFile(t, "student_no,name,sex,grade,item,value,version\nG3X,张叁,M,8,height,160,1\nG2,李四,M,8,height,161,1\n"),
			"--campaign", fmt.Sprint(f.campaign), "--school", f.own.Code)
		assert.Equal(t, map[string]string{"G3": "160", "G2": "161"}, f.heights())
		assert.Equal(t, "李四", f.student(2).Name)
	})
}

func TestUploadingTwiceWithOneRequestIDMakesOneJob(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	first := f.upload(classFile(1, 8, 165), "--request-id", "r1")
	f.upload(classFile(1, 8, 170))
	assert.Equal(t, first.id, f.upload(classFile(1, 8, 165), "--request-id", "r1").id)
	assert.Equal(t, "170", f.heights()["G1"])

	_, stderr, exit := f.Command(t, f.Config.AdminToken, "import", writeFile(t, classFile(2, 8, 165)),
		"--campaign", fmt.Sprint(f.campaign), "--school", f.own.Code, "--request-id", "r1")
	assert.NotZero(t, exit)
	assert.Contains(t, stderr, "already used for a different request")

	_, err := f.Campaigns.SetLocked(t.Context(), scope.System("test"), f.campaign, true, "")
	require.NoError(t, err)
	assert.Equal(t, first.id, f.upload(classFile(1, 8, 165), "--request-id", "r1").id, "a retry gets its job although the campaign is locked")
}

func TestChangesAreAllCountedButNotAllListed(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	const rows = importer.MaxChanges/2 + 5
	id := s.MustRun(t, "import", writeFile(t, header+boyLines(1, rows)), "--campaign", fmt.Sprint(s.Campaign(t, "2026-10-01")), "--school", "S1", "--dry-run", "--detach")
	assert.Contains(t, s.MustRun(t, "job", "watch", id), fmt.Sprintf("results: %d created", 2*rows))
	assert.Len(t, strings.Split(s.MustRun(t, "job", "changes", id, "--kind", "result-created"), "\n"), importer.MaxChanges)
}

func TestErasureRemovesOnlyItsStudentsChanges(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	f := &mistakeFixture{Server: s, t: t, own: s.School(t, "S06", "north"), campaign: s.Campaign(t, "2100-10-01")}
	const file = nationalHeader + "G1,张三,M,8,1,165\nG2,李四,M,8,1,166\n"
	earlier := []imported{f.upload(file, "--dry-run"), f.upload(file), f.upload(nationalHeader+"G1X,张三,M,8,1,167\nG2,李四,M,8,1,168\n", "--dry-run")}
	f.MustRun(t, "student", "erase", "--student", "1", "--yes")
	for _, job := range earlier {
		lines := f.MustRun(t, "job", "changes", fmt.Sprint(job.id))
		assert.NotContains(t, lines, "张三")
		assert.Contains(t, lines, "G2 李四: height")
	}
}
