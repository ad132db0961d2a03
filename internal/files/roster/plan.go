package roster

import (
	"cmp"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/fitness/classname"
	"github.com/fitledger/fitledger/internal/students"
)

// Claim is what one row of a file says about its student.
type Claim struct {
	Query
	Status fitness.EnrolmentStatus
	// Student is set if the row's student is known already, by a pick or a merged record's number for example.
	Student fitness.StudentID
	// OtherSchool is set if the row has the national number of another school's student.
	OtherSchool bool
	// Rejected is set if the row has any fault. Unreadable is set too if Query may be wrong.
	Rejected, Unreadable bool
}

// PlanOptions are the upload's options, and what the campaign allows.
type PlanOptions struct {
	Date                             fitness.Date
	Renumber, WholeRoster, Overwrite bool
	// PastYear is set if the school has a roster in a later academic year. The file then changes no number.
	PastYear bool
}

// Plan is what a file means for a school's roster, where that depends on all its rows together: who has left, who
// repeats a year, and whose local number changes. docs/teachers/new-year.md has the rules.
type Plan struct {
	// Rows has a Decision for some of the claims, by index.
	Rows map[int]Decision
	// Moves must be made together, before any row is matched by its number.
	Moves []Move
	// Missing are the students whom a whole roster leaves out. Staying are those left out who have results.
	Missing, Staying []*Member
	// PartialClasses counts the classes of which a whole roster lists too few to say that the others have left.
	PartialClasses int
	// NeedRenumber counts the rows that seem to renumber a student, which the options do not allow.
	NeedRenumber int
}

// Decision is what a plan says about one row.
type Decision struct {
	// Student is set if the row goes to this student whatever its numbers say.
	Student fitness.StudentID
	// Grade and Class replace the row's if Grade is set. Sex is set for a leaver.
	Grade fitness.Grade
	Class string
	Sex   fitness.Sex
	// Problem is one of the codes below, or empty.
	Problem string
}

// The problems that a plan finds. The last two are warnings. These codes are stored, and returned to clients.
const (
	RenumberNeeded    = "RENUMBER_NEEDED"
	RenumberAmbiguous = "RENUMBER_AMBIGUOUS"
	NumberStillHeld   = "NUMBER_STILL_HELD"
	NumberOfThatYear  = "NUMBER_OF_THAT_YEAR"
	NumberNotGiven    = "NUMBER_NOT_GIVEN"
	MaybeRenumbered   = "MAYBE_RENUMBERED"
)

// Move changes a student's local number, or takes it away if To is empty. Row is the index of the claim that causes it.
type Move struct {
	*Member
	To  string
	Row int
}

// planner holds the state of one call of MakePlan.
type planner struct {
	PlanOptions
	Plan
	members  []*member
	rows     []*planRow
	byID     map[fitness.StudentID]*member
	byName   map[string][]*member
	national map[string]*member
	// holders is by the local number of the campaign's academic year.
	holders map[string]*member
	// released has the numbers that former students have given up.
	released map[string]bool
}

type member struct {
	*Member
	entry *entry
	// rows are the rows that identify the student, apart from those that say that the student has left.
	rows []*planRow
	// leaves is set if the file says that the student has left. mentioned is set if some row may mean the student.
	leaves, mentioned bool
}

type planRow struct {
	Claim
	index  int
	search search
	// member is the row's student. likely is the student that the row would mean if the options allowed a renumbering.
	member, likely *member
	by             evidence
	// fitting are the students who have the row's name, sex, grade and class.
	fitting []*member
	problem string
}

// MakePlan decides about all of one school's rows. It does no I/O, and does not depend on the order of the rows.
func MakePlan(members []*Member, claims []Claim, opts PlanOptions) Plan {
	p := &planner{
		PlanOptions: opts, Plan: Plan{Rows: map[int]Decision{}}, byID: map[fitness.StudentID]*member{},
		byName: map[string][]*member{}, national: map[string]*member{}, holders: map[string]*member{}, released: map[string]bool{},
	}
	p.index(members)
	r := New(opts.Date, nil)
	for i, claim := range claims {
		row := &planRow{Claim: claim, index: i, search: search{r, claim.Query, classname.Parse(claim.Class)}}
		if claim.Status == fitness.HasLeft {
			p.planLeaver(row)
		} else {
			p.rows = append(p.rows, row)
		}
	}
	p.identifyRows()
	if p.WholeRoster {
		p.findMissing()
	}
	if p.PastYear {
		p.matchPastNumbers()
	} else {
		p.planNumbers()
	}
	for _, row := range p.rows {
		p.finishRow(row)
	}
	return p.Plan
}

func (p *planner) index(members []*Member) {
	for _, known := range members {
		m := &member{Member: known, entry: &entry{&known.Student, &class{known.Grade, classname.Parse(known.Class)}}}
		p.members, p.byID[m.ID] = append(p.members, m), m
		if m.NationalNo != "" {
			p.national[m.NationalNo] = m
		}
		if m.LocalNo == "" && m.cardNo != "" {
			p.released[m.cardNo] = true
		}
		// In a past year, a number is its holder's of that year, and not that of a student who came later.
		if other := p.holders[m.LocalNo]; m.LocalNo != "" && !m.OtherSchool && (other == nil || m.outranks(other)) {
			p.holders[m.LocalNo] = m
		}
		if name := students.NameKey(m.Name); name != "" {
			p.byName[name] = append(p.byName[name], m)
		}
	}
}

func (m *member) outranks(other *member) bool {
	return other.presence != fitness.Enrolled && (m.presence == fitness.Enrolled || other.Grade == 0)
}

// finishRow records the row's problem, and keeps a repeater in last year's grade.
func (p *planner) finishRow(row *planRow) {
	d := p.Rows[row.index]
	d.Problem = row.problem
	if m := row.member; m != nil && row.Status == fitness.Repeats && m.lastYear.Grade != 0 && row.Grade != m.lastYear.Grade {
		// The row's class is one of the higher grade. The class that an earlier file chose for the repeater stays.
		d.Grade, d.Class = m.lastYear.Grade, m.lastYear.Class
		if m.Grade == d.Grade {
			d.Class = m.Class
		} else if row.Grade == 0 {
			d.Class = cmp.Or(row.Class, d.Class)
		}
	}
	if d != (Decision{}) {
		p.Rows[row.index] = d
	}
}
