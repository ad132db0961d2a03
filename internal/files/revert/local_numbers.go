package revert

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
)

// onlyChangesLocalNo reports whether an audit entry is one that revertLocalNumbers undoes.
func onlyChangesLocalNo(entry *fitness.AuditEntry) bool {
	return entry.Subject == fitness.SubjectStudent && entry.Action == fitness.ActionUpdate && !slices.ContainsFunc(entry.Changes, func(c fitness.FieldChange) bool {
		return c.Field != "local_no" && c.Field != "local_no_since" && c.Field != "number_by_hand"
	})
}

// revertLocalNumbers undoes an import's changes of local number. It takes all of a school's together, because they may be
// swaps. It runs after the import's new students are withdrawn, because they may have the earlier numbers.
func (j *revertJob) revertLocalNumbers(ctx context.Context, imported fitness.JobRef) error {
	group := map[fitness.StudentID]*fitness.AuditEntry{}
	var school fitness.SchoolID
	after := j.checkpoint.AfterNumbers
	restore := func() error {
		if len(group) == 0 {
			return nil
		}
		if imported.ID != j.importJob.ID {
			if err := j.keepListedStudents(ctx, group); err != nil {
				return err
			}
		}
		if err := j.restoreStudents(ctx, group); err != nil {
			return err
		}
		clear(group)
		j.checkpoint.AfterNumbers = after
		return j.save(ctx, jobs.Update{})
	}
	for {
		entries, err := j.catalog.JobAudit(ctx, imported, after, batchSize)
		if err != nil {
			return err
		}
		if len(entries) == 0 {
			return restore()
		}
		for i := range entries {
			if entry := &entries[i]; onlyChangesLocalNo(entry) {
				if entry.School != school || group[entry.Student] != nil {
					if err := restore(); err != nil {
						return err
					}
				}
				school, group[entry.Student] = entry.School, entry
			}
			after = entries[i].ID
		}
	}
}

// freeSwappedNumbers marks an earlier local number as not taken if its holder goes back to their own in the same batch.
func freeSwappedNumbers(plans map[fitness.StudentID]*studentPlan, schools map[fitness.SchoolID]fitness.School) {
	waiting := map[fitness.StudentID]*studentPlan{}
	for _, plan := range plans {
		if plan.localNoTaken && plans[plan.localNoHolder] != nil && waiting[plan.localNoHolder] == nil {
			plan.localNoTaken, waiting[plan.localNoHolder] = false, plan
		}
	}
	for id := range waiting {
		trial := *plans[id]
		if trial.decide(schools); trial.restored.LocalNo != trial.current.LocalNo {
			continue
		}
		for next := waiting[id]; next != nil && !next.localNoTaken; next = waiting[next.current.ID] {
			next.localNoTaken = true
		}
	}
}
