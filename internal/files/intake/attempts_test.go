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

var boysOfGrade8 = Options{Grade: 8, Sex: fitness.Male}

func TestAttemptHeaders(t *testing.T) {
	for _, header := range []string{
		"学号|立定跳远1|立定跳远2|立定跳远3",
		"学号|立定跳远|立定跳远2|立定跳远3",
		"学号|立定跳远(1)|立定跳远(2)|立定跳远(3)",
		"学号|立定跳远①|立定跳远②|立定跳远③",
		"学号|立定跳远1(cm)|立定跳远2(cm)|立定跳远(cm)3",
		"学号|立定跳远（第一次）|立定跳远第2次|第三次立定跳远",
		"学号|立定跳远成绩1|立定跳远成绩2|立定跳远成绩3",
		"学号|立定跳远|立定跳远(补测)|备注",
		"学号|Long jump trial 1|Long jump (2nd attempt)|standing_long_jump_3",
		"学号|Long jump 1st|Long jump (2nd)|Long jump 3rd",
		"学号|立定跳远||\n|第一次|第二次|第三次",
		"学号|立定跳远||\n|第一跳|第二跳|第三跳",
		"学号|立定跳远(cm)||\n|1|2|3",
		"|Long jump||\nlocal_no|Trial 1|Trial 2|Trial 3",
		"学号|第一次|第二次|第三次\n|立定跳远|立定跳远|立定跳远",
	} {
		assert.Equal(t, []string{"A1 8M standing_long_jump=180"}, readText(t, header+"\nA1|170|180|", boysOfGrade8).summaryLines(), header)
	}
}

