package ledger

import (
	"context"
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

// CorrectScorecard applies a correction and scores the scorecard again.
func (l *Ledger) CorrectScorecard(ctx context.Context, req Request, c ScorecardCorrection) (fitness.Scorecard, error) {
	if err := fitness.CheckText("student_name", c.Name.Value, fitness.MaxNameLength); err != nil {
		return fitness.Scorecard{}, err
	}
	var region Optional[string]
	if c.School.Set {
		if err := req.Scope.Check(scope.WriteRecords, scope.Owner{School: c.School.Value, Student: c.Student}); err != nil {
			return fitness.Scorecard{}, err
		}
		school, err := l.catalog.School(ctx, c.School.Value)
		if err != nil {
			return fitness.Scorecard{}, err
		}
		region = Optional[string]{school.Region, true}
	}
	return l.changeScorecard(ctx, req, c.Revision, requestEdit{c.Student, correctionPayload(c), func(card *fitness.Scorecard, std *fitness.Standard) error {
		before := card.Placement
		card.Name = strings.TrimSpace(c.Name.Or(card.Name))
		err := setPlacement(card, std, fitness.Placement{
			School: c.School.Or(card.School), Region: region.Or(card.Region),
			Grade: c.Grade.Or(card.Grade), Class: c.Class.Or(card.Class), Sex: c.Sex.Or(card.Sex),
		})
		card.PlacedByHand = card.PlacedByHand || card.Placement != before
		return err
	}})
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
