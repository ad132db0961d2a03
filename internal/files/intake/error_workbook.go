package intake

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/files/sheet"
)

// The reason titles are the header of an error workbook's first column. They identify an error workbook when it is
// uploaded again.
const (
	reasonTitleZH = "未导入原因"
	reasonTitleEN = "Why it was rejected"

	maxReasonsInCell = 8
)

func isReasonTitle(title string) bool { return title == reasonTitleZH || title == reasonTitleEN }

// ErrorWorkbook writes rejected rows with their reasons, for a teacher to fix and upload again.
//
// It has only the columns that were read. The original file may have been interpreted with the help of a title, a sheet
// name, the options or a column's other values. That information is written into the headers and cells, so that the
// error workbook is interpreted in the same way.
type ErrorWorkbook struct {
	out       *sheet.XLSXWriter
	formatter Formatter
	table     *table
	// columns has the table's columns, plus a grade, class or sex column if the table lacks one. An added column has a
	// keptIndex of -1.
	columns []*column
	// inLines is set while the current header is that of joined lines.
	inLines bool
	// lineDetails are the details of an excuse that joined lines have a column for.
	lineDetails []field
	allSchools  bool
	rows        int
}

// NewErrorWorkbook returns an ErrorWorkbook for this file's rows. It writes in Chinese for a table with Chinese
// headers.
func (f *File) NewErrorWorkbook(w io.Writer) *ErrorWorkbook {
	details := slices.DeleteFunc([]field{reasonField, certificateField, approverField}, func(detail field) bool {
		return !slices.ContainsFunc(f.tables, func(t *table) bool { return t.column(detail) != nil })
	})
	return &ErrorWorkbook{out: sheet.NewXLSXWriter(w), formatter: Formatter{vocabulary: f.vocabulary}, lineDetails: details, allSchools: f.opts.AllSchools}
}

// Rows returns how many rows have been written.
func (w *ErrorWorkbook) Rows() int { return w.rows }

// Close finishes the workbook. It does not close the underlying writer.
func (w *ErrorWorkbook) Close() error { return w.out.Close() }

// Add writes a rejected row. Rows must be added in the order of File.Rows. A row of another school is omitted.
func (w *ErrorWorkbook) Add(row *Row) error {
	if row.cells == nil {
		return nil
	}
	if row.lines != nil {
		return w.addLines(row)
	}
	// The tables that one header's rows were split into share their columns.
	if w.table == nil || row.table.columns[0] != w.table.columns[0] {
		if err := w.beginTable(row.table); err != nil {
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

func (w *ErrorWorkbook) beginTable(t *table) error {
	// Rows that come school by school would return to each sheet once for every school, so they share one sheet.
	newSheet := w.rows == 0 || ((w.inLines || w.table.sheet != t.sheet) && t.school == nil)
	w.table, w.columns, w.inLines = t, nil, false
	w.formatter.chinese = slices.ContainsFunc(t.keptColumns, func(c *column) bool { return strings.ContainsFunc(c.title, isHan) })
	if t.gradeColumn() == nil {
		w.columns = append(w.columns, &column{parsedHeader: parsedHeader{field: gradeField}, keptIndex: -1})
	}
	for _, f := range []field{classField, sexField} {
		if t.column(f) == nil {
			w.columns = append(w.columns, &column{parsedHeader: parsedHeader{field: f}, keptIndex: -1})
		}
	}
	if t.usesRoster {
		w.columns = append(w.columns, t.numberColumnsToAdd()...)
	}
	for _, c := range t.keptColumns {
		// An unclear remark could look clear without the columns that were not read.
		if c.ignoreReason == "" && !c.hasUnclearItems && !c.isRightOfSplitName() && (!c.hasSeatNumbers || !t.usesRoster) {
			w.columns = append(w.columns, c)
		}
	}
	if t.givesEnrolment() {
		w.columns = append(w.columns, &column{parsedHeader: parsedHeader{field: enrolmentField}, keptIndex: -1})
	}
	titles := []string{w.formatter.Localize(reasonTitleZH, reasonTitleEN), w.formatter.Localize("原行号", "Original row")}
	columnFormats := []sheet.Column{{Width: 70}, {}}
	for _, c := range w.columns {
		title := w.formatter.columnTitle(c) + w.formatter.attemptSuffix(c)
		if c.keptIndex < 0 && c.field == gradeField {
			title = w.formatter.Localize(title, "grade")
		}
		titles = append(titles, title)
		columnFormats = append(columnFormats, sheet.Column{Width: 16, Text: c.isField(nationalNoField, localNoField, classField, schoolField) || c.isRunColumn()})
	}
	if newSheet {
		if err := w.out.AddSheet(t.sheet, columnFormats...); err != nil {
			return err
		}
	}
	return w.out.WriteHeader(titles...)
}

func (w *ErrorWorkbook) cell(row *Row, c *column) sheet.Cell {
	id, placed := row.asGiven()
	needsNumber := c.keptIndex < 0 || (row.Roster != nil && row.Roster.Outcome == roster.ByPick)
	switch {
	case c.isField(nationalNoField) && needsNumber:
		return sheet.TextCell(id.NationalNo)
	case c.isField(localNoField) && needsNumber:
		return sheet.TextCell(id.LocalNo)
	case c.isField(gradeCodeField, gradeNumberField, gradeField) && placed.Grade != 0:
		return sheet.TextCell(gradeLabel(placed.Grade, w.formatter.chinese))
	case c.isField(sexField) && placed.Sex != 0:
		return sheet.TextCell(w.formatter.sexLabel(placed.Sex))
	case c.keptIndex >= 0:
		return row.cells[c.keptIndex]
	case c.field == enrolmentField:
		return sheet.TextCell(w.formatter.enrolmentLabel(row.Status))
	case c.field == classField:
		return sheet.TextCell(placed.Class)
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
		if inWorkbook := messages[p.Code].Workbook; inWorkbook.EN != "" {
			reason = p.formatMessage(w.formatter.Localize(inWorkbook.ZH, inWorkbook.EN))
		} else if w.formatter.chinese && p.Params != nil {
			template := messages[p.Code].ZH
			if len(p.Params) > 0 {
				template = cmp.Or(messages[p.Code].Detailed, template)
			}
			reason = cmp.Or(p.formatMessage(template), reason)
		}
		if where := strings.TrimSpace(p.Header + " " + p.Value); where != "" {
			reason = "[" + where + "] " + reason
		}
		reasons = append(reasons, reason)
	}
	return strings.Join(reasons, w.formatter.Localize("；", "; "))
}
