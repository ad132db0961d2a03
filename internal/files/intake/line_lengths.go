package intake

import (
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// lineStats describes the lengths, in fields, of a table's lines of delimited text. An extra or missing separator
// shifts values into other columns, where they may still be in range. Only the line's length reveals that mistake.
type lineStats struct {
	// headerLength is the length of the header line, or 0 if the columns come from Options.Columns.
	headerLength int
	// lengths counts the students' lines by length. endingInBlank does the same for lines whose last field is blank.
	lengths, endingInBlank map[int]int
	// overflowing counts the lines that have a result to the right of the last header.
	overflowing int
	// shortStreak is the current number of consecutive lines that end before the last header.
	shortStreak, longestShortStreak int
	// expected is the length of a correct line. decideLines sets it.
	expected int
}

// maxShortStreak is the most consecutive short lines that are treated as mistakes. A longer streak means that the
// program that wrote the file omits trailing blanks.
const maxShortStreak = 3

// observeLine adds a student's line to the statistics. It returns the line's length, and whether the line has a result
// to the right of the last header.
func (t *table) observeLine(row sheet.Row) (length int, overflows bool) {
	stats := &t.lines
	if row.Fields == 0 {
		return 0, false
	}
	if stats.lengths == nil {
		stats.lengths, stats.endingInBlank = map[int]int{}, map[int]int{}
	}
	length = row.Fields
	overflows = t.headerRow != 0 && slices.ContainsFunc(row.Cells[min(t.width, len(row.Cells)):], looksLikeResult)
	// Treat one extra field of words after the last result column as a note. If the values had shifted, the extra field
	// would contain a result.
	if t.headerRow != 0 && len(row.Cells) == t.width+1 && length == t.width+1 && length > stats.headerLength &&
		!overflows && t.columns[t.width-1].isResultColumn() {
		length = stats.headerLength
	}
	stats.lengths[length]++
	if row.Fields > len(row.Cells) {
		stats.endingInBlank[length]++
	}
	countIf(&stats.overflowing, overflows)
	if stats.shortStreak++; length >= t.width {
		stats.shortStreak = 0
	}
	stats.longestShortStreak = max(stats.longestShortStreak, stats.shortStreak)
	return length, overflows
}

func looksLikeResult(cell sheet.Cell) bool {
	text := valueText(cell)
	_, isMark := parseStatusMark(cell)
	return text != "" && (isMark || isNumeric(cell) || isDigit(rune(text[0])))
}

// decideLines sets the length of a correct line. If the most common length is the header's, or there is no header, it
// uses the most common length. Otherwise it uses the shortest, because programs add trailing separators to every line
// or to none.
func (t *table) decideLines() {
	stats := &t.lines
	if stats.lengths == nil {
		return
	}
	lengths := slices.Sorted(maps.Keys(stats.lengths))
	usual := slices.MaxFunc(lengths, func(a, b int) int { return stats.lengths[a] - stats.lengths[b] })
	if usual != stats.headerLength && stats.headerLength != 0 {
		usual = lengths[0]
	}
	stats.expected = max(usual, t.width)
}

// checkLine rejects a line whose length shows that its values have shifted. It warns if they only may have shifted.
func (r *rowReader) checkLine(rec record) {
	t, stats := r.table, &r.table.lines
	switch {
	// If most lines overflow, the values have not shifted: the last column has no header.
	case rec.length > stats.expected, rec.overflows && stats.overflowing*2 <= t.rows:
		r.addProblem(nil, newProblem("LINE_TOO_LONG"))
	case rec.length == 0, len(r.row.Readings) == 0:
	// A short line is a mistake only if the file's other lines keep their trailing blanks.
	case rec.length < stats.expected && stats.endingInBlank[stats.expected] > 0 && stats.lengths[stats.expected]*2 >= t.rows &&
		stats.longestShortStreak <= maxShortStreak:
		r.addProblem(nil, newProblem("LINE_TOO_SHORT"))
	case rec.length < t.width, stats.headerLength != 0 && rec.length > stats.headerLength && !rec.overflows:
		r.warnOnce(nil, "UNEVEN_LINES")
	}
}
