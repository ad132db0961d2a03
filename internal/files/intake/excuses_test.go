package intake

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

func TestStatusMarksWithCauses(t *testing.T) {
	for want, texts := range map[string][]string{
		"deferred ":              {"缓测", "缓考", "緩測", " Deferred ", "因病缓测", "（缓测）"},
		"deferred 发烧":            {"缓测(发烧)", "缓考：发烧"},
		"exempt 骨折":              {"免测(骨折)", "免测（骨折）", "免测【骨折】", "免测：骨折", "免测 骨折", "免测-骨折", "免测，骨折", "骨折，免测", "因骨折免测", "免测（骨折"},
		"exempt asthma":          {"exempt (asthma)", "EXEMPT: asthma", "Exempt - asthma", "asthma, exempt"},
		"exempt 骨折（左腿）":          {"免测：骨折（左腿）", "免测（骨折（左腿））"},
		"exempt 1型糖尿病":           {"免测(1型糖尿病)"},
		"exempt type 1 diabetes": {"exempt (type 1 diabetes)"},
		"exempt 免疫缺陷":            {"免测(免疫缺陷)"},
		"exempt 9月12日手术，休息3个月":   {"免测：9月12日手术，休息3个月"},
		"": {
			"免测(180)", "缓测(补测8.1)", "缓测，已测", "免测(缺考)", "免测/缓测", "免测：否", "免测(未批准)", "不予免测", "申请免测", "not exempt",
			"exempt (pending)", "免测(800米)", "exempt (1000m)",
		},
	} {
		for _, text := range texts {
			var got string
			if status, cause, ok := parseMarkWithCause(sheet.TextCell(text)); ok {
				got = status.String() + " " + cause
			}
			assert.Equal(t, want, got, text)
		}
	}
}

// readingLines describes each row's readings with their details and first tests, and then its problems.
func readingLines(parsed parsedFile) (lines []string) {
	for _, row := range parsed.rows {
		var words []string
		for _, r := range row.Readings {
			word := fitness.DefaultStandard().Item(r.Item).Code + "=" + r.Text()
			if r.Excuse != (fitness.Excuse{}) {
				word += fmt.Sprint(r.Excuse.Details())
			}
			if r.Retaken() {
				word += "<" + r.First().Text()
			}
			words = append(words, word)
		}
		lines = append(lines, strings.Join(append(words, problemCodes(row.Problems)...), " "))
	}
	return lines
}

