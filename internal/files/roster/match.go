package roster

import (
	"cmp"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/fitness/classname"
	"github.com/fitledger/fitledger/internal/students"
)

const (
	// MaxCandidates is how many students a Result lists.
	MaxCandidates = 20
	// maxSeatDigits is the most characters in a local number that may be unique only within a class.
	maxSeatDigits = 2
)

// Query is what a row says about its student. A zero field says nothing.
type Query struct {
	fitness.Identity
	Grade fitness.Grade
	Class string
	Sex   fitness.Sex
	// GradeFromClass is set if Grade was only read from Class, as grade 1 is from 一(1)班, which a junior school may use for
	// grade 7.
	GradeFromClass bool
	// SeatNumber is set if LocalNo is probably a number within a class.
	SeatNumber bool
	// Pick is the student whom the uploader chose for a row without a number.
	Pick fitness.StudentID
}

// Complete reports whether the row can be imported without a roster.
func (q *Query) Complete() bool { return q.Number() != "" && q.Grade != 0 && q.Sex != 0 }

// Outcome says how a row was matched, or why it was not.
type Outcome int

// The outcomes. Those up to ByPick have a Student.
const (
	ByNumber Outcome = iota + 1
	ByName
	ByClassAndName
	ByPick

	// NotNeeded means that the row is complete, and is imported as it is.
	NotNeeded
	// NotFound means that no student has the row's number or name, or that the row has neither.
	NotFound
	// Contradicted means that the row's sex, grade or class is not that of any student who has its number or name.
	Contradicted
	// StageFinished means that the student's grade does not follow from the earlier roster.
	StageFinished
	// Shared means that several students fit the row.
	Shared
	// NotConfirmed means that one student fits the row, but too little is known about them to be sure.
	NotConfirmed
	// BadPick means that the picked student does not fit the row.
	BadPick
	// OnlySeatNumber means that the row has nothing but a number that several classes may use.
	OnlySeatNumber
)

// Result is the answer to a Query.
type Result struct {
	Outcome Outcome
	// Student is the row's student, or nil. Grade, Class and Sex are the row's values, completed with the student's.
	Student *Student
	Grade   fitness.Grade
	Class   string
	Sex     fitness.Sex
	// SameIdentity is set if the row gives no number or name that the student lacks.
	SameIdentity bool
	// Candidates are the students who may be picked for the row. Others are students who explain a refusal.
	Candidates, Others []*Student
}

// fields is a set of the fields that place a student.
type fields uint8

const (
	sexField fields = 1 << iota
	gradeField
	classField
)

// search is a Query with its class parsed.
type search struct {
	*Roster
	Query
	class classname.Name
}

// Match finds the student of a row.
func (r *Roster) Match(q Query) Result {
	s := search{r, q, classname.Parse(q.Class)}
	switch {
	case q.SeatNumber:
		return s.bySeatNumber()
	case q.Complete():
		return Result{Outcome: NotNeeded}
	case q.NationalNo != "":
		return s.byNumber(r.byNationalNo[q.NationalNo])
	case q.LocalNo != "":
		return s.byNumber(r.byLocalNo[q.LocalNo])
	}
	return s.byNames(r.byName[students.NameKey(q.Name)])
}

func (s *search) byNumber(e *entry) Result {
	if e == nil {
		return Result{Outcome: NotFound}
	}
	hasName, byLocalNo := s.hasNameOf(e), s.NationalNo == ""
	sameIdentity := (s.Name == "" || hasName) && (s.LocalNo == "" || s.LocalNo == e.LocalNo)
	// A row may correct a placement only if its name confirms its number. Otherwise the number is probably mistyped.
	conflicts := s.conflicts(e)
	switch {
	case hasName && byLocalNo && len(s.LocalNo) <= maxSeatDigits:
	case hasName:
		conflicts = 0
	case !byLocalNo:
		conflicts &^= classField
	}
	switch {
	case e.OtherSchool && byLocalNo && !sameIdentity:
		return Result{Outcome: NotFound}
	case conflicts != 0:
		return Result{Outcome: Contradicted, Others: []*Student{e.Student}}
	case e.NewStage && s.Grade == 0:
		return Result{Outcome: StageFinished, Others: []*Student{e.Student}}
	}
	return s.matched(ByNumber, e, sameIdentity)
}

func (s *search) hasNameOf(e *entry) bool {
	return s.Name != "" && e.Name != "" && students.SameName(s.Name, e.Name)
}

