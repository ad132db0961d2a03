package students

import (
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// claims reports whether a row would transfer another school's student. Its campaign must be newer than the student's
// last transfer. The row must give the student's name, if they have one: knowing the number is not enough.
func (s Source) claims(student *fitness.Student, row fitness.Identity) bool {
	return student.School != s.School && s.CampaignDate > student.SchoolSince && (row.Name != "" || student.Name == "")
}

// Updated returns a student's record as an imported row would leave it. row is a Match's Row.
func (s Source) Updated(student fitness.Student, row fitness.Identity) fitness.Student {
	if s.ReadOnly || student.Erased || student.MergedInto != 0 {
		return student
	}
	if s.claims(&student, row) && (!student.SchoolByHand || s.Overwrite) {
		transfer(&student, s.School, s.CampaignDate)
		student.SchoolByHand = false
	}
	if student.School == s.School {
		numberByHand := student.NumberByHand
		s.update(&student.NationalNo, row.NationalNo, &student.NumberByHand)
		if !student.RenumberedAfter(s.CampaignDate) { // otherwise the row has the number of an earlier year
			s.update(&student.LocalNo, row.LocalNo, &numberByHand)
		}
		s.update(&student.Name, row.Name, &student.NameByHand)
		student.NumberByHand = student.NumberByHand && numberByHand
	}
	return student
}

// update gives a field the row's value. It checks byHand again, because someone may have corrected the student since the
// row was matched.
func (s Source) update(field *string, value string, byHand *bool) {
	switch {
	case value == "" || value == *field:
	case *field == "":
		*field = value
	case !*byHand || s.Overwrite:
		*field, *byHand = value, false
	}
}

// Update stores what accepted rows say about their students, as [Source.Updated] describes. With no rows it does
// nothing, and may run at the same time as Match.
func (m *Matcher) Update(ctx context.Context, rows map[fitness.StudentID]fitness.Identity) error {
	if len(rows) == 0 {
		return nil
	}
	changed, err := m.table.ChangeStudents(ctx, slices.Collect(maps.Keys(rows)), func(student *fitness.Student) error {
		*student = m.Updated(*student, rows[student.ID])
		return nil
	})
	if apperr.IsKind(err, apperr.Exists) {
		return nil // another student has just taken a number; the results are already stored, and the next upload tries again
	}
	if err == nil && !m.dryRun {
		m.service.propagateSoon(ctx, changed)
	}
	return err
}
