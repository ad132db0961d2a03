package intake

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestLayouts(t *testing.T) {
	gradeEight := Options{Grade: 8}
	for name, c := range map[string]struct {
		opts Options
		text string
		want []string
	}{
		"summaries and footers": {gradeEight, `
			序号|学号|姓名|性别|身高|仰卧起坐
			例|0001|张三|男|170|
			1|A1|王平均|女|160|40
			2|||||
			平均||||160|40
			|合计|1人||160|40
			||女生平均||160|40
			应测人数:|12|||实测人数:|11
			制表人|李老师|2025-10-20
			|2025/10/20|||第1页`, []string{"A1 8F height=160 sit_ups=40"}},
		"a student without a number is not a footer": {gradeEight, `
			学号|姓名|性别|身高
			|李四|女|
			|||160
			A3|||`, []string{"row 2 !MISSING_NUMBER", "row 3 !MISSING_NUMBER !MISSING_SEX", "row 4 !MISSING_SEX"}},
		"results and scores under one name": {gradeEight, `
			学号|性别|肺活量||仰卧起坐||
			||成绩|得分|得分|成绩|等级
			A1|女|2000|70|80|40|良好`, []string{"A1 8F vital_capacity=2000 sit_ups=40"}},
		"items above, students below": {gradeEight, `
			||肺活量||仰卧起坐|
			学号|性别|成绩|得分|成绩|得分
			A1|女|2000|70|40|80`, []string{"A1 8F vital_capacity=2000 sit_ups=40"}},
		"a group of results, then of scores": {gradeEight, `
			学号|性别|成绩||得分|
			||肺活量|仰卧起坐|肺活量|仰卧起坐
			A1|女|2000|40|70|80`, []string{"A1 8F vital_capacity=2000 sit_ups=40"}},
		"a row of units": {gradeEight, `
			学号|性别|身高|体重|800米
			必填|必填|mm|斤|秒
			A1|女|1600|100|225`, []string{"A1 8F height=160 weight=50 run_800m=225"}},
		"minutes and seconds apart": {gradeEight, `
			学号|性别|800米|
			||分|秒
			A1|女|3|5
			A2|女|4|
			A3|女|缺考|`, []string{"A1 8F run_800m=185", "A2 8F run_800m=240", "A3 8F run_800m=absent"}},
		"成绩 beside the plain column is its score": {gradeEight, `
			学号|性别|仰卧起坐|仰卧起坐成绩
			A1|女|40|80`, []string{"A1 8F sit_ups=40"}},
		"two columns for one item": {gradeEight, `
			学号|性别|身高|身高(m)
			A1|女|160|1.6
			A2|女||1.6
			A3|女|160|1.7`, []string{"A1 8F height=160", "A2 8F height=160", "row 4 !CONFLICTING_COLUMNS"}},
		"a header that repeats, then changes": {Options{}, `
			七年级1班 女生
			学号|身高|体重
			A1|150|40
			学号|身高|体重
			A2|151|41
			八年级2班 男生
			体重|身高|学号
			50|160|A3
			注:一年级女生不测`, []string{
			"~TAKEN_FROM_TITLE", "~TAKEN_FROM_TITLE", "~TAKEN_FROM_TITLE", "~TAKEN_FROM_TITLE",
			"A1 7F 七年级1班 height=150 weight=40", "A2 7F 七年级1班 height=151 weight=41", "A3 8M 八年级2班 weight=50 height=160",
		}},
		"a header sorted into the middle": {gradeEight, `
			G00001|女|160
			学号|性别|身高
			G00002|女|161`, []string{"!ROWS_WITHOUT_HEADER", "G00002 8F height=161"}},
		"columns replace a header": {Options{Grade: 8, Columns: []string{"local_no", "-", "sex", "height(m)"}}, `
			Nr|Ort|Geschlecht|Größe
			A1|Köln|F|1,6
			学号|地址|性别|体重`, []string{"A1 8F height=160"}},
		"no student numbers": {gradeEight, "姓名|身份证号|性别|身高\n张三|110101200801011234|男|160", []string{"!NO_NUMBER_COLUMN"}},
		"a stray comma": {gradeEight, "学号|性别|体重|坐位体前屈\nA1|男|55|5|12\nA2|男|50|8|转入\nA3|男|51|9", []string{
			"~UNTITLED_COLUMN", "row 2 !LINE_TOO_LONG", "A2 8M weight=50 sit_and_reach=8", "A3 8M weight=51 sit_and_reach=9",
		}},
		"a last column without a header": {gradeEight, "学号|性别|体重\nA1|男|55|80\nA2|男|50|72", []string{"~UNTITLED_COLUMN", "A1 8M weight=55", "A2 8M weight=50"}},
		"no sex":                         {gradeEight, "学号|身高\nA1|160", []string{"!NO_SEX"}},
		"no students":                    {gradeEight, "学号|性别|身高", []string{"!NO_STUDENTS"}},
		"unread columns":                 {gradeEight, "学号|性别|握力|家庭住址|\nA1|男|30|某路1号|x", []string{"~UNKNOWN_COLUMN", "~UNTITLED_COLUMN", "A1 8M"}},
		"the first duplicate wins":       {gradeEight, "学号|性别|身高\nA1|男|160\na1|男|170", []string{"A1 8M height=160", "row 3 !DUPLICATE_STUDENT"}},
		"no duplicate of a rejected row": {gradeEight, "学号|性别|身高\nA1|男|16\nA1|男|160", []string{"row 2 !VALUE_OUT_OF_RANGE", "A1 8M height=160"}},
		"one 学号 in two grades":           {gradeEight, "学籍号|学号|性别\nG1|101|男\nG2|101|男\n|101|男", []string{"G1 8M", "G2 8M", "row 4 !DUPLICATE_STUDENT"}},
		"seat numbers":                   {gradeEight, "学籍号|学号|性别\nG1|1|男\n|1|男", []string{"G1 8M", "1 8M"}},
		"only seat numbers":              {gradeEight, "学号|性别\n1|男\n12|男", []string{"~SEAT_NUMBERS", "1 8M", "12 8M"}},
		"exempt in the remarks":          {gradeEight, "学号|性别|身高|备注\nA1|男||免测\nA2|男|160|转入", []string{"A1 8M height=exempt", "A2 8M height=160"}},
		"exempt from everything":         {gradeEight, "学号|性别|800米|1000米\nA1|男|免测|免测\nA2|男|0|4'00", []string{"A1 8M run_1000m=exempt", "row 3 !ITEM_OF_OTHER_SEX"}},
		"an endurance run by sex and grade": {Options{}, "学号|性别|grade|耐力跑\nA1|男|5|1'50\nA2|男|8|3'50\nA3|女|8|3'50\nA4|女|2|3'50", []string{
			"A1 5M shuttle_50x8=110", "A2 8M run_1000m=230", "A3 8F run_800m=230", "row 5 !AMBIGUOUS_ITEM",
		}},
		"an item of other grades": {Options{Grade: 2}, "学号|性别|800米\nA1|女|3'50\nA2|女|3'50", []string{"A1 2F run_800m=230 ~NOT_SCORED", "A2 2F run_800m=230"}},

		"codes by the header":           {Options{}, "学号|性别|年级编号\nA1|1|12\nA2|1|8\nA3|1|高二", []string{"A1 2M", "row 3 !BAD_GRADE_CODE", "A3 11M"}},
		"numbers by the header":         {Options{}, "学号|性别|grade\nA1|1|12\nA2|1|17", []string{"A1 12M", "row 3 !BAD_GRADE"}},
		"a scientific format":           {Options{}, "学号|性别|grade\nA1|2E+00|8E+00\nA2|1|1.20E+01\nA3|1|1E+01", []string{"A1 8F", "A2 12M", "row 4 !BAD_GRADE"}},
		"codes by the column":           {Options{}, "学号|性别|年级\nA1|1|12\nA2|1|22", []string{"A1 2M", "A2 8M"}},
		"numbers by the column":         {Options{}, "学号|性别|年级\nA1|1|12\nA2|1|10", []string{"A1 12M", "A2 10M"}},
		"code or number":                {Options{}, "学号|性别|年级|班级\nA1|1|12|1班\nA2|1|12|高三1班\nA3|1|12|二年级1班", []string{"row 2 !AMBIGUOUS_GRADE", "A2 12M 高三1班", "A3 2M 二年级1班"}},
		"a year within a stage":         {Options{}, "学号|性别|年级|班级\nA1|1|二年级|初二(1)班", []string{"A1 8M 初二(1)班"}},
		"a year of the title's stage":   {Options{}, "实验学校初中部体测表\n学号|性别|年级\nA1|1|二年级\nA2|1|1", []string{"A1 8M ~YEAR_OF_STAGE", "A2 7M ~YEAR_OF_STAGE"}},
		"a class of the title's stage":  {Options{}, "城南高级中学\n学号|性别|班级\nA1|1|三(2)班", []string{"A1 12M 三(2)班 ~YEAR_OF_STAGE"}},
		"a year of a university":        {Options{}, "江城大学体测\n学号|性别|年级\nA1|1|4", []string{"A1 16M ~YEAR_OF_STAGE"}},
		"a university's own school":     {Options{}, "江城大学附属学校\n学号|性别|年级\nA1|1|4", []string{"A1 4M"}},
		"more years than the stage has": {Options{}, "城南初级中学\n学号|性别|年级\nA1|1|2\nA2|1|8", []string{"A1 2M", "A2 8M"}},
		"titles of two stages":          {Options{}, "江城大学\n小学部体测表\n学号|性别|年级\nA1|1|4", []string{"A1 4M"}},
		"codes under any title":         {Options{}, "城南初级中学\n学号|性别|年级编号\nA1|1|12", []string{"A1 2M"}},
		"a year of entry":               {Options{Grade: 13}, "学号|性别|年级\nA1|1|2024级", []string{"A1 13M"}},
		"grade in the class name":       {Options{}, "学号|性别|班级\nA1|1|八（1）班\nA2|1|2班", []string{"A1 8M 八（1）班", "row 3 !MISSING_GRADE"}},
		"the column beats --grade":      {gradeEight, "学号|性别|grade\nA1|1|7\nA2|1|", []string{"A1 7M ~OPTION_DIFFERS", "A2 8M"}},
		"sex as 0 and 1":                {gradeEight, "学号|性别\nA1|0\nA2|1", []string{"row 2 !AMBIGUOUS_SEX", "row 3 !AMBIGUOUS_SEX"}},
		"sex by the header's key":       {gradeEight, "学号|性别(1女0男)\nA1|0\nA2|1", []string{"A1 8M", "A2 8F"}},

		"one school by any name": {Options{Grade: 8, School: []string{"S1"}}, "学校|学号|性别\n一中|A1|1", []string{"A1 8M"}},
		"several schools":        {Options{Grade: 8, School: []string{"S1", "一中"}}, "学校|学号|性别\n二中|A1|1\n一中|A1|1", []string{"row 2 !OTHER_SCHOOL", "A1 8M"}},
		"several, none named":    {gradeEight, "学校|学号|性别\n二中|A1|1\n一中|A2|1", []string{"~SEVERAL_SCHOOLS", "A1 8M", "A2 8M"}},
	} {
		assert.Equal(t, c.want, readText(t, c.text, c.opts).summaryLines(), name)
	}
}

