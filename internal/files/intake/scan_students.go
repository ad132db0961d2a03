package intake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// addStudent spools a student's row, and adds its cells to the table's statistics.
func (s *scanner) addStudent(row sheet.Row) error {
	t := s.table
	if s.seenStudent {
		s.caption = s.pendingCaption.withFallback(s.caption)
	} else {
		s.caption = s.pendingCaption.mergeWithSheetName(s.caption)
	}
	s.pendingCaption, s.seenStudent = caption{}, true
	t.caption = t.caption.withFallback(s.caption)

	for len(t.columns) < len(row.Cells) {
		t.columns = append(t.columns, &column{index: len(t.columns), ignoreReason: ignoredUntitled})
		s.file.columnCount++
	}
	t.hiddenColumns = row.HiddenColumns
	countIf(&t.hiddenRows, row.Hidden)
	r := record{number: row.Number, hidden: row.Hidden, caption: s.caption, cells: s.cells[:0]}
	r.length, r.overflows = t.observeLine(row)
	for _, c := range t.columns {
		cell := c.unlessStruck(c.cellOf(row), row.Number)
		c.observe(cell, row.Number)
		switch {
		case c.ignoreReason != "":
		case c.field == schoolField && !s.file.opts.AllSchools:
			if c == t.column(schoolField) {
				r.otherSchool = s.isOtherSchool(row) && !c.weak
			}
		case c.field == remarkField:
			r.cells = append(r.cells, c.remarkToKeep(cell))
		case t.linesAreAttempts:
			r.cells = append(r.cells, c.cellOfLine(row, cell))
		default:
			r.cells = append(r.cells, cell)
		}
		if t.caption.stage.gradesBefore != 0 && !t.hasGradeBeyondStage {
			t.hasGradeBeyondStage = s.isBeyondStage(c, cell)
		}
		if c.isField(classField) && !t.hasGradeValue() {
			countIf(&t.gradesInClass, s.file.gradeOfClass(cell.Text) != 0)
		}
	}
	s.cells, r.entry, r.status = r.cells, s.countEntry(row), t.observeEnrolment(row)
	t.first.add(row, r.otherSchool)
	s.observeResultLine(r.cells, row.Number)
	err := s.file.spool.write(r)
	t.rows, t.end = t.rows+1, s.file.spool.size
	s.file.spooledRows++
	return err
}

// isBeyondStage reports whether a cell shows that the table's grades are not years within the caption's stage. An
// example is grade 8 under the title of a junior school, which has three years.
func (s *scanner) isBeyondStage(c *column, cell sheet.Cell) bool {
	var grade fitness.Grade
	switch {
	case c.isField(classField):
		grade = s.file.gradeOfClass(cell.Text)
	case c.isField(gradeField, gradeNumberField):
		var p *Problem
		if grade, p = c.parseGrade(valueText(cell), 0); p != nil {
			return p.Code == "AMBIGUOUS_GRADE"
		}
	default:
		// Grade codes are unambiguous, and so are the grade labels in an error workbook.
		return (c.isField(gradeCodeField) && c.stats.hasGrade) || s.table.isErrorWorkbook()
	}
	return int(grade) > s.table.caption.stage.years || strings.Contains(cell.Text, "小")
}

// cellOf returns the row's cell in this column. A merged range's value is used only if it can be shared, like a class
// merged down a column or 免测 (exempt) merged across a row. A student number or a measurement is never shared.
func (c *column) cellOf(row sheet.Row) sheet.Cell {
	switch {
	case c.isRightOfSplitName():
		return sheet.Cell{}
	case c.splitName != nil:
		return c.splitName.join(row)
	}
	cell := row.Cell(c.index)
	if cell.Merge == nil {
		return cell
	}
	status, _ := parseStatusMark(cell.Displayed())
	isSharedField := c.isField(gradeCodeField, gradeNumberField, gradeField, classField, sexField, schoolField)
	if ((c.isResultColumn() || c.isField(remarkField)) && status != 0) || (isSharedField && cell.Merge.Column == c.index) {
		return cell.Displayed()
	}
	return sheet.Cell{}
}

// isOtherSchool reports whether a row names a school and none of its school cells matches Options.School. It also
// records whether the file names several schools.
func (s *scanner) isOtherSchool(row sheet.Row) bool {
	t := s.table
	var names []string
	for _, c := range t.columns {
		if c.isField(schoolField) {
			if name := lookupKey(displayText(c.cellOf(row))); name != "" {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		return false
	}
	s.file.firstSchool = cmp.Or(s.file.firstSchool, names[0])
	if !slices.Contains(names, s.file.firstSchool) {
		s.file.severalSchools = true
	}
	return s.file.opts.School != nil && !slices.ContainsFunc(s.file.opts.School, func(own string) bool { return slices.Contains(names, lookupKey(own)) })
}
