package intake

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// The header of an error workbook's first column, by which such a workbook is known when it comes back.
const (
	reasonTitleZH = "未导入原因"
	reasonTitleEN = "Why it was rejected"

	maxReasonsInCell = 8
)

func isReasonTitle(title string) bool { return title == reasonTitleZH || title == reasonTitleEN }

// ErrorWorkbook writes rejected rows with their reasons, ready to fix and upload again.
//
// It holds only the columns that were read. Whatever the original said elsewhere (in a title, a sheet's name,
// the options or the rest of a column) is written into headers and cells, so that it is read in the same way.
type ErrorWorkbook struct {
	out      *sheet.XLSXWriter
	spelling Spelling
	table    *table
	// columns are the table's, and a new one for a grade, class or sex that had none.
	columns []*column
	rows    int
}

// NewErrorWorkbook returns a writer for this file's rows. It is in Chinese where the file's header is.
func (f *File) NewErrorWorkbook(w io.Writer) *ErrorWorkbook {
	return &ErrorWorkbook{out: sheet.NewXLSXWriter(w), spelling: Spelling{words: f.words}}
}

// Rows returns how many rows have been written.
func (w *ErrorWorkbook) Rows() int { return w.rows }

// Close ends the workbook. It does not close the underlying writer.
func (w *ErrorWorkbook) Close() error { return w.out.Close() }

// Add writes a rejected row. Rows must come in the order of File.Rows. Another school's row is left out.
func (w *ErrorWorkbook) Add(row *Row) error {
	if row.cells == nil {
		return nil
	}
	if row.table != w.table {
		if err := w.begin(row.table); err != nil {
			return err
		}
	}
	cells := []sheet.Cell{sheet.TextCell(w.reasons(row)), sheet.NumberCell(float64(row.Line))}
	for _, c := range w.columns {
		cells = append(cells, w.cell(row, c))
	}
	w.rows++
	return w.out.WriteRow(cells...)
}

func (w *ErrorWorkbook) begin(t *table) error {
	newSheet := w.table == nil || w.table.sheet != t.sheet
	w.table, w.columns = t, nil
	w.spelling.chinese = slices.ContainsFunc(t.kept, func(c *column) bool { return strings.ContainsFunc(c.title, isHan) })
	if t.gradeColumn() == nil {
		w.columns = append(w.columns, &column{heading: heading{field: gradeField}, slot: -1})
	}
	for _, f := range []field{classField, sexField} {
		if t.column(f) == nil {
			w.columns = append(w.columns, &column{heading: heading{field: f}, slot: -1})
		}
	}
	for _, c := range t.kept {
		if c.ignored == "" {
			w.columns = append(w.columns, c)
		}
	}
	titles := []string{w.spelling.Pick(reasonTitleZH, reasonTitleEN), w.spelling.Pick("原行号", "Original row")}
	looks := []sheet.Column{{Width: 70}, {}}
	for _, c := range w.columns {
		title := w.spelling.title(c)
		if c.slot < 0 && c.field == gradeField {
			title = w.spelling.Pick(title, "grade")
		}
		titles = append(titles, title)
		looks = append(looks, sheet.Column{Width: 16, Text: c.holds(nationalNo, localNo, classField) || c.holdsRuns()})
	}
	if newSheet {
		if err := w.out.AddSheet(t.sheet, looks...); err != nil {
			return err
		}
	}
	return w.out.WriteHeader(titles...)
}

func (w *ErrorWorkbook) cell(row *Row, c *column) sheet.Cell {
	switch {
	case c.holds(gradeCode, gradeNumber, gradeField) && row.Grade != 0:
		return sheet.TextCell(gradeWords(row.Grade, w.spelling.chinese))
	case c.holds(sexField) && row.Sex != 0:
		return sheet.TextCell(w.spelling.Pick(map[fitness.Sex]string{fitness.Male: "男", fitness.Female: "女"}[row.Sex], row.Sex.String()))
	case c.slot >= 0:
		return row.cells[c.slot]
	case c.field == classField:
		return sheet.TextCell(row.Class)
	}
	return sheet.Cell{}
}

func (w *ErrorWorkbook) reasons(row *Row) string {
	var reasons []string
	for _, p := range row.Problems {
		if p.Warning || len(reasons) == maxReasonsInCell {
			continue
		}
		reason := p.Message
		if w.spelling.chinese && p.Params != nil {
			reason = cmp.Or(p.fill(messages[p.Code].ZH), reason)
		}
		if where := strings.TrimSpace(p.Header + " " + p.Value); where != "" {
			reason = "[" + where + "] " + reason
		}
		reasons = append(reasons, reason)
	}
	return strings.Join(reasons, w.spelling.Pick("；", "; "))
}
