package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// HiddenSchools returns the ids of the hidden schools.
func (c *Catalog) HiddenSchools(ctx context.Context) ([]fitness.SchoolID, error) {
	return queryAll(ctx, c.read(), singleColumn[fitness.SchoolID], "SELECT id FROM schools WHERE state = ? ORDER BY id", fitness.StateHidden)
}

// SchoolMembers counts a school's students, and the valid tokens of its staff. Students who were erased, withdrawn
// or merged into another do not count.
func (c *Catalog) SchoolMembers(ctx context.Context, id fitness.SchoolID) (students, tokens int64, err error) {
	if students, err = countStudents(ctx, c.read(), id); err != nil {
		return 0, 0, err
	}
	_, err = c.read().queryRow(ctx, []any{&tokens},
		"SELECT COUNT(*) FROM tokens WHERE student_id = 0 AND school_id = ? AND revoked_at = 0 AND expires_at > ?", id, toMicros(time.Now()))
	return students, tokens, err
}

func countStudents(ctx context.Context, s session, school fitness.SchoolID) (count int64, err error) {
	_, err = s.queryRow(ctx, []any{&count},
		"SELECT COUNT(*) FROM students WHERE school_id = ? AND NOT erased AND NOT withdrawn AND merged_into = 0", school)
	return count, err
}

// DeleteSchool deletes a hidden school, frees its code and revokes the tokens that are limited to it. It does nothing, and returns
// false, if the school has students or is not hidden. The caller must check that it has no scorecards.
func (c *Catalog) DeleteSchool(ctx context.Context, id fitness.SchoolID) (deleted bool, err error) {
	err = c.transact(ctx, func(ctx context.Context, tx session) error {
		deleted = false
		// Reserving no ids locks the sequence. That waits for every transaction that is adding students.
		if _, err := nextIDs(ctx, tx, "students", 0, fitness.MaxStudentID); err != nil {
			return err
		}
		before, err := schoolByID(ctx, tx, id, tx.forUpdate)
		if err != nil || before.State != fitness.StateHidden {
			return err
		}
		if students, err := countStudents(ctx, tx, id); err != nil || students > 0 {
			return err
		}
		// A real code is in upper case, so this one can never be taken or looked up.
		if err := tx.run(ctx, "UPDATE schools SET code = ?, state = ? WHERE id = ?", fmt.Sprintf("deleted-%d", id), fitness.StateDeleted, id); err != nil {
			return err
		}
		if err := tx.run(ctx, "DELETE FROM campaign_regions WHERE school_id = ?", id); err != nil {
			return err
		}
		if err := tx.run(ctx, "DELETE FROM column_mappings WHERE school_id = ?", id); err != nil {
			return err
		}
		if err := removeSchoolGrants(ctx, tx, id); err != nil {
			return err
		}
		deleted = true
		return recordSchoolChange(ctx, tx, fitness.ActionDelete, &before, &fitness.School{ID: id, State: fitness.StateDeleted})
	})
	if err != nil || !deleted {
		return false, err
	}
	return true, c.revokeTokens(ctx, where("school_id = ?", id), time.Now())
}

// checkSchoolsActive refuses new students for a hidden or deleted school. Call it with the students' sequence locked.
func checkSchoolsActive(ctx context.Context, tx session, students []*fitness.Student) error {
	ids := slices.Compact(lists.Map(students, func(s *fitness.Student) fitness.SchoolID { return s.School }))
	inactive := whereIn(tx, "id", ids).and("state <> ?", fitness.StateActive)
	var school fitness.School
	_, err := tx.queryRow(ctx, schoolFields(&school), selectSchools+inactive.String(), inactive.args...)
	return apperr.First(err, school.CheckActive())
}
