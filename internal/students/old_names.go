package students

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// adoptOldCorrection gives a student the name that a person typed on one of their scorecards under format 1, which
// did not pass such a correction on to the student. It must run before the catalog's name replaces the scorecards' names.
//
// The latest correction wins, and only the student's present school counts. A correction that was made on the student
// after the upgrade wins over all of them.
func (s *Service) adoptOldCorrection(ctx context.Context, system scope.Scope, student *fitness.Student, cards []fitness.Scorecard) error {
	if student.NameByHand || student.Erased || student.MergedInto != 0 {
		return nil
	}
	var name string
	var latest time.Time
	for i := range cards {
		card := &cards[i]
		if card.IdentityVersion != 0 || card.School != student.School || card.Name == "" || card.Name == student.Name {
			continue
		}
		rename, err := s.ledger.LastRename(ctx, system, card.ID)
		if err != nil {
			return err
		}
		if rename.Cause == fitness.ByHand && rename.Time.After(latest) {
			name, latest = card.Name, rename.Time
		}
	}
	if name == "" {
		return nil
	}
	adopted, err := s.changeOne(fitness.WithReason(ctx, "corrected on a scorecard before an upgrade"), student.ID, func(current *fitness.Student) error {
		if !current.NameByHand && !current.Erased {
			current.Name, current.NameByHand = name, true
		}
		return nil
	})
	if err == nil {
		*student = adopted
	}
	return err
}
