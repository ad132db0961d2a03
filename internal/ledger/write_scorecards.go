package ledger

import (
	"context"
	"errors"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// setPlacement normalizes a placement, puts it on the scorecard, and checks it against the standard.
func setPlacement(card *fitness.Scorecard, std *fitness.Standard, placement fitness.Placement) (err error) {
	if card.Placement, err = placement.Normalized(); err != nil {
		return err
	}
	return std.CheckPlacement(card.Placement)
}

// ScorecardCorrection corrects the name or the placement on a scorecard. Revision is the revision that it replaces.
type ScorecardCorrection struct {
	Student  fitness.StudentID
	Revision int64
	School   Optional[fitness.SchoolID]
	Grade    Optional[fitness.Grade]
	Class    Optional[string]
	Sex      Optional[fitness.Sex]
	Name     Optional[string]
}

// errRenameFirst stops a correction that has passed every check, but whose name the catalog does not have yet.
var errRenameFirst = errors.New("the student must be renamed first")

// CorrectScorecard applies a correction and scores the scorecard again.
//
// The catalog owns the name. If the correction changes the name, and is neither refused nor a retry, CorrectScorecard
// calls rename first, and then copies the identity of the student that it returns.
func (l *Ledger) CorrectScorecard(
	ctx context.Context, req Request, c ScorecardCorrection, rename func(name string) (fitness.Student, error),
) (fitness.Scorecard, error) {
	if err := fitness.CheckText("student_name", c.Name.Value, fitness.MaxNameLength); err != nil {
		return fitness.Scorecard{}, err
	}
	var region Optional[string]
	if c.School.Set {
		if err := req.Scope.PrecheckSchool(scope.WriteRecords, c.School.Value); err != nil {
			return fitness.Scorecard{}, err
		}
		school, err := l.catalog.School(ctx, c.School.Value)
		if err != nil {
			return fitness.Scorecard{}, err
		}
		region = Optional[string]{school.Region, true}
	}
	name := strings.TrimSpace(c.Name.Value)
	commit := func(renamed *fitness.Student) (fitness.Scorecard, error) {
		return l.changeScorecard(ctx, req, c.Revision, requestEdit{c.Student, correctionPayload(c), func(card *fitness.Scorecard, std *fitness.Standard) error {
			before := card.Placement
			if err := checkMove(req.Scope, card.School, c.School.Or(card.School)); err != nil {
				return err
			}
			err := setPlacement(card, std, fitness.Placement{
				School: c.School.Or(card.School), Region: region.Or(card.Region),
				Grade: c.Grade.Or(card.Grade), Class: c.Class.Or(card.Class), Sex: c.Sex.Or(card.Sex),
			})
			card.PlacedByHand = card.PlacedByHand || card.Placement != before
			switch {
			case err != nil || !c.Name.Set || name == card.Name:
				return err
			case renamed == nil:
				// The ledger checks the new placement before it returns this error, so a refused move renames nobody.
				return apperr.First(fitness.CheckRename("student_name", card.Name, name), errRenameFirst)
			}
			card.Name = name // ReplaceIdentity gives no name to a nameless scorecard at another school
			card.ReplaceIdentity(renamed)
			return nil
		}})
	}
	card, err := commit(nil)
	if !errors.Is(err, errRenameFirst) {
		return card, err
	}
	student, err := rename(name)
	if err != nil {
		return fitness.Scorecard{}, err
	}
	return commit(&student)
}

// checkMove refuses to move a scorecard to another school, unless the caller has the whole of both.
func checkMove(caller scope.Scope, from, to fitness.SchoolID) error {
	if from == to {
		return nil
	}
	return apperr.First(caller.Check(scope.WriteRecords, scope.Owner{School: from}), caller.Check(scope.WriteRecords, scope.Owner{School: to}))
}

// RemoveScorecard takes a student off the roster and deletes their results.
func (l *Ledger) RemoveScorecard(ctx context.Context, req Request, student fitness.StudentID, revision int64) (fitness.Scorecard, error) {
	return l.changeScorecard(ctx, req, revision, requestEdit{student, removalPayload{revision}, func(card *fitness.Scorecard, _ *fitness.Standard) error {
		card.Withdraw(fitness.Removed, fitness.FromHand)
		return nil
	}})
}

// changeScorecard commits an edit, provided that the scorecard is live and has the given revision.
func (l *Ledger) changeScorecard(ctx context.Context, req Request, revision int64, edit requestEdit) (fitness.Scorecard, error) {
	if revision <= 0 {
		return fitness.Scorecard{}, apperr.InvalidField("revision", "is required")
	}
	change := edit.apply
	edit.apply = func(card *fitness.Scorecard, std *fitness.Standard) error {
		if err := apperr.First(checkLive(card), checkNotStale("revision", revision, card.Revision)); err != nil {
			return err
		}
		return change(card, std)
	}
	return l.commitOne(ctx, req, edit)
}

func checkLive(card *fitness.Scorecard) error {
	if card.Live() {
		return nil
	}
	return apperr.Errorf(apperr.NotFound, "SCORECARD_NOT_FOUND", "student %d has no scorecard in campaign %d", card.ID.Student(), card.ID.Campaign())
}
