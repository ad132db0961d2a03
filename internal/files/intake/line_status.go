package intake

import (
	"slices"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// lineStatus is what a status column says about a line's values.
type lineStatus uint8

const (
	lineValid lineStatus = iota
	lineFoul
	lineMarked // absent, deferred or exempt
	lineNotTested
	lineUnknown
)

// maxAttemptNumber is the largest number in a column of attempt numbers. 次数 can also head a count of skips or sit-ups.
const maxAttemptNumber = 20

// statusColumn is a column that can say that a line's values do not count.
type statusColumn struct {
	*column
	// ifYes and ifNo are the meanings of "yes" and "no", under a header such as 是否犯规 (foul?).
	ifYes, ifNo lineStatus
	// first is the text of the first line. varies is set if another line differs.
	first  *string
	varies bool
}

// findStatusColumns finds the columns that say whether a line is valid. Remarks count too, for a word such as 犯规.
func (t *table) findStatusColumns() {
	words := &aliases.Devices
	for _, c := range t.columns {
		status := &statusColumn{column: c, ifYes: lineUnknown, ifNo: lineUnknown}
		switch title := c.plainTitle(); {
		case !c.isUnread():
			continue
		case words.IsFoul[title]:
			status.ifYes, status.ifNo = lineFoul, lineValid
		case words.IsValid[title]:
			status.ifYes, status.ifNo = lineValid, lineFoul
		case !words.Status[title] && !c.isRemarks:
			continue
		}
		t.readAs(statusField, c)
		t.statusColumns = append(t.statusColumns, status)
	}
}

func (s *statusColumn) parse(cell sheet.Cell) lineStatus {
	words, key := &aliases.Devices, lookupKey(cell.Text)
	mark, isMark := parseStatusMark(cell)
	switch {
	case s.ifYes != lineUnknown && words.Yes[key]:
		return s.ifYes
	case s.ifNo != lineUnknown && words.No[key]:
		return s.ifNo
	case isFoul(cell):
		return lineFoul
	case mark != 0:
		return lineMarked
	case key == "" && isMark, words.Valid[key]:
		return lineValid
	case isMark:
		return lineNotTested
	case !s.varies && isNumeric(cell):
		return lineValid // A device's code that every line has marks no line out.
	}
	return lineUnknown
}

// cellOfLine returns the cell to keep in a table whose lines are attempts. There, a student or an item may be merged
// down several lines. A remark is kept only if it is a status.
func (c *column) cellOfLine(row sheet.Row, cell sheet.Cell) sheet.Cell {
	if own := row.Cell(c.index); own.Merge != nil && own.Merge.Column == c.index && c.isField(nationalNoField, localNoField, nameField, itemField, unitField) {
		return own.Displayed()
	}
	if c.isRemarks {
		if status, _ := parseStatusMark(cell); status == 0 && !isFoul(cell) {
			return sheet.Cell{}
		}
	}
	return cell
}

func (t *table) observeAttemptAndStatus(cells []sheet.Cell) {
	for _, s := range t.statusColumns {
		if text := cells[s.keptIndex].Text; s.first == nil {
			s.first = new(text)
		} else if text != *s.first {
			s.varies = true
		}
	}
	if c := t.column(attemptField); c != nil && !isAttemptNumber(cells[c.keptIndex]) {
		t.hasBadAttemptNumber = true
	}
}

// isAttemptNumber reports whether a cell could number an attempt. Words, such as 第一次 or 补测, always could.
func isAttemptNumber(cell sheet.Cell) bool {
	n, isNumber := plainNumber(cell)
	return !isNumber || n <= maxAttemptNumber
}

// decideAttemptColumn reads a table of item columns as an ordinary one, if its attempt column is something else.
func (t *table) decideAttemptColumn() {
	if t.resultLines != nil || !t.hasBadAttemptNumber {
		return
	}
	for _, c := range t.keptColumns {
		if c.isField(attemptField, statusField) {
			c.field = ""
			c.classify()
		}
	}
	t.linesAreAttempts, t.statusColumns = false, nil
}

// checkAttemptNumber rejects a line whose attempt column has a count, because its value column may then have a score.
func (r *rowReader) checkAttemptNumber() {
	if c := r.table.column(attemptField); c != nil && !isAttemptNumber(r.row.cells[c.keptIndex]) {
		r.addProblem(c, newProblem("BAD_ATTEMPT", "limit", maxAttemptNumber))
	}
}

// status returns the first status of the row that is not lineValid, and its column.
func (r *Row) status() (lineStatus, *column) {
	for _, s := range r.table.statusColumns {
		if status := s.parse(r.cells[s.keptIndex]); status != lineValid {
			return status, s.column
		}
	}
	return lineValid, nil
}

// applyStatus reads a line whose status says that its values do not count. It reports whether the line is such a line.
func (r *rowReader) applyStatus(columns []*column) bool {
	row := r.row
	status, source := row.status()
	if status == lineValid {
		return false
	}
	// A status concerns the line's own item, and not a height that every line repeats.
	if item := row.lineItemOf(); item != nil {
		columns = item.columns
	}
	hasValue := slices.ContainsFunc(columns, func(c *column) bool {
		if !c.isResultColumn() {
			return false
		}
		_, isMark := parseStatusMark(row.cells[c.keptIndex])
		return !isMark && !isZero(row.cells[c.keptIndex])
	})
	var marks []sourcedReading
	row.failed = nil
	switch {
	case !slices.ContainsFunc(columns, (*column).isResultColumn):
	case status == lineUnknown:
		r.addProblem(source, newProblem("BAD_STATUS"))
	case hasValue && status != lineFoul:
		r.addProblem(source, newProblem("STATUS_WITH_VALUE"))
	case status != lineNotTested:
		marks = r.markResults(columns, status, source)
	}
	row.setReadings(marks)
	return true
}

// markResults applies a foul, an absence, a deferral or an exemption to the items of the given columns.
func (r *rowReader) markResults(columns []*column, status lineStatus, source *column) (marks []sourcedReading) {
	for _, c := range columns {
		if !c.isResultColumn() {
			continue
		}
		switch item := r.chooseItem(c); {
		case status == lineFoul:
			if r.table.resultLines != nil || isFilled(r.row.cells[c.keptIndex]) {
				r.recordFailedAttempt(c, source)
			}
		case item != nil && !r.isOtherSexItem(item) && indexOfItem(marks, item.ID) < 0:
			mark, cause, _ := parseMarkWithCause(r.row.cells[source.keptIndex])
			reading, p := markReading(mark, cause)
			reading.Item = item.ID
			r.addProblem(source, p)
			marks = append(marks, sourcedReading{Reading: reading, line: r.row, column: source})
		}
	}
	return marks
}
