package fill

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// results maps item codes to a float64 or a fitness.Status.
type results map[string]any

func boy(id int, number, name string, grade fitness.Grade, has results) fitness.Scorecard {
	card := fitness.Scorecard{
		ID: fitness.NewCardID(1, fitness.StudentID(id)), Revision: 1, Presence: fitness.Enrolled,
		Identity: fitness.Identity{NationalNo: number, LocalNo: fmt.Sprint(id), Name: name}, Placement: fitness.Placement{Grade: grade, Sex: fitness.Male},
	}
	for code, result := range has {
		reading := fitness.Reading{Item: fitness.VisionStandard().ItemByCode(code).ID, Status: fitness.Measured}
		if value, ok := result.(float64); ok {
			reading.Value, _ = fitness.RoundHundredths(value)
		} else {
			reading.Status = result.(fitness.Status)
		}
		card.Record(reading, fitness.FromHand)
	}
	return card
}

// workbook returns a workbook of text cells, which are separated by "|".
func workbook(t *testing.T, lines ...string) *excelize.File {
	t.Helper()
	book := excelize.NewFile()
	for i, line := range lines {
		for j, text := range strings.Split(line, "|") {
			if cell, _ := excelize.CoordinatesToCellName(j+1, i+1); text != "" {
				require.NoError(t, book.SetCellStr("Sheet1", cell, text))
			}
		}
	}
	return book
}

func bytesOf(t *testing.T, book *excelize.File) []byte {
	t.Helper()
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.Bytes()
}

func rosterOf(t *testing.T, cards ...fitness.Scorecard) *roster {
	t.Helper()
	students := newRoster()
	require.NoError(t, students.add(cards))
	return students
}

func mustFill(t *testing.T, template []byte, std *fitness.Standard, cards ...fitness.Scorecard) (book *excelize.File, lines []string, outcome *pb.FilledTemplate) {
	t.Helper()
	outcome, err := fillFile(t.Context(), template, "", std, rosterOf(t, cards...))
	require.NoError(t, err)
	book, err = excelize.OpenReader(bytes.NewReader(outcome.GetFile()))
	require.NoError(t, err)
	rows, err := book.GetRows(book.GetSheetName(0))
	require.NoError(t, err)
	for _, row := range rows {
		lines = append(lines, strings.Join(row, "|"))
	}
	return book, lines, outcome
}

// problems returns a line for each problem. It leaves out those of missing values, which most test students have.
func problems(outcome *pb.FilledTemplate) (lines []string) {
	for _, group := range outcome.GetProblemGroups() {
		for _, p := range group.GetProblems() {
			kind := strings.TrimPrefix(group.GetKind().String(), "FILL_PROBLEM_KIND_")
			line := fmt.Sprintf("%s %s%d %s %s %s %s", kind, p.GetColumn(), p.GetRow(), p.GetStudentName(), strings.Join(p.GetItems(), ","), p.GetTemplateValue(), p.GetCampaignValue())
			if kind != "MISSING_VALUES" {
				lines = append(lines, strings.Join(strings.Fields(line), " "))
			}
		}
	}
	return lines
}

