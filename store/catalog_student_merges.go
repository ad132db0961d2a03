package store

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

var mergedStudentsTable = newTable("merged_students", 2, "into_student_id, student_id")

// MergedStudents returns the ids of the records that were merged into a student, including erased records.
func (c *Catalog) MergedStudents(ctx context.Context, into fitness.StudentID) ([]fitness.StudentID, error) {
	return mergedStudents(ctx, c.read(), into)
}

func mergedStudents(ctx context.Context, s session, into fitness.StudentID) ([]fitness.StudentID, error) {
	return queryAll(ctx, s, func(id *fitness.StudentID) []any { return []any{id} },
		"SELECT student_id FROM merged_students WHERE into_student_id = ? ORDER BY student_id", into)
}

// ChangeStudentPair is ChangeStudents for two students, and returns the second. It stores giver first, so that taker
// can take a number that giver gives up.
//
// If change merges giver into taker, the records that were merged into giver are pointed at taker too. MergedInto
// therefore always leads to the remaining student in one step.
func (c *Catalog) ChangeStudentPair(
	ctx context.Context, giver, taker fitness.StudentID, change func(giver, taker *fitness.Student) error,
) (fitness.Student, error) {
	var changed fitness.Student
	err := c.transact(ctx, func(ctx context.Context, tx session) error {
		ids := []fitness.StudentID{giver, taker}
		before, err := studentsWhere(ctx, tx, whereIn(tx, "id", ids), " ORDER BY id"+c.forUpdate)
		if err != nil {
			return err
		}
		if len(before) != len(ids) {
			return fitness.StudentNotFound(max(giver, taker)) // ids have no gaps, so the higher one is unknown
		}
		if before[0].ID != giver {
			slices.Reverse(before)
		}
		after := slices.Clone(before)
		if err := change(&after[0], &after[1]); err != nil {
			return err
		}
		if after[0].MergedInto != before[0].MergedInto {
			earlier, err := recordMerge(ctx, tx, giver, taker)
			if err != nil {
				return err
			}
			for _, student := range earlier {
				before = append(before, student)
				student.MergedInto = taker
				after = append(after, student)
			}
		}
		err = saveStudents(ctx, tx, before, after)
		changed = after[1]
		return err
	})
	return changed, translateDuplicateNumber(err)
}

// recordMerge lists a student, and the records that were merged into them earlier, as merged into another. It locks
// those earlier records and returns them.
func recordMerge(ctx context.Context, tx session, student, into fitness.StudentID) ([]fitness.Student, error) {
	earlier, err := mergedStudents(ctx, tx, student)
	if err != nil {
		return nil, err
	}
	rows := [][]any{{into, student}}
	for _, id := range earlier {
		rows = append(rows, []any{into, id})
	}
	if err := tx.insert(ctx, mergedStudentsTable, rows...); err != nil || len(earlier) == 0 {
		return nil, err
	}
	return studentsWhere(ctx, tx, whereIn(tx, "id", earlier), " ORDER BY id"+tx.forUpdate)
}
