package roster

import (
	"cmp"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/fitness/classname"
)

// MaxYearsBack is the age, in academic years, of the oldest roster that can place a student. No stage of schooling is longer.
const MaxYearsBack = 5

// Builder works out a school's students in one campaign. Add the school's students first, then the campaign's scorecards,
// and then those of earlier campaigns, newest first. The first scorecard of a student places them.
type Builder struct {
	campaign fitness.Campaign
	std      *fitness.Standard
	students map[fitness.StudentID]*candidate
	// taught has the grades in which the school has had any student.
	taught map[fitness.Grade]bool
}

type candidate struct {
	Member
	placed bool
}

// NewBuilder returns a Builder for a campaign and its standard.
func NewBuilder(campaign fitness.Campaign, std *fitness.Standard) *Builder {
	return &Builder{campaign: campaign, std: std, students: map[fitness.StudentID]*candidate{}, taught: map[fitness.Grade]bool{}}
}

// Len returns the number of students so far.
func (b *Builder) Len() int { return len(b.students) }

// AddStudent adds a student who attends the school, and is not withdrawn, merged or erased.
func (b *Builder) AddStudent(s fitness.Student) {
	b.students[s.ID] = &candidate{Member: Member{Student: Student{ID: s.ID, NationalNo: s.NationalNo, LocalNo: s.LocalNo, Name: s.Name}, Record: s}}
}

// AddScorecard adds one of the school's scorecards, which may be off the roster.
func (b *Builder) AddScorecard(campaign fitness.Campaign, card *fitness.Scorecard) {
	if card.MergedInto != 0 || (!card.Live() && !card.Presence.Restorable()) {
		return
	}
	b.taught[card.Grade] = true
	id, isCurrent := card.ID.Student(), campaign.ID == b.campaign.ID
	c := b.students[id]
	if c == nil && isCurrent && card.Live() {
		// The scorecard has only what this school knows about another school's student.
		c = &candidate{Member: Member{Student: Student{ID: id, NationalNo: card.NationalNo, LocalNo: card.LocalNo, Name: card.Name, OtherSchool: true}}}
		b.students[id] = c
	}
	if c == nil {
		return
	}
	if c.noteScorecard(b.campaign, campaign, card); c.placed {
		return
	}
	// A student who was removed from this campaign is still matched, so that their row stays out and reaches no namesake.
	c.placed, c.Grade, c.Class, c.Sex = true, card.Grade, card.Class, card.Sex
	if isCurrent {
		return
	}
	c.Earlier, c.Removed = campaign.ID, !card.Live()
	if years := b.campaign.Date.AcademicYear() - campaign.Date.AcademicYear(); years > 0 {
		c.Grade += fitness.Grade(years)
		if c.NewStage = !b.std.SameStage(card.Grade, c.Grade); c.NewStage {
			c.Class = ""
		} else {
			c.Class = classname.Promote(card.Class, card.Grade, c.Grade)
		}
	}
}

// Students returns the students who may be at the school, in order of grade, class and id.
func (b *Builder) Students() []Student {
	all := make([]Student, 0, len(b.students))
	for _, c := range b.students {
		years := b.campaign.Date.AcademicYear() - c.Record.SchoolSince.AcademicYear()
		switch {
		case c.NewStage && !b.taught[c.Grade], c.Grade > fitness.MaxGrade:
		case !c.placed && c.Record.SchoolSince != 0 && (years < 0 || years > MaxYearsBack):
		default:
			all = append(all, c.Student)
		}
	}
	slices.SortFunc(all, func(a, b Student) int {
		return cmp.Or(cmp.Compare(a.Grade, b.Grade), cmp.Compare(a.Class, b.Class), cmp.Compare(a.ID, b.ID))
	})
	return all
}
