package intake

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
)

// errorWorkbook writes the rejected rows, or all of them.
func (parsed parsedFile) errorWorkbook(t testing.TB, all bool) []byte {
	t.Helper()
	var data bytes.Buffer
	w := parsed.NewErrorWorkbook(&data)
	for _, row := range parsed.rows {
		if all || row.Rejected() {
			require.NoError(t, w.Add(row))
		}
	}
	require.NoError(t, w.Close())
	return data.Bytes()
}

func TestAFixedErrorWorkbookIsReadLikeTheOriginal(t *testing.T) {
	const secret = "110101200801011234"
	parsed := readText(t, `
		初二3班 女生
		学号|身份证号|立定跳远|肺活量|800米|学校
		A1|`+secret+`|2|17|224|一中
		A2|`+secret+`|1.8|2000|280|一中
		A3|`+secret+`|1.7|2000|295|一中`, Options{})
	book, err := excelize.OpenReader(bytes.NewReader(parsed.errorWorkbook(t, false)))
	require.NoError(t, err)
	rows, err := book.GetRows("Sheet1")
	require.NoError(t, err)
	assert.Equal(t, [][]string{
		{"未导入原因", "原行号", "年级", "班级名称", "性别", "学号", "立定跳远(m)", "肺活量(ml)", "800米跑(s)"},
		{"[肺活量 17] 应在 500 至 9999 ml 之间，未测请留空", "3", "初二", "初二3班", "女", "A1", "2", "17", "224"},
	}, rows)

	spooled, err := io.ReadAll(io.NewSectionReader(parsed.spool.file, 0, parsed.spool.size))
	require.NoError(t, err)
	assert.Contains(t, string(spooled), "A3")
	assert.NotContains(t, string(spooled)+fmt.Sprint(parsed.Sheets, parsed.Problems), secret)
	assert.NotContains(t, string(spooled)+fmt.Sprint(parsed.Problems), "一中", "only a table's first rows show the school column")

	require.NoError(t, book.SetCellValue("Sheet1", "H2", 1700))
	fixed, err := book.WriteToBuffer()
	require.NoError(t, err)
	for _, opts := range []Options{{}, {Columns: []string{"学号", "-", "立定跳远"}}} {
		again := readBytes(t, fixed.Bytes(), parsed.std, opts)
		assert.Equal(t, []string{"A1 8F 初二3班 standing_long_jump=200 vital_capacity=1700 run_800m=224"}, again.summaryLines())
	}
}

func TestASingleRowRoundTripsThroughAnErrorWorkbook(t *testing.T) {
	for _, c := range sampletest.Cases(t) {
		opts := Options{RaceTimeFormat: RaceTimeFormat(c.Options["run-time"])}
		opts.Grade, _ = ParseGrade(c.Options["grade"])
		parsed := readBytes(t, sampletest.Bytes(t, filepath.Base(c.Path)), fitness.DefaultStandard(), opts)
		for _, row := range parsed.rows[max(0, len(parsed.rows)-5):] {
			one := parsedFile{parsed.File, []*Row{row}}
			again := readBytes(t, one.errorWorkbook(t, true), parsed.std, Options{})
			require.Len(t, again.rows, 1, c.Name)
			assert.Equal(t, row.Enrolment, again.rows[0].Enrolment, c.Name)
			assert.Equal(t, problemCodes(row.Problems), problemCodes(again.rows[0].Problems), c.Name)
		}
	}
}
