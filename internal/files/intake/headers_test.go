package intake

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

// readBoysColumn reads one result column for boys in grade 8, and returns the problems and results without the item's code.
func readBoysColumn(t *testing.T, title, values string) (parsedFile, string) {
	t.Helper()
	var text strings.Builder
	text.WriteString("学籍号|" + title)
	for i, value := range strings.Fields(values) {
		fmt.Fprintf(&text, "\nG%d|%s", i, value)
	}
	parsed := readText(t, text.String(), Options{Grade: 8, Sex: fitness.Male})
	words := problemCodes(parsed.Problems)
	for _, row := range parsed.rows {
		for _, word := range parsed.resultSummary(row) {
			words = append(words, word[strings.Index(word, "=")+1:])
		}
	}
	return parsed, strings.Join(words, " ")
}

func TestScaleInHeader(t *testing.T) {
	for _, c := range []struct{ titles, values, want string }{
		{"50米跑(0.1秒);50米/0.1s;50m (1/10 s);50米(十分之一秒);50m (tenths of a second);50米(单位:0.1秒);50米(×10);50米(7秒5填75);50米 7.5秒记为75;50m (75 = 7.5 s);50米(75表示7.5秒)", "90 77", "9 7.7"},
		{"50米(1/100);50米(0.01秒);50米(百分秒);50m (hundredths);50米(10毫秒);50米(如7.53填753)", "903 770", "9.03 7.7"},
		{"50米(毫秒);50m (ms)", "9030", "9.03"},
		{"身高(mm);身高(毫米);身高(0.1cm);身高(cm×10);身高(175.2填1752)", "1752", "175.2"},
		{"体重(0.1kg);体重0.1千克;体重(百克);体重(100g)", "553 185", "55.3 18.5"},
		{"肺活量(百毫升);肺活量(100ml);肺活量(×100ml);肺活量(0.1L)", "35 28", "3500 2800"},
		{"1000米(0.1秒)", "2325 3'50", "232.5 230"},
		{"1000米(3分45秒填345);1000米(3'45记作3.45)", "345 410", "225 250"},
		{"1000米(3分45秒填225)", "245 250", "245 250"},
		{"立定跳远(0.01米);立定跳远(2.15米填215)", "215", "215"},
		{"坐位体前屈(单位0.1cm)", "12 30", "1.2 3"},
		{"坐位体前屈(0.1cm)", "125 30 -15", "12.5 3 -1.5"},
		// The same words may give only the precision.
		{"50米跑(0.1秒);50米(精确到0.1秒);50米(7.5秒填75)", "9 7.7", "9 7.7"},
		{"坐位体前屈(0.1cm)", "12.5 30", "12.5 30"},
		{"坐位体前屈(精确到0.1cm)", "12 30", "12 30"},
		{"1000米(0.1秒)", "3'50", "230"},
		{"坐位体前屈(0.1cm)", "12 30", "!SCALE_UNCLEAR"},
		{"坐位体前屈(0.1cm)", "12 30 8 9 120", "!SCALE_UNCLEAR"},
		{"50米(0.1秒)", "90 77 80 8.5 900 8.5秒 缺考", "9 7.7 8 !NOT_IN_SCALE !OUT_OF_SCALED_RANGE 8.5 absent"},
	} {
		for title := range strings.SplitSeq(c.titles, ";") {
			_, got := readBoysColumn(t, title, c.values)
			assert.Equal(t, c.want, got, title)
		}
	}
}

func TestErrorWorkbookKeepsTheScale(t *testing.T) {
	for title, values := range map[string]string{
		"坐位体前屈(0.1cm)": "125 30", "50米(1/100)": "903 770", "肺活量(百毫升)": "35 28", "1000米(0.1秒)": "2325 2400", "体重(0.1kg)": "553 185", "50米(ms)": "9030 7700",
	} {
		parsed, _ := readBoysColumn(t, title, values)
		var data bytes.Buffer
		workbook := parsed.NewErrorWorkbook(&data)
		require.NoError(t, workbook.Add(parsed.rows[1]))
		require.NoError(t, workbook.Close())
		again := readBytes(t, data.Bytes(), parsed.std, Options{})
		assert.Equal(t, parsed.summaryLines()[1:], again.summaryLines(), title)
	}
}

func TestSprintWithoutDistance(t *testing.T) {
	_, got := readBoysColumn(t, "短跑", "7.8 13.5 9")
	assert.Equal(t, "7.8 13.5 9", got)
	_, got = readBoysColumn(t, "短跑", "14.8 13.5 12")
	assert.Equal(t, "~SPRINT_DISTANCE_UNCLEAR", got)
	_, got = readBoysColumn(t, "短跑(五十米)", "14.8 13.5")
	assert.Equal(t, "14.8 13.5", got)
}

