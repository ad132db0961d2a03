package students

import (
	"context"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// StudentChange renames, renumbers or transfers a student.
type StudentChange struct {
	NationalNo, LocalNo, Name ledger.Optional[string]
	School                    ledger.Optional[fitness.SchoolID]
	// Reason is recorded in the audit log.
	Reason string
}

// ChangeStudent applies a person's change to the catalog, and copies the name and numbers to the student's scorecards.
// Later uploads leave what it changed alone. Scorecards stay with the school that they were written at.
func (s *Service) ChangeStudent(ctx context.Context, caller scope.Scope, id fitness.StudentID, change StudentChange) (fitness.Student, error) {
	if err := fitness.CheckText("reason", change.Reason, fitness.MaxNoteLength); err != nil {
		return fitness.Student{}, err
	}
	ctx = fitness.WithReason(ctx, change.Reason)
	if change.School.Set {
		_, err := s.catalog.School(ctx, change.School.Value)
		if err := apperr.First(caller.Check(scope.WriteRecords, scope.Owner{School: change.School.Value, Student: id}), err); err != nil {
			return fitness.Student{}, err
		}
	}
	// Only a caller who has the whole of the old school may transfer a student, so the class does not count then.
	var owner scope.Owner
	if !change.School.Set {
		var err error
		if owner, err = s.ownerBeforeChange(ctx, caller, id); err != nil {
			return fitness.Student{}, err
		}
	}
	var wanted fitness.Student
	apply := func(student *fitness.Student) error {
		if err := checkStudentIn(owner, caller, scope.WriteRecords, student); err != nil {
			return err
		}
		err := change.applyTo(student)
		wanted = *student
		return err
	}
	changed, err := s.changeOne(ctx, id, apply)
	if apperr.IsKind(err, apperr.Exists) {
		changed, err = s.retryWithFreedNumbers(ctx, wanted, apply)
	}
	if err != nil {
		return fitness.Student{}, s.explainTakenNumber(ctx, caller, &wanted, err)
	}
	students := []fitness.Student{changed}
	s.propagateSoon(ctx, students)
	return students[0], nil
}

func (s *Service) changeOne(ctx context.Context, id fitness.StudentID, change func(*fitness.Student) error) (fitness.Student, error) {
	changed, err := s.catalog.ChangeStudents(ctx, []fitness.StudentID{id}, change)
	if err != nil {
		return fitness.Student{}, err
	}
	if len(changed) == 0 {
		return fitness.Student{}, fitness.StudentNotFound(id)
	}
	return changed[0], nil
}

func (c StudentChange) applyTo(student *fitness.Student) error {
	if student.MergedInto != 0 {
		return c.freeNumbersOf(student)
	}
	if school := c.School.Or(student.School); school != student.School {
		TransferByHand(student, school)
	}
	before := student.Identity
	after, err := fitness.Identity{
		NationalNo: c.NationalNo.Or(before.NationalNo), LocalNo: c.LocalNo.Or(before.LocalNo), Name: c.Name.Or(before.Name),
	}.Normalized()
	if err := apperr.First(err, fitness.CheckRename("name", before.Name, after.Name)); err != nil {
		return err
	}
	// Format 1 may have stored a number whose normal form is another student's. That must not block other corrections.
	for _, field := range numberFields {
		if stored, number := *field.of(&before), field.of(&after); *number == fitness.NormalizeNumber(stored) {
			*number = stored
		}
	}
	student.Identity = after
	student.NameByHand = student.NameByHand || after.Name != before.Name
	student.NumberByHand = student.NumberByHand || after.NationalNo != before.NationalNo || after.LocalNo != before.LocalNo
	return nil
}

// freeNumbersOf blanks the numbers of a merged record, so that they stop leading to the remaining student. It refuses
// any other change.
func (c StudentChange) freeNumbersOf(merged *fitness.Student) error {
	if c.Name.Set || c.School.Set || strings.TrimSpace(c.NationalNo.Value+c.LocalNo.Value) != "" {
		return fitness.StudentMerged(merged.ID, merged.MergedInto)
	}
	if c.NationalNo.Set {
		merged.NationalNo = ""
	}
	if c.LocalNo.Set {
		merged.LocalNo = ""
	}
	return nil
}

var errStudentLeft = apperr.Errorf(apperr.Denied, "STUDENT_LEFT_SCHOOL",
	"this student has left the school; their present school, its officer or an admin can correct the name")

// CorrectScorecard corrects a scorecard's placement. If the correction has a new name, it also renames the student.
func (s *Service) CorrectScorecard(ctx context.Context, req ledger.Request, correction ledger.ScorecardCorrection) (fitness.Scorecard, error) {
	var renamed []fitness.Student
	card, err := s.ledger.CorrectScorecard(ctx, req, correction, func(name string) (fitness.Student, error) {
		owner, err := s.ownerBeforeChange(ctx, req.Scope, correction.Student)
		if err != nil {
			return fitness.Student{}, err
		}
		student, err := s.changeOne(fitness.WithReason(ctx, req.Reason), correction.Student, func(student *fitness.Student) error {
			if err := checkStudentIn(owner, req.Scope, scope.WriteRecords, student); apperr.IsKind(err, apperr.Denied) && owner.Class == (scope.Class{}) {
				return errStudentLeft
			} else if err != nil {
				return err
			}
			if err := (StudentChange{Name: ledger.Optional[string]{Value: name, Set: true}}).applyTo(student); err != nil {
				return err
			}
			student.NameByHand = true
			return nil
		})
		if err == nil {
			renamed = append(renamed, student)
		}
		return student, err
	})
	s.propagateSoon(fitness.WithReason(ctx, req.Reason), renamed)
	return card, err
}
