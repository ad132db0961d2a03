package intake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// maxSkippedRows is how many skipped rows a Sheet lists by number.
const maxSkippedRows = 50

// scanner makes the first pass over one sheet. It finds the tables, spools the students' rows and collects statistics
// about every column.
type scanner struct {
	file    *File
	summary Sheet
	tables  []*table
	// table is the current table. It is nil before the first header, and after a header with no student number column.
	table    *table
	unmapped unmappedRows
	// header collects the rows of the header that is being read. It is nil between headers.
	header []sheet.Row
	// lastSkipped is the most recent row that was neither a student nor a header.
	lastSkipped sheet.Row

	// caption applies to the current students. pendingCaption comes from the title rows since the last student.
	caption, pendingCaption caption
	seenStudent             bool
	titles                  itemTitles

	// unread describes the rows before the first table.
	unread unreadRows
	// headerlessRows counts the rows that look like students but are not in any table.
	headerlessRows, firstHeaderlessRow int
	struckRows                         rowList
	sideRosters                        []sideRoster
	problems                           []*Problem
	cells                              []sheet.Cell
}

func newScanner(f *File, name string) *scanner {
	s := &scanner{file: f, summary: Sheet{Name: name}, caption: sheetCaption(name)}
	if f.opts.Columns != nil {
		s.startTable(sheet.Row{}, f.namedColumns())
	}
	return s
}

func (f *File) namedColumns() []*column {
	columns := make([]*column, len(f.opts.Columns))
	for i, title := range f.opts.Columns {
		columns[i] = &column{parsedHeader: f.vocabulary.parseHeader(title), index: i, title: cmp.Or(excerpt(title), "-")}
	}
	return columns
}

func (s *scanner) addRow(row sheet.Row) error {
	vocab := s.file.vocabulary
	if s.tables == nil || s.unread.count == 0 {
		s.unread.observe(row, vocab)
	}
	if s.header != nil {
		if len(s.header) < maxHeaderRows && row.Number == s.header[len(s.header)-1].Number+1 && vocab.continuesHeader(s.header, row) {
			s.header = append(s.header, row)
			return nil
		}
		s.endHeader()
	}
	switch {
	case !s.table.isResultLine(row) && vocab.isHeader(row):
		if s.lastSkipped.Number == row.Number-1 && vocab.groupsColumns(s.lastSkipped) && !vocab.isItemTitle(s.lastSkipped, row) {
			s.header = append(s.header, s.lastSkipped)
		}
		s.header = append(s.header, row)
	case s.table != nil && s.table.isStudent(row), s.noteUnmapped(row):
		if s.table.isStruckRow(row) {
			s.struckRows.add(row.Number)
			return nil
		}
		return s.addStudent(row)
	case s.table == nil && looksLikeStudent(row):
		s.headerlessRows, s.firstHeaderlessRow = s.headerlessRows+1, cmp.Or(s.firstHeaderlessRow, row.Number)
	default:
		s.titles.addRow(row)
		// The label of a points row, such as 男生满分 (boys' maximum), says nothing about the students below it.
		if s.lastSkipped = row; !startsWithPointsLabel(row) {
			s.pendingCaption = rowCaption(row).withFallback(s.pendingCaption)
		}
		if s.summary.Skipped++; len(s.summary.SkippedRows) < maxSkippedRows {
			s.summary.SkippedRows = append(s.summary.SkippedRows, row.Number)
		}
	}
	return nil
}

// looksLikeStudent reports whether a row outside any table is probably a student, and not a note or part of a scoring
// table. The row needs a long student number, and either a sex or two other numbers.
func looksLikeStudent(row sheet.Row) bool {
	studentNumbers, otherEvidence := 0, 0
	for _, cell := range row.Cells {
		text := normalize(cell.Text)
		n, isNumber := plainNumber(cell)
		if _, isSex := parseSexWord(text); isSex {
			otherEvidence += 2
		} else if len(text) >= 5 && looksLikeStudentNumber(text) && cell.Kind != sheet.Time &&
			len(lookupKey(text)) == len(text) && (!isNumber || n >= 10000 || text[0] == '0') {
			studentNumbers++
		} else if isNumber {
			otherEvidence++
		}
	}
	return studentNumbers > 0 && otherEvidence >= 2
}

