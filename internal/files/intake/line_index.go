package intake

import (
	"cmp"
	"hash/maphash"
	"slices"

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
		reader := f.newRowReader(t)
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
