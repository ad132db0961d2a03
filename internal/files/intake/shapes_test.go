package intake

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/fitledger/fitledger/internal/fitness"
)

// assertReads checks that a table of grade 8 gives the same lines as a text file and as a workbook.
func assertReads(t *testing.T, text string, want ...string) {
	t.Helper()
	assert.Equal(t, want, readText(t, text, Options{Grade: 8}).summaryLines(), text)
	book := workbookOf(t, testSheet{name: "Sheet1", text: text})
	assert.Equal(t, want, readBytes(t, book, fitness.DefaultStandard(), Options{Grade: 8}).summaryLines(), text)
}

func TestStackedEvents(t *testing.T) {
	const students = "\nA1|男|7|4'03\nA2|女|35|4'42"
	want := []string{"A1 8M pull_ups=7 run_1000m=243", "A2 8F sit_ups=35 run_800m=282"}
	for _, header := range []string{
		"学号|性别|引体向上|800米\n||仰卧起坐|1000米",
		"||引体向上|1000米\n学号|性别|仰卧起坐|800米",
		"学号|性别|引体向上(男)|1000米(男)\n||仰卧起坐(女)|800米(女)",
		"学号|性别|男:引体向上|男:1000米\n||女:仰卧起坐|女:800米",
		"学号|男|引体向上|1000米\n|女|仰卧起坐|800米",
		"学号|性别|力量|耐力跑\n||男生引体向上|男生1000米\n||女生仰卧起坐|女生800米",
		"学号|性别|引体向上|1000米\n||仰卧起坐|800米\n||次|分.秒",
		"学号|性别|引体向上|1000米\n||/仰卧起坐|/800",
		"student id|sex|Pull-ups (boys)|1000 m\n||Sit-ups (girls)|800 m",
		"student id|sex|Pull-ups (M)|1000 m (M)\n||Sit-ups (F)|800 m (F)",
		`学号|性别|引体向上\n仰卧起坐|1000米\n800米`,
		`学号|性别|引体向上(男)\n仰卧起坐(女)|1000米(男)\n800米(女)`,
		`学号|性别|男：引体向上\n女：一分钟仰卧起坐|男1000米 女800米`,
		`学号|性别|（男）引体向上（女）仰卧起坐|耐力跑（男1000米，女800米）`,
		`student id|M/F|Boys: pull-ups\nGirls: sit-ups|Boys 1000m / Girls 800m`,
		`student id|sex|M: pull-ups\nF: sit-ups|M: 1000m\nF: 800m`,
	} {
		assertReads(t, header+students, want...)
	}
	assertReads(t, "学号|性别|引体向上|\n||仰卧起坐|\n||得分|成绩\nA1|男|60|7\nA2|女|70|35", "A1 8M pull_ups=7", "A2 8F sit_ups=35")
	assertReads(t, "学号|性别|耐力跑|\n||1000米|800米\nA1|男||4'03", "row 3 !ITEM_OF_OTHER_SEX")
}

