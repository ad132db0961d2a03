package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func zipOf(t testing.TB, parts map[string]string) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		require.NoError(t, err)
		_, err = io.WriteString(part, content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return file.Bytes()
}

func rootLinks(target string) string {
	return `<Relationships><Relationship Id="a" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument" Target="` + target + `"/></Relationships>`
}

const (
	testStrings = `<sst><si><t>a</t></si><si><r><t>山</t></r> <r><rPr><b/></rPr><t xml:space="preserve"> 田</t></r><rPh sb="0" eb="1"><t>ヤマ</t></rPh></si><si/></sst>`
	testStyles  = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="mm:ss"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
		`<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="20"/></cellXfs><dxfs><dxf><numFmt numFmtId="164" formatCode="0%"/></dxf></dxfs></styleSheet>`
)

// workbookParts returns a workbook with a chart sheet and one worksheet. Its parts have unusual paths.
func workbookParts(worksheet string) map[string]string {
	return map[string]string{
		"_rels/.rels": rootLinks("/XL/Book.xml"),
		`xl\book.xml`: `<x:workbook xmlns:x="http://purl.oclc.org/ooxml/spreadsheetml/main"><x:sheets><x:sheet name="chart" r:id="c"/><x:sheet name="one" r:id="1"/></x:sheets>` +
			`<x:calcPr fullCalcOnLoad="1"/></x:workbook>`,
		"xl/_rels/book.xml.rels": `<Relationships><Relationship Id="c" Type="/chartsheet" Target="c.xml"/><Relationship Id="1" Type="/worksheet" Target="../one.xml"/>` +
			`<Relationship Id="t" Type="/sharedStrings" Target="t.xml"/><Relationship Id="s" Type="/styles" Target="s.xml"/></Relationships>`,
		"one.xml":  worksheet,
		"xl/t.xml": testStrings,
		"xl/s.xml": testStyles,
	}
}

func worksheetOf(rows string) string {
	return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
}

var uncalculated = Cell{Kind: Error, Text: uncalculatedText}

var xlsxCells = map[string]Cell{
	`<c t="s"><v>1</v></c>`: TextCell("山 田"),
	`<c t="s"><v>2</v></c>`: {},
	`<c s="1"/>`:            {},
	`<c t="inlineStr"><is><t>a&amp;<![CDATA[<b>]]></t></is></c>`:              TextCell("a&<b>"),
	`<c t="inlineStr"><is><t>_x000D__x005F_x0041__xD842__xDFB7_</t></is></c>`: TextCell("\r_x0041_𠮷"),
	`<c t="str"><v>007</v></c>`:                                               TextCell("007"),
	`<c><v> 7.1100000000000003 </v></c>`:                                      {Kind: Number, Text: "7.1100000000000003"},
	`<c s="99"><v>1E+17</v></c>`:                                              {Kind: Number, Text: "1E+17"},
	`<c><v>NaN</v></c>`:                                                       TextCell("NaN"),
	`<c s="1"><v>0.5</v></c>`:                                                 {Kind: Time, Format: MinuteSecond, Text: "0.5"},
	`<c s="2" t="d"><v>03:45:00.000</v></c>`:                                  {Kind: Time, Format: HourMinute, Text: "0.15625"},
	`<c t="d"><v>1899-12-31T00:02:15Z</v></c>`:                                {Kind: Time, Format: HourMinuteSecond, Text: "0.0015625"},
	`<c t="d"><v>2020-09-13</v></c>`:                                          {Kind: Time, Format: Date, Text: "44087"},
	`<c t="d"><v>PT0H02M15S</v></c>`:                                          {Kind: Time, Format: HourMinuteSecond, Text: "0.0015625"},
	`<c s="1" t="d"><v>P1DT2M15.000S</v></c>`:                                 {Kind: Time, Format: MinuteSecond, Text: "0.0015625"},
	`<c s="1" t="d"><v>2020-09-13T00:02:15+08:00</v></c>`:                     {Kind: Time, Format: MinuteSecond, Text: "0.0015625"},
	`<c t="d"><v>PT</v></c>`:                                                  TextCell("PT"),
	`<c t="b"><v>0</v></c>`:                                                   {Kind: Bool, Text: "FALSE"},
	`<c><f>1+1</f><v>2</v></c>`:                                               NumberCell(2),
	`<c t="str"><f>""</f><v></v></c>`:                                         {},
	`<c><f>1+1</f></c>`:                                                       uncalculated,
	`<c><f>1+1</f><v/></c>`:                                                   uncalculated,
	`<c t="str"><f>1+1</f></c>`:                                               uncalculated,
	`<c><f>1+1</f><v>0</v></c>`:                                               uncalculated,
	`<c><v>0</v><extLst><v>1</v></extLst></c>`:                                NumberCell(0),
	`<x:c xmlns:t="u" x:t="s"><x:v>0</x:v></x:c>`:                             TextCell("a"),
}

func TestXLSXCells(t *testing.T) {
	for element, want := range xlsxCells {
		rows, err := firstSheet(zipOf(t, workbookParts(worksheetOf("<row>"+element+"<c><v>1</v></c></row>"))), Options{})
		require.NoError(t, err, element)
		require.Equal(t, []Row{{Number: 1, Cells: []Cell{want, NumberCell(1)}}}, rows, element)
	}
}

