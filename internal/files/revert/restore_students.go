package revert

import (
	"context"
	"maps"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// restoreStudents undoes an import's renames, changes of number and transfers, and copies the restored identities to the
// students' scorecards.
func (j *revertJob) restoreStudents(ctx context.Context, updated map[fitness.StudentID]*fitness.AuditEntry) error {
	students, err := j.readStudents(ctx, updated)
	students = slices.DeleteFunc(students, func(s fitness.Student) bool { return s.Withdrawn })
	if err != nil || len(students) == 0 {
		return err
	}
	plans := make(map[fitness.StudentID]*studentPlan, len(students))
	for _, student := range students {
		plans[student.ID] = newStudentPlan(student, updated[student.ID], j.mayRepeat)
	}
	schools, err := j.schoolsOf(ctx, plans)
	if err := apperr.First(err, j.findLaterUse(ctx, students, plans), j.findTakenNumbers(ctx, plans)); err != nil {
		return err
	}
	freeSwappedNumbers(plans, schools)
	var changed, holders []fitness.StudentID
	for _, student := range students {
		plan := plans[student.ID]
		for _, line := range plan.decide(schools) {
			j.addRecordLine(line)
		}
		plan.addCounts(j.details)
		if plan.restored != student {
			changed = append(changed, student.ID)
		}
		if plan.withdrawnHolder != 0 && plan.restored.School == plan.earlier.School && plan.restored.LocalNo == plan.earlier.LocalNo {
			holders = append(holders, plan.withdrawnHolder)
		}
	}
	if j.details.GetDryRun() {
		for _, id := range changed {
			j.changedStudents[id] = plans[id].restored
		}
		return nil
	}
	if err := j.releaseLocalNumbers(ctx, holders); err != nil {
		return err
	}
	_, err = j.catalog.ChangeStudents(ctx, changed, func(student *fitness.Student) error {
		if *student != plans[student.ID].current {
			return errStudentChanged
		}
		*student = plans[student.ID].restored
		return nil
	})
	if err != nil {
		return err
	}
	// This includes the students that an earlier run restored just before it stopped.
	return j.restoreIdentities(ctx, slices.Collect(maps.Keys(plans)))
}

func (j *revertJob) releaseLocalNumbers(ctx context.Context, withdrawn []fitness.StudentID) error {
	_, err := j.catalog.ChangeStudents(ctx, withdrawn, func(student *fitness.Student) error {
		if !student.Withdrawn {
			return errStudentChanged
		}
		student.LocalNo = ""
		return nil
	})
	return err
}

func (j *revertJob) schoolsOf(ctx context.Context, plans map[fitness.StudentID]*studentPlan) (map[fitness.SchoolID]fitness.School, error) {
	ids := map[fitness.SchoolID]bool{}
	for _, plan := range plans {
		ids[plan.earlier.School], ids[plan.imported.School] = true, true
	}
	return j.catalog.SchoolsByID(ctx, slices.Collect(maps.Keys(ids)))
}

// findLaterUse fills in what has been written to the students' scorecards at the import's school since their records
// changed, and whether they have left the sender's classes.
func (j *revertJob) findLaterUse(ctx context.Context, students []fitness.Student, plans map[fitness.StudentID]*studentPlan) error {
	ids, err := j.cardIDs(ctx, students)
	if err != nil {
		return err
	}
	timelines, err := j.readTimelines(ctx, ids)
	outside := j.outsideSendersClasses(lists.Map(timelines, timeline.current))
	for i, t := range timelines {
		plan, card := plans[ids[i].Student()], t.current()
		plan.leftClasses = outside[attendance{ids[i].Student(), plan.imported.School}]
		if j.presenceOf(card) != fitness.Enrolled || card.School != plan.imported.School {
			continue
		}
		for n := range t {
			if t[n].stands() && t[n].time.After(plan.changedAt) {
				plan.noteLaterStep(&t[n])
			}
		}
	}
	return err
}

// findTakenNumbers fills in which earlier numbers now belong to another student.
func (j *revertJob) findTakenNumbers(ctx context.Context, plans map[fitness.StudentID]*studentPlan) error {
	type numbers struct{ national, local []string }
	bySchool := map[fitness.SchoolID]numbers{}
	for _, plan := range plans {
		if plan.earlier.LocalNo != plan.imported.LocalNo || plan.earlier.NationalNo != plan.imported.NationalNo || plan.transferred() {
			wanted := bySchool[plan.earlier.School]
			bySchool[plan.earlier.School] = numbers{append(wanted.national, plan.earlier.NationalNo), append(wanted.local, plan.earlier.LocalNo)}
		}
	}
	for school, wanted := range bySchool {
		holders, err := j.catalog.StudentsByNumber(ctx, school, wanted.national, wanted.local)
		if err != nil {
			return err
		}
		nationalHolders, localHolders, withdrawnHolders := map[string]fitness.StudentID{}, map[string]fitness.StudentID{}, map[string]fitness.StudentID{}
		for _, holder := range holders {
			holder = j.asPlanned(holder)
			switch nationalHolders[holder.NationalNo] = holder.ID; {
			case holder.School != school || holder.LocalNo == "":
			case holder.Withdrawn:
				withdrawnHolders[holder.LocalNo] = holder.ID
			default:
				localHolders[holder.LocalNo] = holder.ID
			}
		}
		for id, plan := range plans {
			taken := func(holders map[string]fitness.StudentID, number string) bool {
				return number != "" && holders[number] != 0 && holders[number] != id
			}
			if plan.earlier.School == school {
				plan.nationalNoTaken, plan.localNoTaken = taken(nationalHolders, plan.earlier.NationalNo), taken(localHolders, plan.earlier.LocalNo)
				plan.localNoHolder, plan.withdrawnHolder = localHolders[plan.earlier.LocalNo], withdrawnHolders[plan.earlier.LocalNo]
			}
		}
	}
	return nil
}

func (p *studentPlan) addCounts(details *pb.RevertDetails) {
	for _, subject := range p.restoredSubjects {
		switch subject { //nolint:exhaustive // the other subjects are not about a student's record
		case pb.RevertSubject_REVERT_SUBJECT_NAME:
			details.NamesRestored++
		case pb.RevertSubject_REVERT_SUBJECT_TRANSFER:
			details.TransfersRestored++
		default:
			details.NumbersRestored++
		}
	}
}
