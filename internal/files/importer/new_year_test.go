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
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	statusHeader = "学号,姓名,性别,年级,班级,学籍状态\n"
	// promoted has students 1 to 5. Student 6 finished grade 9 last year.
	promoted = "101,张伟,M,8,1班,\n102,李娜,F,8,1班,\n103,王芳,F,8,1班,\n104,刘洋,M,8,1班,\n201,陈静,F,8,2班,\n"
)

// yearsFixture has last year's results, and this year's roster without any.
type yearsFixture struct {
	*mistakeFixture
	lastYear *mistakeFixture
}

func newYearsFixture(t *testing.T, engine testenv.Engine) *yearsFixture {
	t.Helper()
	f := &yearsFixture{mistakeFixture: newMistakeFixture(t, engine)}
	f.lastYear = &mistakeFixture{f.Server, t, f.own, f.other, f.Campaign(t, "2099-10-01")}
	f.lastYear.upload(localHeader + "101,张伟,M,7,1班,151\n102,李娜,F,7,1班,152\n103,王芳,F,7,1班,153\n104,刘洋,M,7,1班,154\n201,陈静,F,7,2班,155\n901,赵磊,M,9,1班,176\n")
	f.upload(statusHeader + promoted)
	return f
}

// predicted uploads a file, and checks that its dry run says the same.
func (f *mistakeFixture) predicted(content string, flags ...string) imported {
	f.t.Helper()
	dry, done := f.upload(content, append(flags, "--dry-run")...), f.upload(content, flags...)
	require.Equal(f.t, dry.report(), done.report(), content)
	return done
}

func (f *mistakeFixture) schoolCards() map[fitness.StudentID]fitness.Scorecard {
	cards := map[fitness.StudentID]fitness.Scorecard{}
	for page, err := range f.Ledger.ScanSchools(f.t.Context(), scope.System("test"), f.campaign, f.own.ID) {
		require.NoError(f.t, err)
		for _, card := range page {
			if card.Live() {
				cards[card.ID.Student()] = card
			}
		}
	}
	return cards
}

// enrolled describes the roster, by student id.
func (f *mistakeFixture) enrolled() map[int]string {
	described := map[int]string{}
	for id, card := range f.schoolCards() {
		described[int(id)] = fmt.Sprintf("%s %s %d/%s", card.LocalNo, card.Name, card.Grade, card.Class)
	}
	return described
}

func (f *mistakeFixture) revert(job imported) string {
	return f.MustRun(f.t, "job", "revert", fmt.Sprint(job.id))
}

func (f *mistakeFixture) scorecard(args ...string) string {
	return f.MustRun(f.t, append([]string{"scorecard", "--campaign", fmt.Sprint(f.campaign)}, args...)...)
}

func TestARosterMarksLeaversAndRepeatersAndReusesTheirNumbers(t *testing.T) {
	t.Parallel()
	f := newYearsFixture(t, testenv.SQLite)
	f.upload(localHeader + "101,张伟,M,8,1班,161\n")
	before, lastYear := f.enrolled(), f.lastYear.heights()

	file := statusHeader + "101,孙悦,F,8,1班,转入\n101,张伟,,,,已转出（二中）\n102,李娜,F,8,1班,留级\n103,王芳,F,8,1班,借调\n901,周杰,M,7,1班,\n777,无名,M,8,1班,退学\n"
	job := f.predicted(file)
	assert.Equal(t, []string{"STATUS_UNCLEAR", "LEAVER_NOT_FOUND"}, job.problemCodes())
	assert.Equal(t, []int32{1, 1, 2, 2, 1}, []int32{job.StudentsLeft, job.StudentsRepeating, job.NumbersReleased, job.StudentsCreated, job.RowsKeptOut})
	assert.Equal(t, map[string]string{"count": "1"}, job.warnings()["LEAVERS_WITH_RESULTS"])
	after := map[int]string{2: "102 李娜 7/1班", 3: before[3], 4: before[4], 5: before[5], 7: "101 孙悦 8/1班", 8: "901 周杰 7/1班"}
	assert.Equal(t, after, f.enrolled())
	assert.Equal(t, lastYear, f.lastYear.heights(), "last year's scorecards keep their numbers")
	assert.Regexp(t, `1\s+101\s+张伟`, f.scorecard("leavers", "--school", f.own.Code))
	assert.Contains(t, f.MustRun(t, "audit", "--student", "1"), "leave")

	again := f.upload(file)
	assert.Equal(t, job.problemCodes(), again.problemCodes())
	assert.Equal(t, after, f.enrolled())
	f.revert(again)

	assert.Contains(t, f.revert(job), "1 leavers unmarked")
	assert.Equal(t, before, f.enrolled())
	assert.Equal(t, map[string]string{"101": "161"}, f.heights())
	assert.Equal(t, "901", f.student(6).LocalNo)
}

