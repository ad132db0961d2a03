package intake

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

func entries(text string) []string { return strings.Fields(text) }

const (
	unknownHeaders = `
		体测记录
		甲|乙|丙|丁|戊|己|出生日期
		G10001|张三|男|8|96|345|2010-05-06
		G10002|李四|女|8|90|402|2010-07-08`
	unknownMapping = "A=national_no B=name C=sex D=grade:number E=weight:斤 F=run_800m/run_1000m:mmss"
)

var unknownHeadersRead = []string{"G10001 8M weight=48 run_1000m=225", "G10002 8F weight=45 run_800m=242"}

func TestMappingOverrulesHeaders(t *testing.T) {
	const known = "学籍号|性别|年级|"
	for name, c := range map[string]struct {
		text, mapping string
		want          []string
	}{
		"unknown headers":    {unknownHeaders, unknownMapping, unknownHeadersRead},
		"no header":          {"G10001|张三|男|8|96|345\nG10002|李四|女|8|90|402", unknownMapping, unknownHeadersRead},
		"a repeated header":  {unknownHeaders + "\n甲|乙|丙|丁|戊|己|出生日期\nG10003|王五|男|8|100|400|", unknownMapping, append(unknownHeadersRead[:2:2], "G10003 8M weight=50 run_1000m=240")},
		"another unit":       {known + "体重(kg)\nG10001|男|8|96", "D=weight:斤", []string{"G10001 8M weight=48"}},
		"the header's unit":  {known + "分量(斤)\nG10001|男|8|96", "d=weight", []string{"G10001 8M weight=48"}},
		"the header's scale": {known + "短距(单位:0.1秒)\nG10001|男|8|85", "D=sprint_50m", []string{"G10001 8M sprint_50m=8.5"}},
		"another item":       {known + "身高\nG10001|男|8|180", "D=standing_long_jump", []string{"G10001 8M standing_long_jump=180"}},
		"a score header":     {known + "身高|体重得分\nG10001|男|8|170|60", "E=weight", []string{"G10001 8M height=170 weight=60"}},
		"ignored":            {known + "身高|体重\nG10001|男|8|170|oops", "E=ignore", []string{"G10001 8M height=170"}},
		"no title":           {known + "身高|\nG10001|男|8|170|60", "E=weight", []string{"G10001 8M height=170 weight=60"}},
		"a field moves":      {known + "班级|组\nG10001|男|8|1|2", "E=class", []string{"G10001 8M 2"}},
		"seconds":            {known + "1000米(分秒)\nG10001|男|8|245", "D=run_1000m:seconds", []string{"G10001 8M run_1000m=245"}},
		"grade codes":        {known + "身高\nG10001|男|12|130", "C=grade:code", []string{"G10001 2M height=130"}},
		"grade numbers":      {known + "身高\nG10001|男|12|170", "C=grade:number", []string{"G10001 12M height=170"}},
		"result lines":       {known + "甲|乙\nG10001|男|8|身高|170\nG10001|男|8|体重|60", "D=item E=value", []string{"G10001 8M height=170 weight=60"}},
		"half of them":       {known + "身高|甲\nG10001|男|8|170|60", "E=value", []string{"~MEANING_INCOMPLETE", "G10001 8M height=170"}},
		"another table's":    {known + "身高\nG10001|男|8|170", "0123456789abcdef:D=weight", []string{"~MAPPING_NOT_USED", "G10001 8M height=170"}},
	} {
		t.Run(name, func(t *testing.T) {
			opts := Options{Mapping: entries(c.mapping)}
			assert.Equal(t, c.want, readText(t, c.text, opts).summaryLines())
			assert.Equal(t, c.want, readBytes(t, workbookOf(t, testSheet{name: "Sheet1", text: c.text}), fitness.DefaultStandard(), opts).summaryLines())
		})
	}
}

