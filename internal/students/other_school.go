package students

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Knows reports whether a school that gives a student's number and this name has identified the student. For another
// school's student, the number alone is not enough, unless the student has no name.
func Knows(school fitness.SchoolID, student *fitness.Student, name string) bool {
	return SameName(student.Name, name) && (name != "" || student.Name == "" || student.School == school)
}

// TransferByHand moves a student to another school from today, so that no upload moves them back.
func TransferByHand(student *fitness.Student, school fitness.SchoolID) {
	transfer(student, school, fitness.DateOf(time.Now()))
	student.SchoolByHand = true
}

// explainOtherSchool explains why a school could not add a student: it returns an error that names the student's
// current school. If wanted's name is not that student's, it returns the original error, taken, so that a number alone
// reveals nothing.
func (s *Service) explainOtherSchool(ctx context.Context, wanted *fitness.Student, taken error) error {
	if !apperr.IsKind(taken, apperr.Exists) || wanted.NationalNo == "" {
		return taken
	}
	owners, err := s.catalog.StudentsByNumber(ctx, wanted.School, []string{wanted.NationalNo}, nil)
	if err != nil || len(owners) == 0 {
		return taken
	}
	owner := &owners[0]
	if owner.Withdrawn || owner.MergedInto != 0 || owner.School == wanted.School || !Knows(wanted.School, owner, wanted.Name) {
		return taken
	}
	return s.heldBy(ctx, apperr.Exists, owner.School)
}

// Enrol puts a student on a campaign's roster. If another school has the student or their scorecard, the error names it.
func (s *Service) Enrol(ctx context.Context, req ledger.Request, id fitness.StudentID, placement fitness.Placement) (fitness.Scorecard, error) {
	card, refusal := s.ledger.Enrol(ctx, req, id, placement)
	if apperr.ReasonOf(refusal) != apperr.ReasonOutOfScope {
		return card, refusal
	}
	// Only a caller who could request a transfer learns the school.
	if _, err := req.Scope.SchoolFilter(scope.WriteRecords, placement.School); err != nil {
		return card, refusal
	}
	student, err := s.catalog.Student(ctx, id)
	if err != nil {
		return card, err
	}
	holder := student.School
	if req.Scope.Check(scope.WriteRecords, scope.Owner{School: holder}) == nil {
		cardID := fitness.NewCardID(req.Campaign, id)
		cards, err := s.ledger.Cards(ctx, scope.System(req.Scope.Actor()), []fitness.CardID{cardID})
		if err != nil {
			return card, err
		}
		holder = cards[cardID].School
	}
	if holder == 0 || req.Scope.PrecheckSchool(scope.WriteRecords, holder) == nil {
		return card, refusal
	}
	return card, s.heldBy(ctx, apperr.Denied, holder)
}

func (s *Service) heldBy(ctx context.Context, kind apperr.Kind, id fitness.SchoolID) error {
	holder, err := s.catalog.SchoolWithHidden(ctx, id)
	if err != nil {
		return err
	}
	return fitness.HeldBy(kind, holder)
}

// StudentAsKnown is Student, and also serves a school or class that the student has left. The caller gets the name and
// numbers on their own newest scorecard, which later corrections reach. The answer does not name the new school.
func (s *Service) StudentAsKnown(ctx context.Context, caller scope.Scope, id fitness.StudentID) (_ fitness.Student, left bool, _ error) {
	student, refusal := s.Student(ctx, caller, id)
	if apperr.ReasonOf(refusal) != apperr.ReasonOutOfScope {
		return student, false, refusal
	}
	history, err := s.History(ctx, caller, ledger.HistoryQuery{Student: id, Limit: 1})
	if err != nil || len(history.Entries) == 0 {
		return fitness.Student{}, false, apperr.First(err, refusal)
	}
	card := history.Entries[0].Card
	present, err := s.catalog.Student(ctx, card.ID.Student())
	return fitness.Student{ID: card.ID.Student(), Identity: card.Identity, School: card.School}, present.School != card.School, err
}
