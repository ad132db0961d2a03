package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// A status often stands in a column of remarks, whose text must not be stored. So the first pass keeps only what each cell
// means, and the column stays among the ignored ones.

const enrolmentField field = "enrolment_status"

// unclearStatus is a cell that may say that the student has left, but not in known words.
const unclearStatus fitness.EnrolmentStatus = 255

// enrolmentWords are the headers and the words of a column that says who has left or repeats a year.
type enrolmentWords struct {
	Headers, Left, Repeats, Attends, Normal, Doubtful wordSet
}

// enrolmentColumn is a column that may have a status.
type enrolmentColumn struct {
	// isNamed is set if the header says that the column has nothing else.
	isNamed bool
	// found counts the cells that have a status.
	found int
}

func (t *table) findEnrolmentColumns() {
	for _, c := range t.columns {
		title := titleKey(simplify(c.title))
		if isNamed := aliases.Enrolment.Headers[title]; !c.isMapped() && (isNamed || c.isRemarks || aliases.Devices.Status[title]) {
			c.enrolment = &enrolmentColumn{isNamed: isNamed}
		}
	}
}

func (c *column) givesEnrolment() bool { return c.enrolment != nil && c.enrolment.found > 0 }

func (t *table) givesEnrolment() bool {
	return slices.ContainsFunc(t.columns, (*column).givesEnrolment)
}

// observeEnrolment returns a row's status. Leaving outranks repeating, because a register may lag behind the remarks.
func (t *table) observeEnrolment(row sheet.Row) (status fitness.EnrolmentStatus) {
	isUnclear := false
	for _, c := range t.columns {
		if c.enrolment == nil {
			continue
		}
		switch found := c.enrolment.parse(row.Cell(c.index).Displayed()); {
		case found == 0 || row.Cell(c.index).Struck:
		case found == unclearStatus:
			isUnclear = true
		default:
			status = max(status, found)
			c.enrolment.found++
		}
	}
	if isUnclear && status <= fitness.Attends {
		return unclearStatus
	}
	return status
}

func (c *enrolmentColumn) parse(cell sheet.Cell) fitness.EnrolmentStatus {
	if cell.Text == "" {
		return 0
	}
	words := &aliases.Enrolment
	switch key := strings.TrimPrefix(titleKey(cell.Text), "已"); {
	case words.Left[key]:
		return fitness.HasLeft
	case words.Repeats[key]:
		return fitness.Repeats
	case words.Attends[key], c.isNamed && words.Normal[key]:
		return fitness.Attends
	case c.isNamed && key != "" && !aliases.NotTested[key], words.Doubtful.occursIn(cell.Text):
		return unclearStatus
	}
	return 0
}

// readEnrolment sets the row's status. A row with results is not a leaver's, because the results would be lost.
func (r *rowReader) readEnrolment(status fitness.EnrolmentStatus) {
	hasValue := func(c *column) bool {
		cell := r.row.cells[c.keptIndex]
		_, isMark := parseStatusMark(cell)
		return c.isResultColumn() && !isMark && !isZero(cell)
	}
	switch {
	case status == unclearStatus:
		r.addProblem(nil, newWarning("STATUS_UNCLEAR"))
	case status == fitness.HasLeft && (r.table.isJoined || slices.ContainsFunc(r.table.keptColumns, hasValue)):
		r.addProblem(nil, newWarning("LEAVER_ROW_HAS_RESULTS"))
	default:
		r.row.Status = status
	}
}

// readLeaver reads the rest of a leaver's row. It only has to identify a student, so it needs no placement, and no number
// if it has a name.
func (r *rowReader) readLeaver(fromCaption caption) {
	row := r.row
	problems := slices.DeleteFunc(row.Problems, func(p Problem) bool { return p.Code == "MISSING_NUMBER" && row.Name != "" })
	row.Problems = nil
	r.readPlacement(fromCaption)
	row.Problems = problems
	row.nameStudentInProblems()
}

// enrolmentLabel returns the word for a status in an error workbook.
func (f Formatter) enrolmentLabel(status fitness.EnrolmentStatus) string {
	return [...]string{"", f.Localize("在读", "enrolled"), f.Localize("留级", "repeats"), f.Localize("离校", "left")}[status]
}

// MayChangeRoster reports whether any row may have a status or a local number.
func (f *File) MayChangeRoster() bool {
	return slices.ContainsFunc(f.tables, func(t *table) bool { return t.givesEnrolment() || t.column(localNoField) != nil })
}

// Claim returns what the row itself says about its student.
func (r *Row) Claim() roster.Claim {
	claim := roster.Claim{Status: r.Status, Rejected: r.Rejected(), Unreadable: r.unreadable}
	if r.Roster == nil {
		claim.Query = roster.Query{Identity: r.Identity, Grade: r.Grade, Class: r.Class, Sex: r.Sex}
		return claim
	}
	if claim.Query = r.Roster.Given; claim.Number() == "" && r.Roster.Student != nil {
		claim.Student = r.Roster.Student.ID
	}
	return claim
}

// AddPlanProblem adds a problem that a roster.Plan found. A refusal replaces what the roster said about the row's number.
func (r *Row) AddPlanProblem(code string) {
	p := newProblem(code)
	if p.Warning = code == roster.NumberNotGiven || code == roster.MaybeRenumbered; !p.Warning {
		r.Problems = slices.DeleteFunc(r.Problems, func(p Problem) bool { return p.Code == "NOT_ON_ROSTER" || p.Code == "ROSTER_DIFFERS" })
	}
	if c := r.table.column(localNoField); c != nil && r.cells != nil {
		c.locate(p, problemValue(r.cells[c.keptIndex]))
	}
	r.addProblem(p)
}