// endHeader starts a table for the collected header rows, unless they repeat the current table's header.
func (s *scanner) endHeader() {
	top, columns := s.header[0], s.file.vocabulary.parseColumns(s.header)
	for _, row := range s.header {
		top.Fields = max(top.Fields, row.Fields)
	}
	s.header = nil
	// Options.Columns replaces every header except an error workbook's, whose columns differ from the original file's.
	if s.file.opts.Columns != nil && !slices.ContainsFunc(columns, func(c *column) bool { return isReasonTitle(c.title) }) {
		return
	}
	if s.table == nil || !s.table.hasHeader(columns) {
		s.startTable(top, columns)
	}
}

// newTable returns the table under a header, with the mapping applied.
func (s *scanner) newTable(headerRow int, columns []*column) *table {
	key := headerKeyOf(headerRow, columns)
	t := newTable(s.summary.Name, headerRow, s.file.applyMapping(key, columns), s.file.opts.AllSchools, s.titles.namesItem(s.file.vocabulary, s.summary.Name))
	t.headerKey = key
	return t
}

func (s *scanner) startTable(header sheet.Row, columns []*column) {
	headerRow := header.Number
	t := s.newTable(headerRow, columns)
	s.file.columnCount += len(t.columns)
	s.unmapped.beginKnown(t)
	var above sheet.Row
	if s.lastSkipped.Number == headerRow-1 || s.lastSkipped.Number == headerRow {
		above = s.lastSkipped
	}
	t.watchRepeatedItems(s.file.awardedPoints, above)
	t.start, t.end, t.lines.headerLength = s.file.spool.size, s.file.spool.size, header.Fields
	t.sheetPosition = len(s.file.Sheets) + 1
	if t.column(nationalNoField, localNoField) != nil || (t.column(nameField) != nil && t.mayUseRoster(s.file.opts)) {
		s.table, s.tables = t, append(s.tables, t)
		return
	}
	// The table has no student numbers. If it has no names either, it is a summary or a scoring table, and is skipped
	// without a problem.
	s.table = nil
	if (t.column(nameField) != nil || headerRow == 0) && s.problems == nil {
		p := newProblem("NO_NUMBER_COLUMN")
		p.Row = headerRow
		p.Warning = headerRow != 0 && !t.hasResultHeader()
		s.problems = append(s.problems, p)
		s.summary.Tables = append(s.summary.Tables, t.describe())
	}
}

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
	s.cells, r.entry = r.cells, s.countEntry(row)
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
	if (c.isResultColumn() && status != 0) || (isSharedField && cell.Merge.Column == c.index) {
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

// finish decides how to read each of the sheet's tables, and returns the tables that are not rejected.
func (s *scanner) finish() []*table {
	if s.header != nil {
		s.endHeader()
	}
	s.summary.unmapped = s.unmapped.toReport()
	var readable []*table
	for _, t := range s.tables {
		if t.rows == 0 {
			continue
		}
		t.severalSchools = s.file.severalSchools
		problems := t.decide(s.file.opts)
		s.summary.Tables = append(s.summary.Tables, t.describe())
		if isSideRoster(t, problems) {
			s.sideRosters = append(s.sideRosters, sideRoster{t, len(s.file.Sheets), problems})
			s.summary.Rows += t.rows
			continue
		}
		s.problems = append(s.problems, problems...)
		if !slices.ContainsFunc(problems, isRejection) {
			readable = append(readable, t)
			s.summary.Rows += t.rows
		}
	}
	s.problems = append(s.problems, s.struckRows.warnings("STRUCK_ROWS")...)
	if s.headerlessRows > 0 && !slices.ContainsFunc(s.problems, func(p *Problem) bool { return p.Code == "NO_NUMBER_COLUMN" && !p.Warning }) {
		p := s.unread.problem(s.file.vocabulary)
		if readable != nil {
			p = newProblem("ROWS_WITHOUT_HEADER", "count", s.headerlessRows)
			p.Row = s.firstHeaderlessRow
		}
		s.problems = append(s.problems, p)
	}
	switch {
	case slices.ContainsFunc(readable, (*table).hasResults):
		s.summary.State = SheetRead
	case readable != nil || s.sideRosters != nil:
		s.summary.State = SheetRoster
	case slices.ContainsFunc(s.problems, isRejection):
		s.summary.State = SheetRejected
	default:
		s.summary.State = SheetNoStudents
	}
	return readable
}