func TestVisionColumns(t *testing.T) {
	for _, header := range []string{"左眼裸眼视力|右屈光轴位A", "视力(左)|右眼屈光不正", "左眼裸眼远视力|是否戴镜", "Vision L|左眼轴向(A)", "左眼串鏡|Right eye vision", "视力|\n||左|右"} {
		parsed := readText(t, "学籍号|身高|"+header+"\nG1|160|4.8|95", Options{Grade: 8, Sex: fitness.Male})
		assert.Equal(t, []string{"G1 8M height=160"}, parsed.summaryLines(), header)
	}
	std := *fitness.DefaultStandard()
	std.Items = []fitness.Item{{Code: "left_acuity", Name: "Left acuity", NameZH: "左眼裸眼视力"}}
	vocab := newVocabulary(&std)
	assert.Equal(t, []*fitness.Item{&std.Items[0]}, vocab.parseHeader("左眼裸眼視力").items)
	assert.False(t, vocab.parseHeader("右眼视力").known, "a standard with vision items gets a warning about the others")
}

func TestGradeSources(t *testing.T) {
	seven := Options{Grade: 7, Sex: fitness.Male}
	boys := Options{Sex: fitness.Male}
	for name, c := range map[string]struct {
		opts Options
		text string
		want []string
	}{
		"foreign codes and a class":    {boys, "学号|年级编号|班级\nA1|x-7f|六年级2班", []string{"~FOREIGN_GRADE_CODES", "A1 6M 六年级2班"}},
		"foreign codes and the option": {seven, "学号|年级\nA1|1007\nA2|1007", []string{"~FOREIGN_GRADE_CODES", "A1 7M", "A2 7M"}},
		"foreign codes beside grades":  {boys, "学号|年级编号|年级\nA1|1007|初二", []string{"~FOREIGN_GRADE_CODES", "A1 8M"}},
		"foreign codes in a stage":     {boys, "示例初中\n学号|年级编号|班级\nA1|x|二年级1班", []string{"~FOREIGN_GRADE_CODES", "A1 8M 二年级1班 ~YEAR_OF_STAGE"}},
		"foreign codes alone":          {boys, "学号|年级编号\nA1|1007", []string{"row 2 !BAD_GRADE_CODE"}},
		"one mistyped code":            {seven, "学号|年级编号\nA1|211\nA2|21", []string{"row 2 !BAD_GRADE_CODE", "A2 7M"}},

		"years in classes":           {seven, "学号|班级\nA1|22级1班\nA2|初2023级1班", []string{"!SEVERAL_ENTRY_YEARS"}},
		"years in grade cells":       {seven, "学号|年级\nA1|2022级\nA2|2023", []string{"!SEVERAL_ENTRY_YEARS"}},
		"years in their column":      {seven, "学号|性别|入学年月\nA1|男|202209\nA2|男|2023-09-01", []string{"!SEVERAL_ENTRY_YEARS"}},
		"years in titles":            {seven, "2022级\n学号|性别\nA1|男\n2023级\n学号|性别\nA2|男", []string{"!SEVERAL_ENTRY_YEARS"}},
		"a range in the title":       {seven, "2022-2024级体测\n学号|性别\nA1|男", []string{"!SEVERAL_ENTRY_YEARS"}},
		"a list in the title":        {seven, "2022级、2023级体测\n学号|性别\nA1|男", []string{"!SEVERAL_ENTRY_YEARS"}},
		"one year of a range":        {seven, "2022-2024级体测\n学号|班级\nA1|2023级", []string{"A1 7M 2023级"}},
		"a school year in the title": {seven, "2024-2025学年2024级体测\n学号|性别\nA1|男", []string{"A1 7M"}},
		"years in class numbers":     {seven, "学号|班级\nA1|2022(1)班\nA2|软件2023-1", []string{"!SEVERAL_ENTRY_YEARS"}},
		"years in class codes":       {seven, "学号|班级\nA1|202201\nA2|计算机2401", []string{"!SEVERAL_ENTRY_YEARS"}},
		"class codes of one year":    {seven, "学号|班级\nA1|202401\nA2|软件2402", []string{"A1 7M 202401", "A2 7M 软件2402"}},
		"one school year":            {seven, "学号|性别|入学日期\nA1|男|2022-09-01\nA2|男|2023-02-20", []string{"A1 7M", "A2 7M"}},
		"grades beside years":        {seven, "学号|年级|入学年份\nA1|7|2023\nA2|7|2022", []string{"A1 7M", "A2 7M"}},
		"a repeater":                 {seven, "学号|性别|入学年份\nA1|男|2023\nA2|男|2022\nA3|男|2023", []string{"A1 7M", "A2 7M ~READ_AS_REPEATER", "A3 7M"}},
		"a repeater in a class":      {seven, "学号|班级|入学年份\nA1|2023级1班|2023\nA2|2023级1班|2022", []string{"A1 7M 2023级1班", "A2 7M 2023级1班"}},
		"one of another's class":     {seven, "学号|班级\nA1|2023级\nA2|2022级\nA3|2023级", []string{"A1 7M 2023级", "row 3 !OTHER_ENTRY_YEAR", "A3 7M 2023级"}},
	} {
		assert.Equal(t, c.want, readText(t, c.text, c.opts).summaryLines(), name)
	}
	book := workbookOf(t, testSheet{name: "2022级", text: "学号|身高\nA1|160"}, testSheet{name: "2024级", text: "学号|身高\nA2|150"})
	assert.Equal(t, "2022, 2024", readBytes(t, book, fitness.DefaultStandard(), seven).Problems[0].Params["years"])
}

