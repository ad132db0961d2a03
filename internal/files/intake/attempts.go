package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// attemptRole is a result column's part in choosing the best attempt.
type attemptRole uint8

const (
	// noAttempts is for an item that the table gives once. A foul there is an invalid value.
	noAttempts attemptRole = iota
	// oneAttempt is for a column that competes with the item's other attempts in the row.
	oneAttempt
	// rowResult is for a column that has the row's result, for an item that has attempts in other columns or lines.
	rowResult
)

// decideAttempts sets the role of each result column. linesAreAttempts says that a student may have an item in several
// lines.
func decideAttempts(columns []*column, linesAreAttempts bool) {
	for _, c := range columns {
		if !c.isResultColumn() {
			continue
		}
		var numbered, firsts, plain int
		for _, other := range columns {
			if other.isResultColumn() && (containsAll(other.items, c.items) || containsAll(c.items, other.items)) {
				countIf(&numbered, other.attempt > 0)
				countIf(&firsts, other.attempt == 1)
				countIf(&plain, other.attempt == 0)
			}
		}
		switch {
		// In 立定跳远 beside 立定跳远2, the plain column is the first attempt.
		case c.attempt > 0, c.attempt == 0 && numbered > 0 && firsts == 0 && plain == 1:
			c.attemptRole = oneAttempt
		case numbered > 0, c.attempt == bestAttempt, linesAreAttempts:
			c.attemptRole = rowResult
		}
	}
}

// isFoul reports whether a cell says that an attempt did not count. A cause may follow in brackets.
func isFoul(cell sheet.Cell) bool {
	if cell.Kind != sheet.Text || cell.Text == "" || isDigit(rune(cell.Text[0])) {
		return false
	}
	text := normalize(cell.Text)
	if text != "" && strings.Trim(text, "×✕✖✗✘╳❌") == "" {
		return true
	}
	word, _, _ := strings.Cut(text, "(")
	return aliases.Devices.Fouls[lookupKey(word)]
}

func isZero(cell sheet.Cell) bool {
	n, ok := plainNumber(cell)
	return ok && n == 0
}

// isFailedAttempt reports whether a cell has a foul, or the 0 that a device writes when it measured nothing. Zero is a
// real value of an item such as pull-ups.
func (c *column) isFailedAttempt(cell sheet.Cell) bool {
	return isFoul(cell) || ((isTimed(c.items[0]) || !c.items[0].InRange(0)) && isZero(cell))
}

// sourcedReading is a reading, with the line and the column that it came from.
type sourcedReading struct {
	fitness.Reading
	line   *Row
	column *column
	// bestBelowZero is set on a 0 that beat negative attempts, and is the best of them.
	bestBelowZero *sourcedReading
}

// failedAttempt is a foul or a device's 0, with the warning to give if the item has no other attempt.
type failedAttempt struct {
	item    *fitness.Item
	warning *Problem
}

// readAttempts sets the row's readings from columns that may have attempts.
func (r *rowReader) readAttempts(columns []*column) {
	row := r.row
	hasSexAndGrade := r.file.std.Covers(row.Sex, row.Grade)
	var best, stated, firsts, retakes []sourcedReading
	row.failed = nil
	for i, c := range columns {
		if !c.isResultColumn() || (i+1 < len(columns) && columns[i+1].minutesColumn == c) || r.skipFailedAttempt(c) {
			continue
		}
		reading, ok := r.readResult(c, hasSexAndGrade)
		found := sourcedReading{Reading: reading, line: row, column: c}
		switch earlier := indexOfItem(stated, reading.Item); {
		case !ok:
		case c.attemptRole == oneAttempt:
			if c.attempt == retakeAttempt {
				retakes = append(retakes, found)
			} else {
				firsts, _ = keepBest(r.file.std, firsts, found)
			}
			var conflict *sourcedReading
			if best, conflict = keepBest(r.file.std, best, found); conflict != nil {
				r.reportConflict(c, conflict.column)
			}
		case earlier < 0:
			stated = append(stated, found)
		case !stated[earlier].SameValue(reading):
			r.reportConflict(c, stated[earlier].column)
		}
	}
	for _, s := range stated {
		if i := indexOfItem(best, s.Item); i < 0 {
			best = append(best, s)
		} else if below := best[i].bestBelowZero; best[i].SameValue(s.Reading) || (below != nil && below.Reading == s.Reading) {
			best[i] = s
		} else {
			r.addProblem(s.column, newProblem("BEST_DIFFERS", "best", best[i].excerpt(), "other_column", sheet.ColumnName(best[i].column.index)))
		}
	}
	row.setReadings(best)
	row.markRetakes(retakes, firsts)
	if !r.table.isJoined {
		row.rejectDoubtfulZeros()
		row.warnOfFailedAttempts(row)
	}
}

