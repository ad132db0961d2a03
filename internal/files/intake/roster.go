package intake

import (
	"regexp"
	"slices"

	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Roster finds the student of a row that lacks a number, a sex or a grade. See Options.Roster.
type Roster interface {
	// Match must give the same answer every time. The row has only its place in the file and its school so far.
	Match(row *Row, q roster.Query) roster.Result
}

// RosterMatch is what the roster said about a row.
type RosterMatch struct {
	roster.Result
	// Given is what the row itself says.
	Given roster.Query
}

// NeedsRoster reports whether Rows may call Options.Roster.
func (f *File) NeedsRoster() bool {
	return slices.ContainsFunc(f.tables, func(t *table) bool { return t.usesRoster })
}

// mayUseRoster reports whether a roster may stand in for the table's missing columns. A list without results is not worth
// matching by name: it may well be a list of teachers. A column of students' statuses shows that it is not.
func (t *table) mayUseRoster(opts Options) bool {
	hasStatus := slices.ContainsFunc(t.columns, func(c *column) bool { return c.givesEnrolment() || (c.enrolment != nil && c.enrolment.isNamed) })
	return opts.Roster != nil && (t.hasResultHeader() || opts.IsRoster || hasStatus)
}

// hasGaps reports whether any row may lack a student number, a sex or a grade.
func (t *table) hasGaps(opts Options) bool {
	isFull := func(c *column) bool {
		return c != nil && !c.hasSeatNumbers && c.stats.filled-c.stats.placeholders == t.rows
	}
	sex, grade := t.column(sexField), t.gradeColumn()
	hasNumber := isFull(t.column(nationalNoField)) || isFull(t.column(localNoField))
	hasSex := isFull(sex) || opts.Sex != 0 || (sex == nil && t.caption.sex != 0)
	hasGrade := isFull(grade) || opts.Grade != 0 || t.gradesInClass == t.rows || (grade == nil && t.caption.grade != 0)
	return !hasNumber || !hasSex || !hasGrade
}

// namesStudent reports whether a row of a table without student numbers has a student's name, although it has no readable
// result. Taking 李亚男 (a name that ends in "male") for a title would give the rows below it a sex.
func (t *table) namesStudent(row sheet.Row) bool {
	name := t.column(nameField)
	if name == nil || t.column(nationalNoField, localNoField) != nil {
		return false
	}
	text := normalize(row.Cell(name.index).Text)
	title := parseCaption(text)
	if title.grade != 0 || title.class != "" || remarkRow.MatchString(text) || sexTitle.MatchString(text) {
		return false
	}
	return title.sex != 0 || slices.ContainsFunc(t.keptColumns, func(c *column) bool { return c != name && !c.isRemarks && normalize(row.Cell(c.index).Text) != "" })
}

var sexTitle = regexp.MustCompile(`(?i)^[男女]|[男女][生子组队]|\b(boys?|girls?|(fe)?males?|(wo)?men)\b`)

func isGap(p Problem) bool {
	return p.Code == "MISSING_NUMBER" || p.Code == "MISSING_SEX" || p.Code == "MISSING_GRADE"
}

// fillGaps completes the row's identity and placement from the roster, or says why it cannot. It must run before the
// results are read, because some columns depend on the sex and the grade.
func (r *rowReader) fillGaps() {
	row, t := r.row, r.table
	seats := t.column(localNoField)
	q := roster.Query{
		Identity: row.Identity, Grade: row.Grade, Class: row.Class, Sex: row.Sex,
		GradeFromClass: t.gradeColumn() == nil && r.file.opts.Grade == 0 && row.Grade == r.file.gradeOfClass(row.Class),
		SeatNumber:     seats != nil && seats.hasSeatNumbers && row.LocalNo != "",
	}
	var result roster.Result
	// A cell that could not be read may be the one that tells two students apart.
	if !row.unreadable {
		result = r.file.opts.Roster.Match(row, q)
	}
	if result.Outcome == roster.NotNeeded || (result.Outcome == 0 && q.Complete()) {
		return
	}
	if q.SeatNumber && result.Outcome != roster.ByNumber {
		row.LocalNo, q.LocalNo = "", ""
	}
	row.Roster = &RosterMatch{result, q}
	if result.Student != nil {
		r.completeRow(result)
		return
	}
	switch isUnknown := result.Outcome == roster.NotFound; {
	case isUnknown && q.Number() != "" && q.Name != "" && (q.Sex != 0 || q.Grade != 0):
		// This is probably a new student, and the row's problem already says what it lacks.
	case isUnknown && q.Identity == fitness.Identity{}:
		row.Problems = slices.DeleteFunc(row.Problems, func(p Problem) bool { return isGap(p) && p.Code != "MISSING_NUMBER" })
	case result.Outcome == 0:
		row.Problems = slices.DeleteFunc(row.Problems, isGap)
	default:
		row.Problems = slices.DeleteFunc(row.Problems, isGap)
		source := t.column(nameField)
		if q.NationalNo != "" {
			source = t.column(nationalNoField)
		} else if q.LocalNo != "" || result.Outcome == roster.OnlySeatNumber {
			source = seats
		}
		p := rosterProblem(q, result)
		p.SheetPosition = t.sheetPosition
		r.addProblem(source, p)
	}
}

func (r *rowReader) completeRow(result roster.Result) {
	row := r.row
	if result.SameIdentity {
		row.Identity = result.Student.Identity()
	}
	wasChecked := row.Grade != 0 && row.Sex != 0
	row.Grade, row.Class, row.Sex = result.Grade, result.Class, result.Sex
	row.Problems = slices.DeleteFunc(row.Problems, func(p Problem) bool {
		return p.Code == "MISSING_NUMBER" || (p.Code == "MISSING_SEX" && row.Sex != 0) || (p.Code == "MISSING_GRADE" && row.Grade != 0)
	})
	if !wasChecked {
		r.checkCovered()
	}
}
