package derive

import (
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// fate is what becomes of a student on the source campaign's roster.
type fate uint8

const (
	enrolled fate = iota
	left          // the student has finished a stage
	skipped       // the student cannot be enrolled
	kept          // the student already had a scorecard in the new campaign
	notDrawn      // the student is not in the sample
)

// move is one student's way from the source campaign to the new one.
type move struct {
	student fitness.Student
	from    fitness.Placement
	// to is complete only if the student is to be enrolled. Its grade is 0 if the student has finished a stage.
	to   fitness.Placement
	fate fate
	// hasLeft is set if the source marks the student as a leaver.
	hasLeft bool
}

// movesOf returns a move for each scorecard. It takes the student to their present school, in the same grade and class.
// It skips a student who is no longer in use, or whose school is not.
func (s *Service) movesOf(ctx context.Context, cards []fitness.Scorecard) ([]move, error) {
	ids := make([]fitness.StudentID, len(cards))
	for i := range cards {
		ids[i] = cards[i].ID.Student()
	}
	found, err := s.catalog.StudentsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	students, schoolIDs := make(map[fitness.StudentID]fitness.Student, len(found)), map[fitness.SchoolID]bool{}
	for _, student := range found {
		students[student.ID], schoolIDs[student.School] = student, true
	}
	schools, err := s.catalog.SchoolsByID(ctx, slices.Collect(maps.Keys(schoolIDs)))
	if err != nil {
		return nil, err
	}
	moves := make([]move, len(cards))
	for i := range cards {
		m := move{student: students[ids[i]], from: cards[i].Placement, to: cards[i].Placement, hasLeft: cards[i].Presence == fitness.Left}
		school, exists := schools[m.student.School]
		m.to.School, m.to.Region = school.ID, school.Region
		if !exists || school.State != fitness.StateActive || m.student.Erased || m.student.Withdrawn || m.student.MergedInto != 0 {
			m.fate = skipped
		}
		moves[i] = m
	}
	return moves, nil
}

func liveCards(cards []fitness.Scorecard) []fitness.Scorecard {
	return slices.DeleteFunc(cards, func(card fitness.Scorecard) bool { return !card.Live() })
}