func TestScoreBlocks(t *testing.T) {
	const girl = "A1 8F vital_capacity=2000 sit_ups=41"
	assertReads(t, "录入栏||||算分栏|\n学号|性别|肺活量|仰卧起坐|肺活量|仰卧起坐\nA1|女|2000|41|70|80", girl)
	assertReads(t, "||Points earned|Raw data\nstudent id|sex|sit-ups|sit-ups\nA1|F|80|41", "A1 8F sit_ups=41")
	assertReads(t, "学号|性别|肺活量|仰卧起坐|肺活量|仰卧起坐\nA1|女|2000|41|70|80", "~SCORE_BLOCK", girl)
	assertReads(t, "学号|性别|肺活量|仰卧起坐|肺活量|仰卧起坐\nA1|女|70|80|2000|41", "~SCORE_BLOCK", girl)
	assertReads(t, "学号|性别|肺活量|肺活量|仰卧起坐|仰卧起坐\nA1|女|2000|70|41|80", "~SCORE_BLOCK", girl)
	assertReads(t, "学号|性别|肺活量|仰卧起坐|肺活量|仰卧起坐\nA1|女|2000|41|10.5|8", "~SCORE_BLOCK", girl)
	assertReads(t, "体测得分表\n学号|性别|肺活量|仰卧起坐|肺活量|仰卧起坐\nA1|女|2000|41|70|80", "~SCORE_BLOCK", girl)
	assertReads(t, "学号|性别|800米|800米\nA1|女|3'45|80", "~SCORE_BLOCK", "A1 8F run_800m=225")
	assertReads(t, "学号|性别|仰卧起坐|仰卧起坐\nA1|女|41|80\nA2|女|33|72\nA3|女||64\nA4|女|25|64",
		"~SCORE_BLOCK", "A1 8F sit_ups=41", "A2 8F sit_ups=33", "A3 8F", "A4 8F sit_ups=25")

	assertReads(t, "||成绩||算分栏|\n学号|性别|肺活量|仰卧起坐|肺活量|仰卧起坐\nA1|女|2000|41|70|80", girl)
	assertReads(t, "||录入||等级栏|\n学号|性别|肺活量|仰卧起坐|肺活量|仰卧起坐\nA1|女|2000|41|及格|良好", girl)
	assertReads(t, "||||Class scores\n学号|性别|肺活量|仰卧起坐|肺活量|仰卧起坐\nA1|女|70|80|2000|41", "~SCORE_BLOCK", girl)
	assertReads(t, "学号|性别|肺活量|肺活量成绩\nA1|女|2000|70", "A1 8F vital_capacity=2000")
	assertReads(t, "学号|性别|800米|\n||分|秒\nA1|女|3|50\nA2|女|4|10", "A1 8F run_800m=230", "A2 8F run_800m=250")

	// Nothing shows which of these is a score.
	assertReads(t, "学号|性别|仰卧起坐|仰卧起坐\nA1|女|41|62", "row 2 !CONFLICTING_COLUMNS")
	assertReads(t, "学号|性别|肺活量|肺活量|仰卧起坐|仰卧起坐\nA1|女|2000|70|41|43", "~SCORE_BLOCK", "row 2 !CONFLICTING_COLUMNS")
	assertReads(t, "学号|性别|立定跳远|立定跳远\nA1|女|176|1.8", "row 2 !CONFLICTING_COLUMNS")
}

func TestPointsRows(t *testing.T) {
	const header, student, want = "学号|姓名|性别|引体向上|肺活量\n", "A1|Max|男|7|3000\n", "A1 8M pull_ups=7 vital_capacity=3000"
	for _, row := range []string{
		"满分|||20|100", "|    Points Possible||20.00|200.00", "Max|||20|4000", "|Max.||20|4000", "|权重||10%|15%", "分值|||50|50", "Weight (%)|||10|15",
		"|及格线|男|5|2000", "男生满分|||14|3940", "|Pass mark||5|2000", "满分|||10分|15分", "/|满分|/|20|100", "|||100|100", "|||10%|15%",
	} {
		assertReads(t, header+row+"\n"+student, want)
		if !strings.HasPrefix(row, "|||") {
			assertReads(t, header+student+row, want)
			assertReads(t, row+"\n"+header+student, want)
		}
	}
	for _, name := range []string{"Max", "Max Weber", "王满分", ""} {
		assertReads(t, header+"|"+name+"|男|10|3000", "row 2 !MISSING_NUMBER")
	}
	assertReads(t, "学号|性别|引体向上|等级\n|男|7|及格", "row 2 !MISSING_NUMBER")
	assertReads(t, "学号|引体向上\n男生满分|14\nA1|7", "!NO_SEX")
}

func TestANameInTwoColumns(t *testing.T) {
	for text, want := range map[string]string{
		"学号|姓|名\nA1|欧阳|小明":                                                    "欧阳小明",
		"学号|名|姓氏\nA1|林|林":                                                     "林林",
		"学号|姓名|\n|姓|名\nA1|王|明":                                                "王明",
		"学号|姓|名字\nA1|王|明":                                                     "王明",
		"学号|姓|名字\nA1|王|王明":                                                    "王明",
		"学号|姓|名|姓名\nA1|王|明|王小明":                                               "王小明",
		"student id|Last Name|First Name\nA1|van Dijk|Anna":                   "Anna van Dijk",
		"student id|Given|Family\nA1|明|王":                                     "王明",
		"student id|Forename(s)|Surname\nA1|민준|김":                             "김민준",
		"student id|Name (first)|Name (last)\nA1|Anna|Lee":                    "Anna Lee",
		"student id|Surname|Name\nA1|Lee|Anna":                                "Anna Lee",
		"student id|Surname|Name\nA1|Lee|Anna Lee":                            "Anna Lee",
		"student id|student_last_name|Student first name\nA1||Anna":           "Anna",
		"First|student id|Last|Full name|address\nAnna|A1|Lee|Anna M. Lee|xx": "Anna M. Lee",
	} {
		parsed := readText(t, text, Options{Grade: 8, Sex: fitness.Male})
		require.Len(t, parsed.rows, 1, text)
		assert.Empty(t, parsed.Problems, text)
		assert.Equal(t, want, parsed.rows[0].Name, text)

		again := readBytes(t, parsed.errorWorkbook(t, true), parsed.std, Options{})
		assert.Equal(t, parsed.rows[0].Enrolment, again.rows[0].Enrolment, text)
	}
	assertReads(t, "student id|First name|sex\nA1|Anna|F", "~UNKNOWN_COLUMN", "A1 8F")
	named := readText(t, "A1|王|明", Options{Grade: 8, Sex: fitness.Male, Columns: []string{"local_no", "姓", "名"}})
	assert.Equal(t, "王明", named.rows[0].Name)
}