func TestASavedMappingAppliesToTheSameHeadersOnly(t *testing.T) {
	first := readText(t, unknownHeaders, Options{Mapping: entries(unknownMapping)})
	require.Len(t, first.NewMappings, 1)
	saved := first.NewMappings[0].Entries()

	again := readText(t, strings.Replace(unknownHeaders, "甲|乙", " 甲 |乙*", 1), Options{SavedMapping: saved})
	assert.Equal(t, unknownHeadersRead, again.summaryLines())
	assert.Equal(t, saved, again.SavedMapping)
	assert.Empty(t, again.NewMappings)

	reordered := strings.Replace(unknownHeaders, "戊|己", "己|戊", 1)
	assert.True(t, readText(t, reordered, Options{SavedMapping: saved}).Refused())
	assert.Equal(t, append([]string{"!ROWS_WITHOUT_HEADER"}, unknownHeadersRead...),
		readText(t, unknownHeaders+"\n甲|乙|丙|丁|己|戊|出生日期\n3|王五|男|8|400|100", Options{SavedMapping: saved}).summaryLines())

	changed := readText(t, unknownHeaders, Options{SavedMapping: saved, Mapping: entries("E=weight:kg F=auto")})
	assert.Equal(t, []string{"~UNKNOWN_COLUMN", "G10001 8M weight=96", "G10002 8F weight=90"}, changed.summaryLines())
	assert.Equal(t, saved[:4], changed.SavedMapping)
	assert.Equal(t, append(saved[:4:4], first.NewMappings[0].HeaderKey+":E=weight:kg"), changed.NewMappings[0].Entries())

	assert.Empty(t, readText(t, "G10001|张三|男|8|96|345", Options{Mapping: entries(unknownMapping)}).NewMappings)
}

func TestASavedMeaningThatTheStandardLacksIsNotReadByItsHeader(t *testing.T) {
	const text = "学籍号|性别|年级|身高|体重\nG10001|男|8|170|60"
	key := readText(t, text, Options{}).Sheets[0].Tables[0].HeaderKey
	for _, meaning := range []string{"grip", "weight:ml", "weight/grip"} {
		got := readText(t, text, Options{SavedMapping: []string{key + ":E=" + meaning}})
		assert.Equal(t, []string{"~SAVED_MEANING_UNKNOWN", "G10001 8M height=170"}, got.summaryLines(), meaning)
	}
}

func TestStoredHeaderKey(t *testing.T) {
	// The first 8 bytes of the SHA-256 of "studentno\n\n身高cm".
	assert.Equal(t, "87854d8f18b27480", headerKeyOf(1, []*column{{title: "Student No."}, {}, {title: "身高（cm）"}, {}}))
}

func TestBadMappingsAreRefused(t *testing.T) {
	for _, mapping := range []string{
		"weight", "F=", "6=weight", "F=grip", "F=bmi", "F=weight:cm", "F=name:kg", "F=grade:year", "F=run_800m:kg", "F=weight/height",
		"key:F=weight", "ZZZ=weight", "F=weight F=height", strings.Repeat("F=weight ", maxMappingEntries+1),
	} {
		assert.ErrorContains(t, CheckMapping(fitness.DefaultStandard(), entries(mapping)), "mapping", mapping)
	}
}

// Each meaning and form that is offered must be accepted, and must read the same from the error workbook.
func TestEveryMeaningSurvivesTheErrorWorkbook(t *testing.T) {
	std := fitness.DefaultStandard()
	var names []string
	for _, meaning := range Meanings(std) {
		names = append(names, meaning.Name)
		for _, form := range meaning.Forms {
			entry := "E=" + meaning.Name + ":" + form
			require.NoError(t, CheckMapping(std, []string{entry}))
			if meaning.Items == nil {
				continue
			}
			item, sex := std.ItemByCode(meaning.Items[0]), "M"
			if std.ForOtherSex(item, fitness.Male, 8) {
				sex = "F"
			}
			value := "2"
			if !IsRun(item) {
				value = fmt.Sprintf("%.2f", float64(int(item.Max.Float()/2))/cmp.Or(sprintSteps[form], unitSize(lookupKey(form), item.Unit)))
			} else if form == "seconds" || form == "mmss" {
				value = "230"
			}
			opts := Options{Mapping: append(entries("A=national_no B=name C=sex D=grade"), entry)}
			file := readText(t, "甲|乙|丙|丁|戊\nG10001|张三|"+sex+"|8|"+value, opts)
			require.Len(t, file.rows, 1, entry)
			want := file.rows[0].Readings
			require.Len(t, want, 1, "%s: %v", entry, file.summaryLines())

			var data bytes.Buffer
			workbook := file.NewErrorWorkbook(&data)
			file.rows[0].Reject("NUMBER_MISTYPED", "why", nil)
			require.NoError(t, workbook.Add(file.rows[0]))
			require.NoError(t, workbook.Close())
			for _, opts := range []Options{{}, opts} {
				again := readBytes(t, data.Bytes(), std, opts)
				require.Len(t, again.rows, 1, entry)
				assert.Equal(t, want, again.rows[0].Readings, entry)
			}
		}
	}
	assert.Subset(t, names, []string{"name", "weight", "run_800m/run_1000m", "sit_ups/pull_ups", "ignore"})
	assert.NotContains(t, names, "bmi")
}

