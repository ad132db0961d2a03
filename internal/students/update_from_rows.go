package students

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Updated returns a student's record as an imported row would leave it.
//
// A row from another school transfers the student if its campaign is newer than their last transfer.
// The row must give the student's name, if they have one: knowing the number is not enough.
func (s Source) Updated(student fitness.Student, row fitness.Identity) fitness.Student {
	if student.Erased {
		return student
	}
	if student.School != s.School && s.CampaignDate > student.SchoolSince && (row.Name != "" || student.Name == "") {
		transfer(&student, s.School, s.CampaignDate)
	}
	if student.School == s.School {
		student.NationalNo = cmp.Or(student.NationalNo, row.NationalNo)
		student.LocalNo, student.Name = cmp.Or(row.LocalNo, student.LocalNo), cmp.Or(row.Name, student.Name)
	}
	return student
}

// UpdateFromRows stores what imported rows say about their students, as [Source.Updated] describes.
// It ignores a row's school number if another student of the school already has that number.
func (s *Service) UpdateFromRows(ctx context.Context, caller scope.Scope, source Source, rows map[fitness.StudentID]fitness.Identity) error {
	if err := caller.CheckAll(scope.WriteRecords); err != nil {
		return err
	}
	var localNumbers []string
	for _, row := range rows {
		if row.LocalNo != "" {
			localNumbers = append(localNumbers, row.LocalNo)
		}
	}
	owners, err := s.catalog.StudentsByNumber(ctx, source.School, nil, localNumbers)
	if err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, owner := range owners {
		taken[owner.LocalNo] = true
	}
	usable := make(map[fitness.StudentID]fitness.Identity, len(rows))
	for id, row := range rows {
		if taken[row.LocalNo] {
			row.LocalNo = ""
		}
		usable[id], taken[row.LocalNo] = row, true
	}
	changed, err := s.catalog.ChangeStudents(ctx, slices.Collect(maps.Keys(usable)), func(student *fitness.Student) error {
		*student = source.Updated(*student, usable[student.ID])
		return nil
	})
	if apperr.IsKind(err, apperr.Exists) {
		return nil // another student has just taken a number; the results are already stored, and the next upload tries again
	}
	if err == nil {
		s.propagateSoon(ctx, changed)
	}
	return err
}