func TestOnlyResultCellsChange(t *testing.T) {
	const title, header = "2025年体质测试", "班级编号|学籍号|姓名|家庭住址|身高|50米跑|50米×8往返跑|1000米跑|左眼裸眼视力|左眼屈光球镜S|左眼串镜|备注"
	template := workbook(t, title, header, "007|110101201001010019|乙|=1+1|||||||1|x", "", "007|g001|甲 一", "合计|2")
	style, err := template.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	require.NoError(t, err)
	require.NoError(t, apperr.First(template.SetCellStyle("Sheet1", "A3", "L3", style), template.MergeCell("Sheet1", "A1", "L1"), template.SetColWidth("Sheet1", "B", "B", 33)))
	_, err = template.NewSheet("填写说明")
	require.NoError(t, err)
	require.NoError(t, apperr.First(template.SetSheetRow("填写说明", "A1", &[]string{"学籍号", "姓名", "身高"}), template.SetCellStr("填写说明", "A2", "G001")))

	book, lines, outcome := mustFill(t, bytesOf(t, template), fitness.VisionStandard(),
		boy(1, "G001", "甲一", 5, results{"height": 140.5, "shuttle_50x8": 58.0, "acuity_left": 0.0, "sphere_left": -1.25}),
		boy(2, "110101201001010019", "乙", 8, results{"sprint_50m": 7.9, "run_1000m": 245.0}))
	assert.Equal(t, []string{title, header, "007|110101201001010019|乙|=1+1||7.9||4'05|||1|x", "", "007|g001|甲 一||140.5||0'58||0|-1.25", "合计|2"}, lines)
	assert.Empty(t, problems(outcome))
	assert.Equal(t, []int32{2, 2, 6}, []int32{outcome.GetRowCount(), outcome.GetMatchedCount(), outcome.GetValueCount()})

	keptStyle, _ := book.GetCellStyle("Sheet1", "F3")
	width, _ := book.GetColWidth("Sheet1", "B")
	merges, _ := book.GetMergeCells("Sheet1")
	notes, _ := book.GetRows("填写说明")
	numberType, _ := book.GetCellType("Sheet1", "F3")
	assert.Equal(t, []any{style, 33.0, 1, []string{"G001"}, excelize.CellTypeUnset}, []any{keptStyle, width, len(merges), notes[1], numberType})

	_, again, outcome := mustFill(t, outcome.GetFile(), fitness.VisionStandard(), boy(1, "G001", "甲一", 5, results{"shuttle_50x8": 58.0}))
	assert.Equal(t, lines, again)
	assert.NotContains(t, strings.Join(problems(outcome), " "), "REPLACED")
}

func TestDoubtfulRowsAreReported(t *testing.T) {
	rows := []string{"年级编号|学籍号|姓名|性别|身高", "22|G1|Other|1", "22|G9|Stranger|1", "22|1.10101E+17|Rounded|1", "22|3|Local|1", "23|G2|Bo|2", "22|G2|Bo|1"}
	tall := results{"height": 160.0}
	_, lines, outcome := mustFill(t, bytesOf(t, workbook(t, rows...)), fitness.VisionStandard(),
		boy(1, "G1", "An", 8, tall), boy(2, "G2", "Bo", 8, results{"height": 160.0, "weight": 50.0}), boy(3, "", "Local", 8, tall), boy(4, "G4", "Unlisted", 8, tall))
	rows[5] += "|160"
	assert.Equal(t, rows, lines)
	assert.Equal(t, []string{
		"ONLY_IN_TEMPLATE 3 Stranger", "ONLY_IN_TEMPLATE 5 Local", "ONLY_IN_CAMPAIGN 0 Unlisted", "NO_NATIONAL_NUMBER 0 Local",
		"UNREADABLE_NUMBER 4 Rounded 1.10101E+17", "NAME_DIFFERS 2 An Other An", "REPEATED_ROW 7 Bo", "SEX_DIFFERS 6 Bo F M", "GRADE_DIFFERS 6 Bo 9 8",
		"NO_COLUMN 6 Bo weight",
	}, problems(outcome))
}

func TestStatusesAndCellsThatHaveValues(t *testing.T) {
	const header = "学籍号|姓名|身高|体重|肺活量|立定跳远(米)|800米/1000米|一分钟仰卧起坐"
	template := workbook(t, header, "G1|An|150|44|免测|2.1|3:45", "G2|Bo|150|/", "G3|Cy")
	require.NoError(t, template.MergeCell("Sheet1", "B4", "C4"))
	_, lines, outcome := mustFill(t, bytesOf(t, template), fitness.VisionStandard(),
		boy(1, "G1", "An", 8, results{"height": 160.0, "vital_capacity": fitness.Exempt, "standing_long_jump": 210.0, "run_1000m": 225.0}),
		boy(2, "G2", "Bo", 8, results{"height": fitness.Absent, "weight": 50.0, "run_1000m": fitness.Deferred, "sit_ups": 30.0}),
		boy(3, "G3", "Cy", 8, results{"height": 170.0, "standing_long_jump": 205.5, "run_1000m": 240.5}))
	assert.Equal(t, []string{header, "G1|An|160|44|免测|2.1|3'45", "G2|Bo||50", "G3|Cy||||2.055|4'00.5"}, lines)
	assert.Equal(t, []string{
		"ABSENT 3 Bo height", "EXEMPT 2 An vital_capacity", "DEFERRED 3 Bo run_1000m",
		"VALUE_REPLACED C2 An height 150 160", "VALUE_REPLACED C3 Bo height 150 absent", "VALUE_KEPT D2 An weight 44",
		"VALUE_NOT_WRITTEN H3 Bo sit_ups 30", "VALUE_NOT_WRITTEN C4 Cy height 170",
	}, problems(outcome))
}

