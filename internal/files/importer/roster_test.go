package importer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// withRoster starts a server whose students 1 to 5 are G1 to G5.
func withRoster(t *testing.T, engine testenv.Engine) *mistakeFixture {
	t.Helper()
	return newMistakeFixture(t, engine).addRoster()
}

// newErasureFixture has ClickHouse, which an erasure waits for.
func newErasureFixture(t *testing.T) *mistakeFixture {
	t.Helper()
	s := apptest.Start(t, apptest.Config(t, testenv.SQLite))
	return &mistakeFixture{s, t, s.School(t, "S06", "north"), s.School(t, "S07", "north"), s.Campaign(t, "2100-10-01")}
}

func (f *mistakeFixture) addRoster() *mistakeFixture {
	f.upload("national_no,name,sex,grade,class\nG1,李娜,F,7,七(1)班\nG2,张伟,M,7,七(1)班\nG3,张伟,M,7,七(2)班\nG4,李亚男,F,8,八(1)班\nG5,王芳,F,8,八(1)班\n")
	return f
}

func (f *mistakeFixture) errorWorkbook(job imported) (*excelize.File, [][]string) {
	path := filepath.Join(f.t.TempDir(), "errors.xlsx")
	f.MustRun(f.t, "job", "errors", fmt.Sprint(job.id), "-o", path)
	book, err := excelize.OpenFile(path)
	require.NoError(f.t, err)
	rows, err := book.GetRows(book.GetSheetName(0))
	require.NoError(f.t, err)
	return book, rows
}

// fixAndUpload sets the cells of the workbook's first rejected row, by their headers.
func (f *mistakeFixture) fixAndUpload(job imported, cells map[string]string) imported {
	book, rows := f.errorWorkbook(job)
	for i, title := range rows[0] {
		if value, ok := cells[title]; ok {
			require.NoError(f.t, book.SetCellStr(book.GetSheetName(0), fmt.Sprintf("%c2", 'A'+i), value))
		}
	}
	path := filepath.Join(f.t.TempDir(), "fixed.xlsx")
	require.NoError(f.t, book.SaveAs(path))
	return f.run(path, f.own.Code)
}

func (f *mistakeFixture) removeByHand(id fitness.StudentID) {
	_, err := f.Ledger.Commit(f.t.Context(), &ledger.Write{Scope: scope.System("test"), Campaign: f.campaign, Cause: fitness.ByHand, Edits: []ledger.Edit{{
		Student: id, Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
			card.Withdraw(fitness.Removed, fitness.FromHand)
			return nil, nil
		},
	}}})
	require.NoError(f.t, err)
}

func TestTheRosterDecidesSharedColumnsAndNamesTheStudent(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := withRoster(t, engine)
		job := f.upload("学籍号,800/1000米,引体向上\nG1,3'45,\nG2,3'50,9\nG5,3'55,9\nG9,3'55,\n", "--dry-run")
		require.Equal(t, []string{"ITEM_OF_OTHER_SEX", "NOT_ON_ROSTER"}, job.problemCodes())
		assert.Equal(t, []string{"G5", "王芳"}, []string{job.problems[0].GetStudentNumber(), job.problems[0].GetStudentName()})
		stdout, stderr := f.output(job)
		assert.Contains(t, stdout, "matched with the roster: 2 by number, 0 by name\n")
		assert.Contains(t, stdout, "row 2: G1 李娜: matched by number: grade 7, class 七(1)班, F\n")
		assert.Contains(t, stderr, "[G5 王芳]")

		job = f.upload("学籍号,800/1000米\nG1,3'45\nG2,3'50\n")
		assert.Zero(t, job.GetClassesChanged())
		assert.Equal(t, map[string]string{"G1": "225"}, exportedValues(t, f.Server, f.campaign, "run_800m"))
		assert.Equal(t, map[string]string{"G2": "230"}, exportedValues(t, f.Server, f.campaign, "run_1000m"))
	})
}

