package intake

import (
	"cmp"
	"iter"
	"slices"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// lineJoiner reads the rows of one pass over the file, and joins the lines of each student.
type lineJoiner struct {
	file    *File
	readers map[*table]*rowReader
}

// rows streams the rows that begin in the reader's table.
func (j *lineJoiner) rows(reader *rowReader) iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		for rec, err := range j.file.spool.records(reader.table) {
			var row *Row
			if err == nil {
				row, err = j.read(reader, rec)
			}
			if (row != nil || err != nil) && !yield(row, err) {
				return
			}
		}
	}
}

// read returns the row that begins at a record. It returns nil if the record is a later line of an earlier row.
func (j *lineJoiner) read(reader *rowReader, rec record) (_ *Row, err error) {
	f, t := j.file, reader.table
	if !t.isJoined || (rec.otherSchool && f.severalSchools) {
		return reader.read(rec), nil
	}
	if f.lineIndex == nil {
		if f.lineIndex, err = f.indexLines(); err != nil {
			return nil, err
		}
	}
	ofTable := f.lineIndex.lines[f.lineIndex.first[t]:f.lineIndex.end[t]]
	i, _ := slices.BinarySearchFunc(ofTable, rec.offset, func(line indexedLine, offset int64) int { return cmp.Compare(line.offset, offset) })
	first := ofTable[i]
	if first.follows {
		return nil, nil
	}
	lines := []*Row{j.readerOf(t).read(rec)}
	reader.row = lines[0]
	for next := first.next; next != 0; next = f.lineIndex.lines[next].next {
		line := f.lineIndex.lines[next]
		if rec, err = f.spool.recordAt(f.tables[line.table], line.offset, line.size); err != nil {
			return nil, err
		}
		lines = append(lines, j.readerOf(f.tables[line.table]).read(rec))
	}
	if first.tooMany {
		lines[0].addProblem(newProblem("TOO_MANY_LINES", "limit", maxLinesOfStudent))
	}
	return joinLines(f.std, lines), nil
}

func (j *lineJoiner) readerOf(t *table) *rowReader {
	if j.readers[t] == nil {
		j.readers[t] = j.file.newRowReader(t)
	}
	return j.readers[t]
}

// joinLines returns one Row for a student's lines, located at the first. One rejected line rejects them all, because the
// line that is fixed and uploaded again may not be the best attempt.
func joinLines(std *fitness.Standard, lines []*Row) *Row {
	row := new(*lines[0])
	row.lines, row.Problems, row.Implied = lines, nil, nil
	var best []sourcedReading
	for _, line := range lines {
		row.Problems = append(row.Problems, line.Problems...)
		row.Implied = append(row.Implied, line.Implied...)
		row.joinStudent(line)
		for _, reading := range line.sources {
			if i := indexOfItem(best, reading.Item); i >= 0 {
				row.warnOfNamesake(best[i].line, line)
			}
			var conflict *sourcedReading
			if best, conflict = keepBest(std, best, reading); conflict != nil {
				p := newProblem("CONFLICTING_LINES", "other_row", conflict.line.Line, "other_value", conflict.excerpt())
				row.addProblemAt(line, reading.column.locate(p, reading.excerpt()))
			}
		}
	}
	row.setReadings(best)
	row.rejectDoubtfulZeros()
	for _, line := range lines {
		row.warnOfFailedAttempts(line)
	}
	return row
}

// joinStudent adds what a line says about the student, and rejects the row if an earlier line says something else.
func (r *Row) joinStudent(line *Row) {
	joinField(r, line, localNoField, func(row *Row) *string { return &row.LocalNo })
	joinField(r, line, nameField, func(row *Row) *string { return &row.Name })
	joinField(r, line, sexField, func(row *Row) *fitness.Sex { return &row.Sex })
	joinField(r, line, gradeField, func(row *Row) *fitness.Grade { return &row.Grade })
	joinField(r, line, classField, func(row *Row) *string { return &row.Class })
}

func joinField[T comparable](row, line *Row, f field, of func(*Row) *T) {
	var zero T
	switch joined, value := of(row), *of(line); {
	case *joined == zero:
		*joined = value
	case value != zero && value != *joined:
		source := row.lines[slices.IndexFunc(row.lines, func(earlier *Row) bool { return *of(earlier) != zero })]
		p := newProblem("CONFLICTING_LINES", "other_row", source.Line, "other_value", *joined)
		c := line.table.column(f)
		if f == gradeField {
			c = line.table.gradeColumn()
		}
		if c != nil {
			c.locate(p, problemValue(line.cells[c.keptIndex]))
		}
		row.addProblemAt(line, p)
	}
}

// warnOfNamesake warns if two lines give an item under a name alone, and their attempt numbers do not tell them apart.
func (r *Row) warnOfNamesake(earlier, line *Row) {
	const code = "SAME_NAME_JOINED"
	id, _ := line.asGiven()
	if id.Number() == "" && earlier.attemptCell() == line.attemptCell() && !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Code == code }) {
		r.addProblemAt(line, newWarning(code, "other_row", earlier.Line))
	}
}

func (r *Row) attemptCell() sheet.Cell {
	if c := r.table.column(attemptField); c != nil {
		return r.cells[c.keptIndex]
	}
	return sheet.Cell{}
}

// addProblemAt adds a problem that is located at one of the row's lines.
func (r *Row) addProblemAt(line *Row, p *Problem) {
	r.addProblem(p)
	added := &r.Problems[len(r.Problems)-1]
	added.Sheet, added.Row = line.Sheet, line.Line
}
