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

// scanner makes the first pass over one sheet: it finds the tables, spools their students and looks at every column.
type scanner struct {
	file   *File
	report Sheet
	tables []*table
	// table is where students now go. It is nil above the first header, and under one without student numbers.
	table *table
	// header collects the rows of a header until a row that is no part of it comes.
	header []sheet.Row
	// above is the last row that was neither a student nor a header.
	above sheet.Row

	caption, titles caption
	started         bool

	// stray counts the rows that look like students but stand in no table.
	stray, firstStray int
	problems          []*Problem
	cells             []sheet.Cell
}

func newScanner(f *File, name string) *scanner {
	s := &scanner{file: f, report: Sheet{Name: name}, caption: sheetCaption(name)}
	if f.opts.Columns != nil {
		s.open(sheet.Row{}, f.namedColumns())
	}
	return s
}

func (f *File) namedColumns() []*column {
	columns := make([]*column, len(f.opts.Columns))
	for i, title := range f.opts.Columns {
		columns[i] = &column{heading: f.words.heading(title), index: i, title: cmp.Or(quoted(title), "-")}
	}
	return columns
}

func (s *scanner) add(row sheet.Row) error {
	words := s.file.words
	if s.header != nil {
		if len(s.header) < maxHeaderRows && row.Number == s.header[len(s.header)-1].Number+1 && words.continuesHeader(s.header, row) {
			s.header = append(s.header, row)
			return nil
		}
		s.endHeader()
	}
	switch {
	case words.isHeader(row):
		if s.above.Number == row.Number-1 && words.groupsColumns(s.above) {
			s.header = append(s.header, s.above)
		}
		s.header = append(s.header, row)
	case s.table != nil && s.table.isStudent(row):
		return s.addStudent(row)
	case s.table == nil && looksLikeStudent(row):
		s.stray, s.firstStray = s.stray+1, cmp.Or(s.firstStray, row.Number)
	default:
		s.above, s.titles = row, rowCaption(row).over(s.titles)
		if s.report.Skipped++; len(s.report.SkippedRows) < maxSkippedRows {
			s.report.SkippedRows = append(s.report.SkippedRows, row.Number)
		}
	}
	return nil
}

// looksLikeStudent tells students without a header from notes and scoring tables: a long code, and numbers or a sex.
func looksLikeStudent(row sheet.Row) bool {
	codes, facts := 0, 0
	for _, cell := range row.Cells {
		text := fold(cell.Text)
		n, isNumber := bare(cell)
		if _, isSex := sexWord(text); isSex {
			facts += 2
		} else if len(text) >= 5 && isCode(text) && cell.Kind != sheet.Time && len(key(text)) == len(text) && (!isNumber || n >= 10000 || text[0] == '0') {
			codes++
		} else if isNumber {
			facts++
		}
	}
	return codes > 0 && facts >= 2
}

func (s *scanner) endHeader() {
	top, columns := s.header[0], s.file.words.columns(s.header)
	for _, row := range s.header {
		top.Fields = max(top.Fields, row.Fields)
	}
	s.header = nil
	// The option replaces any header but that of an error workbook, whose columns are not the original's.
	if s.file.opts.Columns != nil && !slices.ContainsFunc(columns, func(c *column) bool { return isReasonTitle(c.title) }) {
		return
	}
	if s.table == nil || !s.table.hasHeader(columns) {
		s.open(top, columns)
	}
}

func (s *scanner) open(header sheet.Row, columns []*column) {
	headerRow := header.Number
	s.file.columns += len(columns)
	t := newTable(s.report.Name, headerRow, columns)
	t.start, t.end, t.lines.header = s.file.spool.size, s.file.spool.size, header.Fields
	if t.column(nationalNo, localNo) != nil {
		s.table, s.tables = t, append(s.tables, t)
		return
	}
	// Without names it is a summary or a scoring table, and nothing is lost.
	s.table = nil
	if (t.column(studentName) != nil || headerRow == 0) && s.problems == nil {
		p := problem("NO_NUMBER_COLUMN")
		p.Row = headerRow
		p.Warning = headerRow != 0 && !slices.ContainsFunc(columns, (*column).holdsResults)
		s.problems = append(s.problems, p)
		s.report.Tables = append(s.report.Tables, t.describe())
	}
}

