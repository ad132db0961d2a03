package store

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
)

// checkedNumbersSequence is the row of sequences that has the last student whose numbers are known to be normalized.
const checkedNumbersSequence = "checked student numbers"

var sequencesTable = newTable("sequences", 1, "name, last_id")

// UncheckedStudents returns up to limit students, in order of id, whose numbers may be as format 1 stored them.
func (c *Catalog) UncheckedStudents(ctx context.Context, limit int) ([]fitness.Student, error) {
	var last int64
	if _, err := c.read().queryRow(ctx, []any{&last}, "SELECT last_id FROM sequences WHERE name = ?", checkedNumbersSequence); err != nil {
		return nil, err
	}
	return studentsWhere(ctx, c.read(), where("id > ?", last), " ORDER BY id LIMIT ?", limit)
}

// MarkStudentsChecked makes UncheckedStudents skip the students up to an id.
func (c *Catalog) MarkStudentsChecked(ctx context.Context, through fitness.StudentID) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error {
		return tx.upsert(ctx, sequencesTable, "", []any{checkedNumbersSequence, through})
	})
}
