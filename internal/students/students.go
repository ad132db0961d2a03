package ledger

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func studentNotFound(id fitness.StudentID) error {
	return apperr.Errorf(apperr.NotFound, "STUDENT_NOT_FOUND", "there is no student %d", id)
}

// CreateStudent adds a student to a school.
func (l *Ledger) CreateStudent(ctx context.Context, caller Caller, school fitness.SchoolID, identity fitness.Identity) (student fitness.Student, err error) {
	if student.School, err = caller.SchoolFilter(school); err != nil {
		return student, err
	}
	if student.Identity, err = identity.Normalized(); err != nil {
		return student, err
	}
	if _, err = l.catalog.School(ctx, student.School); err != nil {
		return student, err
	}
	err = l.catalog.AddStudents(ctx, []*fitness.Student{&student})
	return student, err
}

// Student returns a student in the caller's scope.
func (l *Ledger) Student(ctx context.Context, caller Caller, id fitness.StudentID) (fitness.Student, error) {
	if err := caller.check(0, id); err != nil {
		return fitness.Student{}, err
	}
	student, err := l.catalog.Student(ctx, id)
	if err != nil {
		return student, err
	}
	return student, caller.checkStudent(&student)
}

func (c Caller) checkStudent(student *fitness.Student) error {
	if student.Erased {
		return studentNotFound(student.ID)
	}
	return c.check(student.School, student.ID)
}

// StudentChange renames, renumbers or transfers a student.
type StudentChange struct {
	NationalNo, LocalNo, Name Optional[string]
	School                    Optional[fitness.SchoolID]
}

// ChangeStudent applies a change to the catalog. Scorecards keep what was true at the time.
func (l *Ledger) ChangeStudent(ctx context.Context, caller Caller, id fitness.StudentID, change StudentChange) (fitness.Student, error) {
	if change.School.Set {
		_, err := l.catalog.School(ctx, change.School.Value)
		if err := apperr.First(caller.check(change.School.Value, id), err); err != nil {
			return fitness.Student{}, err
		}
	}
	students, err := l.catalog.ChangeStudents(ctx, []fitness.StudentID{id}, func(s *fitness.Student) (err error) {
		if err := caller.checkStudent(s); err != nil {
			return err
		}
		if school := change.School.Or(s.School); school != s.School {
			s.School, s.SchoolSince, s.LocalNo = school, fitness.DateOf(time.Now()), ""
		}
		s.Identity, err = fitness.Identity{
			NationalNo: change.NationalNo.Or(s.NationalNo), LocalNo: change.LocalNo.Or(s.LocalNo), Name: change.Name.Or(s.Name),
		}.Normalized()
		return err
	})
	if err == nil && len(students) == 0 {
		err = studentNotFound(id)
	}
	if err != nil {
		return fitness.Student{}, err
	}
	return students[0], nil
}