func TestSideRosters(t *testing.T) {
	results := testSheet{name: "成绩", text: "学号|性别|年级|身高\nA1|女|初二|160\nA2|男|初二|17"}
	read := func(tabs ...testSheet) parsedFile {
		return readBytes(t, workbookOf(t, tabs...), fitness.DefaultStandard(), Options{})
	}
	rows := []string{"A1 8F height=160", "row 3 !VALUE_OUT_OF_RANGE"}
	for _, text := range []string{"学号|性别\nA1|女\nA2|男", "学号|年级|身高\nA2|初二|", "学号|姓名\nA1|王\nA2|李"} {
		assert.Equal(t, rows, read(results, testSheet{name: "名单", text: text}).summaryLines(), text)
		assert.Equal(t, rows, read(testSheet{name: "名单", text: text}, results).summaryLines(), text)
	}

	roster := testSheet{name: "名单", text: "学号|性别\nA1|女\nA8|男\nA9|男"}
	parsed := read(roster, results)
	assert.Equal(t, append([]string{"~ONLY_ON_SIDE_ROSTER"}, rows...), parsed.summaryLines())
	assert.Equal(t, map[string]string{"count": "2", "rows": "3, 4"}, parsed.Problems[0].Params)
	assert.Equal(t, SheetRoster, parsed.Sheets[0].State)

	alone := read(roster)
	assert.Equal(t, []string{"!NO_GRADE"}, alone.summaryLines())
	assert.True(t, alone.Refused())
	assert.Equal(t, SheetRejected, alone.Sheets[0].State)
}

// readMarked reads sheets of grade 8. In their text, a cell that starts with ~ is struck through. A line that ends in
// "|hide" is a hidden row, and a cell that starts with ^ hides its column.
func readMarked(t *testing.T, sheets ...string) parsedFile {
	t.Helper()
	return readBytes(t, markedWorkbook(t, sheets...), fitness.DefaultStandard(), Options{Grade: 8, Sex: fitness.Male})
}

func markedWorkbook(t *testing.T, sheets ...string) []byte {
	t.Helper()
	book := excelize.NewFile()
	strike, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Strike: true}})
	require.NoError(t, err)
	for n, text := range sheets {
		name := fmt.Sprint("Sheet", n+1)
		_, err := book.NewSheet(name)
		require.NoError(t, err)
		for i, line := range strings.Split(text, "\n") {
			line, isHidden := strings.CutSuffix(line, "|hide")
			for j, cell := range strings.Split(line, "|") {
				column := string(rune('A' + j))
				address := fmt.Sprint(column, i+1)
				require.NoError(t, book.SetCellStr(name, address, strings.TrimLeft(cell, "~^")))
				if strings.HasPrefix(cell, "~") {
					require.NoError(t, book.SetCellStyle(name, address, address, strike))
				} else if strings.HasPrefix(cell, "^") {
					require.NoError(t, book.SetColVisible(name, column, false))
				}
			}
			require.NoError(t, book.SetRowVisible(name, i+1, !isHidden))
		}
	}
	var data bytes.Buffer
	require.NoError(t, book.Write(&data))
	return data.Bytes()
}

