// Package roster finds the student whom an incomplete row of a file means, among one school's students. It never guesses:
// a row that could mean two students means neither. docs/teachers/roster.md has the rules.
package roster

import (
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/fitness/classname"
	"github.com/fitledger/fitledger/internal/students"
)

// Student is a student of the school, placed as they are in the campaign that is being imported. The grade, class and sex
// are zero if no roster says them.
type Student struct {
	ID         fitness.StudentID
	NationalNo string
	LocalNo    string
	Name       string
	Grade      fitness.Grade
	Class      string
	Sex        fitness.Sex
	// Earlier is the earlier campaign whose roster placed the student, or 0.
	Earlier fitness.CampaignID
	// NewStage is set if the student has finished a stage of schooling since Earlier, and so may have left.
	NewStage bool
	// Removed is set if the student was taken off the roster of Earlier, by hand or as a leaver, and so may have left.
	Removed bool
	// OtherSchool is set if the student is on this school's roster but attends another school.
	OtherSchool bool
}

// Identity returns the student's numbers and name.
func (s *Student) Identity() fitness.Identity {
	return fitness.Identity{NationalNo: s.NationalNo, LocalNo: s.LocalNo, Name: s.Name}
}

// Roster is an index of one school's students. It does not change, so it is safe for concurrent use.
type Roster struct {
	date                    fitness.Date
	all                     []Student
	academicYear            int
	byNationalNo, byLocalNo map[string]*entry
	byName                  map[string][]*entry
	classes                 []*class
}

type entry struct {
	*Student
	class *class
}

// class is a grade and a class name. Either may be unknown.
type class struct {
	grade fitness.Grade
	name  classname.Name
}

// New indexes a school's students for a campaign on the given date.
func New(date fitness.Date, all []Student) *Roster {
	r := &Roster{
		date: date, all: all, academicYear: date.AcademicYear(),
		byNationalNo: map[string]*entry{}, byLocalNo: map[string]*entry{}, byName: map[string][]*entry{},
	}
	classes := map[fitness.Placement]*class{}
	for i := range all {
		s := &all[i]
		key := fitness.Placement{Grade: s.Grade, Class: s.Class}
		if classes[key] == nil {
			classes[key] = &class{s.Grade, classname.Parse(s.Class)}
			r.classes = append(r.classes, classes[key])
		}
		e := &entry{s, classes[key]}
		if s.NationalNo != "" {
			r.byNationalNo[s.NationalNo] = e
		}
		// The school may have given a leaver's number to another student, who then has it.
		if s.LocalNo != "" && (!s.OtherSchool || r.byLocalNo[s.LocalNo] == nil) {
			r.byLocalNo[s.LocalNo] = e
		}
		if name := students.NameKey(s.Name); name != "" {
			r.byName[name] = append(r.byName[name], e)
		}
	}
	return r
}