func TestFirstRows(t *testing.T) {
	school := Options{School: []string{"S1", "一中"}}
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"unknown headers": {unknownHeaders, []string{"3 G10001|张三|男|8|96|345|", "4 G10002|李四|女|8|90|402|"}},
		"no header":       {"G10001|张三|男|96", []string{"1 G10001|张三|男|96"}},
		"no students":     {"代号|身高|体重|家庭住址\n7|170|60|某路1号", []string{"2 7|170|60|"}},
		"not needed":      {"学籍号|身份证号|性别|年级|甲\nG10001|110101201005060011|男|8|x", []string{"2 G10001||男|8|x"}},
		"other schools":   {"学校|学籍号|性别|年级\n" + strings.Repeat("二中|G20001|男|8\n", 6) + "一中|G10001|男|8", []string{"8 一中|G10001|男|8"}},
		"and unknown":     {"学校|甲|乙\n二中|G20001|男\n一中|G10001|男", []string{"3 一中|G10001|男"}},
		"one spelling":    {"学校|学籍号|性别|年级\n第一中学|G10001|男|8", []string{"2 第一中学|G10001|男|8"}},
		"many rows":       {"甲|乙\n1|a\n2|b\n3|c\n4|d\n5|e\n6|f", []string{"2 1|a", "3 2|b", "4 3|c", "5 4|d", "6 5|e"}},
	} {
		t.Run(name, func(t *testing.T) {
			tables := readText(t, c.text, school).Sheets[0].Tables
			require.Len(t, tables, 1)
			var got []string
			for _, row := range tables[0].FirstRows {
				assert.Len(t, row.Cells, len(tables[0].Columns))
				got = append(got, fmt.Sprint(row.Number, " ", strings.Join(row.Cells, "|")))
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestFirstRowsShowCellsInTheirFormats(t *testing.T) {
	const seconds225 = "0.00260416666666667"
	for want, cell := range map[string]sheet.Cell{
		"001234":     {Kind: sheet.Number, Text: "1234", PadWidth: 6},
		"7%":         {Kind: sheet.Number, Text: "0.07", Format: sheet.Percent},
		"2024-08-01": {Kind: sheet.Time, Text: "45505", Format: sheet.Date},
		"3:45":       {Kind: sheet.Time, Text: "0.15625", Format: sheet.HourMinute},
		"03:45":      {Kind: sheet.Time, Text: seconds225, Format: sheet.MinuteSecond},
		"0:03:45":    {Kind: sheet.Time, Text: seconds225, Format: sheet.HourMinuteSecond},
		"007":        sheet.TextCell("007"),
	} {
		assert.Equal(t, want, shownText(cell))
	}
}

func FuzzMapping(f *testing.F) {
	f.Add(string(csvOf(f, unknownHeaders)), unknownMapping)
	f.Add("7,Ann,F,8,3.45\nid,who\n8,Bo,M,8,4", "none:A=local_no C=sex D=grade E=run_800m/run_1000m:min H=ignore")
	f.Add("student_no,sex,grade,height\nG10001,M,8,170", "D=auto B=school")
	f.Fuzz(func(t *testing.T, text, mapping string) {
		std := fitness.DefaultStandard()
		if CheckMapping(std, entries(mapping)) != nil {
			return
		}
		for _, s := range readBytes(t, []byte(text), std, Options{Mapping: entries(mapping)}).Sheets {
			for _, table := range s.Tables {
				require.LessOrEqual(t, len(table.FirstRows), maxFirstRows)
				for _, row := range table.FirstRows {
					require.Len(t, row.Cells, min(len(table.Columns), maxFirstRowsColumns))
				}
			}
		}
	})
}
