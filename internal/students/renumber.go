package students

import (
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// NumberChange replaces a student's local number. To is empty if the number only goes to another student.
type NumberChange struct {
	Student  fitness.StudentID
	From, To string
}

var errNumbersChanged = apperr.Errorf(apperr.Precondition, "NUMBERS_CHANGED",
	"someone changed the school's student numbers while the file was being imported; upload it again")

// Renumber gives out local numbers anew, from the campaign's academic year on. All the changes commit together, so they
// may swap numbers, and a crash leaves no swap half done. If an earlier run has made them, it changes nothing. Call it
// before Match.
func (m *Matcher) Renumber(ctx context.Context, changes []NumberChange) error {
	if len(changes) == 0 {
		return nil
	}
	if err := m.loadSchool(ctx); err != nil {
		return err
	}
	byStudent := make(map[fitness.StudentID]NumberChange, len(changes))
	var wanted []string
	for _, c := range changes {
		// The changes are the job's first, so any record of one shows that all were made.
		if len(m.earlierChanges[c.Student]) > 0 {
			return nil
		}
		byStudent[c.Student], wanted = c, append(wanted, c.To)
	}
	holders, err := m.table.StudentsByNumber(ctx, m.School, nil, wanted)
	if err != nil {
		return err
	}
	ids := slices.Collect(maps.Keys(byStudent))
	for i := range holders {
		if _, changes := byStudent[holders[i].ID]; !changes {
			ids = append(ids, holders[i].ID)
		}
	}
	changed, err := m.table.ChangeStudents(ctx, ids, func(student *fitness.Student) error {
		switch c, changes := byStudent[student.ID]; {
		case !changes && isWithdrawn(student):
			student.LocalNo = ""
		case !changes, student.LocalNo != c.From, student.School != m.School, student.Erased, student.MergedInto != 0:
			return errNumbersChanged
		default:
			student.LocalNo, student.LocalNoSince, student.NumberByHand = c.To, m.CampaignDate, false
		}
		return nil
	})
	if apperr.IsKind(err, apperr.Exists) {
		return errNumbersChanged
	}
	if err == nil && !m.dryRun {
		m.service.propagateSoon(ctx, changed)
	}
	return err
}

// CorrectedLocalNumbers returns the local numbers that a school's students had before a correction by hand.
func (s *Service) CorrectedLocalNumbers(ctx context.Context, caller scope.Scope, school fitness.SchoolID) (map[fitness.StudentID][]string, error) {
	entries, err := s.catalog.StudentCorrections(ctx, school)
	if err := apperr.First(caller.Check(scope.ListRecords, scope.Owner{School: school}), err); err != nil {
		return nil, err
	}
	numbers := map[fitness.StudentID][]string{}
	for key, owners := range newCorrections(school, entries).formerOwnersOf {
		for _, id := range owners {
			if key.field == fieldLocalNo {
				numbers[id] = append(numbers[id], key.value)
			}
		}
	}
	return numbers, nil
}
