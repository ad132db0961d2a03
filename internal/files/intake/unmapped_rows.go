package intake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// unmappedTable is a run of rows that look like data and are not read, because their header is missing, unknown, or names
// no student. The summary shows it, so that the caller can map its columns.
type unmappedTable struct {
	table *table
	// header is set if the header is a guess, which only a mapping can make into a table.
	header  sheet.Row
	guessed bool
	// caption is the scanner's pending caption from before the guessed header.
	caption caption
	rows    int
	first   firstRows
	// isReported is set if the table is shown even when the rest of the file can be read.
	isReported  bool
	firstSchool string
}

// unmappedRows follows the rows of a sheet that are neither a known header nor a student.
type unmappedRows struct {
	current, largest *unmappedTable
	// header is the last row since the current table that could be a header, and caption is from before it.
	header  sheet.Row
	caption caption
	// endedTable is set once a guessed header has ended a mapped table.
	endedTable bool
}

// beginKnown starts the rows under a header that was recognized.
func (u *unmappedRows) beginKnown(t *table) {
	u.current, u.header = &unmappedTable{table: t}, sheet.Row{}
}

// noteUnmapped records a row that is neither a known header nor a student of the current table. It reports whether the
// row is the first student of a table that the mapping makes readable, which is then the current table.
func (s *scanner) noteUnmapped(row sheet.Row) (startedTable bool) {
	u := &s.unmapped
	isReading := s.table != nil && s.table.rows > 0
	if isReading && (u.current == nil || !u.current.guessed) {
		return false
	}
	filled, isData := shapeOf(row)
	switch {
	case filled < 2:
		return false
	case !isData && (u.current == nil || u.current.guessed):
		s.noteGuessedHeader(row, filled)
		return false
	case isReading:
		return false
	}
	if u.current == nil {
		var columns []*column
		if u.header.Number != 0 {
			columns = s.file.vocabulary.parseColumns([]sheet.Row{u.header})
		}
		u.current = &unmappedTable{table: s.newTable(u.header.Number, columns), header: u.header, guessed: true, caption: u.caption}
	}
	if current := u.current; current.guessed && current.isMappedStudent(row) && s.startGuessedTable(current) {
		return true
	}
	if u.endedTable && u.current.guessed && !looksLikeStudent(row) {
		// The scanner counts only rows with a long student number, and these rows must not be lost without a problem.
		s.headerlessRows, s.firstHeaderlessRow, u.current.isReported = s.headerlessRows+1, cmp.Or(s.firstHeaderlessRow, row.Number), true
	}
	if u.current.add(row, s.file.opts.School); u.largest == nil || u.current.rows > u.largest.rows {
		u.largest = u.current
	}
	return false
}

// noteGuessedHeader ends the current run of rows at a row of text that is wide enough to be another header.
func (s *scanner) noteGuessedHeader(row sheet.Row, filled int) {
	u := &s.unmapped
	if current := u.current; current != nil {
		isRepeat := headerKeyOf(row.Number, s.file.vocabulary.parseColumns([]sheet.Row{row})) == current.table.headerKey
		if isRepeat || filled*2 <= len(current.table.columns) {
			return
		}
		u.endedTable = u.endedTable || s.table != nil
		s.table, u.header = nil, sheet.Row{}
	}
	// Of two rows of text, the wider is the header. The other is a title, or a row of units.
	if before, _ := shapeOf(u.header); filled >= before {
		u.current, u.header, u.caption = nil, row, s.pendingCaption
	}
}

// shapeOf counts a row's filled cells, and reports whether one of them has a value that no header would have. A line of
// a form, such as "日期: 2024-10-20", counts as empty.
func shapeOf(row sheet.Row) (filled int, isData bool) {
	for _, cell := range row.Cells {
		text := normalize(cell.Text)
		if text == "" {
			continue
		}
		if strings.HasSuffix(text, ":") {
			return 0, false
		}
		if filled++; !isData {
			_, isSex := parseSexWord(text)
			status, _ := parseStatusMark(cell)
			isTime := isDigit(rune(text[0])) && strings.ContainsAny(text, `':"`)
			isData = isNumeric(cell) || isTime || (isSex && len(text) > 1) || status != 0 || countDigits(text) > max(4, len(text)/2)
		}
	}
	return filled, isData
}

func countDigits(text string) (n int) {
	for _, r := range text {
		countIf(&n, isDigit(r))
	}
	return n
}

// isMappedStudent reports whether the table has a mapping, and the row is a student's under it.
func (u *unmappedTable) isMappedStudent(row sheet.Row) bool {
	t := u.table
	return slices.ContainsFunc(t.columns, (*column).isMapped) && t.column(nationalNoField, localNoField, nameField) != nil && t.isStudent(row)
}

// startGuessedTable makes a guessed table the current one, and reports whether its rows can be read.
func (s *scanner) startGuessedTable(guess *unmappedTable) bool {
	var columns []*column
	if guess.header.Number != 0 {
		columns = s.file.vocabulary.parseColumns([]sheet.Row{guess.header})
		// The header was counted as a title.
		s.pendingCaption, s.summary.Skipped = guess.caption, s.summary.Skipped-1
		s.summary.SkippedRows = slices.DeleteFunc(s.summary.SkippedRows, func(n int) bool { return n == guess.header.Number })
	}
	if s.unmapped.largest == guess {
		s.unmapped.largest = nil
	}
	s.startTable(guess.header, columns)
	s.unmapped.current.guessed = s.table != nil
	return s.table != nil
}

func (u *unmappedTable) add(row sheet.Row, ownSchool []string) {
	t := u.table
	isOtherSchool := false
	if c := t.column(schoolField); c != nil && !c.weak && ownSchool != nil {
		if name := lookupKey(displayText(c.cellOf(row))); name != "" {
			u.firstSchool = cmp.Or(u.firstSchool, name)
			t.severalSchools = t.severalSchools || name != u.firstSchool
			isOtherSchool = !slices.ContainsFunc(ownSchool, func(own string) bool { return lookupKey(own) == name })
		}
	}
	u.rows, u.isReported = u.rows+1, u.isReported || (u.guessed && looksLikeStudent(row))
	u.first.add(row, isOtherSchool)
}

// describe summarises the table, with an untitled column for each cell of its first rows that has no header.
func (u *unmappedTable) describe() Table {
	t := u.table
	t.first = u.first
	for _, row := range slices.Concat(t.first.own, t.first.otherSchool) {
		for i, text := range row.Cells {
			if i == len(t.columns) {
				t.columns = append(t.columns, &column{index: i, ignoreReason: ignoredUntitled})
			}
			countIf(&t.columns[i].stats.filled, text != "")
		}
	}
	d := t.describe()
	d.Rows = u.rows
	return d
}

// toReport returns the unmapped table that the sheet's summary may show, or nil.
func (u *unmappedRows) toReport() *unmappedTable {
	if u.largest == nil || u.largest.table.rows > 0 {
		return nil
	}
	return u.largest
}
