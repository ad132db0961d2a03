package students

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// CreateStudent adds a student to a school. For a caller who is limited to one school, id 0 means that school.
func (s *Service) CreateStudent(ctx context.Context, caller scope.Scope, school fitness.SchoolID, identity fitness.Identity) (student fitness.Student, err error) {
	if student.School, err = caller.SchoolFilter(scope.WriteRecords, school); err != nil {
		return student, err
	}
	if student.Identity, err = identity.Normalized(); err != nil {
		return student, err
	}
	if _, err = s.catalog.School(ctx, student.School); err != nil {
		return student, err
	}
	err = s.catalog.AddStudents(ctx, []*fitness.Student{&student})
	return student, err
}

// Student returns a student.
func (s *Service) Student(ctx context.Context, caller scope.Scope, id fitness.StudentID) (fitness.Student, error) {
	if err := caller.PrecheckStudent(scope.ReadRecords, id); err != nil {
		return fitness.Student{}, err
	}
	student, err := s.catalog.Student(ctx, id)
	if err := apperr.First(err, checkStudent(caller, scope.ReadRecords, &student)); err != nil {
		return fitness.Student{}, err
	}
	return student, nil
}

// checkStudent refuses a student who was erased, or is outside the caller's scope.
func checkStudent(caller scope.Scope, p scope.Permission, student *fitness.Student) error {
	if student.Erased {
		return fitness.StudentNotFound(student.ID)
	}
	return caller.Check(p, scope.Owner{School: student.School, Student: student.ID})
}

// Students returns up to limit students after an id. They match the filter's school and numbers, if those are set.
func (s *Service) Students(ctx context.Context, caller scope.Scope, filter fitness.Student, after fitness.StudentID, limit int) (_ []fitness.Student, err error) {
	if filter.School, err = caller.SchoolFilter(scope.ListRecords, filter.School); err != nil {
		return nil, err
	}
	if filter.Number() != "" {
		if filter.Identity, err = filter.Normalized(); err != nil {
			return nil, err
		}
	}
	if filter.LocalNo != "" && filter.School == 0 {
		return nil, apperr.InvalidField("school_id", "is required with local_no")
	}
	return s.catalog.Students(ctx, filter, after, limit)
}

// StudentChange renames, renumbers or transfers a student.
type StudentChange struct {
	NationalNo, LocalNo, Name ledger.Optional[string]
	School                    ledger.Optional[fitness.SchoolID]
}

// ChangeStudent applies a change to the catalog. Existing scorecards keep the name, numbers and school that they were written with.
func (s *Service) ChangeStudent(ctx context.Context, caller scope.Scope, id fitness.StudentID, change StudentChange) (fitness.Student, error) {
	if change.School.Set {
		_, err := s.catalog.School(ctx, change.School.Value)
		if err := apperr.First(caller.Check(scope.WriteRecords, scope.Owner{School: change.School.Value, Student: id}), err); err != nil {
			return fitness.Student{}, err
		}
	}
	changed, err := s.catalog.ChangeStudents(ctx, []fitness.StudentID{id}, func(student *fitness.Student) error {
		if err := checkStudent(caller, scope.WriteRecords, student); err != nil {
			return err
		}
		return change.applyTo(student)
	})
	if err == nil && len(changed) == 0 {
		err = fitness.StudentNotFound(id)
	}
	if err != nil {
		return fitness.Student{}, err
	}
	s.propagateSoon(ctx, changed)
	return changed[0], nil
}

func (c StudentChange) applyTo(student *fitness.Student) (err error) {
	if school := c.School.Or(student.School); school != student.School {
		transfer(student, school, fitness.DateOf(time.Now()))
	}
	student.Identity, err = fitness.Identity{
		NationalNo: c.NationalNo.Or(student.NationalNo), LocalNo: c.LocalNo.Or(student.LocalNo), Name: c.Name.Or(student.Name),
	}.Normalized()
	return err
}

// transfer moves a student to another school. The old school's own number means nothing there, so it is dropped.
func transfer(student *fitness.Student, school fitness.SchoolID, date fitness.Date) {
	student.School, student.SchoolSince, student.LocalNo = school, date, ""
}
