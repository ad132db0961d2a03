package intake

import (
	"iter"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Rows streams the students' rows, including rejected rows. It may be called more than once. The same file and options
// always give the same rows in the same order. The caller may keep each Row.
func (f *File) Rows() iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		listed := newStudentIndex()
		joiner := lineJoiner{file: f, readers: map[*table]*rowReader{}}
		for i, t := range f.tables {
			listed.school = t.school
			reader := f.newRowReader(t)
			for row, err := range joiner.rows(reader) {
				if err != nil {
					yield(nil, err)
					return
				}
				// A leaver's number may be a new student's too.
				if listed.group = ""; row.Status == fitness.HasLeft {
					listed.group = "leavers"
				}
				if !reader.checkDuplicate(listed, row) {
					continue
				}
				if !row.Rejected() && !row.Disputed() {
					listed.add(row.Identity, i, row.Line)
				}
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

// checkDuplicate rejects or disputes a row whose student has an earlier row. It reports whether the row counts: a roster
// may repeat the students of a results sheet, and such a row is left out.
func (r *rowReader) checkDuplicate(listed *studentIndex, row *Row) (counts bool) {
	first, matched := listed.find(row.Identity)
	if matched == "" {
		return true
	}
	t, earlier := r.table, r.file.tables[first.table]
	sameSchool := earlier.school == t.school
	if sameSchool && !t.hasResults() && earlier.hasResults() {
		return false
	}
	problem := r.locate(t.column(matched), duplicateProblem(earlier.sheet, first.line, t.sheet))
	problem.nameFirstStudent(listed.nameAt(first), row.Identity, matched)
	if r.file.opts.KeepDisputed && sameSchool && !row.Rejected() && listed.dispute(row.Identity, matched) {
		row.duplicate = problem
	} else {
		row.addProblem(problem)
	}
	return true
}
