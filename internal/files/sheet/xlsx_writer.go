package sheet

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// The most that Excel opens.
const (
	MaxSheetRows    = 1 << 20
	maxSheetColumns = 1 << 14
	maxCellUnits    = 32767
	maxNameUnits    = 31
)

// ErrSheetFull is returned for a row beyond MaxSheetRows. The writer can go on with another sheet.
var ErrSheetFull = errors.New("a sheet holds at most 1,048,576 rows")

// Column says how a column of a written sheet looks.
type Column struct {
	// Width is in characters; zero is the default width.
	Width float64
	// Text makes whatever is later typed into the column stay text, as a student number must.
	Text bool
}

// XLSXWriter is a Writer of an xlsx workbook, in constant memory. It writes no formulas, and marks text as text.
type XLSXWriter struct {
	archive *zip.Writer
	out     *bufio.Writer // the open sheet; its first error sticks until Flush
	names   []string
	columns []Column
	rows    int
	begun   bool     // whether the open sheet's preamble is written
	formats []string // the number format of each cell format after the fixed ones
}

// NewXLSXWriter returns an XLSXWriter that writes to w.
func NewXLSXWriter(w io.Writer) *XLSXWriter {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	return &XLSXWriter{archive: archive}
}

// AddSheet ends the open sheet and begins another. The name is changed where Excel would refuse it.
// Rows written before any AddSheet go to a sheet named Sheet1.
func (w *XLSXWriter) AddSheet(name string, columns ...Column) error {
	if err := w.endSheet(); err != nil {
		return err
	}
	w.names = append(w.names, w.freeName(name))
	part, err := w.archive.Create(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(w.names)))
	if err != nil {
		return err
	}
	w.out, w.columns, w.rows, w.begun = bufio.NewWriterSize(part, 32<<10), columns, 0, false
	return nil
}

var forbiddenInName = regexp.MustCompile(`[\[\]:*?/\\\pC]`)

func (w *XLSXWriter) freeName(wanted string) string {
	wanted = forbiddenInName.ReplaceAllString(strings.ToValidUTF8(wanted, " "), " ")
	for n := 1; ; n++ {
		suffix := ""
		if n > 1 {
			suffix = fmt.Sprintf(" (%d)", n)
		}
		runes := []rune(wanted)
		runes = runes[:min(len(runes), maxNameUnits)]
		for len(utf16.Encode(runes))+len(suffix) > maxNameUnits {
			runes = runes[:len(runes)-1]
		}
		name := strings.Trim(string(runes), "' ")
		if name == "" {
			name = "Sheet" + strconv.Itoa(len(w.names)+1)
		}
		name += suffix
		if !slices.ContainsFunc(w.names, func(taken string) bool { return strings.EqualFold(taken, name) }) {
			return name
		}
	}
}

// WriteHeader implements Writer. The titles are bold and, as a sheet's first row, stay in view.
func (w *XLSXWriter) WriteHeader(titles ...string) error { return w.write(textCells(titles), true) }

// WriteRow implements Writer. Numbers keep their Format and Pad.
func (w *XLSXWriter) WriteRow(cells ...Cell) error { return w.write(cells, false) }

func (w *XLSXWriter) write(cells []Cell, header bool) error {
	if w.out == nil {
		if err := w.AddSheet(""); err != nil {
			return err
		}
	}
	if w.rows == MaxSheetRows {
		return ErrSheetFull
	}
	tooLong := func(c Cell) bool {
		return len(c.Text) > maxCellUnits && len(utf16.Encode([]rune(c.Text))) > maxCellUnits
	}
	if len(cells) > maxSheetColumns || slices.ContainsFunc(cells, tooLong) {
		return fmt.Errorf("a row holds at most %d cells of %d characters", maxSheetColumns, maxCellUnits)
	}
	w.begin(header)
	w.rows++
	number := strconv.Itoa(w.rows)
	w.put(`<row r="`, number, `">`)
	for column, cell := range cells {
		if cell.Kind != Blank {
			w.put(`<c r="`, ColumnName(column), number)
			w.putValue(cell, header)
		}
	}
	_, err := w.out.WriteString("</row>")
	return err
}

// putValue completes a <c> element.
func (w *XLSXWriter) putValue(cell Cell, header bool) {
	switch {
	case cell.isNumeric():
		w.put(`" s="`, strconv.Itoa(w.styleOf(cell)), `"><v>`, cell.Text, `</v></c>`)
	case cell.Kind == Bool && cell.Text == "TRUE":
		w.put(`" t="b"><v>1</v></c>`)
	case cell.Kind == Bool:
		w.put(`" t="b"><v>0</v></c>`)
	case cell.Kind == Error && slices.Contains(slices.Collect(maps.Values(errorTexts)), cell.Text):
		w.put(`" t="e"><v>`, cell.Text, `</v></c>`)
	case cell.Kind == Error:
		w.put(`" t="e"><v>#N/A</v></c>`)
	case header:
		w.put(`" s="`, headerStyle, `" t="inlineStr"><is><t xml:space="preserve">`, escape(cell.Text), `</t></is></c>`)
	default:
		w.put(`" s="`, textStyle, `" t="inlineStr"><is><t xml:space="preserve">`, escape(cell.Text), `</t></is></c>`)
	}
}

func (w *XLSXWriter) put(pieces ...string) {
	for _, piece := range pieces {
		_, _ = w.out.WriteString(piece)
	}
}

// escape writes text so that XML can hold it and unescape gives it back.
func escape(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for i, r := range text {
		switch {
		case r < ' ' && r != '\t' && r != '\n', r == 0xFFFE, r == 0xFFFF, strings.HasPrefix(text[i:], "_x"):
			fmt.Fprintf(&out, "_x%04X_", r)
		case strings.ContainsRune(`<>&"`, r):
			fmt.Fprintf(&out, "&#%d;", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (w *XLSXWriter) begin(frozenHeader bool) {
	if w.begun {
		return
	}
	w.begun = true
	w.put(xml.Header, `<worksheet xmlns="`, mainNamespace, `">`)
	if frozenHeader {
		w.put(`<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`)
	}
	if len(w.columns) > 0 {
		w.put("<cols>")
		for i, column := range w.columns {
			const defaultWidth = 10
			style := "0"
			if column.Text {
				style = textStyle
			}
			if column.Width <= 0 {
				column.Width = defaultWidth
			}
			w.put(fmt.Sprintf(`<col min="%d" max="%[1]d" width="%g" style="%s" customWidth="1"/>`, i+1, column.Width, style))
		}
		w.put("</cols>")
	}
	w.put("<sheetData>")
}

func (w *XLSXWriter) endSheet() error {
	if w.out == nil {
		return nil
	}
	w.begin(false)
	w.put("</sheetData></worksheet>")
	return w.out.Flush()
}

// Close implements Writer.
func (w *XLSXWriter) Close() error {
	if w.out == nil {
		if err := w.AddSheet(""); err != nil {
			return err
		}
	}
	if err := w.endSheet(); err != nil {
		return err
	}
	for _, part := range w.packageParts() {
		out, err := w.archive.Create(part.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(out, xml.Header+part.content); err != nil {
			return err
		}
	}
	return w.archive.Close()
}