func TestWhichStudentARowReaches(t *testing.T) {
	t.Parallel()
	f := withRoster(t, testenv.SQLite)
	f.run(writeFile(t, nationalHeader+"X1,赵六,M,7,1班,150\nX2,李娜,F,7,1班,150\n"), f.other.Code)
	for content, want := range map[string]string{
		"姓名,身高\n李 娜,160":                         "G1",
		"姓名,班级,身高\n张伟,702,160":                   "G3",
		"学号,姓名,班级,身高\n2,张伟,2班,160":               "G3",
		"学号,姓名,性别,年级,班级,身高\n2,张伟,男,7,2班,160":     "G3",
		"姓名,身高\n李亚男,\n王芳,160":                    "G4 G5",
		"班级,姓名,项目,成绩\n2班,张伟,身高,160\n2班,张伟,体重,50": "G3",
		"姓名,身高\n张伟,160":                          "NAME_SHARED",
		"姓名,性别,身高\n李娜,男,160":                     "ROSTER_DIFFERS",
		"姓名,班级,身高\n李娜,2班,160":                    "ROSTER_DIFFERS",
		"八年级\n姓名,班级,身高\n李娜,七(1)班,160\n张伟,1班,160": "G1 ROSTER_DIFFERS",
		"姓名,性别,年级,身高\n赵六,男,7,160":                "NAME_NOT_ON_ROSTER",
		"学籍号,身高\nX1,160":                         "NOT_ON_ROSTER",
		"学籍号,性别,身高\nG1,男,160":                    "ROSTER_DIFFERS",
		"学籍号,姓名,身高\nG1,孙七,160":                   "NUMBER_MISTYPED",
		"学籍号,姓名,性别,身高\nG9,孙七,男,160":              "MISSING_GRADE",
		"学号,班级,身高\n2,1班,160":                     "ONLY_SEAT_NUMBER",
		"姓名,性别,身高\n李娜,x,160":                     "BAD_SEX",
		"学籍号,姓名,身高\nG1,,160\n,李娜,161":            "G1 DUPLICATE_STUDENT",
		"学籍号,姓名,性别,年级,身高\n/,李娜,女,7,160":          "G1",
		"学籍号,姓名,性别,年级,身高\nG1,李娜,女,2100级,160":     "G1",
	} {
		job := f.upload(content+"\n", "--dry-run")
		var got []string
		for _, line := range job.changes {
			if strings.Contains(line.GetKind().String(), "MATCHED") {
				got = append(got, line.GetNationalNo())
			}
		}
		for _, p := range job.problems {
			if p.GetSeverity() == pb.ProblemSeverity_PROBLEM_SEVERITY_ERROR {
				got = append(got, p.GetCode())
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), content)
		assert.Zero(t, job.GetStudentsCreated()+job.GetStudentsRenamed()+job.GetNumbersChanged(), content)
		assert.NotContains(t, fmt.Sprint(job.problems), "X2", "another school's student")
	}
}