// skipFailedAttempt reports whether the current row's cell in c is a failed attempt, and records it if so.
func (r *rowReader) skipFailedAttempt(c *column) bool {
	if c.attemptRole == noAttempts {
		return false
	}
	failed := c.isFailedAttempt(r.row.cells[c.keptIndex])
	if minutes := c.minutesColumn; minutes != nil {
		// In 4 minutes and 0 seconds, the 0 is a part of a time.
		failed = isFoul(r.row.cells[c.keptIndex]) || isFoul(r.row.cells[minutes.keptIndex])
	}
	if failed {
		r.recordFailedAttempt(c, c)
	}
	return failed
}

// recordFailedAttempt records that the attempt in column c failed. The cell that says so is in column source.
func (r *rowReader) recordFailedAttempt(c, source *column) {
	if item := r.chooseItem(c); item != nil && !r.isOtherSexItem(item) {
		r.row.failed = append(r.row.failed, failedAttempt{item, r.locate(source, newWarning("NO_VALID_ATTEMPT", "item", item.Code))})
	}
}

// warnOfFailedAttempts warns once of each item that failed in line, and for which the student has no value.
func (r *Row) warnOfFailedAttempts(line *Row) {
	for _, failed := range line.failed {
		measured := slices.ContainsFunc(r.Readings, func(reading fitness.Reading) bool {
			return reading.Item == failed.item.ID && reading.Status == fitness.Measured
		})
		warned := slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Code == failed.warning.Code && p.Params["item"] == failed.item.Code })
		if !measured && !warned && !r.Rejected() {
			r.addProblemAt(line, failed.warning)
		}
	}
}

func (r *Row) setReadings(found []sourcedReading) {
	r.sources, r.Readings = found, make([]fitness.Reading, len(found))
	for i := range found {
		r.Readings[i] = found[i].Reading
	}
}

// keepBest adds an attempt to the best readings so far. If it is another value of an item with no better direction,
// keepBest returns the earlier reading as a conflict.
func keepBest(std *fitness.Standard, best []sourcedReading, next sourcedReading) (_ []sourcedReading, conflict *sourcedReading) {
	i := indexOfItem(best, next.Item)
	switch item := std.Item(next.Item); {
	case i < 0:
		return append(best, next), nil
	case item.Beats(next.Reading, best[i].Reading):
		best[i], next = next, best[i]
	case next.SameValue(best[i].Reading):
		best[i].Excuse = best[i].Excuse.Or(next.Excuse)
	case !item.Beats(best[i].Reading, next.Reading):
		return best, &best[i]
	}
	best[i].noteBeaten(next)
	return best, nil
}

// noteBeaten keeps track of the best negative attempt that a 0 has beaten.
func (s *sourcedReading) noteBeaten(beaten sourcedReading) {
	if beaten.bestBelowZero != nil {
		beaten = *beaten.bestBelowZero
	}
	if s.Value == 0 && beaten.Value < 0 && (s.bestBelowZero == nil || beaten.Value > s.bestBelowZero.Value) {
		s.bestBelowZero = new(beaten)
	}
}

// rejectDoubtfulZeros rejects a row whose best attempt is a 0 above negative ones, because a device also writes 0 for an
// attempt that was not used.
func (r *Row) rejectDoubtfulZeros() {
	for _, s := range r.sources {
		if s.bestBelowZero != nil {
			r.addProblemAt(s.line, s.column.locate(newProblem("ZERO_OR_UNUSED", "other_value", s.bestBelowZero.excerpt()), s.excerpt()))
		}
	}
}

func indexOfItem(readings []sourcedReading, item fitness.ItemID) int {
	return slices.IndexFunc(readings, func(r sourcedReading) bool { return r.Item == item })
}

// excerpt returns the reading as its cell has it.
func (s sourcedReading) excerpt() string {
	return excerpt(problemValue(s.line.cells[s.column.keptIndex]))
}

// markRetakes marks each of the row's values that only a retake column has. firsts are the best of the other attempts.
func (r *Row) markRetakes(retakes, firsts []sourcedReading) {
	for _, retake := range retakes {
		i, j := indexOfItem(r.sources, retake.Item), indexOfItem(firsts, retake.Item)
		var first fitness.Reading
		if j >= 0 {
			first = firsts[j].Reading
		}
		// The test that follows a deferral is a first test, whatever its column is called.
		if i >= 0 && retake.Status == fitness.Measured && r.Readings[i].SameValue(retake.Reading) && !first.SameValue(retake.Reading) && !first.Status.Excused() {
			r.Readings[i] = retake.AsRetakeOf(first)
			r.sources[i].Reading = r.Readings[i]
		}
	}
}
