package intake

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// maxLinesOfStudent limits how many lines are joined into one Row, and so how many are in memory together.
const maxLinesOfStudent = 200

// lineIndex links the lines of each student, in the tables whose lines are joined. It has about 30 bytes for each
// line. The lines themselves stay in the spool.
type lineIndex struct {
	// lines is in the order of the file's tables and rows.
	lines []indexedLine
	// first and end are the range of each table's entries in lines.
	first, end map[*table]int
}

type indexedLine struct {
	offset      int64
	size, table int32
	// next is the index of the student's next line, or 0 if there is none.
	next int32
	// follows is set for all but a student's first line. tooMany is set on a first line if the limit is exceeded.
	follows, tooMany bool
}

// decideJoins marks the tables in which a student may have several lines. Besides the tables of attempts, these are
// tables that divide the items between them, such as one sheet for each item.
func (f *File) decideJoins() {
	var sets []string
	owner, overlaps, hasLines := map[*fitness.Item]int{}, false, false
	for _, t := range f.tables {
		if t.isJoined = t.linesAreAttempts; t.isJoined {
			hasLines = true
			continue
		}
		items := t.items()
		if !t.hasResults() || overlaps {
			continue
		}
		set := itemCodes(items)
		if t.itemSet = slices.Index(sets, set); t.itemSet < 0 {
			t.itemSet, sets = len(sets), append(sets, set)
		}
		for _, item := range items {
			if earlier, listed := owner[item]; listed && earlier != t.itemSet {
				overlaps = true
			}
			owner[item] = t.itemSet
		}
	}
	if overlaps || (len(sets) < 2 && !hasLines) {
		return
	}
	for _, t := range f.tables {
		if t.hasResults() {
			t.isJoined, t.hasAttempts = true, true
		}
	}
}

// items returns the items of the table's result columns, in the standard's order.
func (t *table) items() (items []*fitness.Item) {
	for _, c := range t.keptColumns {
		if c.isResultColumn() {
			items = append(items, c.items...)
		}
	}
	slices.SortFunc(items, func(a, b *fitness.Item) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(items)
}

// studentKey is what identifies the student of a line.
type studentKey struct {
	school fitness.SchoolID
	fitness.Identity
	grade fitness.Grade
	sex   fitness.Sex
	class string
}

// keyOfStudent returns a line's main number, or else its name and placement. ok is false if it has no number or name.
func keyOfStudent(line *Row) (key studentKey, ok bool) {
	key.school = line.School
	switch {
	case line.NationalNo != "":
		key.NationalNo = line.NationalNo
	case line.LocalNo != "":
		key.LocalNo = line.LocalNo
	default:
		key.Name, key.grade, key.sex, key.class = line.Name, line.Grade, line.Sex, line.Class
	}
	return key, key.Identity != fitness.Identity{}
}

// indexLines reads the joined tables once, to link each student's lines.
func (f *File) indexLines() (*lineIndex, error) {
	type chain struct{ first, last, count int32 }
	index := &lineIndex{first: map[*table]int{}, end: map[*table]int{}}
	seeds, students := [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, map[[2]uint64]chain{}
	for i, t := range f.tables {
		if !t.isJoined {
			continue
		}
		index.first[t] = len(index.lines)
		reader := rowReader{file: f, table: t, warned: map[string]bool{}}
		for rec, err := range f.spool.records(t) {
			if err != nil {
				return nil, err
			}
			n := int32(len(index.lines))
			index.lines = append(index.lines, indexedLine{offset: rec.offset, size: int32(rec.size), table: int32(i)})
			key, ok := keyOfStudent(reader.read(rec))
			if !ok {
				continue
			}
			hash := [2]uint64{maphash.Comparable(seeds[0], key), maphash.Comparable(seeds[1], key)}
			switch c, listed := students[hash]; {
			case !listed:
				students[hash] = chain{n, n, 1}
			case c.count == maxLinesOfStudent:
				index.lines[c.first].tooMany, index.lines[n].tooMany = true, true
			case !index.repeatsItems(f, c.first, t):
				index.lines[c.last].next, index.lines[n].follows = n, true
				students[hash] = chain{c.first, n, c.count + 1}
			}
		}
		index.end[t] = len(index.lines)
	}
	return index, nil
}

// repeatsItems reports whether a line of t would repeat an earlier line's items with no sign of attempts. Such a line
// stays apart, and is rejected as a duplicate.
func (x *lineIndex) repeatsItems(f *File, first int32, t *table) bool {
	for i := first; !t.linesAreAttempts; i = x.lines[i].next {
		if earlier := f.tables[x.lines[i].table]; !earlier.linesAreAttempts && earlier.itemSet == t.itemSet {
			return true
		}
		if x.lines[i].next == 0 {
			break
		}
	}
	return false
}

// lineJoiner reads the rows of one pass over the file, and joins the lines of each student.
type lineJoiner struct {
	file    *File
	readers map[*table]*rowReader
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
		j.readers[t] = &rowReader{file: j.file, table: t, warned: map[string]bool{}}
	}
	return j.readers[t]
}

// joinLines returns one Row for a student's lines, located at the first. One rejected line rejects them all, because the
// line that is fixed and uploaded again may not be the best attempt.
func joinLines(std *fitness.Standard, lines []*Row) *Row {
	row := new(*lines[0])
	row.lines, row.Problems = lines, nil
	var best []sourcedReading
	for _, line := range lines {
		row.Problems = append(row.Problems, line.Problems...)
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