// bySeatNumber trusts the number only if the school registered it for this student. Otherwise the name decides.
func (s *search) bySeatNumber() Result {
	owner := s.byLocalNo[s.LocalNo]
	isOwner := owner != nil && (s.hasNameOf(owner) || (s.Name == "" && s.fitsOneClass()))
	switch {
	case s.Complete() && (isOwner || s.Name == ""):
		return Result{Outcome: NotNeeded}
	case isOwner && s.conflicts(owner) == 0:
		return s.byNumber(owner)
	case s.Name == "":
		return Result{Outcome: OnlySeatNumber}
	}
	namesakes := s.byName[students.NameKey(s.Name)]
	if !s.Complete() {
		return s.byNames(namesakes)
	}
	// A complete row can add a student. A namesake who was registered with another seat number is someone else.
	namesakes = slices.DeleteFunc(slices.Clone(namesakes), func(e *entry) bool { return e.LocalNo != "" && len(e.LocalNo) <= maxSeatDigits })
	if result := s.byNames(namesakes); result.Outcome != NotFound && result.Outcome != Contradicted {
		return result
	}
	return Result{Outcome: NotNeeded}
}

// fitsOneClass reports whether the row's grade and class leave only one of the school's classes.
func (s *search) fitsOneClass() bool {
	count := 0
	for _, c := range s.classes {
		if c.grade != 0 && s.classConflicts(c) == 0 {
			count++
		}
	}
	return count == 1
}

func (s *search) byNames(namesakes []*entry) Result {
	var candidates, others []*Student
	var fitting *entry
	for _, e := range namesakes {
		switch {
		case s.conflicts(e) != 0:
			others = appendUpToLimit(others, e.Student)
		case e.ID == s.Pick:
			return s.matched(ByPick, e, true)
		default:
			fitting, candidates = e, appendUpToLimit(candidates, e.Student)
		}
	}
	switch {
	case len(namesakes) == 0:
		return Result{Outcome: NotFound}
	case fitting == nil:
		return Result{Outcome: Contradicted, Others: others}
	case s.Pick != 0:
		return Result{Outcome: BadPick, Candidates: candidates}
	case len(candidates) > 1:
		return Result{Outcome: Shared, Candidates: candidates}
	case fitting.NewStage || fitting.Removed || !s.tellsApart(fitting, namesakes):
		return Result{Outcome: NotConfirmed, Candidates: candidates}
	case s.Class != "" && fitting.Class != "":
		return s.matched(ByClassAndName, fitting, true)
	}
	return s.matched(ByName, fitting, true)
}

func appendUpToLimit(list []*Student, s *Student) []*Student {
	if len(list) == MaxCandidates {
		return list
	}
	return append(list, s)
}

// tellsApart reports whether each namesake differs from the row in a field that is known for the fitting student. A
// student whose class is unknown fits every class, which is no sign that the row is theirs.
func (s *search) tellsApart(fitting *entry, namesakes []*entry) bool {
	known := fieldIf(fitting.Sex != 0, sexField) | fieldIf(fitting.Grade != 0, gradeField) | fieldIf(fitting.Class != "", classField)
	return !slices.ContainsFunc(namesakes, func(other *entry) bool { return other != fitting && s.conflicts(other)&known == 0 })
}

// conflicts returns the fields in which the row and the student have different values.
func (s *search) conflicts(e *entry) fields {
	return s.classConflicts(e.class) | fieldIf(s.Sex != 0 && e.Sex != 0 && s.Sex != e.Sex, sexField)
}

func (s *search) classConflicts(c *class) fields {
	if s.class.Text != "" && s.class.Text == c.name.Text && s.GradeFromClass {
		return 0
	}
	otherGrade := c.grade != 0 && ((s.Grade != 0 && s.Grade != c.grade) || (c.name.Text == "" && !s.class.FitsGrade(c.grade, s.academicYear)))
	otherClass := s.class.Text != "" && c.name.Text != "" && !s.class.Means(c.grade, c.name, s.academicYear)
	return fieldIf(otherGrade, gradeField) | fieldIf(otherClass, classField)
}

func fieldIf(condition bool, f fields) fields {
	if condition {
		return f
	}
	return 0
}

// matched completes the row. If its class is the student's, it keeps the roster's spelling.
func (s *search) matched(by Outcome, e *entry, sameIdentity bool) Result {
	result := Result{Outcome: by, Student: e.Student, SameIdentity: sameIdentity, Grade: cmp.Or(s.Grade, e.Grade), Class: s.Class, Sex: cmp.Or(s.Sex, e.Sex)}
	if s.classConflicts(e.class) == 0 {
		result.Grade, result.Class = cmp.Or(e.Grade, s.Grade), cmp.Or(e.Class, s.Class)
	}
	return result
}