func TestOnlyARowThatSaysSoBringsALeaverBack(t *testing.T) {
	t.Parallel()
	f := newYearsFixture(t, testenv.SQLite)
	results := localHeader + "101,张伟,M,8,1班,161\n"
	f.upload(results)
	f.scorecard("mark-leaver", "--student", "1")
	assert.Equal(t, []string{"KEPT_LEAVER"}, f.predicted(results).problemCodes())
	assert.Empty(t, f.heights())

	back := f.predicted("学号,姓名,Status\n101,张伟,Enrolled\n")
	assert.EqualValues(t, 1, back.StudentsReturned)
	assert.Equal(t, map[string]string{"101": "161"}, f.heights())
	f.revert(back)
	assert.NotContains(t, f.enrolled(), 1)
	f.scorecard("restore", "--student", "1")
	assert.Equal(t, map[string]string{"101": "161"}, f.heights())

	remarks := f.predicted("学号,姓名,身高,备注\n101,张伟,162,转出\n102,李娜,缺考,休学\n103,王芳,150,拟转学\n104,刘洋,x,留级\n")
	assert.Equal(t, []string{"LEAVER_ROW_HAS_RESULTS", "STATUS_UNCLEAR"}, remarks.problemCodes()[:2])
	assert.Equal(t, map[string]string{"101": "162", "103": "150"}, f.heights())
	assert.NotContains(t, f.enrolled(), 2)
	f.fixAndUpload(remarks, map[string]string{"身高(cm)": "160"})
	assert.Equal(t, "104 刘洋 7/1班", f.enrolled()[4], "the error workbook keeps the status")
}

func TestAWholeRosterMarksOnlyThoseMissingFromItsClasses(t *testing.T) {
	t.Parallel()
	f := newYearsFixture(t, testenv.SQLite)
	before := f.enrolled()
	few := f.predicted(statusHeader+"101,张伟,M,8,1班,\n", "--whole-roster")
	assert.Contains(t, few.warnings(), "CLASS_NOT_WHOLE")
	assert.Equal(t, before, f.enrolled())

	f.upload(localHeader + "103,王芳,F,8,1班,163\n")
	job := f.predicted(statusHeader+"101,张伟,M,8,1班,\n102,李娜,?,8,1班,\n104,孙悦,F,8,1班,\n", "--whole-roster")
	assert.Equal(t, []string{"KEPT_MISSING_STUDENT", "BAD_SEX"}, job.problemCodes())
	assert.Equal(t, map[int]string{1: before[1], 2: before[2], 3: before[3], 5: before[5], 7: "104 孙悦 8/1班"}, f.enrolled())
	stdout, _ := f.output(job)
	assert.Contains(t, stdout, "104 刘洋: is not in the file, so has left")
	f.revert(job)
	assert.Equal(t, before, f.enrolled())
}

func TestASwapNeedsTheOptionAndLeavesLastYearAlone(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newYearsFixture(t, engine)
		before := f.enrolled()
		rotation := localHeader + "102,张伟,M,8,1班,161\n103,李娜,F,8,1班,162\n101,王芳,F,8,2班,163\n"
		refused := f.predicted(rotation)
		assert.Equal(t, []string{"RENUMBER_NEEDED", "RENUMBER_NEEDED", "RENUMBER_NEEDED"}, refused.problemCodes())
		assert.Equal(t, "renumber", refused.problems[0].GetOption())

		job := f.predicted(rotation, "--renumber")
		assert.Empty(t, job.problemCodes())
		assert.Equal(t, map[int]string{1: "102 张伟 8/1班", 2: "103 李娜 8/1班", 3: "101 王芳 8/2班", 4: before[4], 5: before[5]}, f.enrolled())

		late := f.lastYear.predicted(localHeader + "101,张伟,M,7,1班,141\n102,,,,,142\n103,刘洋,M,7,1班,143\n")
		assert.Equal(t, []string{"NUMBER_OF_THAT_YEAR"}, late.problemCodes())
		assert.Subset(t, f.lastYear.heights(), map[string]string{"101": "141", "102": "142", "103": "153"})
		f.revert(late)

		assert.Contains(t, f.revert(job), "3 numbers")
		assert.Equal(t, before, f.enrolled())
	})
}

