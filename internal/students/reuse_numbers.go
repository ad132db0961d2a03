package students

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// No list shows a record that was withdrawn or merged, so such a record must not keep a user from giving its number to
// a student. Its history still has the child's name and results. If the student who takes the number is the same child,
// the two therefore become one, so that erasing the student reaches that history.

// byWithdrawnRecord reports whether the number's holder is a record whose import was reverted.
func (t takenNumber) byWithdrawnRecord() bool { return isWithdrawn(&t.holder) }

func isWithdrawn(record *fitness.Student) bool { return record.Withdrawn && record.MergedInto == 0 }

// isEarlierRecordOf reports whether a record that has one of a student's numbers is a withdrawn or merged record of the
// same child.
func isEarlierRecordOf(record, student *fitness.Student) bool {
	if record.MergedInto != 0 {
		return record.MergedInto == student.ID
	}
	return record.Withdrawn && SameName(record.Name, student.Name)
}

// freeNumbersFor takes the numbers that a student wants from withdrawn records. It skips one earlier record of the same
// child, and returns its id, or 0. It frees nothing if another record would still keep the student from being stored.
func (s *Service) freeNumbersFor(ctx context.Context, student *fitness.Student) (earlier fitness.StudentID, _ error) {
	taken, err := s.takenNumbers(ctx, student)
	if err != nil {
		return 0, err
	}
	// A record that is already merged comes first, because only the caller can free its number.
	for _, t := range taken {
		if isEarlierRecordOf(&t.holder, student) && (earlier == 0 || t.holder.MergedInto != 0) {
			earlier = t.holder.ID
		}
	}
	taken = slices.DeleteFunc(taken, func(t takenNumber) bool { return t.holder.ID == earlier })
	if slices.ContainsFunc(taken, func(t takenNumber) bool { return !t.byWithdrawnRecord() }) {
		return 0, nil
	}
	for _, t := range taken {
		_, err := s.changeOne(ctx, t.holder.ID, func(holder *fitness.Student) error {
			if isWithdrawn(holder) {
				*t.field.of(&holder.Identity) = ""
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	return earlier, nil
}

// addOrRevive stores a new student. Like an upload, it revives the child's withdrawn record if there is one.
func (s *Service) addOrRevive(ctx context.Context, student fitness.Student) (fitness.Student, error) {
	earlier, err := s.freeNumbersFor(ctx, &student)
	if err != nil {
		return fitness.Student{}, err
	}
	if earlier == 0 {
		err := s.catalog.AddStudents(ctx, []*fitness.Student{&student})
		return student, err
	}
	return s.changeOne(ctx, earlier, func(record *fitness.Student) error {
		if !isWithdrawn(record) {
			return errJustRevived
		}
		*record = fitness.Student{ID: record.ID, Identity: student.Identity, School: student.School, IdentityVersion: record.IdentityVersion}
		return nil
	})
}

// retryWithFreedNumbers repeats a change that was refused for a taken number. wanted is the student after the change.
func (s *Service) retryWithFreedNumbers(ctx context.Context, wanted fitness.Student, apply func(*fitness.Student) error) (fitness.Student, error) {
	earlier, err := s.freeNumbersFor(ctx, &wanted)
	if err != nil {
		return fitness.Student{}, err
	}
	if earlier == 0 {
		return s.changeOne(ctx, wanted.ID, apply)
	}
	return s.catalog.ChangeStudentPair(ctx, earlier, wanted.ID, func(record, student *fitness.Student) error {
		// If an upload has revived the record in the meantime, it keeps its number, and the catalog refuses the change.
		if err := apply(student); err != nil || !isEarlierRecordOf(record, student) {
			return err
		}
		if isWithdrawn(record) {
			// A withdrawn record has no live scorecard, so this merge needs no job.
			record.Withdrawn, record.MergedInto, record.NationalNo, record.LocalNo = false, student.ID, "", ""
		}
		for _, field := range numberFields {
			if number := field.of(&record.Identity); *number == *field.of(&student.Identity) {
				*number = ""
			}
		}
		return nil
	})
}
