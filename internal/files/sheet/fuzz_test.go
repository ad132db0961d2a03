package sheet

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// requireValidBook checks what this package guarantees for any input: a RefusalError, or well-formed rows in order.
func requireValidBook(t *testing.T, book *Book, err error) {
	t.Helper()
	if err != nil {
		require.ErrorAs(t, err, new(*RefusalError))
		return
	}
	for sheet := range book.Sheets() {
		previous := 0
		for row, err := range book.Rows(sheet) {
			if err != nil {
				require.ErrorAs(t, err, new(*RefusalError))
				break
			}
			require.Greater(t, row.Number, previous)
			require.LessOrEqual(t, len(row.Cells), DefaultLimits.Columns)
			require.True(t, slices.ContainsFunc(row.Cells, func(c Cell) bool { return c.Kind != Blank }))
			for _, cell := range row.Cells {
				if !utf8.ValidString(cell.Text) || (cell.Kind == Blank) != (cell.Text == "") || (cell.Kind == Number || cell.Kind == Time) && !cell.isNumeric() {
					t.Fatalf("invalid cell %#v", cell)
				}
			}
			previous = row.Number
		}
	}
}

func requireValidFile(t *testing.T, file []byte, opts Options) {
	t.Helper()
	book, err := Read(bytes.NewReader(file), int64(len(file)), opts)
	requireValidBook(t, book, err)
}

// FuzzContainers covers format detection and the zip and compound-file layers.
func FuzzContainers(f *testing.F) {
	f.Add(fixture(f, "kinds.xls"))
	f.Add(fixture(f, "kinds.xlsx"))
	f.Fuzz(func(t *testing.T, file []byte) { requireValidFile(t, file, Options{}) })
}

func FuzzDelimited(f *testing.F) {
	for _, c := range delimitedCases {
		f.Add([]byte(c.file), "")
	}
	f.Add([]byte("\xc4\xd0,1\n"), "gb18030")
	f.Fuzz(func(t *testing.T, file []byte, encoding string) {
		requireValidFile(t, file, Options{Encoding: encoding})
	})
}

// FuzzXLSX replaces one part of a workbook. Mutating the archive itself would only break its checksum.
func FuzzXLSX(f *testing.F) {
	names := []string{"one.xml", "xl/t.xml", "xl/s.xml", `xl\book.xml`, "xl/_rels/book.xml.rels", "_rels/.rels"}
	for i, name := range names {
		f.Add(uint8(i), workbookParts(positionedSheet)[name])
	}
	for element := range xlsxCells {
		f.Add(uint8(0), worksheetOf("<row>"+element+"</row>"))
	}
	f.Fuzz(func(t *testing.T, part uint8, content string) {
		parts := workbookParts(worksheetOf(`<row><c t="s"><v>1</v></c><c s="1"><v>1</v></c></row>`))
		parts[names[int(part)%len(names)]] = content
		requireValidFile(t, zipOf(t, parts), Options{})
	})
}

func FuzzBIFF(f *testing.F) {
	file := fixture(f, "kinds.xls")
	book, err := Read(bytes.NewReader(file), int64(len(file)), Options{})
	require.NoError(f, err)
	f.Add(book.source.(*xls).stream)
	f.Add(unusualStream)
	f.Add(biffStream(formulaGlobals, formulaRow(0, 0.0, 0, wordTokens), formulaRow(1, 0.0, 0, textLink)))
	f.Fuzz(func(t *testing.T, stream []byte) {
		src, err := openBIFF(stream, DefaultLimits)
		requireValidBook(t, &Book{source: src, reader: &errorTrackingReader{}, limits: DefaultLimits}, err)
	})
}

func FuzzWriters(f *testing.F) {
	for _, text := range awkwardTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsRune(text, 0) || len(text) > DefaultLimits.CellLength {
			t.Skip("the reader never returns such text")
		}
		requireRoundTrip(t, text)
	})
}
