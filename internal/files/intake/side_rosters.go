package intake

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/students"
)

// sideRoster is a table of students that has no results, and does not say their grade or their sex. It can enrol
// nobody, but that is no fault if the file has results in another table.
type sideRoster struct {
	table *table
	// sheet is the index of its sheet in File.Sheets.
	sheet int
	// problems reject the table if the file has no results.
	problems []*Problem
}

func isSideRoster(t *table, problems []*Problem) bool {
	return !t.hasResults() && slices.ContainsFunc(problems, isRejection) &&
		!slices.ContainsFunc(problems, func(p *Problem) bool { return isRejection(p) && p.Code != "NO_GRADE" && p.Code != "NO_SEX" })
}

// reportSideRosters warns of the students who are only on a side roster. If the file has no results, it rejects the
// side rosters instead.
func (f *File) reportSideRosters(ctx context.Context) error {
	if f.sideRosters == nil {
		return nil
	}
	if !slices.ContainsFunc(f.tables, (*table).hasResults) {
		f.rejectSideRosters()
		return nil
	}
	listed := newStudentIndex()
	// names has the students whom the results give only by name.
	names := map[string]bool{}
	for i, t := range f.tables {
		err := f.eachStudent(ctx, t, func(rec record, r *rowReader) {
			listed.add(r.row.Identity, i, rec.number)
			if r.lacksNumber() {
				names[students.NameKey(r.row.Name)] = true
			}
		})
		if err != nil {
			return err
		}
	}
	for _, roster := range f.sideRosters {
		var unlisted rowList
		err := f.eachStudent(ctx, roster.table, func(rec record, r *rowReader) {
			if _, matched := listed.find(r.row.Identity); matched == "" && (r.row.Name == "" || !names[students.NameKey(r.row.Name)]) {
				unlisted.add(rec.number)
			}
		})
		if err != nil {
			return err
		}
		f.addProblems(roster.table.sheet, unlisted.warnings("ONLY_ON_SIDE_ROSTER")...)
	}
	return nil
}

func (f *File) rejectSideRosters() {
	for _, roster := range f.sideRosters {
		f.addProblems(roster.table.sheet, roster.problems...)
		summary := &f.Sheets[roster.sheet]
		summary.Rows, f.Total = summary.Rows-roster.table.rows, f.Total-roster.table.rows
		if summary.Rows == 0 {
			summary.State = SheetRejected
		}
	}
}