func TestASharedNameIsSettledByAPickOrInTheErrorWorkbook(t *testing.T) {
	t.Parallel()
	f := withRoster(t, testenv.SQLite)
	const content = "姓名,身高\n李娜,150\n张伟,160\n"
	job := f.upload(content)
	require.Equal(t, []string{"NAME_SHARED"}, job.problemCodes())
	candidates := job.problems[0].GetCandidates()
	require.Len(t, candidates, 2)
	assert.Equal(t, []any{"G3", int32(7), "七(2)班", pb.Sex_SEX_MALE, "1:3:3"},
		[]any{candidates[1].GetNationalNo(), candidates[1].GetGrade(), candidates[1].GetClassName(), candidates[1].GetSex(), candidates[1].GetPick()})
	_, stderr := f.output(job)
	assert.Contains(t, stderr, "--pick 1:3:3 chooses G3")
	_, rows := f.errorWorkbook(job)
	assert.Contains(t, rows[1][0], "学籍号 G2 (张伟，初一，七(1)班，男)、学籍号 G3")

	assert.Equal(t, []string{"PICK_NOT_CANDIDATE"}, f.upload(content, "--pick", "1:3:5").problemCodes())
	assert.EqualValues(t, 1, f.upload(content, "--pick", "1:3:3").GetRowsMatchedByPick())
	assert.Equal(t, map[string]string{"G1": "150", "G3": "160"}, f.heights())
	assert.Empty(t, f.fixAndUpload(job, map[string]string{"学籍号": "G2"}).problemCodes())
	assert.Equal(t, map[string]string{"G1": "150", "G2": "160", "G3": "160"}, f.heights())

	// A picked row that is rejected for a value keeps its student.
	job = f.upload("姓名,身高\n张伟,tall\n", "--pick", "1:2:3")
	assert.Empty(t, f.fixAndUpload(job, map[string]string{"身高(cm)": "171"}).problemCodes())
	assert.Equal(t, "171", f.heights()["G3"])

	for _, picks := range []string{"张伟", "1:3", "0:3:3", "1:3:+3", "1:3:3 张伟", "1:3:2,1:3:3"} {
		_, stderr, exit := f.Command(t, f.Config.AdminToken, "import", writeFile(t, content), "--campaign", fmt.Sprint(f.campaign), "--school", f.own.Code, "--pick", picks)
		assert.NotZero(t, exit, picks)
		assert.Contains(t, stderr, "pick", picks)
	}
}

func TestAFixedNumberDoesNotBringTheOtherStudentsPlacement(t *testing.T) {
	t.Parallel()
	f := withRoster(t, testenv.SQLite)
	job := f.upload("学籍号,姓名,身高\nG2,王芳,160\n")
	require.Equal(t, []string{"NUMBER_MISTYPED"}, job.problemCodes())
	fixed := f.fixAndUpload(job, map[string]string{"学籍号": "G5"})
	assert.Zero(t, fixed.GetSexesChanged()+fixed.GetGradesChanged()+fixed.GetClassesChanged())
	assert.Equal(t, map[string]string{"G5": "160"}, f.heights())
}

func TestAnEarlierRosterServesWhereTheGradeFollows(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.upload("national_no,name,sex,grade,class\nG1,Stays,F,7,701\nG2,Finished,M,9,901\nG3,Moves up,M,6,601\nG4,Removed,M,7,701\n" +
		"G5,Transferred,M,7,701\nG6,Merged,M,7,701\nG7,Withdrawn,M,7,701\nG8,Erased,M,7,701\nG9,Twin,M,7,701\n")
	f.removeByHand(4)
	f.changeStudent(5, func(s *fitness.Student) { s.School = f.other.ID })
	f.changeStudent(6, func(s *fitness.Student) { s.MergedInto = 1 })
	f.changeStudent(7, func(s *fitness.Student) { s.Withdrawn = true })
	f.changeStudent(8, func(s *fitness.Student) { s.Erased = true })

	f.campaign = f.Campaign(t, "2101-08-31")
	line := f.upload("name,height\nStays,150\n", "--dry-run").changes[0]
	assert.Equal(t, []string{"7", "701", "1"}, []string{line.GetParams()["grade"], line.GetParams()["class"], line.GetParams()["campaign_id"]})

	f.campaign = f.Campaign(t, "2101-09-01")
	f.upload("national_no,name,sex,grade,class\nG10,Twin,M,7,701\nG11,Finished,M,7,701\nG12,Out,M,7,701\n")
	f.removeByHand(12)
	job := f.upload("name,height\nStays,151\nFinished,152\nOut,153\nMoves up,150\nRemoved,150\nTwin,150\nTransferred,150\nMerged,150\nWithdrawn,150\nErased,150\n")
	const unknown = "NAME_NOT_ON_ROSTER"
	assert.Equal(t, []string{"KEPT_REMOVAL", "NAME_NOT_CONFIRMED", "NAME_NOT_CONFIRMED", "NAME_SHARED", unknown, unknown, unknown, unknown}, job.problemCodes())
	assert.Equal(t, []int32{2, 1}, []int32{job.GetRowsMatchedByName(), job.GetRowsFromEarlierRoster()})

	job = f.upload("national_no,grade,height\nG2,,150\nG3,,150\nG3,7,153\nG4,,154\nG5,,150\n")
	assert.Equal(t, []string{"NOT_ON_ROSTER", "STAGE_FINISHED", "NOT_ON_ROSTER"}, job.problemCodes())
	assert.Equal(t, map[string]string{"G1": "151", "G11": "152", "G3": "153", "G4": "154"}, f.heights())
	cards := f.scorecards()
	assert.Equal(t, fitness.Placement{School: f.own.ID, Region: "north", Grade: 8, Class: "801", Sex: fitness.Female},
		cards[fitness.Identity{NationalNo: "G1", Name: "Stays"}].Placement)
	assert.Empty(t, cards[fitness.Identity{NationalNo: "G3", Name: "Moves up"}].Class)
}

