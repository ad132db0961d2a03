package roster

import (
	"cmp"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Member is a present or former student of the school, with what a Plan needs to know about them.
type Member struct {
	// Student has the local number of the campaign's academic year.
	Student
	// Record is the catalog's record. It is zero for a student of another school.
	Record fitness.Student
	// CorrectedNos are the local numbers that the student had before a correction by hand.
	CorrectedNos []string
	// Foreign is set if the student is outside the sender's classes, so that the file may change nothing about them.
	Foreign bool
	// Results counts the student's results in the campaign.
	Results int

	// presence is that of the scorecard in the campaign.
	presence fitness.Presence
	// cardNo is the local number on the latest scorecard.
	cardNo string
	// lastYear is the latest placement in an earlier academic year, and is zero if there is none.
	lastYear fitness.Placement
	// seenThisYear is set if the student is on any roster of the campaign's academic year.
	seenThisYear bool
	// hasLeft is set if the student is marked as a leaver, has finished the school's last grade, or is on no recent roster.
	hasLeft bool
}

// noteScorecard is given the student's scorecards newest first, before the first of them places the student.
func (c *candidate) noteScorecard(current, campaign fitness.Campaign, card *fitness.Scorecard) {
	if !c.placed {
		c.cardNo, c.hasLeft = card.LocalNo, card.Presence == fitness.Left
		if c.Record.RenumberedAfter(current.Date) {
			c.LocalNo = card.LocalNo
		}
	}
	if campaign.ID == current.ID {
		c.presence, c.Results = card.Presence, card.CountResults()
	}
	if campaign.Date.AcademicYear() == current.Date.AcademicYear() {
		c.seenThisYear = c.seenThisYear || card.Live()
	} else if c.lastYear.Grade == 0 {
		c.lastYear = card.Placement
	}
}

// Members returns all the students, including those who have left, in order of grade, class and id.
func (b *Builder) Members() []*Member {
	all := make([]*Member, 0, len(b.students))
	for _, c := range b.students {
		member, since := c.Member, c.Record.SchoolSince
		member.hasLeft = c.hasLeft || (c.NewStage && !b.taught[c.Grade]) ||
			(!c.placed && since != 0 && b.campaign.Date.AcademicYear()-since.AcademicYear() > MaxYearsBack)
		all = append(all, &member)
	}
	slices.SortFunc(all, func(a, b *Member) int {
		return cmp.Or(cmp.Compare(a.Grade, b.Grade), cmp.Compare(a.Class, b.Class), cmp.Compare(a.ID, b.ID))
	})
	return all
}

// mayHaveLeft reports whether the student was on a roster in an earlier academic year, and is on none in this one.
func (m *Member) mayHaveLeft() bool { return m.lastYear.Grade != 0 && !m.seenThisYear }

// WithNumbers returns the roster as it is once these students have these local numbers.
func (r *Roster) WithNumbers(numbers map[fitness.StudentID]string) *Roster {
	all := slices.Clone(r.all)
	for i := range all {
		if number, changes := numbers[all[i].ID]; changes {
			all[i].LocalNo = number
		}
	}
	return New(r.date, all)
}
