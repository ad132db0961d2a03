package students

import (
	"context"
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// numberField is one of a student's two numbers.
type numberField struct {
	// name is the field's name in the API.
	name string
	of   func(*fitness.Identity) *string
}

var numberFields = []numberField{
	{"national_no", func(i *fitness.Identity) *string { return &i.NationalNo }},
	{"local_no", func(i *fitness.Identity) *string { return &i.LocalNo }},
}

// takenNumber is a number that one student wants and another has.
type takenNumber struct {
	field  numberField
	holder fitness.Student
}

// takenNumbers returns those of a student's numbers that other students have.
func (s *Service) takenNumbers(ctx context.Context, student *fitness.Student) (taken []takenNumber, err error) {
	for _, field := range numberFields {
		var wanted fitness.Identity
		if *field.of(&wanted) = *field.of(&student.Identity); wanted.Number() == "" {
			continue
		}
		holders, err := s.catalog.StudentsByNumber(ctx, student.School, []string{wanted.NationalNo}, []string{wanted.LocalNo})
		if err != nil {
			return nil, err
		}
		if len(holders) > 0 && holders[0].ID != student.ID {
			taken = append(taken, takenNumber{field, holders[0]})
		}
	}
	return taken, nil
}

// explainTakenNumber replaces the catalog's refusal to store a student with one that says which number is taken. It
// names the holder only to a caller who may read that student. Any other error is returned as it is.
func (s *Service) explainTakenNumber(ctx context.Context, caller scope.Scope, student *fitness.Student, refusal error) error {
	if !apperr.IsKind(refusal, apperr.Exists) {
		return refusal
	}
	taken, err := s.takenNumbers(ctx, student)
	taken = slices.DeleteFunc(taken, takenNumber.byWithdrawnRecord)
	if err != nil || len(taken) == 0 {
		return refusal
	}
	holder, err := s.followMerge(ctx, taken[0].holder)
	if err != nil {
		return refusal
	}
	number := *taken[0].field.of(&student.Identity)
	explained := apperr.Errorf(apperr.Exists, apperr.ReasonOf(refusal),
		"a student of another school already has the number %s; if they are the same child, ask an officer of both schools or an admin to merge the two records", number)
	explained.Metadata = map[string]string{"field": taken[0].field.name, "number": number}
	if s.checkStudent(ctx, caller, scope.ReadRecords, &holder) != nil {
		if holder.Erased || !caller.HasOnlyClasses(scope.ReadRecords, holder.School) {
			return explained
		}
		// A teacher who gives both the number and the name needs the id, to enrol a student who has no class yet.
		if student.ID != 0 || student.Name == "" || !SameName(student.Name, holder.Name) {
			otherClass := apperr.Errorf(apperr.Exists, apperr.ReasonOf(refusal),
				"a student outside your classes already has the number %s; ask your school's administrator", number)
			otherClass.Metadata = explained.Metadata
			return otherClass
		}
	}
	named := apperr.Errorf(apperr.Exists, explained.Reason, "student %d (%s) already has the number %s", holder.ID, holder.Name, number)
	if student.ID != 0 {
		named = apperr.Errorf(apperr.Exists, explained.Reason,
			"student %d (%s) already has the number %s; if they are the same child, run `fitledger student merge --student %d --into %d`",
			holder.ID, holder.Name, number, student.ID, holder.ID)
	}
	named.Metadata = explained.Metadata
	named.Metadata["holder_id"], named.Metadata["holder_name"] = fmt.Sprint(holder.ID), holder.Name
	return named
}

// followMerge returns the student that a record was merged into, or the record itself if it was not merged.
func (s *Service) followMerge(ctx context.Context, student fitness.Student) (fitness.Student, error) {
	if student.MergedInto == 0 {
		return student, nil
	}
	return s.catalog.Student(ctx, student.MergedInto)
}
