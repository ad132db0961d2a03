package store

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
)

// StudentCorrections returns two groups of audit entries. The first is about a school's students whose name or number
// was set by hand. The second is the transfers out of that school, for students whose school was set by hand.
func (c *Catalog) StudentCorrections(ctx context.Context, school fitness.SchoolID) ([]fitness.AuditEntry, error) {
	s := c.read()
	corrected, err := queryAll(ctx, s, singleColumn[fitness.StudentID],
		"SELECT id FROM students WHERE school_id = ? AND (name_by_hand OR number_by_hand)", school)
	if err != nil {
		return nil, err
	}
	entries, err := queryAudit(ctx, s, where("former_school_id = ? AND subject = ?", school, string(fitness.SubjectStudent)).
		and("EXISTS (SELECT 1 FROM students WHERE students.id = student_id AND school_by_hand)"), " ORDER BY id")
	if err != nil || len(corrected) == 0 {
		return entries, err
	}
	more, err := queryAudit(ctx, s, whereIn(s, "student_id", corrected).and("subject = ?", string(fitness.SubjectStudent)), " ORDER BY id")
	return append(entries, more...), err
}
