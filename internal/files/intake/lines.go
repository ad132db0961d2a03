package intake

import (
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// lineShapes is how long a table's lines of text are. A stray or missing separator shifts values into other
// columns, where they may well be in range, and only the line's length shows it.
type lineShapes struct {
	// header is the length of the header's line, or 0 where the options name the columns.
	header int
	// lengths counts the students' lines by length, and padded those among them that end in a blank.
	lengths, padded map[int]int
	// overflowing counts the lines with a result beyond the last header.
	overflowing int
	// shortRun counts the lines in a row, up to the latest, that stop before the last header.
	shortRun, longestShortRun int
	// expected is the length of a sound line.
	expected int
}

// maxSlipsInARow short lines can be mistakes. More are a program's way of leaving out blanks.
const maxSlipsInARow = 3

// observeLine counts a student's line. It returns the line's length, and whether a result lies beyond the last header.
func (t *table) observeLine(row sheet.Row) (length int, overflows bool) {
	l := &t.lines
	if row.Fields == 0 {
		return 0, false
	}
	if l.lengths == nil {
		l.lengths, l.padded = map[int]int{}, map[int]int{}
	}
	length = row.Fields
	overflows = t.headerRow != 0 && slices.ContainsFunc(row.Cells[min(t.width, len(row.Cells)):], looksLikeResult)
	// Words after the last result are a note, since a shift would have put that result there.
	if t.headerRow != 0 && len(row.Cells) == t.width+1 && length == t.width+1 && length > l.header && !overflows && t.columns[t.width-1].holdsResults() {
		length = l.header
	}
	l.lengths[length]++
	if row.Fields > len(row.Cells) {
		l.padded[length]++
	}
	count(&l.overflowing, overflows)
	if l.shortRun++; length >= t.width {
		l.shortRun = 0
	}
	l.longestShortRun = max(l.longestShortRun, l.shortRun)
	return length, overflows
}

func looksLikeResult(cell sheet.Cell) bool {
	text := valueText(cell)
	_, isMark := mark(cell)
	return text != "" && (isMark || isNumeric(cell) || isDigit(rune(text[0])))
}

// decideLines settles the length of a sound line. Programs add trailing separators to every line or to none,
// so the shortest line counts, unless most lines agree with the header.
func (t *table) decideLines() {
	l := &t.lines
	if l.lengths == nil {
		return
	}
	lengths := slices.Sorted(maps.Keys(l.lengths))
	usual := slices.MaxFunc(lengths, func(a, b int) int { return l.lengths[a] - l.lengths[b] })
	if usual != l.header && l.header != 0 {
		usual = lengths[0]
	}
	l.expected = max(usual, t.width)
}

// checkLine rejects a line that is out of step with the others, and says how one was read that only may be.
func (r *rowReader) checkLine(rec record) {
	t, l := r.table, &r.table.lines
	switch {
	// Where most lines overflow, the last column merely lacks a header.
	case rec.length > l.expected, rec.overflows && l.overflowing*2 <= t.rows:
		r.fault(nil, problem("LINE_TOO_LONG"))
	case rec.length == 0, len(r.row.Readings) == 0:
	case rec.length < l.expected && l.padded[l.expected] > 0 && l.lengths[l.expected]*2 >= t.rows && l.longestShortRun <= maxSlipsInARow:
		r.fault(nil, problem("LINE_TOO_SHORT"))
	case rec.length < t.width, l.header != 0 && rec.length > l.header && !rec.overflows:
		r.warnOnce(nil, "UNEVEN_LINES")
	}
}
