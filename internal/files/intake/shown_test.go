package intake

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// formatted is a cell with a number format.
type formatted struct {
	value any
	code  string
}

// formattedWorkbook returns a workbook of one sheet. A cell is a formatted or a plain value.
func formattedWorkbook(t *testing.T, rows ...[]any) []byte {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		for column, value := range row {
			name := fmt.Sprint(sheet.ColumnName(column), i+1)
			if cell, ok := value.(formatted); ok {
				style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &cell.code})
				require.NoError(t, err)
				require.NoError(t, book.SetCellStyle("Sheet1", name, name, style))
				value = cell.value
			}
			require.NoError(t, book.SetCellValue("Sheet1", name, value))
		}
	}
	data, err := book.WriteToBuffer()
	require.NoError(t, err)
	return data.Bytes()
}

func readFormatted(t *testing.T, rows ...[]any) parsedFile {
	t.Helper()
	return readBytes(t, formattedWorkbook(t, rows...), fitness.DefaultStandard(), Options{})
}

func TestResultsAreReadAsShown(t *testing.T) {
	const day = 86400.0
	for _, c := range []struct {
		header string
		cell   any
		want   string
	}{
		{"体重", formatted{96, `0"斤"`}, "weight=48"},
		{"体重(kg)", formatted{57500, `0.0,`}, "weight=57.5"},
		{"体重", formatted{96, `0"cm"`}, "!NOT_A_NUMBER"},
		{"身高", formatted{168, `0"米"00`}, "height=168"},
		{"身高", formatted{168, `;;;`}, "!SHOWN_DIFFERS"},
		{"坐位体前屈", formatted{35, `0"."0`}, "sit_and_reach=3.5"},
		{"坐位体前屈", formatted{-3.5, `0.0;0.0`}, "!SHOWN_DIFFERS"},
		{"引体向上", formatted{0, `0;-0;"缺考"`}, "pull_ups=absent"},
		{"引体向上", formatted{0, `0"个"`}, "pull_ups=0"},
		{"1000米", formatted{345, `0\'00\"`}, "run_1000m=225"},
		{"1000米(秒)", formatted{345, `0"分"00"秒"`}, "run_1000m=225"},
		{"1000米", formatted{275, `0":"00`}, "!NOT_A_TIME"},
		{"1000米", formatted{4, `0"分"`}, "run_1000m=240"},
		{"1000米", "3.45分", "!NOT_A_TIME"},
		{"50米", formatted{7.5, `0.0"秒"`}, "sprint_50m=7.5"},
		{"50米", formatted{7.55, `0.0\"`}, "sprint_50m=7.55"},
		{"50米", formatted{7.5, `0.0"″"`}, "sprint_50m=7.5"},
		{"1000米(秒)", formatted{225, `0\"`}, "run_1000m=225"},
		{"体重", formatted{50.5, `0.0"㎏"`}, "weight=50.5"},
		{"身高", formatted{1.68, `0.00"米"`}, "height=168"},
		{"坐位体前屈", formatted{-3.5, `0.00_);[Red]\(0.00\)`}, "sit_and_reach=-3.5"},
		{"坐位体前屈", formatted{3.5, `+0.0;-0.0`}, "sit_and_reach=3.5"},
		{"肺活量", formatted{3200, `#,##0"毫升"`}, "vital_capacity=3200"},
		{"引体向上", formatted{12, `0"次"`}, "pull_ups=12"},
		{"引体向上", formatted{12, `0"分"`}, "!NOT_A_NUMBER"},
		{"身高", formatted{168.5, `0.0"cm"`}, "height=168.5"},
		{"身高", formatted{168.5, `0.00_ `}, "height=168.5"},
		{"肺活量", formatted{3200, `#,##0`}, "vital_capacity=3200"},
		{"1000米", formatted{225.5, `0"秒"`}, "run_1000m=225.5"},
		{"1000米", formatted{46310 + 225/day, `mm:ss`}, "run_1000m=225"},
		{"1000米", formatted{1 + 225/day, `h:mm:ss`}, "run_1000m=225"},
		{"1000米", formatted{225 * 60 / day, `mm:ss`}, "run_1000m=225"},
		{"1000米", formatted{245 * 60 / day, `mm:ss`}, "!SHOWN_DIFFERS"},
		{"1000米", formatted{4.2, `mm:ss`}, "!SHOWN_DIFFERS"},
		{"1000米", "PT3M45.5S", "run_1000m=225.5"},
	} {
		parsed := readFormatted(t, []any{"学籍号", "年级", "性别", c.header}, []any{"G10001", "初二", "男", c.cell})
		require.Len(t, parsed.rows, 1, c)
		assert.Equal(t, []string{c.want}, parsed.resultSummary(parsed.rows[0]), c)
	}
}

func TestAUnitInTheFormatDoesNotChangeADottedRunTime(t *testing.T) {
	read := func(header, code string, times []float64) []any {
		rows := [][]any{{"学籍号", "年级", "性别", header}}
		for i, time := range times {
			rows = append(rows, []any{fmt.Sprint("G1000", i), "初二", "男", formatted{time, code}})
		}
		parsed := readFormatted(t, rows...)
		return []any{parsed.summaryLines(), parsed.Problems}
	}
	assert.Contains(t, fmt.Sprint(read("1000米", `0.00"分"`, []float64{3.45})[0]), "run_1000m=225")
	for _, code := range []string{`0.00"分"`, `0.0#"分钟"`, `General" min"`, `0.00"秒"`, `0.00\'`, `0.00"′"`, `0.00"分秒"`, `0.00"分.秒"`} {
		for _, header := range []string{"1000米", "1000米(分)", "1000米(分.秒)"} {
			for _, times := range [][]float64{{3.45, 4.1}, {3.5, 3.75, 3.83, 4.67}} {
				assert.Equal(t, read(header, "0.00", times), read(header, code, times), "%s %s", header, code)
			}
		}
	}
}