func TestMergedCells(t *testing.T) {
	parsed := readBytes(t, workbookOf(t, testSheet{name: "Sheet1", merges: []string{"A1:H1", "A2:A3", "B2:B3", "C2:C3", "D2:E2", "F2:G2", "A4:A6", "D5:G5", "D6:D7"}, text: `
		体质测试得分表
		班级|学号|性别|肺活量||仰卧起坐||
		|||成绩|得分|最好的一次|T分|身高
		初二1班|A1|女|2000|70|40|55|160
		|A2|女|免测
		|A3|女|2100
		初三1班|A4|女|`}), fitness.DefaultStandard(), Options{})
	assert.Equal(t, []string{
		"~UNKNOWN_COLUMN",
		"A1 8F 初二1班 vital_capacity=2000 sit_ups=40 height=160", "A2 8F 初二1班 vital_capacity=exempt sit_ups=exempt", "A3 8F 初二1班 vital_capacity=2100", "A4 9F 初三1班",
	}, parsed.summaryLines())
}

func TestASheetOfScoresIsNotReadAsResults(t *testing.T) {
	const header = "学号|性别|仰卧起坐|立定跳远\n"
	parsed := readBytes(t, workbookOf(t,
		testSheet{name: "得分", text: "学号|性别|仰卧起坐|立定跳远|身高\nA1|女|70|80|160"},
		testSheet{name: "成绩", text: header + "A1|女|32|175"},
		testSheet{name: "Scores", text: header + "A2|女|40|110"},
	), fitness.DefaultStandard(), Options{Grade: 8})
	assert.Equal(t, []string{
		"~ONLY_SCORES", "~ONLY_SCORES", "~ONLY_SCORES", "A1 8F sit_ups=32 standing_long_jump=175", "A2 8F sit_ups=40 standing_long_jump=110",
	}, parsed.summaryLines())
}

