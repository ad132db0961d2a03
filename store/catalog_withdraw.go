package store

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
)

// WithdrawStudents marks students as withdrawn, and returns the ids of those that it marked. It skips a student who is
// already withdrawn, or whose stored record differs from the one passed in. Unlike ChangeStudents, it needs only one
// UPDATE for any number of students.
func (c *Catalog) WithdrawStudents(ctx context.Context, students []fitness.Student) (withdrawn []fitness.StudentID, err error) {
	if len(students) == 0 {
		return nil, nil
	}
	ids, expected := make([]fitness.StudentID, len(students)), make(map[fitness.StudentID]*fitness.Student, len(students))
	for i := range students {
		ids[i], expected[students[i].ID] = students[i].ID, &students[i]
	}
	err = c.transact(ctx, func(ctx context.Context, tx session) error {
		stored, err := studentsWhere(ctx, tx, whereIn(tx, "id", ids), " ORDER BY id"+c.forUpdate)
		if err != nil {
			return err
		}
		var entries []fitness.AuditEntry
		withdrawn = nil
		for _, before := range stored {
			if after := before; before == *expected[before.ID] && !before.Withdrawn {
				after.Withdrawn = true
				withdrawn, entries = append(withdrawn, before.ID), append(entries, studentChanged(&before, &after))
			}
		}
		if len(withdrawn) == 0 {
			return nil
		}
		keys := whereIn(tx, "id", withdrawn)
		if err := tx.run(ctx, "UPDATE students SET withdrawn = TRUE"+keys.String(), keys.args...); err != nil {
			return err
		}
		return recordAudit(ctx, tx, entries...)
	})
	return withdrawn, err
}
