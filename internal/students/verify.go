package students

import (
	"cmp"
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// WrongIdentities returns those of the live scorecards whose name or numbers differ from their student's. It leaves
// out a difference that a pending identity update, or a concurrent change, explains.
func (s *Service) WrongIdentities(ctx context.Context, caller scope.Scope, cards []fitness.Scorecard) ([]fitness.Scorecard, error) {
	if err := caller.CheckAll(scope.ListRecords); err != nil {
		return nil, err
	}
	before, err := s.studentsOf(ctx, cards)
	if err != nil {
		return nil, err
	}
	suspects := slices.DeleteFunc(slices.Clone(cards), func(card fitness.Scorecard) bool { return !identityDiffers(&card, before) })
	if len(suspects) == 0 {
		return nil, nil
	}
	// The order of the reads matters. If a student has no pending update, and is the same before and after, their
	// scorecard had received every change when it was read.
	pending, err := s.catalog.StudentsWithIdentityUpdates(ctx, lists.Map(suspects, studentOfCard))
	if err != nil {
		return nil, err
	}
	current, err := s.ledger.Cards(ctx, caller, lists.Map(suspects, func(card fitness.Scorecard) fitness.CardID { return card.ID }))
	if err != nil {
		return nil, err
	}
	after, err := s.studentsOf(ctx, suspects)
	if err != nil {
		return nil, err
	}
	var wrong []fitness.Scorecard
	for i := range suspects {
		card, student := current[suspects[i].ID], suspects[i].ID.Student()
		if !slices.Contains(pending, student) && before[student] == after[student] && identityDiffers(&card, after) {
			wrong = append(wrong, card)
		}
	}
	return wrong, nil
}

func identityDiffers(card *fitness.Scorecard, students map[fitness.StudentID]fitness.Student) bool {
	student, known := students[card.ID.Student()]
	if !known || !card.Live() {
		return false
	}
	correct := *card
	correct.ReplaceIdentity(&student)
	// Format 1 left a scorecard as it was when its student gained a name or number. What it has is still right.
	if student.IdentityVersion == 0 {
		return cmp.Or(card.NationalNo, correct.NationalNo) != correct.NationalNo ||
			cmp.Or(card.LocalNo, correct.LocalNo) != correct.LocalNo || cmp.Or(card.Name, correct.Name) != correct.Name
	}
	return correct.Identity != card.Identity
}

func studentOfCard(card fitness.Scorecard) fitness.StudentID { return card.ID.Student() }

func (s *Service) studentsOf(ctx context.Context, cards []fitness.Scorecard) (map[fitness.StudentID]fitness.Student, error) {
	found, err := s.catalog.StudentsByID(ctx, lists.Map(cards, studentOfCard))
	byID := make(map[fitness.StudentID]fitness.Student, len(found))
	for i := range found {
		byID[found[i].ID] = found[i]
	}
	return byID, err
}