func TestWhatRenumbersWithoutTheOption(t *testing.T) {
	t.Parallel()
	f := newYearsFixture(t, testenv.SQLite)
	typo := f.predicted(localHeader + "104,张伟,M,8,1班,161\n")
	assert.Equal(t, []string{"NUMBER_OF_OTHER_STUDENT"}, typo.problemCodes())
	assert.Contains(t, typo.warnings(), "RENUMBER_NEEDED")
	assert.Equal(t, []string{"NUMBER_STILL_HELD"}, f.predicted(localHeader+"104,张伟,M,8,1班,161\n", "--renumber").problemCodes())

	assert.Empty(t, f.predicted(localHeader+"801,张伟,M,8,1班,\n").problemCodes())
	assert.Equal(t, "801", f.student(1).LocalNo)
	assert.Equal(t, []string{"RENUMBER_NEEDED"}, f.predicted(localHeader+"101,张伟,M,8,1班,161\n").problemCodes(), "an old file")

	f.upload("national_no," + localHeader + "G2,102,李娜,F,8,1班,\nG3,103,王芳,F,8,1班,\n")
	assert.Empty(t, f.predicted("national_no,"+localHeader+"G2,103,李娜,F,8,1班,\nG3,102,王芳,F,8,1班,\n").problemCodes())
	assert.Equal(t, []string{"103", "102"}, []string{f.student(2).LocalNo, f.student(3).LocalNo})
	f.lastYear.upload("national_no," + localHeader + "G2,102,李娜,F,7,1班,140\n")
	assert.Equal(t, "103", f.student(2).LocalNo)

	assert.Empty(t, f.predicted(localHeader+"901,赵磊,M,7,1班,150\n").problemCodes())
	assert.Equal(t, "901 赵磊 7/1班", f.enrolled()[7], "a namesake of the graduate is a new student")
}

func TestAClassTeacherChangesOnlyTheirOwnRoster(t *testing.T) {
	t.Parallel()
	f := newYearsFixture(t, testenv.SQLite)
	before := f.enrolled()
	token := f.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.own.ID, Classes: []scope.Class{{Grade: 8, Name: "1班"}}})
	path := writeFile(t, statusHeader+"201,陈静,F,8,2班,转出\n102,张伟,M,8,1班,\n101,李娜,F,8,1班,\n201,王芳,F,8,1班,\n")
	stdout, stderr, _ := f.Command(t, token, "import", path, "--campaign", fmt.Sprint(f.campaign), "--renumber", "--whole-roster")
	assert.Equal(t, map[int]string{1: "102 张伟 8/1班", 2: "101 李娜 8/1班", 3: before[3], 5: before[5]}, f.enrolled(), stdout+stderr)
	assert.Equal(t, 1, strings.Count(stdout, "has left"))

	leavers, err := pb.NewScorecardServiceClient(f.Conn(t, token)).ListLeavers(t.Context(), &pb.ListLeaversRequest{CampaignId: int32(f.campaign)})
	require.NoError(t, err)
	require.Len(t, leavers.GetScorecards(), 1)
	assert.True(t, leavers.GetScorecards()[0].GetLeft())
}

func TestEachSchoolOfADistrictsFileHasItsOwnPlan(t *testing.T) {
	t.Parallel()
	f := newYearsFixture(t, testenv.SQLite)
	f.upload("national_no," + localHeader + "G4,104,刘洋,M,8,1班,164\n")
	f.run(writeFile(t, localHeader+"101,周杰,M,8,1班,\n102,吴敏,F,8,1班,\n"), f.other.Code)
	before := f.enrolled()
	path := writeFile(t, "school,"+statusHeader+"S07,102,周杰,M,8,1班,\nS06,102,张伟,M,8,1班,\nS07,101,吴敏,F,8,1班,\nS06,101,李娜,F,8,1班,\nS06,104,刘洋,M,8,1班,转出\n")
	dry, job := f.runWith(path, "--all-schools", "--renumber", "--dry-run"), f.runWith(path, "--all-schools", "--renumber")
	require.Equal(t, dry.report(), job.report())
	assert.Equal(t, []int32{5, 4, 1}, []int32{job.RowsAccepted, job.NumbersChanged, job.StudentsLeft})
	assert.Equal(t, []string{"102", "102"}, []string{f.student(1).LocalNo, f.student(7).LocalNo})

	assert.Empty(t, f.run(writeFile(t, nationalHeader+"G4,刘洋,M,8,3班,165\n"), f.other.Code).problemCodes(), "another school enrols a leaver")
	f.revert(job)
	delete(before, 4)
	assert.Equal(t, before, f.enrolled())
	assert.Equal(t, "101", f.student(7).LocalNo)

	_, stderr, _ := f.Command(t, f.Config.AdminToken, "import", path, "--campaign", fmt.Sprint(f.lastYear.campaign), "--all-schools", "--renumber")
	assert.Contains(t, stderr, "latest academic year")
}