func (s *scanner) addStudent(row sheet.Row) error {
	t := s.table
	if s.started {
		s.caption = s.titles.over(s.caption)
	} else {
		s.caption = s.titles.besideSheet(s.caption)
	}
	s.titles, s.started = caption{}, true
	t.caption = t.caption.over(s.caption)

	for len(t.columns) < len(row.Cells) {
		t.columns = append(t.columns, &column{index: len(t.columns), ignored: ignoredUntitled})
		s.file.columns++
	}
	r := record{number: row.Number, caption: s.caption, cells: s.cells[:0]}
	r.length, r.overflows = t.observeLine(row)
	for _, c := range t.columns {
		cell := c.cellOf(row)
		c.observe(cell, row.Number)
		switch {
		case c.ignored != "":
		case c.field == schoolField:
			if c == t.column(schoolField) {
				r.otherSchool = s.isOtherSchool(row) && !c.weak
			}
		default:
			r.cells = append(r.cells, cell)
		}
		if t.caption.stage.after != 0 && !t.beyondStage {
			t.beyondStage = s.isBeyondStage(c, cell)
		}
		if c.holds(classField) && !t.gradeInClass && t.gradeColumn() == nil {
			t.gradeInClass = s.file.gradeOfClass(cell.Text) != 0
		}
	}
	s.cells = r.cells
	err := s.file.spool.write(r)
	t.rows, t.end = t.rows+1, s.file.spool.size
	s.file.spooled++
	return err
}

// isBeyondStage reports whether a cell shows that the table does not count its years from the start of its caption's stage.
func (s *scanner) isBeyondStage(c *column, cell sheet.Cell) bool {
	var grade fitness.Grade
	switch {
	case c.holds(classField):
		grade = s.file.gradeOfClass(cell.Text)
	case c.holds(gradeField, gradeNumber):
		var p *Problem
		if grade, p = c.grade(valueText(cell), 0); p != nil {
			return p.Code == "AMBIGUOUS_GRADE"
		}
	default:
		// Codes, and the grades that an error workbook spells out, need no caption.
		return c.holds(gradeCode) || s.table.isErrorWorkbook()
	}
	return int(grade) > s.table.caption.stage.years || strings.Contains(cell.Text, "小")
}

// cellOf returns the column's cell. A merged range speaks for every student in it only
// where they can have that in common: a class, or 免测 across a whole row, but not a number or a result.
func (c *column) cellOf(row sheet.Row) sheet.Cell {
	cell := row.Cell(c.index)
	if cell.Merge == nil {
		return cell
	}
	status, _ := mark(cell.Shown())
	if (c.holdsResults() && status != 0) || (cell.Merge.Column == c.index && c.holds(gradeCode, gradeNumber, gradeField, classField, sexField, schoolField)) {
		return cell.Shown()
	}
	return sheet.Cell{}
}

// isOtherSchool reports whether a row names a school, and none of its school columns names the one in the options.
func (s *scanner) isOtherSchool(row sheet.Row) bool {
	t := s.table
	var names []string
	for _, c := range t.columns {
		if c.holds(schoolField) {
			if name := key(label(c.cellOf(row))); name != "" {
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
	return s.file.opts.School != nil && !slices.ContainsFunc(s.file.opts.School, func(own string) bool { return slices.Contains(names, key(own)) })
}

// finish decides the sheet's tables, and returns those that can be read.
func (s *scanner) finish() []*table {
	if s.header != nil {
		s.endHeader()
	}
	var readable []*table
	for _, t := range s.tables {
		if t.rows == 0 {
			continue
		}
		t.severalSchools = s.file.severalSchools
		problems := t.decide(s.file.opts)
		s.problems = append(s.problems, problems...)
		s.report.Tables = append(s.report.Tables, t.describe())
		if !slices.ContainsFunc(problems, rejects) {
			readable = append(readable, t)
			s.report.Rows += t.rows
		}
	}
	if s.stray > 0 && !slices.ContainsFunc(s.problems, func(p *Problem) bool { return p.Code == "NO_NUMBER_COLUMN" && !p.Warning }) {
		p := problem("NO_HEADER")
		if readable != nil {
			p = problem("ROWS_WITHOUT_HEADER", "count", s.stray)
			p.Row = s.firstStray
		}
		s.problems = append(s.problems, p)
	}
	switch {
	case slices.ContainsFunc(readable, (*table).hasResults):
		s.report.State = SheetRead
	case readable != nil:
		s.report.State = SheetRoster
	case slices.ContainsFunc(s.problems, rejects):
		s.report.State = SheetRejected
	default:
		s.report.State = SheetNoStudents
	}
	return readable
}

func rejects(p *Problem) bool { return !p.Warning }

func (t *table) describe() Table {
	d := Table{HeaderRow: t.headerRow, Rows: t.rows}
	for _, c := range t.columns {
		if c.title != "" || c.seen.filled > 0 {
			d.Columns = append(d.Columns, c.describe())
		}
	}
	return d
}
