package intake

import (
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
	// unreadable is set if a cell that describes the student could not be read.
	unreadable bool
	cells      []sheet.Cell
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

// Lines returns the lines that the row is joined from, or else the row itself. In a rejected row they may name different
// students.
func (r *Row) Lines() []*Row {
	if r.lines == nil {
		return []*Row{r}
	}
	return r.lines
}

// SheetPosition returns the position of the tab of the row's sheet, from 1.
func (r *Row) SheetPosition() int { return r.table.sheetPosition }