func TestRefusalNamesItsCause(t *testing.T) {
	for want, files := range map[string][][]byte{
		"!FILE_EMPTY":       {nil, []byte("\ufeff"), []byte("\r\n\r\n"), []byte(" \n,,\n"), []byte("\xff\xfe"), workbookOf(t, testSheet{name: "a"}, testSheet{name: "b"})},
		"!NO_NUMBER_COLUMN": {csvOf(t, "性别|身高|体重\n男|160|50"), csvOf(t, "性别|身高\n男|160"), csvOf(t, "考号|性别|身高|体重\n20240001|男|160|50")},
		"!NO_HEADER":        {[]byte("hello")},
	} {
		for _, file := range files {
			assert.Equal(t, []string{want}, readBytes(t, file, fitness.DefaultStandard(), Options{}).summaryLines(), "%.40q", file)
		}
	}
	book := workbookOf(t, testSheet{name: "a"}, testSheet{name: "b", text: "学号|身高\nA1|160"})
	assert.Equal(t, []string{"!SHEETS_EMPTY"}, readBytes(t, book, fitness.DefaultStandard(), Options{Sheet: "a"}).summaryLines())
}

func TestLikelyColumnsReadTheFile(t *testing.T) {
	const national = "年级编号,-,班级名称,学籍号,-,姓名,性别,-,-,身高,体重,肺活量,50米跑,"
	for want, text := range map[string]string{
		national + "立定跳远,坐位体前屈,800米跑,1000米跑,一分钟仰卧起坐,引体向上,-": "22|901|1班|G10001|1|张三|1|2010-1-1|某地|165|50|3000|8.1|190|9.5||4'10||5|4.9",
		national + "坐位体前屈,一分钟跳绳,一分钟仰卧起坐,50米×8往返跑":           "15|901|1班|G10001|1|张三|2|2014-1-1|某地|145|38|2000|9.1|12|130|35|1'50",
		"-,校内学号,姓名,性别,班级名称,肺活量,身高,体重,800米跑/1000米跑,引体向上": `
			1|20240001|张三|男|初二1班|3000|165.5|50|4'10|5
			2|20240002|李四2|女|初二1班|2500|158|45.5|3'58|`,
	} {
		refused := readText(t, text, Options{})
		require.Equal(t, []string{"!NO_HEADER"}, refused.summaryLines())
		require.Equal(t, want, refused.Problems[0].Params["columns"])
		assert.True(t, strings.HasSuffix(refused.Problems[0].Message, "--columns "+want))
		parsed := readText(t, text, Options{Columns: strings.Split(want, ",")})
		assert.Empty(t, parsed.Problems)
		assert.Empty(t, parsed.rows[0].Problems)
	}
}

func TestLikelyColumnsTakeNoGradeForAResult(t *testing.T) {
	refused := readText(t, "G10001|张三|男|8|165\nG10002|李四|男|8|161\nG10003|王五|男|8|158", Options{})
	require.Equal(t, []string{"!NO_HEADER"}, refused.summaryLines())
	assert.Equal(t, "学籍号,姓名,性别,-,身高", refused.Problems[0].Params["columns"])
}

func TestWebPageIsReadAsASheet(t *testing.T) {
	page := `<html><h2>八年级1班</h2><table><tr><th rowspan=2>学号<th rowspan=2>性别<th colspan=2>1000米<th rowspan=2>身高<br>(m)
		<tr><th>成绩<th>得分<tr><td>007<td rowspan=2>男<td>3&#39;45<td>90<td>1.6<tr><td>008<td colspan=3>免测</table>`
	assert.Equal(t, []string{"~TAKEN_FROM_TITLE", "007 8M 八年级1班 run_1000m=225 height=160", "008 8M 八年级1班 run_1000m=exempt height=exempt"},
		readBytes(t, []byte(page), fitness.DefaultStandard(), Options{}).summaryLines())
}

// FuzzHeader covers what a header says about its column, such as a scale, together with the values that decide it.
func FuzzHeader(f *testing.F) {
	for _, title := range []string{"50米(7.5秒填75)", "50m (1/100 s)", "肺活量(×100ml)", "1000米(3'45记作3.45)", "入学年月", "左眼串鏡"} {
		f.Add(title, "75 2022-09-01 8.5")
	}
	f.Fuzz(func(t *testing.T, title, values string) {
		parsed, _ := readBoysColumn(t, title, values)
		for _, row := range parsed.rows {
			for _, r := range row.Readings {
				item := parsed.std.Item(r.Item)
				assert.True(t, r.Status != fitness.Measured || (item.Min <= r.Value && r.Value <= item.Max), "%s=%s", item.Code, r.Value)
			}
		}
	})
}