func TestAttemptsAndLines(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"fouls and zeros": {
			`
			学号|50米跑1|50米跑2|引体向上1|引体向上2
			A1|8.5|8.1|0|犯规
			A2|0|9|×|3
			A3|DQ|0.00|缺考|4
			A4|x|缺考||
			A5|8|80||`,
			"A1 8M sprint_50m=8.1 pull_ups=0; A2 8M sprint_50m=9 pull_ups=3; A3 8M pull_ups=4 ~NO_VALID_ATTEMPT; " +
				"A4 8M sprint_50m=absent ~NO_VALID_ATTEMPT; row 6 !VALUE_OUT_OF_RANGE",
		},
		"a best column": {
			`
			学号|立定跳远||
			|第1次|第2次|最好成绩
			A1|170|180|180
			A2|||175
			A3|170|180|170
			A4|X|X|0`,
			"A1 8M standing_long_jump=180; A2 8M standing_long_jump=175; row 5 !BEST_DIFFERS; A4 8M ~NO_VALID_ATTEMPT",
		},
		"a 0 above negative attempts": {
			"学号|体前屈1|体前屈2|体前屈3|体前屈最好\nA1|-3|-2|0|\nA2|0|-2|1|\nA3|0|-3|-2|-2\nA4|-3|0|0|0\nA5|0|0||",
			"row 2 !ZERO_OR_UNUSED; A2 8M sit_and_reach=1; A3 8M sit_and_reach=-2; A4 8M sit_and_reach=0; A5 8M sit_and_reach=0",
		},
		"a 0 above negative lines": {
			"学号|项目|成绩\nA1|体前屈|0\nA1|体前屈|-2\nA2|体前屈|-2\nA2|体前屈|0\nA2|体前屈|3", "row 2 !ZERO_OR_UNUSED; A2 8M sit_and_reach=3",
		},
		"no better direction": {"学号|身高1|身高2\nA1|160|160\nA2|160|161", "A1 8M height=160; row 3 !CONFLICTING_COLUMNS"},
		"no sign of attempts": {
			"学号|立定跳远|立定跳远\nA1|170|180\nA2|犯规|\nA3|170|\nA3|180|",
			"row 2 !CONFLICTING_COLUMNS; row 3 !NOT_A_NUMBER; A3 8M standing_long_jump=170; row 5 !DUPLICATE_STUDENT",
		},
		"an attempt column": {"学号|轮次|立定跳远|50米跑\nA1|1|170|8\nA2|1|犯规|9\nA1|2|180|8.4", "A1 8M standing_long_jump=180 sprint_50m=8; A2 8M sprint_50m=9 ~NO_VALID_ATTEMPT"},
		"a count is no attempt column": {
			"学号|次数|立定跳远\nA1|45|170\nA1|50|180", "~UNKNOWN_COLUMN; A1 8M standing_long_jump=170; row 3 !DUPLICATE_STUDENT",
		},
		"item by item, with units": {
			`
			学号|测试项目|测试成绩|单位|测试时间
			A1|立定跳远|1.8|米|10:00
			A2|立定跳远|175|cm|10:01
			A3|立定跳远|175|kg|10:01
			A1|1000米跑|245|秒|10:02
			A2|耐力跑|4.05|分.秒|10:03
			A1|握力|30|kg|10:04
			A2|握力|31|kg|10:04
			A2|BMI|20||10:04
			A4||170||10:05`,
			"A1 8M standing_long_jump=180 run_1000m=245 ~UNKNOWN_ITEM; A2 8M standing_long_jump=175 run_1000m=245; row 4 !BAD_UNIT; row 10 !MISSING_ITEM",
		},
		"an item's code beside its name": {"学号|项目代码|项目名称|Item|次数\nA1|07|跳绳|Jump rope|120", "~UNKNOWN_COLUMN; ~UNKNOWN_COLUMN; A1 8M rope_skipping=120 ~NOT_SCORED"},
		"a scale as the unit":            {"学号|项目|成绩|单位\nA1|50米跑|8500|毫秒\nA2|50米跑|85|0.1秒", "A1 8M sprint_50m=8.5; A2 8M sprint_50m=8.5"},
		"a scale in a header":            {"学号|项目|成绩(毫秒)\nA1|50米跑|8500", "A1 8M sprint_50m=8.5"},
		"statuses": {
			`
			local_no|event|result|status
			A1|Long jump|200|foul
			A1|Long jump|180|OK
			A2|Long jump|0|absent
			A3|Long jump|180|exempt
			A4|Long jump|180|review
			A5|Long jump|180|DQ`,
			"A1 8M standing_long_jump=180; A2 8M standing_long_jump=absent; row 5 !STATUS_WITH_VALUE; row 6 !BAD_STATUS; A5 8M ~NO_VALID_ATTEMPT",
		},
		"a foul in a remark, or as yes": {
			"学号|项目|成绩|是否犯规|备注\nA1|跳远|200|是|\nA1|跳远|190|否|踩线\nA1|跳远|180|否|很好", "A1 8M standing_long_jump=180",
		},
		"attempts across each line": {"学号|项目|第一次|第二次|最终成绩\nA1|跳远|170|180|180\nA1|50米|8.2|0|8.2", "A1 8M standing_long_jump=180 sprint_50m=8.2"},
		"lines that disagree": {
			"学号|姓名|项目|成绩\nA1|甲|身高|160\nA2|乙|身高|160\nA1|甲|身高|161\nA2|丙|体重|50", "row 2 !CONFLICTING_LINES; row 3 !CONFLICTING_LINES",
		},
		"items in titles": {
			`
			立定跳远成绩（单位：米）
			学号|成绩
			A1|1.8
			A1|2
			2025年肺活量测试
			学号|成绩
			A1|3000
			握力
			学号|成绩
			A2|600`,
			"~ITEM_FROM_TITLE; ~ITEM_FROM_TITLE; A1 8M standing_long_jump=200 vital_capacity=3000; row 10 !MISSING_ITEM",
		},
	} {
		t.Run(name, func(t *testing.T) {
			parsed := readText(t, c.text, boysOfGrade8)
			assert.Equal(t, c.want, strings.Join(parsed.summaryLines(), "; "))

			again := readBytes(t, parsed.errorWorkbook(t, true), parsed.std, Options{})
			for _, row := range parsed.rows {
				if !row.Rejected() {
					assert.Contains(t, enrolments(again), row.Enrolment)
				}
			}
		})
	}
}

func enrolments(parsed parsedFile) (accepted []fitness.Enrolment) {
	for _, row := range parsed.rows {
		if !row.Rejected() {
			accepted = append(accepted, row.Enrolment)
		}
	}
	return accepted
}

