package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/fitness"
)

var codeOfOutcome = map[roster.Outcome]string{
	roster.NotFound: "NOT_ON_ROSTER", roster.Contradicted: "ROSTER_DIFFERS", roster.StageFinished: "STAGE_FINISHED", roster.Shared: "NAME_SHARED",
	roster.NotConfirmed: "NAME_NOT_CONFIRMED", roster.BadPick: "PICK_NOT_CANDIDATE", roster.OnlySeatNumber: "ONLY_SEAT_NUMBER",
}

func rosterProblem(q roster.Query, result roster.Result) *Problem {
	listed := slices.Concat(result.Candidates, result.Others)
	var p *Problem
	switch code := codeOfOutcome[result.Outcome]; {
	case result.Outcome == roster.NotFound && q.Number() == "":
		p = newProblem("NAME_NOT_ON_ROSTER", "name", q.Name)
	case result.Candidates != nil:
		p = newProblem(code, "name", q.Name, "candidates", describeStudents(listed, false), "candidates_zh", describeStudents(listed, true))
		p.Option = "picks"
	case result.Outcome == roster.Contradicted:
		p = newProblem(code, "students", describeStudents(listed, false), "students_zh", describeStudents(listed, true))
	default:
		p = newProblem(code)
	}
	p.Candidates, p.Others = result.Candidates, result.Others
	return p
}

// describeStudents lists students for a message. Each number has the title of its column in the error workbook, so that a
// teacher knows where to type it.
func describeStudents(list []*roster.Student, chinese bool) string {
	f := Formatter{chinese: chinese}
	descriptions := make([]string, len(list))
	for i, s := range list {
		title := f.fieldTitle(nationalNoField)
		if s.NationalNo == "" {
			title = f.fieldTitle(localNoField)
		}
		parts := []string{s.Name, "", s.Class, ""}
		if s.Grade != 0 {
			parts[1], parts[3] = gradeLabel(s.Grade, chinese), f.sexLabel(s.Sex)
		}
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		descriptions[i] = fmt.Sprintf("%s %s (%s)", title, cmp.Or(s.NationalNo, s.LocalNo), strings.Join(parts, f.Localize("，", ", ")))
	}
	return strings.Join(descriptions, f.Localize("、", ", "))
}

func (f Formatter) sexLabel(sex fitness.Sex) string {
	return f.Localize(map[fitness.Sex]string{fitness.Male: "男", fitness.Female: "女"}[sex], sex.String())
}

// numberColumnsToAdd returns the columns in which a teacher can type a number that the roster could not find. Seat numbers
// need a column apart, or one long number among them would make them all student numbers.
func (t *table) numberColumnsToAdd() (columns []*column) {
	for _, f := range []field{nationalNoField, localNoField} {
		if c := t.column(f); c == nil || c.hasSeatNumbers {
			columns = append(columns, &column{parsedHeader: parsedHeader{field: f}, keptIndex: -1})
		}
	}
	return columns
}

// asGiven returns what the row itself says. What the roster added may be another student's, if a number is mistyped. Only
// a picked student's numbers are included, because the pick does not apply to the error workbook.
func (r *Row) asGiven() (fitness.Identity, fitness.Placement) {
	if r.Roster == nil {
		return r.Identity, r.Placement
	}
	given := r.Roster.Given
	if r.Roster.Outcome == roster.ByPick {
		given.Identity = r.Identity
	}
	return given.Identity, fitness.Placement{Grade: given.Grade, Class: given.Class, Sex: given.Sex}
}
