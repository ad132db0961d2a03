package intake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// lineFields returns the columns that describe a student and their excuse in a table of joined lines.
func (w *ErrorWorkbook) lineFields() []field {
	fields := slices.Concat([]field{schoolField, gradeField, classField, nationalNoField, localNoField, nameField, sexField}, w.lineDetails)
	if w.allSchools {
		return fields
	}
	return fields[1:]
}

// addLines writes all the lines of a joined row, with a line for each result. The lines may come from several tables,
// so they get a header of their own. Each item is written with its unit, like the header of a column.
func (w *ErrorWorkbook) addLines(row *Row) error {
	if !w.inLines {
		if err := w.beginLines(row.table); err != nil {
			return err
		}
	}
	for _, line := range row.lines {
		own := &Row{Problems: slices.DeleteFunc(slices.Clone(row.Problems), func(p Problem) bool { return p.Sheet != line.Sheet || p.Row != line.Line })}
		reasons := cmp.Or(w.reasons(own), w.formatter.Localize("该生的另一行未导入，请一并重新上传", "another line of this student was rejected: upload them together"))
		student := []sheet.Cell{sheet.TextCell(reasons), sheet.NumberCell(float64(line.Line))}
		for _, f := range w.lineFields() {
			student = append(student, w.studentCell(line, f))
		}
		for _, result := range w.resultCells(line) {
			if err := w.out.WriteRow(slices.Concat(student, result)...); err != nil {
				return err
			}
		}
	}
	w.rows++
	return nil
}

func (w *ErrorWorkbook) beginLines(t *table) error {
	w.table, w.inLines = nil, true
	w.formatter.chinese = slices.ContainsFunc(t.keptColumns, func(c *column) bool { return strings.ContainsFunc(c.title, isHan) })
	f := w.formatter
	titles, formats := []string{f.Localize(reasonTitleZH, reasonTitleEN), f.Localize("原行号", "Original row")}, []sheet.Column{{Width: 70}, {}}
	for _, kind := range w.lineFields() {
		title := f.fieldTitle(kind)
		if kind == gradeField {
			title = f.Localize(title, "grade")
		}
		titles = append(titles, title)
	}
	titles = append(titles, f.Localize("项目", "item"), f.Localize("成绩", "result"), f.Localize("单位", "unit"), f.Localize("状态", "status"))
	for len(formats) < len(titles) {
		formats = append(formats, sheet.Column{Width: 16, Text: true})
	}
	if w.rows == 0 || !w.allSchools {
		if err := w.out.AddSheet(f.Localize("未导入", "Rejected"), formats...); err != nil {
			return err
		}
	}
	return w.out.WriteHeader(titles...)
}

func (w *ErrorWorkbook) studentCell(line *Row, f field) sheet.Cell {
	c := line.table.column(f)
	switch {
	case f == gradeField:
		c = line.table.gradeColumn()
	case f == schoolField && line.table.school != nil:
		return sheet.TextCell(line.table.school.Code)
	case f == schoolField:
		var names []string
		for _, c := range line.table.schoolColumns() {
			names = append(names, displayText(line.cells[c.keptIndex]))
		}
		return sheet.TextCell(strings.TrimSpace(strings.Join(names, " ")))
	}
	if c == nil || (c.hasSeatNumbers && (line.NationalNo != "" || line.table.usesRoster)) {
		c = &column{parsedHeader: parsedHeader{field: f}, keptIndex: -1}
	}
	return w.cell(line, c)
}

// resultCells returns the item, value, unit and status of each of a line's results. It returns at least one entry.
func (w *ErrorWorkbook) resultCells(line *Row) (results [][]sheet.Cell) {
	status, source := line.status()
	var statusCell sheet.Cell
	if status == lineFoul {
		statusCell = sheet.TextCell(w.formatter.Localize("犯规", "foul"))
	} else if source != nil {
		statusCell = line.cells[source.keptIndex]
	}
	reader, columns, item := rowReader{row: line}, line.resultColumns(), line.lineItemOf()
	for i, c := range columns {
		if !c.isResultColumn() || (i+1 < len(columns) && columns[i+1].minutesColumn == c) {
			continue
		}
		value, ownStatus := reader.resultCell(c), statusCell
		if item != nil && !slices.Contains(item.columns, c) {
			ownStatus = sheet.Cell{}
		}
		ownStatus = cmp.Or(line.remarkFor(c), ownStatus)
		if value.Kind != sheet.Blank || ownStatus.Kind != sheet.Blank || item != nil {
			results = append(results, []sheet.Cell{sheet.TextCell(w.formatter.columnTitle(c)), value, {}, ownStatus})
		}
	}
	if lines := line.table.resultLines; item != nil && item.problem != "" {
		key := lines.key(line.cells, line.Line)
		for _, c := range lines.values {
			results = append(results, []sheet.Cell{sheet.TextCell(key[0]), line.cells[c.keptIndex], sheet.TextCell(key[1]), statusCell})
		}
	}
	if results == nil {
		return [][]sheet.Cell{nil}
	}
	return results
}

// remarkFor returns the line's remark if it has marked the item of a result column.
func (r *Row) remarkFor(c *column) sheet.Cell {
	for _, item := range c.items {
		if i := indexOfItem(r.sources, item.ID); i >= 0 && r.sources[i].column.isField(remarkField) {
			return r.cells[r.sources[i].column.keptIndex]
		}
	}
	return sheet.Cell{}
}
