package store

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Uploader has the fields of a Job that say whose quotas its files count against.
type Uploader struct {
	CreatorID string
	School    fitness.SchoolID
}

func (u *Uploader) fields() []any { return []any{&u.CreatorID, &u.School} }

// Uploads returns the jobs that are still receiving their input.
func (c *Catalog) Uploads(ctx context.Context) ([]Job, error) {
	return queryAll(ctx, c.read(), jobFields,
		"SELECT "+jobsTable.columnList()+" FROM "+c.withIndex("jobs", "jobs_by_state")+" WHERE state = ?", JobReceiving)
}

// DropUpload deletes a job that is still receiving its input, and the input received so far. That takes several transactions.
// The first sets CancelRequested, after which the job must not be queued.
func (c *Catalog) DropUpload(ctx context.Context, id int64) error {
	var marked int64
	err := c.freeing(ctx, func() (err error) {
		marked, err = c.write().exec(ctx, "UPDATE jobs SET cancel_requested = ? WHERE id = ? AND state = ?", true, id, JobReceiving)
		return err
	})
	if err != nil || marked == 0 {
		return err
	}
	if err := c.DeleteJobPieces(ctx, id, ""); err != nil {
		return err
	}
	return c.freeing(ctx, func() error {
		return c.write().run(ctx, "DELETE FROM jobs WHERE id = ? AND state = ?", id, JobReceiving)
	})
}
