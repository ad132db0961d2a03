package intake

import (
	"iter"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Row is one student's row.
type Row struct {
	// Enrolment has no region, and a school only with Options.AllSchools. In a rejected row it is incomplete, and must not be stored.
	fitness.Enrolment
	Sheet string
	// Line is the row's number, as a spreadsheet program shows it.
	Line int
	// Problems has the row's rejections and warnings.
	Problems []Problem
	// Roster is set if the row has gaps that Options.Roster could have filled.
	Roster *RosterMatch

	table *table
	cells []sheet.Cell
	// lines has the student's lines, if the row is joined from them.
	lines []*Row
	// sources and failed are set only in a table with attempts. sources has an entry for each reading.
	sources []sourcedReading
	failed  []failedAttempt
	// duplicate is the problem that a disputed row gets if the caller cannot tell which of the two rows is right.
	duplicate *Problem
}

// Disputed reports whether an earlier row gives this row's number to another name. See Options.KeepDisputed.
func (r *Row) Disputed() bool { return r.duplicate != nil }

// RejectDuplicate rejects a disputed row in favour of the earlier row.
func (r *Row) RejectDuplicate() { r.addProblem(r.duplicate) }

// Rejected reports whether the row has a problem that is not a warning.
func (r *Row) Rejected() bool {
	return slices.ContainsFunc(r.Problems, func(p Problem) bool { return !p.Warning })
}

// Reject adds a problem that only the caller can detect, such as a student who belongs to another school.
func (r *Row) Reject(code, message string, params map[string]string) {
	p := newProblem(code)
	p.Message = message
	maps.Copy(p.Params, params)
	r.addProblem(p)
}

func (r *Row) addProblem(p *Problem) {
	p.Sheet, p.Row, p.Student = r.Sheet, r.Line, r.Identity
	r.Problems = append(r.Problems, *p)
}

// nameStudentInProblems updates the problems that were found before the row's identity was complete.
func (r *Row) nameStudentInProblems() {
	for i := range r.Problems {
		r.Problems[i].Student = r.Identity
	}
}

// SheetPosition returns the position of the tab of the row's sheet, from 1.
func (r *Row) SheetPosition() int { return r.table.sheetPosition }

// Rows streams the students' rows, including rejected rows. It may be called more than once. The same file and options
// always give the same rows in the same order. The caller may keep each Row.
func (f *File) Rows() iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		listed := newStudentIndex()
		joiner := lineJoiner{file: f, readers: map[*table]*rowReader{}}
		for i, t := range f.tables {
			listed.school = t.school
			reader := rowReader{file: f, table: t, warned: map[string]bool{}}
			for row, err := range joiner.rows(&reader) {
				if err != nil {
					yield(nil, err)
					return
				}
				if first, field := listed.find(row.Identity); field != "" {
					earlier := f.tables[first.table]
					if !t.hasResults() && earlier.hasResults() && earlier.school == t.school {
						continue // A roster may repeat the students of a results sheet. That is not a duplicate.
					}
					problem := reader.locate(t.column(field), duplicateProblem(earlier.sheet, first.line, t.sheet))
					problem.nameFirstStudent(listed.nameAt(first), row.Identity, field)
					if f.opts.KeepDisputed && earlier.school == t.school && !row.Rejected() && listed.dispute(row.Identity, field) {
						row.duplicate = problem
					} else {
						row.addProblem(problem)
					}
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
