package sheet

import (
	"encoding/csv"
	"io"
)

// Writer streams rows to a file in which no text can run as a formula, and which Read gives back as the same text.
type Writer interface {
	// WriteHeader writes a row of column titles.
	WriteHeader(titles ...string) error
	// WriteRow writes a row, and does not keep the cells.
	WriteRow(cells ...Cell) error
	// Close ends the file. It does not close the underlying writer.
	Close() error
}

// CSVWriter is a Writer of comma-separated UTF-8. Text that could be taken for a formula gets a leading apostrophe,
// so write negative numbers as Number cells.
type CSVWriter struct {
	out    *csv.Writer
	record []string
}

// NewCSVWriter returns a CSVWriter that writes to w.
func NewCSVWriter(w io.Writer) *CSVWriter { return &CSVWriter{out: csv.NewWriter(w)} }

// WriteHeader implements Writer.
func (w *CSVWriter) WriteHeader(titles ...string) error { return w.WriteRow(textCells(titles)...) }

// WriteRow implements Writer.
func (w *CSVWriter) WriteRow(cells ...Cell) error {
	w.record = w.record[:0]
	for _, cell := range cells {
		if !cell.isNumeric() {
			cell.Text = guard(cell.Text)
		}
		w.record = append(w.record, cell.Text)
	}
	return w.out.Write(w.record)
}

// Close implements Writer.
func (w *CSVWriter) Close() error {
	w.out.Flush()
	return w.out.Error()
}

// isNumeric does not trust the kind alone, since a number is written unguarded.
func (c Cell) isNumeric() bool { return (c.Kind == Number || c.Kind == Time) && isDecimal(c.Text) }

func textCells(texts []string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i] = TextCell(text)
	}
	return cells
}
