package sheet

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return file
}

func collectRows(book *Book, sheet int) (rows []Row, _ error) {
	for row, err := range book.Rows(sheet) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// firstSheet returns the rows of a file's first sheet.
func firstSheet(file []byte, opts Options) ([]Row, error) {
	book, err := Read(bytes.NewReader(file), int64(len(file)), opts)
	if err != nil {
		return nil, err
	}
	return collectRows(book, 0)
}

func textRow(number int, texts ...string) Row { return Row{Number: number, Cells: textCells(texts)} }

// textLine is like textRow for a line of delimited text, which also has a field count.
func textLine(number int, texts ...string) Row {
	return Row{Number: number, Cells: textCells(texts), Fields: len(texts)}
}

func requireRefusal(t testing.TB, err error, reason Reason, wantMessage string) {
	t.Helper()
	var refusal *RefusalError
	require.ErrorAs(t, err, &refusal)
	require.Contains(t, refusal.Message, wantMessage)
	require.Equal(t, reason, refusal.Reason)
}

func TestWorkbooksThatLibreOfficeWrote(t *testing.T) {
	class, exempt := &Merge{6, 0, TextCell("1班")}, &Merge{6, 1, TextCell("免测")}
	want := []Row{
		textRow(1, "身高", "007", "Zoë bold 𠮷"),
		{Number: 2, Cells: []Cell{NumberCell(168), NumberCell(-3), NumberCell(7.11), NumberCell(-0.5), NumberCell(1.32342), {}, NumberCell(202401010001)}},
		{Number: 4, Cells: []Cell{
			{Kind: Time, Format: HourMinute, Text: "0.15625"},
			{Kind: Time, Format: HourMinuteSecond, Text: "0.0015625"},
			{Kind: Time, Format: MinuteSecond, Text: "0.003125"},
			{Kind: Time, Format: Date, Text: "44087"},
			{Kind: Number, Format: Percent, Text: "0.5"},
			{Kind: Number, PadWidth: 6, Text: "42"},
		}},
		{Number: 5, Cells: []Cell{NumberCell(170), TextCell("身高cm"), {Kind: Bool, Text: "TRUE"}, {Kind: Error, Text: "#DIV/0!"}}},
		{Number: 6, Cells: []Cell{class.Value, exempt.Value, {Merge: exempt}}},
		{Number: 7, Cells: []Cell{{Merge: class}, NumberCell(1)}},
		{Number: 8, Cells: []Cell{{}, NumberCell(2)}},
	}
	for _, name := range []string{"kinds.xls", "kinds.xlsx"} {
		t.Run(name, func(t *testing.T) {
			book, err := Open(filepath.Join("testdata", name), Options{})
			require.NoError(t, err)
			defer book.Close()
			require.Equal(t, []Info{{Name: "成绩"}, {Name: "long", Hidden: true}}, book.Sheets())
			for range book.Rows(0) {
				break // Stopping early must not affect the next call of Rows.
			}
			rows, err := collectRows(book, 0)
			require.NoError(t, err)
			require.Equal(t, want, rows)
			require.Equal(t, "1班", rows[5].Cell(0).Displayed().Text)
		})
	}
}

func TestOtherFormatsAreRefusedWithAdvice(t *testing.T) {
	renamed := func(name string) []byte { return renameStream(t, fixture(t, "kinds.xls"), name) }
	for wantMessage, file := range map[string][]byte{
		"PDF":                 []byte("%PDF-1.7\n"),
		"picture":             []byte("\x89PNG\r\n\x1a\n"),
		"neither a workbook":  []byte("a\x00,\x00b\x00"),
		"OpenDocument":        zipOf(t, map[string]string{"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}),
		"zip archive":         zipOf(t, map[string]string{"class1.xlsx": "PK"}),
		".xlsb":               zipOf(t, map[string]string{"_rels/.rels": rootLinks("xl/workbook.bin")}),
		"not a workbook":      zipOf(t, map[string]string{"_rels/.rels": rootLinks("word/document.xml")}),
		"remove its password": renamed("EncryptedPackage"),
		"older than Excel 97": renamed("Book"),
		"Office document":     renamed("WordDocument"),
	} {
		_, err := firstSheet(file, Options{})
		requireRefusal(t, err, Unsupported, wantMessage)
	}
}

func TestTruncatedWorkbookIsRefused(t *testing.T) {
	for _, name := range []string{"kinds.xls", "kinds.xlsx"} {
		file := fixture(t, name)
		for length := 8; length < len(file); length += 37 {
			_, err := firstSheet(file[:length], Options{})
			requireRefusal(t, err, Damaged, "cut short")
		}
	}
}

func TestLimits(t *testing.T) {
	for _, name := range []string{"kinds.xls", "kinds.xlsx"} {
		file := fixture(t, name)
		for wantMessage, limits := range map[string]Limits{
			"limit of 100 bytes":        {FileBytes: 100},
			"10 bytes of distinct text": {SharedStringBytes: 10},
			"limit of 1 sheets":         {Sheets: 1},
			"limit of 6 rows":           {Rows: 6},
			"column G":                  {Columns: 6},
			"limit of 999 bytes":        {UnpackedBytes: 999, XLSBytes: 999},
		} {
			_, err := firstSheet(file, Options{Limits: limits})
			requireRefusal(t, err, TooLarge, wantMessage)
		}
		rows, err := firstSheet(file, Options{Limits: Limits{Sheets: 2, Rows: 7, Columns: 7, CellLength: 2}})
		require.NoError(t, err)
		require.Equal(t, []Cell{TextCell("身高"), {Kind: Error, Text: TooLong}}, rows[0].Cells[:2])
	}
}

type failingReader struct {
	io.ReaderAt
	err error
}

func (d *failingReader) ReadAt(p []byte, offset int64) (int, error) {
	if d.err != nil {
		return 0, d.err
	}
	return d.ReaderAt.ReadAt(p, offset)
}

func TestIOErrorIsNotARefusal(t *testing.T) {
	file := fixture(t, "kinds.xlsx")
	failing := &failingReader{ReaderAt: bytes.NewReader(file)}
	book, err := Read(failing, int64(len(file)), Options{})
	require.NoError(t, err)
	failing.err = errors.New("input/output error")
	_, err = collectRows(book, 0)
	require.Equal(t, failing.err, err)
}

func TestNumberFormats(t *testing.T) {
	number, clock := Cell{Kind: Number}, func(f Format) Cell { return Cell{Kind: Time, Format: f} }
	for code, want := range map[string]Cell{
		"General": number, "G/通用格式": number, "0.00_);[Red]\\(0.00\\)": number, "0.00E+00": number, "@": number,
		"#,##0": number, "[Magenta]0.0": number,
		"[DBNum1][$-804]General": number,
		"000000":                 {Kind: Number, PadWidth: 6}, "000_ ": {Kind: Number, PadWidth: 3},
		"0.0%":   {Kind: Number, Format: Percent},
		"h:mm;@": clock(HourMinute), "[h]:mm": clock(HourMinute), "[$-409]h:mm AM/PM": clock(HourMinute), `上午/下午h"时"mm"分"`: clock(HourMinute),
		"[$-F400]h:mm:ss AM/PM": clock(HourMinuteSecond), "[HH]:MM:SS": clock(HourMinuteSecond),
		"mm:ss.00": clock(MinuteSecond), `m\'ss\"`: clock(MinuteSecond), "[mm]:ss": clock(MinuteSecond), "[ss].0": clock(MinuteSecond),
		`m"月"d"日"`: clock(Date), "mmm": clock(Date), "yyyy/m/d h:mm": clock(Date),
	} {
		want.Text = "0.003125"
		require.Equal(t, want, parseNumberFormat(code).numberCell(want.Text, false), code)
	}
}

func TestColumnNames(t *testing.T) {
	for column, name := range map[int]string{0: "A", 25: "Z", 26: "AA", 701: "ZZ", 702: "AAA", 16383: "XFD"} {
		require.Equal(t, name, ColumnName(column))
		row, parsed, ok := parseReference(name + "12")
		require.Equal(t, []any{12, column, true}, []any{row, parsed, ok})
	}
}
