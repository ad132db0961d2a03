package importer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestTheRosterDecidesBetweenTwoRowsWithOneNumber(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.upload("national_no,local_no,name,sex,grade,class,height\nG12,,李丽,F,8,1,140\nG13,,王芳,F,8,1,140\n,2403,孙梅,F,8,1,140\n")
	height := 140
	for _, c := range []struct{ header, number, owner, mistyped, code string }{
		{nationalHeader, "G13", "王芳", "李丽", "NUMBER_MISTYPED"},
		{nationalHeader, "G13", "王芳", "陈静", "NUMBER_MISTYPED"}, // alone, this row would be a corrected spelling
		{localHeader, "2403", "孙梅", "李丽", "NUMBER_OF_OTHER_STUDENT"},
	} {
		for _, mistypedRow := range []int32{2, 3} {
			height++
			right, wrong := fmt.Sprintf("%s,%s,F,8,1,%d\n", c.number, c.owner, height), fmt.Sprintf("%s,%s,F,8,1,199\n", c.number, c.mistyped)
			file := c.header + map[int32]string{2: wrong + right, 3: right + wrong}[mistypedRow]
			for _, job := range []imported{f.upload(file, "--dry-run"), f.upload(file)} {
				require.Equal(t, []string{c.code}, job.problemCodes(), file)
				problem := job.problems[0]
				assert.Equal(t, []any{mistypedRow, c.mistyped, c.owner}, []any{problem.GetRow(), problem.GetParams()["name"], problem.GetParams()["owner_name"]})
				assert.Equal(t, []int32{1, 1, 0}, []int32{job.GetRowsAccepted(), job.GetResultsChanged(), job.GetStudentsRenamed()})
			}
			assert.Equal(t, fmt.Sprint(height), f.heights()[c.number])
		}
	}

	job := f.upload(nationalHeader + "G13,李丽,F,8,1,199\nG13,王方,F,8,1,160\n")
	assert.Equal(t, []string{"NUMBER_MISTYPED", "STUDENT_RENAMED"}, job.problemCodes(), "a corrected spelling still goes in")
}

func TestTwoRowsWithOneNumberInDifferentBatches(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.upload(nationalHeader + "G12,李丽,F,8,1,140\nG13,王芳,F,8,1,140\nG14,孙梅,F,8,1,140\n")
	file := nationalHeader + "G13,李丽,F,8,1,199\nG14,孙梅,F,8,1,154\n"
	file += strings.Repeat("G0,No height,M,8,1,x\n", importer.BatchRows)
	file += "G13,王芳,F,8,1,153\nG14,李丽,F,8,1,199\n"
	for _, job := range []imported{f.upload(file, "--dry-run"), f.upload(file)} {
		assert.EqualValues(t, 2, job.GetRowsAccepted())
		workbook := filepath.Join(t.TempDir(), "errors.xlsx")
		f.MustRun(t, "job", "errors", fmt.Sprint(job.id), "-o", workbook)
		rows := readRows(t, workbook)
		assert.Contains(t, rows[1].Cell(0).Text, "王芳")
		assert.Contains(t, rows[len(rows)-1].Cell(0).Text, "孙梅")
	}
	assert.Equal(t, map[string]string{"G12": "140", "G13": "153", "G14": "154"}, f.heights())
}

func TestTheFirstRowStandsIfTheRosterCannotDecide(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	const header = "national_no,local_no,name,sex,grade,height\n"
	job := f.upload(header + "G1,,张三,M,8,161\nG1,,李四,M,8,199\n,2402,王五,M,8,162\n,2402,赵六,M,8,199\n,2403,孙七,M,8,163\n")
	require.Equal(t, []string{"DUPLICATE_STUDENT", "DUPLICATE_STUDENT"}, job.problemCodes())
	assert.Equal(t, []string{"2", "national_no"}, []string{job.problems[0].GetParams()["first_row"], job.problems[0].GetHeader()})
	workbook := filepath.Join(t.TempDir(), "errors.xlsx")
	f.MustRun(t, "job", "errors", fmt.Sprint(job.id), "-o", workbook)
	assert.Contains(t, readRows(t, workbook)[2].Cell(0).Text, "another row for 2402 王五")

	job = f.upload(header + "G9,2402,王五,M,8,172\nG9,2403,孙七,M,8,199\n")
	assert.EqualValues(t, 1, job.GetRowsRejected(), "two students cannot both get one new national number")
	assert.Equal(t, map[string]string{"G1": "161", "G9": "172", "2403": "163"}, f.heights())
}

func TestAFileCannotTryManyNamesForOneNumber(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.run(writeFile(t, nationalHeader+"G1,张三,M,8,1,165\n"), f.other.Code)
	job := f.upload(nationalHeader+"G1,李四,M,8,1,165\nG1,王五,M,8,1,165\nG1,张三,M,8,1,165\n", "--dry-run")
	assert.Equal(t, []string{"NUMBER_OF_OTHER_STUDENT", "NUMBER_OF_OTHER_STUDENT", "DUPLICATE_STUDENT"}, job.problemCodes())
}