func TestHiddenAndStruck(t *testing.T) {
	const header = "学号|姓名|身高|体重\n"
	for name, c := range map[string]struct{ sheets, want []string }{
		"a filtered row":   {[]string{header + "A1|王|160|hide"}, []string{"~HIDDEN_ROWS", "A1 8M height=160"}},
		"hidden first":     {[]string{header + "A1|王|160|hide\nA1|王|170"}, []string{"~HIDDEN_ROWS_REPLACED", "A1 8M height=170"}},
		"visible first":    {[]string{header + "A1|王|170\nA1||160|hide"}, []string{"~HIDDEN_ROWS_REPLACED", "A1 8M height=170"}},
		"on a later sheet": {[]string{header + "A1|王|160|hide", header + "A1|王|170"}, []string{"~HIDDEN_ROWS_REPLACED", "A1 8M height=170"}},
		"a rejected visible row": {
			[]string{header + "A1|王|160|hide\nA1|王|17"}, []string{"~HIDDEN_ROWS_REPLACED", "row 3 !VALUE_OUT_OF_RANGE"},
		},
		"visible only on a roster": {[]string{"学号|姓名\nA1|王", header + "A1|王|160|hide"}, []string{"~HIDDEN_ROWS", "A1 8M height=160"}},
		"visible for other items": {
			[]string{"学号|身高\nA1|160|hide", "学号|体重\nA1|50"}, []string{"~HIDDEN_ROWS", "A1 8M height=160 weight=50"},
		},
		"lines filtered by item": {
			[]string{"学号|项目|成绩\nA1|身高|160|hide\nA1|体重|50"}, []string{"~HIDDEN_ROWS", "A1 8M height=160 weight=50"},
		},
		"a struck line": {
			[]string{"学号|项目|成绩\n~A1|~立定跳远|~190\nA1|立定跳远|180"}, []string{"~STRUCK_ROWS", "A1 8M standing_long_jump=180"},
		},
		"another name": {
			[]string{header + "A1|王|160|hide\nA1|李|170"}, []string{"~HIDDEN_ROWS", "A1 8M height=160", "row 3 !DUPLICATE_STUDENT"},
		},

		"struck and entered again": {[]string{header + "~A1|~王|~160\nA1|王|170"}, []string{"~STRUCK_ROWS", "A1 8M height=170"}},
		"struck with no other row": {[]string{header + "A1|王|170\n~A2|~李|~160"}, []string{"~STRUCK_ROWS", "A1 8M height=170"}},
		"a struck name":            {[]string{header + "A1|王|170\nA2|~李|160"}, []string{"~STRUCK_ROWS", "A1 8M height=170"}},
		"all results struck":       {[]string{header + "A1|王|~160|~50\nA1|王|170"}, []string{"~STRUCK_ROWS", "A1 8M height=170"}},
		"hidden beats struck":      {[]string{header + "~A1|~王|~160\nA1|王|170|hide"}, []string{"~STRUCK_ROWS", "~HIDDEN_ROWS", "A1 8M height=170"}},
		"one struck cell":          {[]string{header + "A1|王|~160|50"}, []string{"~STRUCK_CELLS", "A1 8M weight=50"}},
		"a struck header":          {[]string{"学号|~身高|体重\nA1|160|50"}, []string{"~STRUCK_COLUMN", "A1 8M weight=50"}},
		"corrected beside it":      {[]string{"学号|身高|身高\nA1|~160|170"}, []string{"~STRUCK_CELLS", "A1 8M height=170"}},

		"a hidden column":        {[]string{"^学号|^身高|^体重|^备注\nA1|160||x"}, []string{"~HIDDEN_COLUMN", "~HIDDEN_COLUMN", "A1 8M height=160"}},
		"beside a visible one":   {[]string{"学号|^身高|身高\nA1|160|170\nA2|150|"}, []string{"~HIDDEN_COLUMN_REPLACED", "A1 8M height=170", "A2 8M"}},
		"an old class":           {[]string{"学号|^班级|班级\nA1|1班|2班"}, []string{"~HIDDEN_COLUMN_REPLACED", "A1 8M 2班"}},
		"beside only its scores": {[]string{"学号|^肺活量|肺活量\nA1|3000|80"}, []string{"~SCORE_BLOCK", "~HIDDEN_COLUMN", "A1 8M vital_capacity=3000"}},
	} {
		assert.Equal(t, c.want, readMarked(t, c.sheets...).summaryLines(), name)
	}
}

func TestScoreBlockWithItemOfItsOwn(t *testing.T) {
	book := workbookOf(t, testSheet{name: "Sheet1", text: "基本信息|录入栏|算分栏||\n学号|肺活量|肺活量|引体向上|体重\nA1|3000|78|30|80", merges: []string{"C1:E1"}})
	assert.Equal(t, []string{"~ONLY_SCORES", "~ONLY_SCORES", "A1 8M vital_capacity=3000"}, readBytes(t, book, fitness.DefaultStandard(), boysOfGrade8).summaryLines())
}
