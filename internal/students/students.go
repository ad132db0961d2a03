package students

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// CreateStudent adds a student to a school. For a caller who is limited to one school, id 0 means that school.
// A teacher of some classes may add one too, and then enrol them.
func (s *Service) CreateStudent(ctx context.Context, caller scope.Scope, school fitness.SchoolID, identity fitness.Identity) (student fitness.Student, err error) {
	reach, err := caller.Reach(scope.WriteRecords, school)
	if err != nil {
		return student, err
	}
	if student.School, err = reach.OneSchool(); err != nil {
		return student, err
	}
	if student.Identity, err = identity.Normalized(); err != nil {
		return student, err
	}
	if _, err = s.catalog.School(ctx, student.School); err != nil {
		return student, err
	}
	added, err := s.addOrRevive(ctx, student)
	return added, s.explainOtherSchool(ctx, &student, s.explainTakenNumber(ctx, caller, &student, err))
}

// Student returns a student. For a record that was merged, it returns the student that remains.
func (s *Service) Student(ctx context.Context, caller scope.Scope, id fitness.StudentID) (fitness.Student, error) {
	if err := caller.PrecheckStudent(scope.ReadRecords, id); err != nil {
		return fitness.Student{}, err
	}
	student, err := s.catalog.Student(ctx, id)
	if err == nil {
		student, err = s.followMerge(ctx, student)
	}
	if err == nil {
		err = s.checkStudent(ctx, caller, scope.ReadRecords, &student)
	}
	if err != nil {
		return fitness.Student{}, err
	}
	return student, nil
}

// checkStudent refuses a student who was erased, or is outside the caller's scope.
func (s *Service) checkStudent(ctx context.Context, caller scope.Scope, p scope.Permission, student *fitness.Student) error {
	owner, err := s.ledger.StudentOwner(ctx, caller, p, student)
	return apperr.First(err, checkStudentIn(owner, caller, p, student))
}

// checkStudentIn is checkStudent for a transaction, which cannot look the class up. It takes the class from earlier,
// unless the student has changed school since.
func checkStudentIn(earlier scope.Owner, caller scope.Scope, p scope.Permission, student *fitness.Student) error {
	if student.Erased {
		return fitness.StudentNotFound(student.ID)
	}
	owner := scope.Owner{School: student.School, Student: student.ID}
	if earlier.School == student.School {
		owner.Class = earlier.Class
	}
	return caller.Check(p, owner)
}

// ownerBeforeChange returns the owner that checkStudentIn needs.
func (s *Service) ownerBeforeChange(ctx context.Context, caller scope.Scope, id fitness.StudentID) (scope.Owner, error) {
	student, err := s.catalog.Student(ctx, id)
	if err != nil {
		return scope.Owner{}, err
	}
	return s.ledger.StudentOwner(ctx, caller, scope.WriteRecords, &student)
}

// transfer moves a student to another school. The old school's own number means nothing there, so it is dropped.
func transfer(student *fitness.Student, school fitness.SchoolID, date fitness.Date) {
	student.School, student.SchoolSince, student.LocalNo, student.LocalNoSince = school, date, "", 0
}