func TestStudentsAreReadAsShown(t *testing.T) {
	parsed := readFormatted(t,
		[]any{"学籍号", "年级", "班级", "性别", "1000米(分)", "1000米(秒)"},
		[]any{formatted{12, `"U2024"0000`}, formatted{2, `"初"0`}, formatted{3, `0"班"`}, formatted{0, `[=0]"男";"女"`}, formatted{3, `0"分"`}, formatted{45, `0"秒"`}},
		[]any{formatted{"013", `"U20240"@`}, formatted{8, `[DBNum1]0"年级"`}, "3班", "男"},
		[]any{"U20240014", "初二", "3班", formatted{"男", `;;;`}},
	)
	require.Equal(t, []string{"U20240012 8M 3班 run_1000m=225", "U20240013 8M 3班", "row 4 !SHOWN_DIFFERS"}, parsed.summaryLines())
}

func TestHiddenZerosAreNotTested(t *testing.T) {
	zero := formatted{0, `0;-0;;@`}
	parsed := readFormatted(t, []any{"学籍号", "年级", "性别", "身高", "引体向上", "肺活量"}, []any{"G10001", "初二", "男", zero, zero, 3000})
	require.Equal(t, []string{"~HIDDEN_ZEROS", "G10001 8M vital_capacity=3000"}, parsed.summaryLines())
	require.Equal(t, "E", parsed.Problems[0].Column)
}

func TestNoStudentIsNumberedZero(t *testing.T) {
	parsed := readFormatted(t,
		[]any{"学籍号", "姓名", "年级", "性别", "引体向上"},
		[]any{"G10000", "张三", "初二", "男", 0},
		[]any{0, 0, "初二", "男", 0},
		[]any{"0", "0", "0", "0", "0"},
		[]any{formatted{0, "000000"}, nil, "初二", "男", formatted{0, `0"个"`}},
		[]any{formatted{0, `"G1"0000`}, 0, "初二", "男", 0},
		[]any{0, nil, "初二", "男", 7},
	)
	require.Equal(t, []string{"G10000 8M pull_ups=0", "row 7 !MISSING_NUMBER"}, parsed.summaryLines())
}

func TestCellInDoubtStaysRejectedInErrorWorkbook(t *testing.T) {
	parsed := readFormatted(t, []any{"学籍号", "年级", "性别", "体重", "坐位体前屈"}, []any{"G10001", "初二", "男", formatted{96, `0"斤"`}, formatted{-3.5, `0.0;0.0`}})
	require.Equal(t, map[string]string{"shown": "3.5", "stored": "-3.5"}, parsed.rows[0].Problems[0].Params)
	var file bytes.Buffer
	rejected := parsed.NewErrorWorkbook(&file)
	require.NoError(t, rejected.Add(parsed.rows[0]))
	require.NoError(t, rejected.Close())
	require.Equal(t, []string{"row 2 !BAD_CELL"}, readBytes(t, file.Bytes(), fitness.DefaultStandard(), Options{}).summaryLines())

	book, err := excelize.OpenReader(&file)
	require.NoError(t, err)
	rows, err := book.GetRows("Sheet1")
	require.NoError(t, err)
	require.NoError(t, book.SetCellValue("Sheet1", sheet.ColumnName(len(rows[1])-1)+"2", -3.5))
	fixed, err := book.WriteToBuffer()
	require.NoError(t, err)
	require.Equal(t, []string{"G10001 8M weight=48 sit_and_reach=-3.5"}, readBytes(t, fixed.Bytes(), fitness.DefaultStandard(), Options{}).summaryLines())
}

func TestSingleCellsInDoubtAreRejected(t *testing.T) {
	item := fitness.DefaultStandard().ItemByCode("pull_ups")
	for code, cell := range map[string]sheet.Cell{
		"SHOWN_DIFFERS":         sheet.MismatchCell("", "7"),
		"PARTLY_STRUCK":         {Kind: sheet.Error, Doubt: sheet.PartlyStruck, Text: "12"},
		"FORMULA_SAVED_AS_ZERO": {Kind: sheet.Error, Doubt: sheet.ZeroForText, Text: "0"},
	} {
		_, resultProblem := ReadResult(cell, item)
		_, numberProblem := ReadStudentNumber(cell)
		_, textProblem := ReadText(cell)
		require.Equal(t, []string{code, code, code}, []string{resultProblem.Code, numberProblem.Code, textProblem.Code})
	}
}

func TestZeroIsNoName(t *testing.T) {
	for text, want := range map[string]string{"学号|姓名|身高\nA1|0|160": "", "学号|姓|名|身高\nA1|王|0|160": "王", "学号|姓|名|身高\nA1|0|0|160": ""} {
		parsed := readText(t, text, boysOfGrade8)
		assert.Equal(t, []string{"A1 8M height=160"}, parsed.summaryLines(), text)
		assert.Equal(t, want, parsed.rows[0].Name, text)
	}
}
