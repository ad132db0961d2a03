package sheet

import (
	"bytes"
	"encoding/csv"
	"html"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

var formulas = []string{"=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1", `="007"`, "'=1", "''-1"}

var awkwardTexts = append([]string{"007", "'quoted", " a ", "a\r\nb", "a,\"b\";c", "<b>&amp;", "_x0041_", "\x01\uffff", "𠮷"}, formulas...)

// requireRoundTrip checks that both writers' files read back as the same text.
func requireRoundTrip(t *testing.T, text string) {
	t.Helper()
	var csvFile, xlsxFile bytes.Buffer
	for file, w := range map[*bytes.Buffer]Writer{&csvFile: NewCSVWriter(&csvFile), &xlsxFile: NewXLSXWriter(&xlsxFile)} {
		require.NoError(t, w.WriteHeader("name", "x", "y"))
		require.NoError(t, w.WriteRow(TextCell(text), TextCell("a"), TextCell("b")))
		require.NoError(t, w.Close())
		rows, err := firstSheet(file.Bytes(), Options{})
		require.NoError(t, err)
		row := textRow
		if file == &csvFile {
			row = textLine
		}
		require.Equal(t, []Row{row(1, "name", "x", "y"), row(2, text, "a", "b")}, rows)
	}
}

func TestWrittenTextReadsBack(t *testing.T) {
	for _, text := range awkwardTexts {
		requireRoundTrip(t, text)
	}
}

func TestCSVEscapesFormulas(t *testing.T) {
	var file bytes.Buffer
	w := NewCSVWriter(&file)
	for _, text := range formulas {
		require.NoError(t, w.WriteRow(TextCell(text), Cell{Kind: Number, Text: "=1"}, NumberCell(-3.5)))
	}
	require.NoError(t, w.Close())
	records, err := csv.NewReader(&file).ReadAll()
	require.NoError(t, err)
	for i, text := range formulas {
		require.Equal(t, []string{"'" + text, "'=1", "-3.5"}, records[i])
	}
}

func TestExcelizeOpensWrittenWorkbook(t *testing.T) {
	var file bytes.Buffer
	w := NewXLSXWriter(&file)
	require.NoError(t, w.AddSheet("a/b", Column{Width: 20, Text: true}))
	require.NoError(t, w.WriteHeader("学籍号"))
	require.NoError(t, w.WriteRow(TextCell("=1+1"), NumberCell(7.11), Cell{Kind: Time, Format: HourMinute, Text: "0.15625"}, Cell{Kind: Number, PadWidth: 4, Text: "7"}))
	for _, name := range []string{"A B", "", `'"<&`, strings.Repeat("𠮷", 40)} {
		require.NoError(t, w.AddSheet(name))
	}
	require.NoError(t, w.Close())

	book, err := excelize.OpenReader(&file)
	require.NoError(t, err)
	defer book.Close()
	require.Equal(t, []string{"a b", "A B (2)", "Sheet3", `"<&`, strings.Repeat("𠮷", 15)}, book.GetSheetList())
	rows, err := book.GetRows("a b")
	require.NoError(t, err)
	require.Equal(t, [][]string{{"学籍号"}, {"=1+1", "7.11", "3:45", "0007"}}, rows)
	formula, err := book.GetCellFormula("a b", "A2")
	require.NoError(t, err)
	require.Empty(t, formula)
}

func TestCellsKeepTheirKindThroughXLSX(t *testing.T) {
	rows, err := firstSheet(fixture(t, "kinds.xls"), Options{})
	require.NoError(t, err)
	var file bytes.Buffer
	w := NewXLSXWriter(&file)
	for _, row := range rows[:4] {
		require.NoError(t, w.WriteRow(row.Cells...))
	}
	require.NoError(t, w.WriteRow(uncalculated))
	require.NoError(t, w.Close())
	again, err := firstSheet(file.Bytes(), Options{})
	require.NoError(t, err)
	for i, row := range rows[:4] {
		require.Equal(t, row.Cells, again[i].Cells)
	}
	require.Equal(t, Error, again[4].Cell(0).Kind)
}

func TestXLSXWriterSendsRowsBeforeClose(t *testing.T) {
	var file bytes.Buffer
	w := NewXLSXWriter(&file)
	for range 3 {
		sent := file.Len()
		require.NoError(t, w.AddSheet(""))
		for i := range 10_000 {
			require.NoError(t, w.WriteRow(NumberCell(float64(i))))
		}
		require.Greater(t, file.Len(), sent)
	}
	sent := file.Len()
	require.NoError(t, w.Close())
	require.Less(t, file.Len()-sent, sent/4, "the writer must hold back only a small buffer")
}

func TestXLSXWriterEnforcesExcelLimits(t *testing.T) {
	w := NewXLSXWriter(io.Discard)
	require.ErrorContains(t, w.WriteRow(TextCell(strings.Repeat("x", maxCellUnits+1))), "characters")
	w.rows = maxSheetRows - 1
	require.NoError(t, w.WriteRow())
	require.ErrorIs(t, w.WriteRow(), ErrSheetFull)
	require.NoError(t, w.AddSheet("more"))
	require.NoError(t, w.WriteRow())
}

func TestASuffixedDecimalIsWrittenAsANumberInItsFormat(t *testing.T) {
	w := &XLSXWriter{}
	number, _, ok := w.asFormattedNumber(suffixed("3.40分"))
	require.True(t, ok)
	require.Equal(t, suffixed("3.40分"), parseNumberFormat(html.UnescapeString(w.formats[0])).numberCell(number, false))
	for _, cell := range []Cell{TextCell("3.40分"), suffixed("03班"), suffixed(`3.40"<`)} {
		_, _, ok = w.asFormattedNumber(cell)
		require.False(t, ok, cell)
	}
}
