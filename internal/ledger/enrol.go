package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Enrol puts a student on a campaign's roster.
func (l *Ledger) Enrol(ctx context.Context, req Request, student fitness.StudentID, placement fitness.Placement) (fitness.Scorecard, error) {
	enrolments, err := l.prepareEnrolments(ctx, req, map[fitness.StudentID]fitness.Placement{student: placement})
	if err != nil {
		return fitness.Scorecard{}, err
	}
	return l.commitOne(ctx, req, requestEdit{student, enrolPayload(placement), func(card *fitness.Scorecard, std *fitness.Standard) error {
		if !card.Live() {
			return enrolments[student](card, std)
		}
		return apperr.Errorf(apperr.Exists, "SCORECARD_EXISTS", "student %d is already on this campaign's roster", student)
	}})
}

// enrolFunc puts a student on a roster. It runs inside an edit, so it must do no I/O.
type enrolFunc func(*fitness.Scorecard, *fitness.Standard) error

// prepareEnrolments reads the students and their schools from the catalog, and returns an enrolFunc for each student.
func (l *Ledger) prepareEnrolments(
	ctx context.Context, req Request, placements map[fitness.StudentID]fitness.Placement,
) (map[fitness.StudentID]enrolFunc, error) {
	placements, unchecked, err := l.placementsAsChecked(ctx, req.Campaign, placements)
	if err != nil {
		return nil, err
	}
	found, err := l.catalog.StudentsByID(ctx, slices.Collect(maps.Keys(placements)))
	if err != nil {
		return nil, err
	}
	students := make(map[fitness.StudentID]fitness.Student, len(found))
	var schoolIDs []fitness.SchoolID
	for _, student := range found {
		students[student.ID] = student
		schoolIDs = append(schoolIDs, cmp.Or(placements[student.ID].School, student.School))
	}
	schools, err := l.catalog.SchoolsByID(ctx, schoolIDs)
	if err != nil {
		return nil, err
	}
	newest, err := l.newestScorecards(ctx, slices.DeleteFunc(found, func(student fitness.Student) bool {
		return !req.Scope.HasOnlyClasses(scope.WriteRecords, student.School)
	}))
	if err != nil {
		return nil, err
	}
	enrolments := make(map[fitness.StudentID]enrolFunc, len(placements))
	for id, placement := range placements {
		student, studentKnown := students[id]
		placement.School = cmp.Or(placement.School, student.School)
		school, schoolKnown := schools[placement.School]
		placement.Region = school.Region
		scopeErr := apperr.First(
			req.Scope.PrecheckSchool(scope.WriteRecords, student.School), req.Scope.PrecheckSchool(scope.WriteRecords, placement.School))
		if scopeErr == nil && placement.School != student.School {
			scopeErr = req.Scope.Check(scope.WriteRecords, scope.Owner{School: student.School})
		}
		enrolments[id] = func(card *fitness.Scorecard, std *fitness.Standard) error {
			switch classErr := checkClassEnrolment(req.Scope, newest[id], card.Date); {
			case !studentKnown || student.Erased || student.Withdrawn && student.MergedInto == 0:
				return fitness.StudentNotFound(id)
			case scopeErr != nil:
				return scopeErr
			case classErr != nil:
				return classErr
			case student.MergedInto != 0:
				return fitness.StudentMerged(id, student.MergedInto)
			case unchecked[id]:
				return fitness.ErrNotInCheckedCampaign
			case !schoolKnown:
				return apperr.InvalidField("placement.school_id", "there is no school %d", placement.School)
			case school.State != fitness.StateActive:
				return school.CheckActive()
			}
			card.Enrol(student.Identity, placement)
			if student.School != placement.School && card.NationalNo != "" {
				card.LocalNo = "" // the number belongs to the student's other school
			}
			card.Identify(&student)
			return setPlacement(card, std, placement)
		}
	}
	return enrolments, nil
}