func TestEachSchoolOfADistrictsFileUsesItsOwnRoster(t *testing.T) {
	t.Parallel()
	f := withRoster(t, testenv.SQLite)
	f.run(writeFile(t, "national_no,name,sex,grade\nX1,李娜,F,8\n"), f.other.Code)
	f.MustRun(t, "import", writeFile(t, "school,name,height\nS07,李娜,161\nS06,李娜,162\n"), "--campaign", fmt.Sprint(f.campaign), "--all-schools")
	assert.Equal(t, map[string]string{"X1": "161", "G1": "162"}, f.heights())
}

func TestErasureReachesTheStudentsThatProblemsName(t *testing.T) {
	t.Parallel()
	f := newErasureFixture(t).addRoster()
	shared := f.upload("姓名,身高\n张 伟,160\n王芳,tall\n", "--dry-run")
	duplicate := f.upload(nationalHeader+"G8,张伟,M,7,,160\nG8,孙七,M,7,,161\n", "--dry-run")
	require.Contains(t, fmt.Sprint(shared.problems, duplicate.problems), "G3")
	f.MustRun(t, "student", "erase", "--student", "3", "--yes")

	for job, kept := range map[int64]int{shared.id: 1, duplicate.id: 0} {
		problems, err := pb.NewImportServiceClient(f.Admin).ListImportProblems(t.Context(), &pb.ListImportProblemsRequest{JobId: job})
		require.NoError(t, err)
		assert.Len(t, problems.GetProblems(), kept)
		assert.NotContains(t, problems.String(), "张")
		_, _, exit := f.Command(t, f.Config.AdminToken, "job", "errors", fmt.Sprint(job), "-o", filepath.Join(t.TempDir(), "errors.xlsx"))
		assert.NotZero(t, exit)
	}
	assert.Empty(t, f.savedRosters(shared))
}

func (f *mistakeFixture) savedRosters(job imported) [][]byte {
	entries, err := f.Catalog.JobPieces(f.t.Context(), job.id, "rosters", 0, 10)
	require.NoError(f.t, err)
	return entries
}

func TestACompleteFileReadsNoRoster(t *testing.T) {
	t.Parallel()
	f := withRoster(t, testenv.SQLite)
	assert.Empty(t, f.savedRosters(f.upload(nationalHeader+"G1,李娜,F,7,,150\n")))
	assert.Empty(t, f.savedRosters(f.upload("学籍号,姓名,性别,班级,身高\nG1,李娜,女,七(1)班,150\n")))
	assert.Len(t, f.savedRosters(f.upload(nationalHeader+"G1,李娜,,7,,150\n")), 1)
}
