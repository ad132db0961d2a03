package intake

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// parsedFile is a File together with all its rows.
type parsedFile struct {
	*File
	rows []*Row
}

func readBytes(t testing.TB, data []byte, std *fitness.Standard, opts Options) parsedFile {
	t.Helper()
	file, err := open(t.Context(), std, opts, func() (*sheet.Book, error) {
		return sheet.Read(bytes.NewReader(data), int64(len(data)), opts.Options)
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, file.Close()) })
	parsed := parsedFile{File: file}
	for row, err := range file.Rows() {
		require.NoError(t, err)
		parsed.rows = append(parsed.rows, row)
	}
	return parsed
}

// readText reads a table whose cells are separated by "|".
func readText(t testing.TB, text string, opts Options) parsedFile {
	t.Helper()
	return readBytes(t, csvOf(t, text), fitness.DefaultStandard(), opts)
}

func csvOf(t testing.TB, text string) []byte {
	t.Helper()
	var data bytes.Buffer
	for line := range strings.Lines(strings.TrimSpace(text)) {
		var cells []string
		for cell := range strings.SplitSeq(strings.Trim(line, "\t\n"), "|") {
			cells = append(cells, `"`+strings.NewReplacer(`"`, `""`, `\n`, "\n").Replace(cell)+`"`)
		}
		data.WriteString(strings.Join(cells, ",") + "\n")
	}
	return data.Bytes()
}

// testSheet describes one sheet for workbookOf. Its text has the same form as in readText.
type testSheet struct {
	name, text string
	merges     []string
	hidden     bool
}

func workbookOf(t testing.TB, tabs ...testSheet) []byte {
	t.Helper()
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetName("Sheet1", tabs[0].name))
	for _, tab := range tabs {
		_, err := book.NewSheet(tab.name)
		require.NoError(t, err)
		for i, line := range strings.Split(strings.TrimSpace(tab.text), "\n") {
			cells := strings.Split(strings.Trim(line, "\t"), "|")
			for j := range cells {
				cells[j] = strings.ReplaceAll(cells[j], `\n`, "\n")
			}
			require.NoError(t, book.SetSheetRow(tab.name, fmt.Sprint("A", i+1), &cells))
		}
		for _, merge := range tab.merges {
			from, to, _ := strings.Cut(merge, ":")
			require.NoError(t, book.MergeCell(tab.name, from, to))
		}
		require.NoError(t, book.SetSheetVisible(tab.name, !tab.hidden))
	}
	data, err := book.WriteToBuffer()
	require.NoError(t, err)
	return data.Bytes()
}

// problemCodes returns each problem's code, prefixed with "~" for a warning and "!" for a rejection.
func problemCodes(problems []Problem) []string {
	var found []string
	for _, p := range problems {
		if p.Warning {
			found = append(found, "~"+p.Code)
		} else {
			found = append(found, "!"+p.Code)
		}
	}
	return found
}

// resultSummary formats a row's results and problems, as in "height=168 ~WARNING". A rejected row has only problems.
func (parsed parsedFile) resultSummary(row *Row) []string {
	var words []string
	for _, r := range row.Readings {
		value := r.Value.String()
		if r.Status != fitness.Measured {
			value = r.Status.String()
		}
		if !row.Rejected() {
			words = append(words, parsed.std.Item(r.Item).Code+"="+value)
		}
	}
	return append(words, problemCodes(row.Problems)...)
}

// summaryLines returns the file's problem codes, then one line for each row: "number grade sex class results".
func (parsed parsedFile) summaryLines() []string {
	lines := problemCodes(parsed.Problems)
	for _, row := range parsed.rows {
		words := []string{fmt.Sprintf("%s %d%s %s", row.Number(), row.Grade, row.Sex, row.Class)}
		if row.Rejected() {
			words = []string{fmt.Sprint("row ", row.Line)}
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(append(words, parsed.resultSummary(row)...), " ")), " "))
	}
	return lines
}
