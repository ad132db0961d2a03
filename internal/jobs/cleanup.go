package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

// Purge removes a student's data from all earlier jobs. Any school's file may mention the student, in any spelling, so
// Purge deletes the files and lists of every earlier job. It also clears job titles that mention the student.
//
// It returns a RetryLater error while an earlier job that has files is unfinished. That job might still write the
// student's data, so erase the student only after Purge succeeds.
func (r *Run) Purge(ctx context.Context, student fitness.Identity) error {
	q := r.queue
	isEarlier := func(id int64) bool { return id < r.Job.ID }
	if err := q.cleanUp(ctx); err != nil {
		return err
	}
	open, err := q.catalog.JobsWithFiles(ctx, time.Time{})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(open, isEarlier); i >= 0 {
		return RetryLater("waiting for job %d, whose files may hold the student", open[i])
	}
	const clockSkew = 24 * time.Hour // another server's clock may have put a job's end in the future
	if err := q.removeFiles(ctx, time.Now().Add(clockSkew), isEarlier); err != nil {
		return err
	}
	for _, text := range []string{student.NationalNo, student.LocalNo, student.Name} {
		if text == "" {
			continue
		}
		if err := q.catalog.ClearJobTitles(ctx, text); err != nil {
			return err
		}
	}
	return nil
}

// cleanUp deletes abandoned uploads, and the files of jobs that ended more than KeepFiles ago.
func (q *Queue) cleanUp(ctx context.Context) error {
	open, err := q.catalog.OpenJobs(ctx)
	if err != nil {
		return err
	}
	for _, job := range open {
		if job.State == store.JobReceiving && job.Due.Before(time.Now()) {
			if err := q.catalog.DropUpload(ctx, job.ID); err != nil {
				return err
			}
		}
	}
	return q.removeFiles(ctx, time.Now().Add(-q.opts.KeepFiles), func(int64) bool { return true })
}

func (q *Queue) removeFiles(ctx context.Context, endedBy time.Time, shouldRemove func(id int64) bool) error {
	ids, err := q.catalog.JobsWithFiles(ctx, endedBy)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !shouldRemove(id) {
			continue
		}
		if _, err := q.catalog.ChangeJob(ctx, id, func(job *Job) error { job.FilesRemoved = true; return nil }); err != nil {
			return err
		}
	}
	return nil
}