func TestItemInTitle(t *testing.T) {
	v := newVocabulary(fitness.DefaultStandard())
	for title, want := range map[string]string{
		"初二(3)班50米跑成绩登记表": "sprint_50m", "50米×8往返跑": "shuttle_50x8", "女子800米耐力跑(秒)": "run_800m(秒)", "一分钟跳绳": "rope_skipping",
		"800": "run_800m", "Class 800": "", "1500米长跑": "", "30秒跳绳": "", "High jump": "", "50米游泳": "", "跳绳得分": "", "Sheet1": "",
	} {
		assert.Equal(t, want, v.itemInTitle(title), title)
	}
}

func TestASheetForEachItem(t *testing.T) {
	parsed := readBytes(t, workbookOf(t,
		testSheet{name: "立定跳远", text: "学号|第一次|第二次\nA1|170|180\nA2|160|犯规"},
		testSheet{name: "Sheet2", text: "学号|身高|体重\nA2|160|50\nA1|161|51\nA1|162|52"},
		testSheet{name: "Sheet3", text: "学号|项目|成绩\nA1|肺活量|3000\n|50米|8", merges: []string{"A2:A3"}},
		testSheet{name: "引体向上", text: "跳绳成绩\n学号|成绩\nA3|50"},
	), fitness.DefaultStandard(), boysOfGrade8)
	assert.Equal(t, []string{
		"~ITEM_FROM_TITLE", "A1 8M standing_long_jump=180 height=161 weight=51 vital_capacity=3000 sprint_50m=8",
		"A2 8M standing_long_jump=160 height=160 weight=50", "row 4 !DUPLICATE_STUDENT", "row 3 !MISSING_ITEM",
	}, parsed.summaryLines())
}

func TestRejectedLinesAreFixedInTheErrorWorkbook(t *testing.T) {
	parsed := readText(t, "学号|项目|成绩|单位\nA1|跳远|2|米\nA2|跳远|1.7|米\nA1|1000米|245|秒\nA1|跳远|19|米", boysOfGrade8)
	require.Len(t, parsed.rows[0].Problems, 1)
	p := parsed.rows[0].Problems[0]
	assert.Equal(t, "5 C 19", fmt.Sprint(p.Row, " ", p.Column, " ", p.Value))

	book, err := excelize.OpenReader(bytes.NewReader(parsed.errorWorkbook(t, false)))
	require.NoError(t, err)
	require.NoError(t, book.SetCellValue("未导入", "J4", 1.9))
	fixed, err := book.WriteToBuffer()
	require.NoError(t, err)
	assert.Equal(t, []string{"A1 8M standing_long_jump=200 run_1000m=245"}, readBytes(t, fixed.Bytes(), parsed.std, Options{}).summaryLines())
}

func TestAStudentWithTooManyLinesIsRejected(t *testing.T) {
	parsed := readText(t, "学号|项目|成绩"+strings.Repeat("\nA1|跳远|180", maxLinesOfStudent+1), boysOfGrade8)
	assert.Equal(t, []string{"row 2 !TOO_MANY_LINES", "row 202 !TOO_MANY_LINES"}, parsed.summaryLines())
}

// FuzzResultLines checks that joined lines always make a valid row, and the same rows on every pass.
func FuzzResultLines(f *testing.F) {
	f.Add("学号|项目|成绩|单位|状态|次数\nA1|跳远|1.8|米|正常|1\nA2|800米|0||缺考|1\nA1|跳远|X|||2")
	f.Add("50米跑(秒)\n学号|第一次|Trial 2|最好成绩\nA1|8.1|0|8.1\n跳绳\nA1|100|犯规|")
	f.Add("学号|轮次|1000米|||\n||1|2|best\nA1|1|3'50|DNF|3'50\nA1|2|4.05||")
	f.Fuzz(func(t *testing.T, text string) {
		parsed := readText(t, text, boysOfGrade8)
		for _, enrolment := range enrolments(parsed) {
			_, err := new(fitness.Scorecard).Merge(enrolment, parsed.std, false)
			require.NoError(t, err)
		}
		second := parsedFile{File: parsed.File}
		for row, err := range parsed.Rows() {
			require.NoError(t, err)
			second.rows = append(second.rows, row)
		}
		require.Equal(t, parsed.summaryLines(), second.summaryLines())
		if parsed.rows != nil {
			parsed.errorWorkbook(t, true)
		}
	})
}
