package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// enrolFunc puts a student on a roster. It is part of an edit, so it does no I/O.
type enrolFunc func(*fitness.Scorecard, *fitness.Standard) error

// prepareEnrolments reads from the catalog what enrolling these students needs.
func (l *Ledger) prepareEnrolments(
	ctx context.Context, caller scope.Scope, placements map[fitness.StudentID]fitness.Placement,
) (map[fitness.StudentID]enrolFunc, error) {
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
	enrolments := make(map[fitness.StudentID]enrolFunc, len(placements))
	for id, placement := range placements {
		student, known := students[id]
		placement.School = cmp.Or(placement.School, student.School)
		school, schoolKnown := schools[placement.School]
		placement.Region = school.Region
		scopeErr := apperr.First(
			caller.Check(scope.WriteRecords, scope.Owner{School: student.School, Student: id}),
			caller.Check(scope.WriteRecords, scope.Owner{School: placement.School, Student: id}),
		)
		enrolments[id] = func(card *fitness.Scorecard, std *fitness.Standard) error {
			switch {
			case !known || student.Erased:
				return fitness.StudentNotFound(id)
			case scopeErr != nil:
				return scopeErr
			case !schoolKnown:
				return apperr.InvalidField("placement.school_id", "there is no school %d", placement.School)
			}
			card.Enrol(student.Identity, placement)
			if card.LocalNo != "" && student.School != placement.School && card.NationalNo != "" {
				card.LocalNo = "" // it is another school's number
			}
			return place(card, std, placement)
		}
	}
	return enrolments, nil
}

func place(card *fitness.Scorecard, std *fitness.Standard, placement fitness.Placement) (err error) {
	if card.Placement, err = placement.Normalized(); err != nil {
		return err
	}
	return std.CheckPlacement(card.Placement)
}

// Enrol puts a student on a campaign's roster.
func (l *Ledger) Enrol(ctx context.Context, r Request, student fitness.StudentID, placement fitness.Placement) (fitness.Scorecard, error) {
	enrolments, err := l.prepareEnrolments(ctx, r.Scope, map[fitness.StudentID]fitness.Placement{student: placement})
	if err != nil {
		return fitness.Scorecard{}, err
	}
	return l.commitOne(ctx, r, handEdit{student, enrolIntent(placement), func(card *fitness.Scorecard, std *fitness.Standard) error {
		if !card.Live() {
			return enrolments[student](card, std)
		}
		return apperr.Errorf(apperr.Exists, "SCORECARD_EXISTS", "student %d is already on this campaign's roster", student)
	}})
}

// Optional is a field of a correction. One that is not set stays as it is.
type Optional[T any] struct {
	Value T
	Set   bool
}

// Or returns the value if it is set, and otherwise current.
func (o Optional[T]) Or(current T) T {
	if o.Set {
		return o.Value
	}
	return current
}

// ScorecardCorrection corrects who a scorecard's student was, or where they stood.
type ScorecardCorrection struct {
	Student  fitness.StudentID
	Revision int64
	School   Optional[fitness.SchoolID]
	Grade    Optional[fitness.Grade]
	Class    Optional[string]
	Sex      Optional[fitness.Sex]
	Name     Optional[string]
}

// CorrectScorecard applies a correction, which scores the scorecard anew.
func (l *Ledger) CorrectScorecard(ctx context.Context, r Request, c ScorecardCorrection) (fitness.Scorecard, error) {
	if err := fitness.CheckText("student_name", c.Name.Value, fitness.MaxNameLength); err != nil {
		return fitness.Scorecard{}, err
	}
	var region Optional[string]
	if c.School.Set {
		if err := r.Scope.Check(scope.WriteRecords, scope.Owner{School: c.School.Value, Student: c.Student}); err != nil {
			return fitness.Scorecard{}, err
		}
		school, err := l.catalog.School(ctx, c.School.Value)
		if err != nil {
			return fitness.Scorecard{}, err
		}
		region = Optional[string]{school.Region, true}
	}
	return l.changeScorecard(ctx, r, c.Revision, handEdit{c.Student, correctionIntent(c), func(card *fitness.Scorecard, std *fitness.Standard) error {
		before := card.Placement
		card.Name = strings.TrimSpace(c.Name.Or(card.Name))
		err := place(card, std, fitness.Placement{
			School: c.School.Or(card.School), Region: region.Or(card.Region),
			Grade: c.Grade.Or(card.Grade), Class: c.Class.Or(card.Class), Sex: c.Sex.Or(card.Sex),
		})
		card.PlacedByHand = card.PlacedByHand || card.Placement != before
		return err
	}})
}

// RemoveScorecard takes a student off the roster and deletes their results.
func (l *Ledger) RemoveScorecard(ctx context.Context, r Request, student fitness.StudentID, revision int64) (fitness.Scorecard, error) {
	return l.changeScorecard(ctx, r, revision, handEdit{student, removalIntent{revision}, func(card *fitness.Scorecard, _ *fitness.Standard) error {
		card.Withdraw(fitness.Removed, fitness.FromHand)
		return nil
	}})
}

// changeScorecard applies an edit to a live scorecard in the caller's scope, if it is at that revision.
func (l *Ledger) changeScorecard(ctx context.Context, r Request, revision int64, edit handEdit) (fitness.Scorecard, error) {
	if revision <= 0 {
		return fitness.Scorecard{}, apperr.InvalidField("revision", "is required")
	}
	change := edit.apply
	edit.apply = func(card *fitness.Scorecard, std *fitness.Standard) error {
		if err := apperr.First(checkLive(card), checkCurrent("revision", revision, card.Revision)); err != nil {
			return err
		}
		return change(card, std)
	}
	return l.commitOne(ctx, r, edit)
}

func checkLive(card *fitness.Scorecard) error {
	if card.Live() {
		return nil
	}
	return apperr.Errorf(apperr.NotFound, "SCORECARD_NOT_FOUND", "student %d has no scorecard in campaign %d", card.ID.Student(), card.ID.Campaign())
}
