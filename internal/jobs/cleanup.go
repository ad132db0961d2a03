package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/fitledger/fitledger/internal/platform/clock"
	"github.com/fitledger/fitledger/store"
)

const cleanUpInterval = 10 * time.Minute

// runCleanUp frees the space of uploads and files that are no longer needed, until ctx ends.
func (q *Queue) runCleanUp(ctx context.Context) {
	var uploads map[int64]renewal
	var due time.Time
	for ctx.Err() == nil {
		var err error
		uploads, err = q.dropAbandoned(ctx, uploads)
		q.warn(ctx, "remove abandoned uploads", err)
		if !time.Now().Before(due) {
			err := q.cleanUp(ctx)
			if q.warn(ctx, "remove old job files", err); err == nil {
				due = time.Now().Add(cleanUpInterval)
			}
		}
		select {
		case <-q.cleanUpSoon:
			due = time.Time{}
		case <-time.After(q.opts.Lease):
		case <-ctx.Done():
		}
	}
}

// cleanUp deletes the files that are no longer needed, and gives their space back to the file system.
func (q *Queue) cleanUp(ctx context.Context) error {
	return errors.Join(q.removeExpired(ctx), q.catalog.DeleteJobLeftovers(ctx), q.catalog.Shrink(ctx))
}

// removeExpired removes the files of the jobs that ended more than KeepFiles ago.
func (q *Queue) removeExpired(ctx context.Context) error {
	expired, err := q.catalog.JobsWithFiles(ctx, clock.Trusted().Add(-q.opts.KeepFiles))
	for i := 0; i < len(expired) && err == nil; i++ {
		err = q.removeFiles(ctx, expired[i])
	}
	return err
}

// removeFiles deletes all of a job's files and lists.
func (q *Queue) removeFiles(ctx context.Context, id int64) error {
	job, err := q.catalog.ChangeJobUsingReserve(ctx, id, func(job *Job) error { job.FilesRemoved = true; return nil })
	if err != nil || job.StoredBytes == 0 {
		return err
	}
	return q.catalog.DeleteJobPieces(ctx, id, "")
}

// noteEnded wakes the clean-up if a job has ended, and may have left an input that was too large to go with it.
func (q *Queue) noteEnded(job *Job) {
	if job.State.Ended() && job.StoredBytes > store.MaxDeletedBytes {
		signal(q.cleanUpSoon)
	}
}
