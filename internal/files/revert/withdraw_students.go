package revert

import (
	"context"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

// withdrawStudents withdraws the students that an import added, unless they have other scorecards or changes.
func (j *revertJob) withdrawStudents(ctx context.Context, added map[fitness.StudentID]*fitness.AuditEntry) error {
	students, err := j.readStudents(ctx, added)
	if err != nil {
		return err
	}
	students = slices.DeleteFunc(students, func(s fitness.Student) bool { return s.Withdrawn && !j.mayRepeat })
	cards, err := j.remainingScorecards(ctx, students)
	if err != nil {
		return err
	}
	inUse, outside := map[fitness.StudentID]bool{}, j.outsideSendersClasses(cards)
	for _, card := range cards {
		inUse[card.ID.Student()] = true
	}
	var toWithdraw []fitness.Student
	for _, student := range students {
		reason, shown := notKept, student.Identity
		switch {
		case student.Withdrawn:
		case student.MergedInto != 0:
			reason = pb.KeptReason_KEPT_REASON_MERGED
		case student.School != added[student.ID].School:
			reason, shown = pb.KeptReason_KEPT_REASON_OTHER_SCHOOL, fitness.Identity{}
		case outside[attendance{student.ID, student.School}]:
			reason, shown = pb.KeptReason_KEPT_REASON_IN_USE, fitness.Identity{}
		case student.NameByHand || student.NumberByHand || student.SchoolByHand:
			reason = pb.KeptReason_KEPT_REASON_CHANGED
		case inUse[student.ID]:
			reason = pb.KeptReason_KEPT_REASON_IN_USE
		default:
			toWithdraw = append(toWithdraw, student)
		}
		if reason == notKept {
			j.details.StudentsWithdrawn++
		}
		j.addRecordLine(newLine(pb.RevertSubject_REVERT_SUBJECT_STUDENT, student.ID, shown, reason))
	}
	if j.details.GetDryRun() {
		for _, student := range toWithdraw {
			student.Withdrawn = true
			j.changedStudents[student.ID] = student
		}
		return nil
	}
	withdrawn, err := j.catalog.WithdrawStudents(ctx, toWithdraw)
	if err == nil && len(withdrawn) < len(toWithdraw) {
		return errStudentChanged
	}
	return err
}

// remainingScorecards returns the scorecards that the students still have. A removed scorecard counts too, because it
// can be restored.
func (j *revertJob) remainingScorecards(ctx context.Context, students []fitness.Student) (found []*fitness.Scorecard, _ error) {
	ids, err := j.cardIDs(ctx, students)
	if err != nil {
		return nil, err
	}
	cards, err := j.ledger.Cards(ctx, j.scope, ids)
	for _, card := range cards {
		if presence := j.presenceOf(&card); presence == fitness.Enrolled || presence.Restorable() {
			found = append(found, &card)
		}
	}
	return found, err
}
