package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// table is the students' rows under one header. A repeat of the same header continues the table.
type table struct {
	sheet string
	// sheetPosition is the position of the sheet's tab, from 1.
	sheetPosition int
	headerRow     int
	headerKey     string
	first         firstRows
	columns       []*column
	// keptColumns are the columns whose cells are spooled. All other cells are discarded in the first pass.
	keptColumns []*column
	// start and end are the offsets of the table's records in the spool.
	start, end int64
	rows       int
	// width counts the header's columns.
	width int
	lines lineStats
	tableAttempts
	hasExcuseColumns bool

	hiddenColumns sheet.HiddenColumns
	// hiddenRows counts the hidden rows. replacedRows has the numbers of those that are left out, in order.
	hiddenRows   int
	replacedRows []int

	// caption combines the captions of the table's rows.
	caption caption
	// entryYears counts the rows of each year of entry. See scanner.countEntry.
	entryYears map[uint16]int
	// gradesInClass counts the class names that include a grade, until a grade column has a grade.
	gradesInClass int
	// usesRoster is set if some rows may need Options.Roster.
	usesRoster bool
	// hasGradeBeyondStage is set if any grade in the table cannot be a year within the caption's stage.
	hasGradeBeyondStage bool
	// severalSchools is set if this sheet and the sheets before it name more than one school.
	severalSchools bool
	// school is the school of all the table's rows, once splitBySchool has run.
	school *School
}

func newTable(sheetName string, headerRow int, columns []*column, keepSchools, hasItemTitle bool) *table {
	t := &table{sheet: sheetName, headerRow: headerRow, columns: columns, width: len(columns)}
	for _, c := range columns {
		c.classify()
	}
	pairNameColumns(columns)
	t.findResultLines(hasItemTitle)
	t.findExcuseColumns()
	for _, c := range columns {
		outranked := c.weak && slices.ContainsFunc(columns, func(other *column) bool { return other.isField(c.field) && !other.weak })
		if c.ignoreReason == "" && outranked {
			c.ignoreReason = ignoredUnneeded
		}
		if c.ignoreReason == "" && (c.field != schoolField || keepSchools) {
			c.keptIndex = len(t.keptColumns)
			t.keptColumns = append(t.keptColumns, c)
		}
	}
	return t
}

// column returns the first column that is read as one of the given fields, or nil.
func (t *table) column(fields ...field) *column {
	for _, c := range t.columns {
		if c.isField(fields...) {
			return c
		}
	}
	return nil
}

func (t *table) gradeColumn() *column { return t.column(gradeCodeField, gradeNumberField, gradeField) }

// isErrorWorkbook reports whether the table comes from an error workbook. Its rows were all rejected once, so
// statistics about its columns are misleading.
func (t *table) isErrorWorkbook() bool { return isReasonTitle(t.columns[0].title) }

func (t *table) hasHeader(columns []*column) bool {
	return len(columns) <= len(t.columns) &&
		slices.EqualFunc(t.columns[:len(columns)], columns, func(a, b *column) bool { return a.title == b.title }) &&
		!slices.ContainsFunc(t.columns[len(columns):], func(c *column) bool { return c.title != "" })
}

// hasResultHeader reports whether the header has a column for results, filled or not.
func (t *table) hasResultHeader() bool {
	return t.resultLines != nil || slices.ContainsFunc(t.columns, (*column).isResultColumn)
}

func (t *table) hasResults() bool {
	return slices.ContainsFunc(t.columns, func(c *column) bool { return (c.isResultColumn() || c.isField(valueField)) && c.stats.filled > 0 }) ||
		t.statusColumns != nil || t.column(remarkField) != nil
}

// isStudent reports whether a row is a student's row, valid or not. Other rows are titles, footers, summaries, examples
// and unused lines of a form.
func (t *table) isStudent(row sheet.Row) bool {
	if aliases.Examples[lookupKey(row.Cell(0).Text)] && !t.columns[0].isField(nameField, classField) || t.isFilledDown(row) {
		return false
	}
	var hasNumber, hasName, hasSex, hasGrade bool
	var filled, values int
	for _, c := range t.keptColumns {
		cell := row.Cell(c.index)
		text := normalize(cell.Text)
		switch {
		case text == "":
		case c.isField(nationalNoField, localNoField):
			if looksLikeStudentNumber(text) && cell.Kind != sheet.Time && (len(text) > 10 || !dateText.MatchString(text)) {
				if !allDigits(text) || len(text) > 4 {
					return true
				}
				hasNumber = true
			}
			hasName = true
		case c.isField(nameField):
			hasName = true
		case c.isField(sexField):
			_, hasSex = parseSexWord(text)
		case c.isField(gradeCodeField, gradeNumberField, gradeField):
			grade, _ := c.parseGrade(text, 0)
			hasGrade = grade != 0
		case c.isResultColumn(), c.isField(valueField):
			if status, isMark := parseStatusMark(cell); !isMark || status != 0 {
				filled++
				countIf(&values, isMark || (cell.Format != sheet.Date && !dateText.MatchString(text) && (isNumeric(cell) || isDigit(rune(text[0])))))
			}
		}
	}
	switch {
	case hasSex && hasNumber:
		return true
	case t.isSummary(row, hasSex), !hasNumber && t.isPointsRow(row):
		return false
	}
	return hasNumber || (hasName && (hasSex || hasGrade || t.namesStudent(row))) || (values > 0 && (hasSex || values*2 > filled))
}

// isSummary reports whether a row has a word such as 平均 (average), or a label such as "制表人:" (prepared by), before
// its first result.
func (t *table) isSummary(row sheet.Row, hasSex bool) bool {
	for i, cell := range row.Cells {
		if i < len(t.columns) && t.columns[i].isResultColumn() && isNumeric(cell) {
			break
		}
		text := normalize(cell.Text)
		if aliases.Summaries[lookupKey(text)] || (!hasSex && (strings.HasSuffix(text, ":") || aliases.Summaries.occursIn(text))) {
			return true
		}
	}
	return false
}