const positionedSheet = `<?xml version="1.0"?><x:worksheet><x:sheetData><x:row r="2"><x:c r="B2"><x:v>1</x:v></x:c><x:c r="XFD2" s="1"/></x:row>` +
	`<x:row><x:c><x:v>2</x:v></x:c></x:row><x:row><x:c r="B9"><x:v>3</x:v></x:c><x:c><x:v>4</x:v></x:c></x:row></x:sheetData>` +
	`<x:mergeCells><x:mergeCell ref='B2:B3'/><x:mergeCell ref="A8:A9"/></x:mergeCells></x:worksheet>`

func TestXLSXPositions(t *testing.T) {
	rows, err := firstSheet(zipOf(t, workbookParts(positionedSheet)), Options{})
	require.NoError(t, err)
	require.Equal(t, []Row{
		{Number: 2, Cells: []Cell{{}, NumberCell(1)}},
		{Number: 3, Cells: []Cell{NumberCell(2), {Merge: &Merge{2, 1, NumberCell(1)}}}},
		{Number: 9, Cells: []Cell{{}, NumberCell(3), NumberCell(4)}},
	}, rows)
}

func TestXLSXRowElementForEachCell(t *testing.T) {
	rows, err := firstSheet(zipOf(t, workbookParts(worksheetOf(`<row r="1"><c r="B1"><v>2</v></c></row><row r="1"><c r="A1"><v>1</v></c></row>`+
		`<row><c r="A2"><v>3</v></c></row><row><c r="B2"><v>4</v></c></row>`))), Options{})
	require.NoError(t, err)
	require.Equal(t, []Row{{Number: 1, Cells: []Cell{NumberCell(1), NumberCell(2)}}, {Number: 2, Cells: []Cell{NumberCell(3), NumberCell(4)}}}, rows)
}

func TestTruncatedXMLIsRefused(t *testing.T) {
	for name, content := range workbookParts(positionedSheet) {
		for length := range len(content) {
			parts := workbookParts(positionedSheet)
			parts[name] = content[:length]
			_, err := firstSheet(zipOf(t, parts), Options{})
			requireRefusal(t, err, Damaged, "cut short")
		}
	}
}

func TestMalformedSheetsAreRefused(t *testing.T) {
	for wantMessage, rows := range map[string]string{
		"row 1 follows row 2": `<row r="2"/><row r="1"/>`,
		"no valid number":     `<row r="x"/>`,
		"no valid position":   `<row r="1"><c r="A2"/></row>`,
		"has two values":      `<row r="1"><c><v>1</v></c></row><row r="1"><c><v>2</v></c></row>`,
		"does not hold":       `<row><c t="s"><v>3</v></c></row>`,
		"do not match":        `<row><c></row></c>`,
		"nested":              strings.Repeat("<a>", maxDepth),
	} {
		_, err := firstSheet(zipOf(t, workbookParts(worksheetOf(rows))), Options{})
		requireRefusal(t, err, Damaged, wantMessage)
	}
	_, err := firstSheet(zipOf(t, workbookParts(worksheetOf(strings.Repeat(" ", 2*maxTokenBytes)))), Options{})
	requireRefusal(t, err, TooLarge, "single value")
}

func TestUnderstatedUnpackedSizeIsRefused(t *testing.T) {
	file := zipOf(t, workbookParts(worksheetOf(strings.Repeat("<row><c><v>1</v></c></row>", 1000))))
	const sizeBeforeName = 22 // in an entry of the zip's directory
	binary.LittleEndian.PutUint32(file[bytes.LastIndex(file, []byte("one.xml"))-sizeBeforeName:], 100)
	book, err := Read(bytes.NewReader(file), int64(len(file)), Options{Limits: Limits{UnpackedBytes: 5000}})
	require.NoError(t, err)
	for _, err = range book.Rows(0) {
		break
	}
	requireRefusal(t, err, Damaged, "damaged")
}

func TestTwoSheetsCannotShareAPart(t *testing.T) {
	parts := workbookParts(positionedSheet)
	parts[`xl\book.xml`] = `<workbook><sheets><sheet name="a" r:id="1"/><sheet name="b" r:id="1"/></sheets></workbook>`
	file := zipOf(t, parts)
	book, err := Read(bytes.NewReader(file), int64(len(file)), Options{})
	require.NoError(t, err)
	_, err = collectRows(book, 1)
	requireRefusal(t, err, Damaged, "missing")
	_, err = collectRows(book, 0)
	require.NoError(t, err, "a damaged sheet must not affect another sheet")
}

// BenchmarkXLSXRow reads rows of 15 cells, of which three are shared strings.
func BenchmarkXLSXRow(b *testing.B) {
	const rows = 1000
	var sheet strings.Builder
	for row := 1; row <= rows; row++ {
		fmt.Fprintf(&sheet, `<row r="%d" spans="1:15">`, row)
		for column := range 15 {
			if column < 3 {
				fmt.Fprintf(&sheet, `<c r="%s%d" t="s"><v>1</v></c>`, ColumnName(column), row)
			} else {
				fmt.Fprintf(&sheet, `<c r="%s%d"><v>%d.5</v></c>`, ColumnName(column), row, row)
			}
		}
		sheet.WriteString("</row>")
	}
	file := zipOf(b, workbookParts(worksheetOf(sheet.String())))
	b.ReportAllocs()
	for b.Loop() {
		read, err := firstSheet(file, Options{})
		require.NoError(b, err)
		require.Len(b, read, rows)
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*rows), "µs/row")
}