func TestSheets(t *testing.T) {
	book := workbookOf(t,
		testSheet{name: "名单", text: "学号|性别|年级\nA1|女|初一\nA9|男|初一"},
		testSheet{name: "填写说明", text: "学号|性别|年级|身高\nX1|男|初一|170"},
		testSheet{name: "七(1)班", text: "学号|性别|身高\nA1|女|150"},
		testSheet{name: "八(2)班", text: "七年级体测表\n学号|性别|身高\nA2|女|160"},
		testSheet{name: "评分表", text: "得分|肺活量|50米跑\n100|3940|7.5\n95|3820|7.6"},
		testSheet{name: "补测", text: "G00003|女|160|50"},
		testSheet{name: "去年", text: "学号|性别|年级|身高\nA1|女|六年级|140", hidden: true},
	)
	parsed := readBytes(t, book, fitness.DefaultStandard(), Options{})
	assert.Equal(t, []string{"~TAKEN_FROM_TITLE", "!NO_GRADE", "!NO_HEADER", "~HIDDEN_SHEET", "A1 7F 七(1)班 height=150", "A9 7M"}, parsed.summaryLines())
	var states []string
	for _, s := range parsed.Sheets {
		states = append(states, s.State)
	}
	assert.Equal(t, []string{SheetRoster, SheetNoStudents, SheetRead, SheetRejected, SheetNoStudents, SheetRejected, SheetHidden}, states)
	assert.Equal(t, []Table{{HeaderRow: 1, Rows: 1, HeaderKey: "610e357d2817ff28", FirstRows: []ShownRow{{2, []string{"A1", "女", "150"}}}, Columns: []Column{
		{Name: "A", Header: "学号", Field: "local_no"}, {Name: "B", Header: "性别", Field: "sex"}, {Name: "C", Header: "身高", Items: []string{"height"}, Form: "cm"},
	}}}, parsed.Sheets[2].Tables)

	assert.Equal(t, []string{"A1 6F height=140"}, readBytes(t, book, fitness.DefaultStandard(), Options{Sheet: "去年"}).summaryLines())
	assert.Equal(t, []string{"!NO_SUCH_SHEET"}, readBytes(t, book, fitness.DefaultStandard(), Options{Sheet: "前年"}).summaryLines())
}
