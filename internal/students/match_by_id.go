package students

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var errLeftRoster = apperr.Errorf(apperr.Precondition, "STUDENT_LEFT_ROSTER", "the student was withdrawn or merged while the file was being imported; upload the row again")

// MatchByID returns a match for each of the students, whom a roster has identified. Such a match never adds a student,
// and never changes a name or a number.
func (m *Matcher) MatchByID(ctx context.Context, ids []fitness.StudentID) ([]*Match, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := m.table.StudentsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	byID := make(map[fitness.StudentID]*fitness.Student, len(found))
	for i := range found {
		byID[found[i].ID] = &found[i]
	}
	matches := make([]*Match, len(ids))
	for i, id := range ids {
		switch s := byID[id]; {
		case s != nil && s.Erased:
			matches[i] = &Match{Err: errErased}
		case s == nil || s.Withdrawn || s.MergedInto != 0:
			matches[i] = &Match{Err: errLeftRoster}
		default:
			keptSchool := s.School != m.School && s.SchoolByHand && m.CampaignDate > s.SchoolSince && !m.Overwrite
			matches[i] = &Match{Student: *s, KeptSchool: keptSchool}
		}
	}
	return matches, nil
}
