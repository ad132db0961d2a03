package erasure

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students/merge"
)

// eraseIdentities erases the identity of every record that merges have joined with a student, and returns their ids.
//
// It reads a record's links only after erasing it, when no new merge can name it. It then waits for the merges that had
// already begun, because they may still copy results.
func (e *Eraser) eraseIdentities(ctx context.Context, run *jobs.Run, student fitness.StudentID) ([]fitness.StudentID, error) {
	records := []fitness.StudentID{student}
	for i := 0; i < len(records); i++ {
		if err := e.eraseIdentity(ctx, run, records[i]); err != nil {
			return nil, err
		}
		record, recordErr := e.Catalog.Student(ctx, records[i])
		merged, err := e.Catalog.MergedStudents(ctx, records[i])
		if err := apperr.First(recordErr, err); err != nil {
			return nil, err
		}
		for _, id := range append(merged, record.MergedInto) {
			if id != 0 && !slices.Contains(records, id) {
				records = append(records, id)
			}
		}
	}
	if len(records) == 1 {
		return records, nil
	}
	return records, merge.AwaitMergesOf(ctx, scope.System(run.Job.Creator), e.Jobs, records)
}
