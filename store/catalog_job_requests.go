package store

import "context"

// JobByRequest returns the job that has a request key.
func (c *Catalog) JobByRequest(ctx context.Context, key string) (job Job, found bool, err error) {
	found, err = c.read().queryRow(ctx, jobFields(&job), selectJobs+" WHERE request_key = ?", key)
	return job, found, err
}

// EarlierJobsWithInput returns up to limit jobs, newest first, that have a lower id than job, and the same input, queue
// key and campaign.
func (c *Catalog) EarlierJobsWithInput(ctx context.Context, job Job, limit int) ([]Job, error) {
	if job.InputHash == "" {
		return nil, nil
	}
	return queryAll(ctx, c.read(), jobFields, "SELECT "+jobsTable.columnList()+" FROM "+c.read().withIndex("jobs", "jobs_by_input")+
		" WHERE input_hash = ? AND id < ? AND line = ? AND campaign_id = ? ORDER BY id DESC LIMIT ?",
		job.InputHash, job.ID, job.Line, job.Campaign, limit)
}
