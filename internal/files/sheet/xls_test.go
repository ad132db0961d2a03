package sheet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"
)

// pack encodes fixed-size values and byte strings in little-endian order. An int takes two bytes.
func pack(fields ...any) (packed []byte) {
	for _, field := range fields {
		switch f := field.(type) {
		case int:
			field = uint16(f)
		case string:
			field = []byte(f)
		}
		packed, _ = binary.Append(packed, binary.LittleEndian, field)
	}
	return packed
}

func record(kind int, fields ...any) []byte {
	body := pack(fields...)
	return pack(kind, len(body), body)
}

var bof, eof = record(recordBOF, 0x0600, 0), record(recordEOF)

// biffStream builds a workbook stream with one sheet.
func biffStream(globals []byte, cells ...[]byte) []byte {
	sheet := func(offset int) []byte { return record(recordBoundSheet, uint32(offset), 0, "\x01\x00a") }
	head := slices.Concat(bof, sheet(len(bof)+len(sheet(0))+len(globals)+len(eof)), globals, eof)
	return slices.Concat(head, bof, slices.Concat(cells...), eof)
}

func readBIFF(stream []byte) ([]Row, error) {
	src, err := openBIFF(stream, DefaultLimits)
	if err != nil {
		return nil, err
	}
	return collectRows(&Book{source: src, reader: &errorTrackingReader{}, limits: DefaultLimits}, 0)
}

// renameStream gives the Workbook stream of a compound file another name.
func renameStream(t testing.TB, file []byte, name string) []byte {
	t.Helper()
	entry := bytes.Index(file, pack(utf16.Encode([]rune("Workbook"))))
	require.Positive(t, entry)
	var units [32]uint16
	copy(units[:], utf16.Encode([]rune(name)))
	copy(file[entry:], pack(units, 2*len(name)+2))
	return file
}

// LibreOffice wrote texts.xls from the texts below. They are long enough to span several Continue records.
func TestXLSTextsAcrossRecords(t *testing.T) {
	var want []Row
	for i := range 200 {
		want = append(want, textRow(i+1, fmt.Sprintf("%s#%d", strings.Repeat([]string{"ab", "é", "测", "𠮷"}[i/50], 60+i%50*2), i)))
	}
	rows, err := firstSheet(fixture(t, "texts.xls"), Options{})
	require.NoError(t, err)
	require.Equal(t, want, rows)
}

// unusualStream has records that Excel and some libraries write but LibreOffice does not.
var unusualStream = biffStream(
	slices.Concat(
		record(recordSST, uint32(3), uint32(3), 4, "\x0c", 1, uint32(3), "ab"), // one-byte characters, a formatting run and a phonetic guide
		record(recordContinue, "\x01", 0x7537),                                 // the same string continues in two-byte characters
		record(recordContinue, "\x00c", "ru"),                                  // one-byte characters again, and half of the run
		record(recordContinue, "n!", "pho"),
		record(recordContinue, 2, "\x00"), // a string whose characters are all in the next record
		record(recordContinue, "\x00de", 0, "\x00"),
	),
	record(recordLabel, 2, 0, 0, 2, "\x00\xe9!"),
	record(recordLabelSST, 0, 0, 0, uint32(0)),
	record(recordLabelSST, 0, 1, 0, uint32(1)),
	record(recordLabelSST, 0, 2, 0, uint32(2)),
	record(recordMulRK, 1, 0, 0, uint32(711<<2|3), 0, uint32(0xFFFFFFF6), 0, uint32(0x3FF80000), 0, uint32(0x40590001), 3),
	bof, record(recordNumber, 1, 0, 0, 99.0), eof, // a chart's own copy of a cell
	record(recordBoolErr, 2, 1, 0, "\x2a\x01"),
	record(recordFormula, 2, 2, 0, "\x00\x00\x00\x00\x00\x00\xff\xff"), record(recordShrFmla), record(recordString, 1, "\x00x"),
	record(recordFormula, 2, 3, 0, "\x00\x00\x00\x00\x00\x00\xff\xff"),
)

func TestXLSRecords(t *testing.T) {
	rows, err := readBIFF(unusualStream)
	require.NoError(t, err)
	require.Equal(t, []Row{
		textRow(1, "ab男c", "de"),
		{Number: 2, Cells: []Cell{NumberCell(7.11), NumberCell(-3), NumberCell(1.5), NumberCell(1)}},
		{Number: 3, Cells: []Cell{TextCell("é!"), {Kind: Error, Text: "#N/A"}, TextCell("x"), uncalculated}},
	}, rows)
}

func TestXLSRefusals(t *testing.T) {
	for length := range unusualStream {
		_, err := readBIFF(unusualStream[:length])
		requireRefusal(t, err, Damaged, "cut short")
	}
	_, err := readBIFF(biffStream(nil, record(recordNumber, 0, 0, 0, "1234")))
	requireRefusal(t, err, Damaged, "a record ends early")
	_, err = readBIFF(biffStream(record(recordFilePass, 1)))
	requireRefusal(t, err, Unsupported, "encrypted")
	_, err = readBIFF(slices.Concat(record(recordBOF, 0x0500, 5), eof))
	requireRefusal(t, err, Unsupported, "older")
}