func TestBlankVisionIsMissingUnderEitherStandard(t *testing.T) {
	template := bytesOf(t, workbook(t, "学籍号|姓名|左眼裸眼视力|右眼裸眼视力", "G1|An||4.9", "G2|Student"))
	for _, std := range []*fitness.Standard{fitness.DefaultStandard(), fitness.VisionStandard()} {
		_, _, outcome := mustFill(t, template, std, boy(1, "G1", "An", 8, nil), boy(2, "G2", "Student", 13, nil))
		missing := outcome.GetProblemGroups()[0].GetProblems()
		assert.Subset(t, missing[0].GetItems(), []string{"height", "acuity_left"})
		assert.NotContains(t, missing[0].GetItems(), "acuity_right")
		assert.NotContains(t, missing[1].GetItems(), "acuity_left", "universities report no vision")
	}
}

func TestCSVBecomesAWorkbookWithTheSameRows(t *testing.T) {
	_, lines, _ := mustFill(t, []byte("title\n\n学籍号,姓名,民族代码,身高\n000110101201001010019,An,01,\n"), fitness.DefaultStandard(),
		boy(1, "000110101201001010019", "An", 8, results{"height": 160.0}))
	assert.Equal(t, []string{"title", "", "学籍号|姓名|民族代码|身高", "000110101201001010019|An|01|160"}, lines)
}

func TestFilesThatCannotBeFilled(t *testing.T) {
	merged := workbook(t, "学籍号|姓名|身高", "G1|An")
	for row := 3; row < 2100; row++ {
		require.NoError(t, merged.MergeCell("Sheet1", fmt.Sprint("E", row), fmt.Sprint("F", row)))
	}
	for _, c := range []struct {
		content   []byte
		wantError string
	}{
		{nil, "empty"},
		{[]byte("%PDF-1.7"), "PDF"},
		{[]byte("学号,姓名,身高\n1,An,\n"), "学籍号"},
		{[]byte("学籍号,姓名,身高\n"), "lists no students"},
		{bytesOf(t, merged), "merged ranges"},
	} {
		_, err := fillFile(t.Context(), c.content, "", fitness.DefaultStandard(), rosterOf(t, boy(1, "G1", "An", 8, results{"height": 160.0})))
		assert.ErrorContains(t, err, c.wantError)
	}
}

func TestTooLargeASchoolIsRefused(t *testing.T) {
	students := rosterOf(t, make([]fitness.Scorecard, maxRows)...)
	assert.ErrorContains(t, students.add(make([]fitness.Scorecard, 1)), "one grade at a time")
}

func TestOneSchoolCannotTakeEveryPlace(t *testing.T) {
	f := New()
	teacher := func(school, token int) scope.Scope {
		caller, err := scope.New(fmt.Sprint("teacher ", token), scope.Grant{Role: scope.Teacher, School: fitness.SchoolID(school)})
		require.NoError(t, err)
		return caller.WithID(fmt.Sprint("token:", token))
	}
	var done func()
	for i := range maxCalls {
		var err error
		done, err = f.admit(teacher(1+i/maxCallsPerSchool, i))
		require.NoError(t, err)
		if i == maxCallsPerSchool-1 {
			_, err = f.admit(teacher(1, 100))
			assert.True(t, apperr.IsKind(err, apperr.Exhausted))
		}
	}
	_, err := f.admit(teacher(3, 101))
	assert.True(t, apperr.IsKind(err, apperr.Exhausted))
	done()
	_, err = f.admit(teacher(3, 101))
	assert.NoError(t, err)
}
