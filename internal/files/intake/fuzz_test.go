package intake

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// FuzzRead runs every parser in the package on a table whose cells are separated by "|". Every accepted row must be
// valid for the write path, and must be unchanged after a round trip through an error workbook.
func FuzzRead(f *testing.F) {
	f.Add("年级编号|班级名称|学籍号|姓名|性别|身高|肺活量|50米跑|800/1000米\n22|1班|G1|学生1|2|1.68|1,460|8\"5|3'44", uint8(0))
	f.Add("初二(3)班 女生\n学号|800米||跳远cm|体重(斤)\n|分|秒\n007|3|5|1米68|100\n平均|3|5", uint8(0))
	f.Add("student_no|grade|Sex (1=F, 0=M)|50*8|Sit-ups score\nA1|5|1|0:01:45.6|80\n1.1E+17|G5|0|145|缺考", uint8(1))
	f.Add("学籍号|年级|学校|耐力跑(分·秒)|引体/仰卧\nG1|12|一中|4分3秒|0\nG1|高二|二中|0'0|免测", uint8(6))
	f.Add("录入栏||||||算分栏\n学号|姓|名|男|引体向上|肺活量|引体向上|肺活量\n|||女|仰卧起坐||仰卧起坐\n满分||||20|4000\nA1|王|明|女|41|2000|80|70", uint8(3))
	std := fitness.DefaultStandard()
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		opts := Options{RaceTimeFormat: []RaceTimeFormat{"", Seconds, MMSS}[choice%3], Grade: fitness.Grade(choice / 3 % 2 * 8), Sex: fitness.Sex(choice / 6 % 3)}
		parsed := readText(t, text, opts)
		require.True(t, !parsed.Refused() || parsed.Rejections() > 0, "a refusal needs a reason")
		require.LessOrEqual(t, len(parsed.rows), parsed.Total)
		accepted := parsedFile{File: parsed.File}
		for _, row := range parsed.rows {
			for _, p := range row.Problems {
				require.NotEmpty(t, p.Message, p.Code)
			}
			if row.Rejected() {
				continue
			}
			identity, err := row.Identity.Normalized()
			require.NoError(t, err)
			require.Equal(t, identity, row.Identity)
			_, err = row.Placement.Normalized()
			require.NoError(t, err)
			_, err = new(fitness.Scorecard).Merge(row.Enrolment, std, false)
			require.NoError(t, err)
			accepted.rows = append(accepted.rows, row)
		}
		if len(accepted.rows) == 0 {
			return
		}
		again := readBytes(t, accepted.errorWorkbook(t, true), std, opts)
		for _, row := range again.rows {
			for _, original := range accepted.rows {
				if !row.Rejected() && row.Identity == original.Identity {
					require.Equal(t, original.Enrolment, row.Enrolment)
				}
			}
		}
	})
}

// FuzzCell gives one text to each parser of cells and headers. It needs no file, so it runs far faster than FuzzRead.
func FuzzCell(f *testing.F) {
	for _, seed := range []string{"3'45\"6", "0:03:45.6", "1,460.5ml", "1米68", "1.68E+02", "初二(3)班 女生", "800/1000米（分·秒）", "Sex (1=F, 0=M)", "缺考"} {
		f.Add(seed, "800米(分秒)", uint8(0))
	}
	std := fitness.DefaultStandard()
	formatter := NewFormatter(std)
	f.Fuzz(func(t *testing.T, text, title string, choice uint8) {
		c := &column{parsedHeader: formatter.vocabulary.parseHeader(title), title: excerpt(title), raceTimeFormat: []RaceTimeFormat{"", Seconds, MMSS}[choice%3]}
		c.classify()
		cell := sheet.TextCell(text)
		c.observe(cell, 1)
		for i := range std.Items {
			item := &std.Items[i]
			value, p := c.parseValue(cell, item)
			if item.Derived() || (p != nil && !p.Warning) {
				continue
			}
			reading := fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: value}
			require.NoError(t, std.Check(reading, 0, 0))
			again, p := ReadResult(formatter.ResultCell(item, reading), item)
			require.Nil(t, p)
			require.Equal(t, reading, again)
		}
		if number, p := c.parseStudentNumber(cell); p == nil {
			require.NoError(t, fitness.CheckText("number", number, fitness.MaxCodeLength))
		}
		grade, _ := c.parseGrade(normalize(text), sheetCaption(text).grade)
		require.LessOrEqual(t, grade, fitness.MaxGrade)
		sex, _ := c.parseSex(normalize(text))
		require.LessOrEqual(t, sex, fitness.Female)
	})
}

// BenchmarkRead measures both passes over a workbook in the national layout.
func BenchmarkRead(b *testing.B) {
	const students = 20_000
	var data bytes.Buffer
	w := sheet.NewXLSXWriter(&data)
	require.NoError(b, w.WriteHeader(strings.Fields("年级编号 班级名称 学籍号 姓名 性别 身高 体重 肺活量 50米跑 坐位体前屈 一分钟仰卧起坐 立定跳远 800米跑")...))
	for i := range students {
		row := textCells("22", fmt.Sprint(i/40, "班"), fmt.Sprintf("G%018d", i), fmt.Sprint("学生", i), "2")
		for _, value := range []float64{160, 50.5, 2400, 8.5, 12.5, 40, 170} {
			row = append(row, sheet.NumberCell(value))
		}
		require.NoError(b, w.WriteRow(append(row, sheet.TextCell("3'45"))...))
	}
	require.NoError(b, w.Close())
	for b.Loop() {
		require.Len(b, readBytes(b, data.Bytes(), fitness.DefaultStandard(), Options{}).rows, students)
	}
	b.ReportMetric(float64(b.N*students)/b.Elapsed().Seconds(), "students/s")
}