func TestExcusesAndRetakesInRows(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a remark fills the table's blank items": {
			"学号|身高|50米跑|800米|1000米|备注\nA1|160||||免测(骨折)\nA2|160|8||4'00|免测\nA3|160||||1000米免测\nA4|160||||转入\nA5||免测|||缺考",
			[]string{
				"height=160 sprint_50m=exempt{骨折  } run_1000m=exempt{骨折  }", "height=160 sprint_50m=8 run_1000m=240 ~MARK_WITH_VALUES",
				"height=160 ~MARK_IN_REMARKS", "height=160", "sprint_50m=exempt height=absent run_1000m=absent",
			},
		},
		"columns of details": {
			"学号|50米跑|引体向上|免测原因|证明编号|批准人\nA1|免测|缓测(发烧)|哮喘|20260012|王老师\nA2|8|5|哮喘||\nA3|免测||无|/|",
			[]string{"sprint_50m=exempt{哮喘 20260012 王老师} pull_ups=deferred{发烧 20260012 王老师}", "sprint_50m=8 pull_ups=5 ~DETAILS_WITHOUT_MARK", "sprint_50m=exempt"},
		},
		"a status column":             {"学号|50米跑|状态\nA1||缓测\nA2|8|正常\nA3|8|犯规", []string{"sprint_50m=deferred", "sprint_50m=8", "sprint_50m=8 ~MARK_IN_REMARKS"}},
		"a list that names the items": {"学号|姓名|免测项目|备注\nA1|李雷|1000米|免测", []string{"~MARK_ITEMS_UNCLEAR"}},
		"a remark that names the items": {
			"学号|50米跑|引体向上|备注\nA1|||免测(引体向上)\nA2|||exempt from running\nA3|||缓测，已完成\nA4|||免测(视力)\nA5|免测||免测(扭伤，不能跑)",
			[]string{"~MARK_ITEMS_UNCLEAR", "~MARK_ITEMS_UNCLEAR", "~MARK_ITEMS_UNCLEAR", "~MARK_ITEMS_UNCLEAR", "sprint_50m=exempt{扭伤，不能跑  }"},
		},
		"results beside the items' names": {"学号|50米跑|引体向上|免测项目|是否免测\nA1|||50米|是", []string{"~MARK_ITEMS_UNCLEAR"}},
		"a remark for each item":          {"学号|50米跑|备注|引体向上|备注\nA1||缺考||", []string{"~MARK_ITEMS_UNCLEAR"}},
		"a sheet of vision":               {"学号|姓名|左眼裸眼视力|备注\nA1|李雷||缺考", []string{"~MARK_ITEMS_UNCLEAR"}},
		"a sheet of an unknown event":     {"学号|姓名|铅球|备注\nA1|李雷||缺考\nA2|王明|7.5|", []string{"~MARK_ITEMS_UNCLEAR", ""}},
		"a roster's other remarks":        {"学号|姓名|备注\nA1|李雷|免\nA2|王明|免修(英语)", []string{"~MARK_ITEMS_UNCLEAR", "~MARK_ITEMS_UNCLEAR"}},
		"yes or no": {
			"学号|50米跑|是否免测\nA1||是\nA2||否\nA3||√\nA4||也许",
			[]string{"sprint_50m=exempt", "", "sprint_50m=exempt", "~MARK_IN_REMARKS"},
		},
		"a line for each result": {
			"学号|项目|成绩|状态|批准人\nA1|50米跑||缓测：扭伤|王老师\nA1|引体向上|5|正常|",
			[]string{"sprint_50m=deferred{扭伤  王老师} pull_ups=5"},
		},
		"a column of retakes": {
			"学号|立定跳远|立定跳远(补测)\nA1|150|190\nA2|150|140\nA3|缓测|190\nA4||190\nA5|缺考|190",
			[]string{"standing_long_jump=190<150", "standing_long_jump=150", "standing_long_jump=190", "standing_long_jump=190<", "standing_long_jump=190<absent"},
		},
		"a long reason": {"学号|50米跑\nA1|免测(" + strings.Repeat("病", 101) + ")", []string{"sprint_50m=exempt !BAD_TEXT"}},
	} {
		assert.Equal(t, c.want, readingLines(readText(t, c.text, boysOfGrade8)), name)
	}
}

func TestAListWithoutItemsIsAboutTheWholeTest(t *testing.T) {
	row := readText(t, "学号|姓名|申请日期|备注\nA1|李雷|2026-09-01|缓测(骨折)", boysOfGrade8).rows[0]
	assert.Len(t, row.Readings, len(fitness.DefaultStandard().Required(fitness.Male, 8)))
	assert.Len(t, row.Implied, len(row.Readings))
}

func TestAnErrorWorkbookKeepsExcusesAndAddsNone(t *testing.T) {
	for want, data := range map[string][]byte{
		"sprint_50m=exempt{哮喘 12 王老师} pull_ups=5": csvOf(t, "学号|项目|成绩|状态|免测原因|证明编号|批准人\nA1|50米跑||免测|哮喘|12|王老师\nA1|引体向上|5||||"),
		"sprint_50m=deferred{发烧  } pull_ups=5": workbookOf(t,
			testSheet{name: "一", text: "学号|50米跑|备注\nA1||缓测(发烧)"}, testSheet{name: "二", text: "学号|引体向上\nA1|5"}),
		"": csvOf(t, "学号|姓名|左眼裸眼视力|备注\nA1|李雷||缺考"),
	} {
		parsed := readBytes(t, data, fitness.DefaultStandard(), boysOfGrade8)
		assert.Equal(t, []string{want}, readingLines(readBytes(t, parsed.errorWorkbook(t, true), parsed.std, Options{})))
	}
}
