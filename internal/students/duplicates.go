package students

import (
	"cmp"
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// maxNamesakes is how many earlier students of the same name each student is compared with. It keeps the cost linear
// in a school whose students all have one placeholder name.
const maxNamesakes = 50

// Duplicate is two records that are likely to be one child.
type Duplicate struct {
	Newer, Older fitness.Student
	Reason       DuplicateReason
}

// DuplicateReason says why two records look like one child. Its numbers match the API's.
type DuplicateReason uint8

// The values of DuplicateReason.
const (
	sameNumber DuplicateReason = iota + 1
	similarNumber
	sameName
)

// DuplicatePosition is a place in the list of duplicates. Its JSON is part of page tokens.
type DuplicatePosition struct {
	Newer fitness.StudentID `json:"newer"`
	Older fitness.StudentID `json:"older"`
}

// Position returns the duplicate's place in the list.
func (d *Duplicate) Position() DuplicatePosition { return DuplicatePosition{d.Newer.ID, d.Older.ID} }

func (p DuplicatePosition) compare(other DuplicatePosition) int {
	return cmp.Or(cmp.Compare(p.Newer, other.Newer), cmp.Compare(p.Older, other.Older))
}

// Duplicates returns up to limit of a school's likely duplicates, after a position. It reads all the school's students.
func (s *Service) Duplicates(ctx context.Context, caller scope.Scope, school fitness.SchoolID, after DuplicatePosition, limit int) ([]Duplicate, error) {
	school, err := caller.SchoolFilter(scope.ListRecords, school)
	if err != nil {
		return nil, err
	}
	if school == 0 {
		return nil, apperr.InvalidField("school_id", "is required")
	}
	var found []Duplicate
	var oddlyNumbered []fitness.Student
	byName := map[string][]fitness.Student{}
	err = s.eachStudent(ctx, fitness.Student{School: school}, 0, func(student *fitness.Student) bool {
		if normalNumbers(*student) != *student {
			oddlyNumbered = append(oddlyNumbered, *student)
		}
		name := NameKey(student.Name)
		namesakes := byName[name]
		for _, older := range namesakes[max(0, len(namesakes)-maxNamesakes):] {
			if d := (Duplicate{*student, older, nameReason(student, &older)}); len(found) < limit && after.compare(d.Position()) < 0 && LikelyDuplicate(*student, older) {
				found = append(found, d)
			}
		}
		byName[name] = append(namesakes, *student)
		return true
	})
	if err != nil {
		return nil, err
	}
	collisions, err := s.numberCollisions(ctx, caller, oddlyNumbered)
	// The sort is stable, so a pair that is in both lists keeps the collision's reason.
	found = append(slices.DeleteFunc(collisions, func(d Duplicate) bool { return after.compare(d.Position()) >= 0 }), found...)
	slices.SortStableFunc(found, func(a, b Duplicate) int { return a.Position().compare(b.Position()) })
	found = slices.CompactFunc(found, func(a, b Duplicate) bool { return a.Position() == b.Position() })
	return found[:min(limit, len(found))], err
}

func nameReason(a, b *fitness.Student) DuplicateReason {
	if a.NationalNo != "" && b.NationalNo != "" || a.LocalNo != "" && b.LocalNo != "" {
		return similarNumber
	}
	return sameName
}

func normalNumbers(student fitness.Student) fitness.Student {
	student.NationalNo, student.LocalNo = fitness.NormalizeNumber(student.NationalNo), fitness.NormalizeNumber(student.LocalNo)
	return student
}

// numberCollisions pairs each student whose number could not be normalized with the student who has its normal form,
// if the caller may list that student.
func (s *Service) numberCollisions(ctx context.Context, caller scope.Scope, students []fitness.Student) (found []Duplicate, err error) {
	for _, student := range students {
		taken, err := s.takenNumbers(ctx, new(normalNumbers(student)))
		if err != nil {
			return nil, err
		}
		for i := range taken {
			other, err := s.followMerge(ctx, taken[i].holder)
			if err != nil {
				return nil, err
			}
			switch {
			case other.ID == student.ID || other.Withdrawn || s.checkStudent(ctx, caller, scope.ListRecords, &other) != nil:
			case other.ID < student.ID:
				found = append(found, Duplicate{student, other, sameNumber})
			default:
				found = append(found, Duplicate{other, student, sameNumber})
			}
		}
	}
	return found, nil
}
