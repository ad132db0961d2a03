package intake

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// readColumn reads the cells as one column of results for girls of the given grade. It returns the file's problem
// codes, then each row's value and problem codes.
func readColumn(t *testing.T, header string, grade fitness.Grade, opts Options, cells ...sheet.Cell) []string {
	t.Helper()
	var data strings.Builder
	w := sheet.NewXLSXWriter(&data)
	require.NoError(t, w.WriteHeader("学籍号", "性别", "grade", header))
	for i, cell := range cells {
		require.NoError(t, w.WriteRow(sheet.TextCell(fmt.Sprint("G", i)), sheet.TextCell("女"), sheet.NumberCell(float64(grade)), cell))
	}
	require.NoError(t, w.Close())
	parsed := readBytes(t, []byte(data.String()), fitness.DefaultStandard(), opts)
	got := problemCodes(parsed.Problems)
	for _, row := range parsed.rows {
		results := strings.Join(parsed.resultSummary(row), " ")
		got = append(got, results[strings.IndexByte(results, '=')+1:])
	}
	return got
}

func textCells(values ...string) []sheet.Cell {
	var cells []sheet.Cell
	for _, value := range values {
		cells = append(cells, sheet.TextCell(value))
	}
	return cells
}

func TestValues(t *testing.T) {
	const outOfRange, notNumber, notTime = "!VALUE_OUT_OF_RANGE", "!NOT_A_NUMBER", "!NOT_A_TIME"
	for header, cases := range map[string]map[string][]string{
		"身高": {
			"168":      {"168", "１６８", " 168 ", "168.0", "168,0", "168cm", "168 厘米", "1.68m", "1米68", "1680mm", "1.68", "1,68", "'168", "+168", "1.68E+02", "1,680e+02", "168\u200b"},
			outOfRange: {"0", "16.8", "1680", "168m", "-168"},
			notNumber:  {"168kg", "约168", "168/170", "168+", "1e2", "1.7E+02", "NaN1", "168?", "1.6.8", "缺考(补测168)", "缺考(免测)"},
			"":         {"/", "／", "-", "——", `\`, "未测", "N/A", " "},
			"absent":   {"缺考", "Absent", "（缺考）", "缺考（病）"},
			"exempt":   {"免测", "免 测", "EXEMPT", "因病免测", "免测(骨折)"},
		},
		"身高(m)":  {"168": {"1.68", "168cm"}, "168 ~OTHER_UNIT": {"168"}},
		"身高(mm)": {"168": {"1680"}, outOfRange: {"168"}},
		"体重(斤)":  {"50.5": {"101", "50.5kg"}},
		"肺活量":    {"2460": {"2,460", "2.460", "2 460", "2,460.0", "2.460,0", "2460ml", "2.46L", "2，460"}, outOfRange: {"2.46", "17"}},
		"坐位体前屈":  {"-3.5": {"-3.5", "−3.5", "－3．5", "-3,5", "负3.5", "-3。5"}, "0": {"0", "0.0", "-0"}, "1.25": {"1,250"}, "0.15": {"0.15"}},
		"仰卧起坐":   {"0": {"0"}, "44": {"44个", "44次", "44.0"}, "!NOT_WHOLE": {"44.5"}},
		"50米跑": {
			"8.5": {"8.5", "8,5", `8"5`, "8″50", "8秒5", "8'5", "8.5s", "8.5秒", `8.5"`, "0:08.5", "00:00:08.50", "8''5"}, "8.05": {`8"05`},
			"7.11": {"7.11", "7.114"}, "9": {"9秒", "9"}, notNumber: {"八秒多", "8秒多"}, outOfRange: {"85", "0"}, "": {"0'0"},
		},
		"800米跑": {
			"225": {
				"3'45", `3'45"`, "3’45”", "3′45″", "3:45", "3：45", "3分45秒", "3分45", "３＇４５", `3"45`, "3-45", "3 45", "3、45", "3;45", "3`45", "3´45", "3·45",
				"03:45", "0:03:45", "3:45:00", "3:45:00 AM", "3m45s", "3min 45s", "225s", "225秒", `3.45"`, "3'45''",
			},
			"225.6":              {"3:45.6", `3'45"6`, "3.45.6", "00:03:45.60", "225.6"},
			"240":                {"4", "4'", "4分", "4分钟", "4'00"},
			"243":                {"4分3秒", "4'03"},
			"243 ~SHORT_SECONDS": {"4'3", "4:3"},
			"":                   {"0'0", `0'00"`, "0:00", "0分0秒", "/"},
			notTime:              {"3'75", "3.75", "3.456", "3.5分", "跑完", "3:456", "3'45+"},
			outOfRange:           {"0", "1'10", "12'00", "9999"},
		},
	} {
		for want, values := range cases {
			for _, value := range values {
				assert.Equal(t, []string{want}, readColumn(t, header, 8, Options{}, sheet.TextCell(value)), "%s %q", header, value)
			}
		}
	}
}

func TestTimeCells(t *testing.T) {
	timeCell := func(format sheet.Format, seconds float64) sheet.Cell {
		return sheet.Cell{Kind: sheet.Time, Format: format, Text: fmt.Sprint(seconds / 86400)}
	}
	assert.Equal(t, []string{"225", "225", "225", "225.6", "225", "", "!DATE_CELL"}, readColumn(t, "800米", 8, Options{},
		timeCell(sheet.HourMinute, 225*60), timeCell(sheet.HourMinuteSecond, 225), timeCell(sheet.HourMinuteSecond, 225*60), timeCell(sheet.MinuteSecond, 225.6),
		timeCell(sheet.HourMinute, 225), timeCell(sheet.HourMinute, 0), timeCell(sheet.Date, 45000*86400)))
	assert.Equal(t, []string{"8.5"}, readColumn(t, "50米", 8, Options{}, timeCell(sheet.MinuteSecond, 8.5)))
	assert.Equal(t, []string{"!DATE_CELL"}, readColumn(t, "身高", 8, Options{}, timeCell(sheet.Date, 168*86400)))
}

func TestColumnsAreDecidedAsAWhole(t *testing.T) {
	const ambiguous = "!AMBIGUOUS_RUN_TIME"
	for name, c := range map[string]struct {
		header         string
		raceTimeFormat RaceTimeFormat
		values, want   string
	}{
		"ambiguous":                     {"800米", "", "344 415 500", ambiguous},
		"option says seconds":           {"800米", Seconds, "344 415", "344 415"},
		"option says mmss":              {"800米", MMSS, "344 375 3'50", "224 !NOT_A_TIME 230"},
		"the option beats a header":     {"800米(秒)", MMSS, "344", "224"},
		"seconds in the header":         {"800米(秒)", "", "344 3'50", "344 230"},
		"minutes in the header":         {"800米(分秒)", "", "344 415", "224 255"},
		"only seconds end in 80":        {"800米", "", "224 280 295 300", "224 280 295 300"},
		"one typo is not evidence":      {"800米", "", "344 415 375 350 402", ambiguous},
		"one slow time is not evidence": {"800米", "", "344 415 625", ambiguous},
		"one plain number among times":  {"800米", "", "3'44 3'50 345", "224 230 " + ambiguous},
		"decimal minutes":               {"800米(min)", "", "3.5 3.75 4.83 3.92", "!DECIMAL_MINUTES"},
		"few decimal minutes":           {"800米(分钟)", "", "4.5 3.75 4.25", "!DECIMAL_MINUTES"},
		"full marks":                    {"仰卧起坐(满分100)", "", "80", "~ONLY_SCORES "},
		"half a minute":                 {"仰卧起坐(半分钟)", "", "20", "~UNKNOWN_COLUMN "},
		"thirty seconds":                {"Sit-ups (30 seconds)", "", "20", "~UNKNOWN_COLUMN "},
		"sixty seconds":                 {"Sit-ups (60 seconds)", "", "20", "20"},
		"a count in thirty seconds":     {"跳绳(次/30秒)", "", "70", "~UNKNOWN_COLUMN "},
		"another exercise":              {"跳远(助跑)", "", "300", "~UNKNOWN_COLUMN "},
		"points, not minutes":           {"800米(分)", "", "80 100 62", "~ONLY_SCORES   "},
		"whole metres":                  {"立定跳远", "", "1.85 2 1.7", "185 200 170"},
		"metres among centimetres":      {"立定跳远", "", "185 170 190 1.85 2", "185 170 190 185 ~OTHER_UNIT !VALUE_OUT_OF_RANGE"},
		"a reach in metres":             {"坐位体前屈", "", "0.12 0.08 -0.03 0.15 0.2", "!UNIT_UNCLEAR"},
	} {
		got := readColumn(t, c.header, 8, Options{RaceTimeFormat: c.raceTimeFormat}, textCells(strings.Fields(c.values)...)...)
		assert.Equal(t, c.want, strings.Join(got, " "), name)
	}
	assert.Equal(t, []string{"~READ_AS_MINUTES_SECONDS", "105", "58.5", "58", "58"}, readColumn(t, "50米×8", 5, Options{}, textCells("1.45", `58"5`, "58", "0:58:00")...))
}

func TestAmbiguousDottedRunTimesAreRejectedOrWarnedAbout(t *testing.T) {
	const warned, rejected = "~READ_AS_MINUTES_SECONDS", "!DOTTED_RUN_TIME"
	for name, c := range map[string]struct {
		header         string
		raceTimeFormat RaceTimeFormat
		values, want   string
	}{
		"ambiguous":               {"800米", "", "3.45 3,45 4.4 4.40 4.03", warned + " 225 225 280 280 243"},
		"half minutes":            {"800米", "", "3.5 4 4.5", warned + " 230 240 290"},
		"one among spelled times": {"800米", "", "3'44 3.5", warned + " 224 230"},
		"one typo in five":        {"800米", "", "3.45 3.5 4.1 4.2 3.75", warned + " 225 230 250 260 !NOT_A_TIME"},
		"one typo in three":       {"800米", "", "3.5 4.25 3.75", "!DECIMAL_MINUTES"},
		"whole minutes":           {"800米(min)", "", "4 5", "240 300"},
		"minutes in the header":   {"800米(min)", "", "3.5 4.25", rejected},
		"option says mmss":        {"800米(min)", MMSS, "3.5 4.25 3.75", "230 265 !NOT_A_TIME"},
		"m.ss in the header":      {"800米(分.秒)", "", "3.5 4.25", "230 265"},
		"seconds divided by 60":   {"800米", "", "4.02 4.03 4.07 4.12 4.18 4.23 4.27 4.33 4.42 4.58 4.5", rejected},
	} {
		got := readColumn(t, c.header, 8, Options{RaceTimeFormat: c.raceTimeFormat}, textCells(strings.Fields(c.values)...)...)
		assert.Equal(t, c.want, strings.Join(got, " "), name)
	}

	var dotted, want []string
	for seconds := 3*60 + 30; seconds < 4*60+30; seconds += 3 {
		dotted, want = append(dotted, fmt.Sprintf("%d.%02d", seconds/60, seconds%60+1)), append(want, fmt.Sprint(seconds+1))
	}
	assert.Equal(t, want, readColumn(t, "800米(min)", 8, Options{}, textCells(dotted...)...), "a gap between two well-filled minutes proves m.ss")

	parsed := readText(t, "学号|性别|800米\nA1|女|4\nA2|女|3.5", Options{Grade: 8})
	assert.Contains(t, parsed.Problems[0].String(), `row 3, column C (800米), value "3.5": read as 3'50, and the whole column as minutes.seconds; if it means 3'30,`)
}

func TestSplitRunTimeAllowsAFractionOnlyInSeconds(t *testing.T) {
	parsed := readText(t, "学号|性别|800米|\n||分|秒\nA1|女|3|5.6\nA2|女|3|45.7\nA3|女|4|9.8\nA4|女|3.5|", Options{Grade: 8, RaceTimeFormat: MMSS})
	assert.Equal(t, []string{"A1 8F run_800m=185.6", "A2 8F run_800m=225.7", "A3 8F run_800m=249.8", "row 6 !NOT_A_TIME"}, parsed.summaryLines())
}

func TestAnErrorWorkbookIsNotRejectedForDecimalMinutes(t *testing.T) {
	parsed := readText(t, reasonTitleZH+"|学号|性别|800米(min)\nx|A1|女|3.45\nx|A2|女|3.75", Options{Grade: 8})
	assert.Equal(t, []string{"A1 8F run_800m=225", "row 3 !NOT_A_TIME"}, parsed.summaryLines())
}

func TestStudentNumbers(t *testing.T) {
	const rounded = "!ROUNDED_NUMBER"
	for want, cells := range map[string][]sheet.Cell{
		"000123":              {sheet.TextCell("000123"), sheet.TextCell("'000123"), sheet.TextCell("０００１２３"), {Kind: sheet.Number, Text: "123", PadWidth: 6}},
		"G11010120080101123X": {sheet.TextCell(" g11010120080101123x\u200e")},
		"202301010001":        {sheet.TextCell("202301010001.0"), sheet.TextCell("202,301,010,001"), {Kind: sheet.Number, Text: "2.02301010001E+11"}},
		"2023010100010010":    textCells("2023010100010010"),
		rounded:               {sheet.TextCell("1.10101E+17"), sheet.TextCell("2,02301E+11"), sheet.TextCell("110101200801011000"), {Kind: sheet.Number, Text: "1.10101200801011E+17"}},
		"!MISSING_NUMBER":     textCells("", "/", "无"),
		"!BAD_NUMBER":         {sheet.TextCell("转学"), sheet.NumberCell(1.5)},
		"!BAD_CELL":           {{Kind: sheet.Error, Text: "#N/A"}},
		"!BAD_TEXT":           textCells(strings.Repeat("1", 65)),
	} {
		for _, cell := range cells {
			var data strings.Builder
			w := sheet.NewXLSXWriter(&data)
			require.NoError(t, w.WriteHeader("学籍号", "性别", "身高"))
			require.NoError(t, w.WriteRow(cell, sheet.TextCell("男"), sheet.NumberCell(160)))
			require.NoError(t, w.Close())
			parsed := readBytes(t, []byte(data.String()), fitness.DefaultStandard(), Options{Grade: 8})
			require.Len(t, parsed.rows, 1, cell.Text)
			assert.Equal(t, want, parsed.rows[0].NationalNo+strings.Join(problemCodes(parsed.rows[0].Problems), " "), cell.Text)
		}
	}
}

func TestAStudentNumberThatMayHaveThousandsSeparatorsGetsAWarning(t *testing.T) {
	for text, want := range map[string]string{
		"2 025 001": "2 025 001", "2\u00a0025\u202f001": "2 025 001", "2.025.001": "2.025.001", "2’025’001": "2'025'001",
		"2 025 001,00": "2 025 001,00", "2.025": "2.025", "2.000": "2",
	} {
		number, problem := ReadStudentNumber(sheet.TextCell(text))
		assert.Equal(t, want, number)
		require.NotNil(t, problem, text)
		assert.Equal(t, "GROUPED_DIGITS", problem.Code)
		assert.True(t, problem.Warning)
		assert.Contains(t, problem.Message, "read as "+want+":")
	}
	for _, text := range []string{"2025 001", "025 001", "2.25", "A 025", "2,025,001.00"} {
		_, problem := ReadStudentNumber(sheet.TextCell(text))
		assert.Nil(t, problem, text)
	}
}

func TestAProblemNamesItsPlaceValueAndRemedy(t *testing.T) {
	parsed := readBytes(t, workbookOf(t, testSheet{name: "八1班", text: "学号|性别|肺活量(ml)|800米\nA1|女|17|3'40\nA2|女|2000|3'45\nA3|女||345"}), fitness.DefaultStandard(), Options{})
	assert.Equal(t, `sheet "八1班", row 2, column C (肺活量(ml)), value "17": expected vital_capacity from 500 to 9999 ml, or a blank if it was not tested [A1]`, parsed.rows[0].Problems[0].String())
	assert.Equal(t, map[string]string{"item": "vital_capacity", "min": "500", "max": "9999", "unit": "ml"}, parsed.rows[0].Problems[0].Params)
	assert.Equal(t, "run-time", parsed.rows[2].Problems[0].Option)
}
