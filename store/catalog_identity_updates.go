package store

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
)

var identityUpdatesTable = newTable("identity_updates", 1, "student_id, identity_version, changed_at, actor, job_id, job_created_at")

// IdentityUpdates returns up to limit of the changed identities that have yet to reach all their scorecards,
// in order of student and starting past after. ChangeStudents adds them in the transaction of the change.
func (c *Catalog) IdentityUpdates(ctx context.Context, after fitness.StudentID, limit int) ([]fitness.IdentityUpdate, error) {
	return queryAll(ctx, c.read(), func(u *fitness.IdentityUpdate) []any {
		return []any{&u.Student, &u.Version, timeScanner{&u.Time}, &u.Actor, &u.Job.ID, &u.Job.Created}
	}, "SELECT "+identityUpdatesTable.columnList()+" FROM identity_updates WHERE student_id > ? ORDER BY student_id LIMIT ?", after, limit)
}

// StudentsWithIdentityUpdates returns those of the students who have a pending identity update. ids must not be empty.
func (c *Catalog) StudentsWithIdentityUpdates(ctx context.Context, ids []fitness.StudentID) ([]fitness.StudentID, error) {
	match := whereIn(c.read(), "student_id", ids)
	return queryAll(ctx, c.read(), func(id *fitness.StudentID) []any { return []any{id} }, "SELECT student_id FROM identity_updates"+match.String(), match.args...)
}

// FinishIdentityUpdates deletes updates that have reached every scorecard. A student who has changed again keeps their update.
func (c *Catalog) FinishIdentityUpdates(ctx context.Context, updates []fitness.IdentityUpdate) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error {
		for _, u := range updates {
			if err := tx.run(ctx, "DELETE FROM identity_updates WHERE student_id = ? AND identity_version <= ?", u.Student, u.Version); err != nil {
				return err
			}
		}
		return nil
	})
}
