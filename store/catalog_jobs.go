package store

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// JobState is a job's place in its life cycle. The numbers are stored, and match the API's.
type JobState int32

// A job's states.
const (
	// JobReceiving is the state of a job whose input is still being uploaded. The API shows it as queued.
	JobReceiving JobState = iota
	JobQueued
	JobRunning
	JobSucceeded
	JobFailed
	JobCancelled
)

// Ended reports whether the state is final.
func (s JobState) Ended() bool { return s >= JobSucceeded }

// JobInput is the name of the file that a job was submitted with. The file is deleted when the job ends.
const JobInput = "input"

// Job is the stored record of a background job. Package jobs schedules and runs it.
type Job struct {
	ID    int64
	Kind  string
	State JobState
	// Line is the job's queue key. Jobs with the same non-empty key run one at a time.
	Line string
	// Due is the earliest start of a queued job. For a running or receiving job, it is when the lease expires.
	Due time.Time
	// Fence is the fencing token. It increases each time a worker claims the job.
	Fence   int64
	Created time.Time
	School  fitness.SchoolID
	// Region is set for a job that is for several schools, all within that region.
	Region string
	// InputBytes is the size of the job's input, once that has arrived.
	InputBytes int64

	// Holder names the server that last claimed the job.
	Holder string
	// Crashes counts the runs whose lease expired, and Retries counts the runs that asked to be retried. Saving a new
	// checkpoint resets both.
	Crashes, Retries int
	CancelRequested  bool

	Title          string
	Campaign       fitness.CampaignID
	Creator        string
	Started, Ended time.Time

	Stage        string
	Done, Total  int64
	FilesRemoved bool

	Failure, Details, Checkpoint []byte

	// InputHash is the SHA-256 hash of the job's input, in hexadecimal. It outlasts the input.
	InputHash string
	// RequestKey identifies the request that submitted the job, if it had an id. No two jobs have the same key.
	// RequestHash covers what that request asked for.
	RequestKey, RequestHash string
	// Limits says whose data a job is about, where School cannot. Package jobs defines its format.
	Limits []byte
	// CreatorID identifies the creator, whose name in Creator may change. It may be empty.
	CreatorID string
	// StoredBytes is the size of the job's files and lists. The catalog keeps it up to date.
	StoredBytes int64
}

var (
	jobsTable = newTable("jobs", 1, "id, kind, state, line, due_at, fence, created_at, school_id, region, input_bytes, "+
		"holder, crashes, retries, cancel_requested, title, campaign_id, creator, started_at, ended_at, stage, done, total, files_removed, "+
		"failure, details, checkpoint, input_hash, request_key, request_hash, limits, creator_id, stored_bytes")
	selectJobs = "SELECT " + jobsTable.columnList() + " FROM jobs"
)

func jobFields(j *Job) []any {
	return []any{
		&j.ID, &j.Kind, &j.State, &j.Line,
		timeScanner{&j.Due},
		&j.Fence,
		timeScanner{&j.Created},
		&j.School, &j.Region, &j.InputBytes, &j.Holder, &j.Crashes, &j.Retries, &j.CancelRequested,
		&j.Title, &j.Campaign, &j.Creator,
		timeScanner{&j.Started},
		timeScanner{&j.Ended},
		&j.Stage, &j.Done, &j.Total, &j.FilesRemoved,
		&j.Failure, &j.Details, &j.Checkpoint,
		&j.InputHash,
		nullableText{&j.RequestKey},
		&j.RequestHash, &j.Limits, &j.CreatorID, &j.StoredBytes,
	}
}

func jobRow(j *Job) []any {
	return []any{
		j.ID, j.Kind, j.State, j.Line, toMicros(j.Due), j.Fence, toMicros(j.Created), j.School, j.Region, j.InputBytes,
		j.Holder, j.Crashes, j.Retries, j.CancelRequested,
		j.Title, j.Campaign, j.Creator, toMicros(j.Started), toMicros(j.Ended), j.Stage, j.Done, j.Total, j.FilesRemoved,
		emptyIfNil(j.Failure), emptyIfNil(j.Details), emptyIfNil(j.Checkpoint),
		j.InputHash, nullIfEmpty(j.RequestKey), j.RequestHash, emptyIfNil(j.Limits), j.CreatorID, j.StoredBytes,
	}
}

// Job returns the job with that id.
func (c *Catalog) Job(ctx context.Context, id int64) (Job, error) {
	return queryOne(ctx, c.read(), jobFields, jobNotFound(id), selectJobs+" WHERE id = ?", id)
}

func jobNotFound(id int64) func() error { return notFound("JOB_NOT_FOUND", "there is no job %d", id) }

// ChangeJob locks a job, applies change, and stores the job and the pieces in one transaction. If change fails, nothing
// is stored. change may run more than once.
//
// A piece replaces the stored piece with the same name and number. Piece 0 starts a file or list again, so it deletes
// every stored piece with its name.
//
// Ending a job deletes its input, and setting FilesRemoved deletes all its pieces. If they are large, DeleteJobLeftovers does that.
func (c *Catalog) ChangeJob(ctx context.Context, id int64, change func(*Job) error, pieces ...JobPiece) (job Job, err error) {
	err = c.transactShared(ctx, func(ctx context.Context, tx session) (err error) {
		if job, err = queryOne(ctx, tx, jobFields, jobNotFound(id), selectJobs+" WHERE id = ?"+tx.forUpdate, id); err != nil {
			return err
		}
		return changeLockedJob(ctx, tx, &job, change, pieces)
	})
	return job, err
}

// ChangeJobs is ChangeJob for several jobs in one transaction. It returns them in order of id, and skips unknown ids.
func (c *Catalog) ChangeJobs(ctx context.Context, ids []int64, change func(*Job) error) (jobs []Job, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	err = c.transactShared(ctx, func(ctx context.Context, tx session) (err error) {
		byID := whereIn(tx, "id", ids)
		jobs, err = queryAll(ctx, tx, jobFields, selectJobs+byID.String()+" ORDER BY id"+tx.forUpdate, byID.args...)
		for i := 0; i < len(jobs) && err == nil; i++ {
			err = changeLockedJob(ctx, tx, &jobs[i], change, nil)
		}
		return err
	})
	return jobs, err
}

func changeLockedJob(ctx context.Context, tx session, job *Job, change func(*Job) error, pieces []JobPiece) error {
	before := *job
	for _, blob := range []*[]byte{&before.Failure, &before.Details, &before.Checkpoint, &before.Limits} {
		*blob = slices.Clone(*blob)
	}
	if err := change(job); err != nil {
		return err
	}
	err := putPieces(ctx, tx, job, pieces)
	switch {
	case err != nil:
	case job.FilesRemoved:
		err = dropIfSmall(ctx, tx, job, piecesOf(job, ""))
	case job.State.Ended() && !before.State.Ended():
		err = dropIfSmall(ctx, tx, job, piecesOf(job, JobInput))
	}
	if err != nil {
		return err
	}
	return updateJob(ctx, tx, &before, job)
}

// updateJob sets only the columns that differ, because SQLite rewrites the index entries of every column that is set.
func updateJob(ctx context.Context, tx session, before, after *Job) error {
	var columns []string
	var values []any
	old, row := jobRow(before), jobRow(after)
	for i := jobsTable.keyCount; i < len(row); i++ {
		if !sameValue(old[i], row[i]) {
			columns, values = append(columns, jobsTable.columns[i]), append(values, row[i])
		}
	}
	if columns == nil {
		return nil
	}
	return tx.run(ctx, "UPDATE jobs SET "+strings.Join(columns, " = ?, ")+" = ? WHERE id = ?", append(values, before.ID)...)
}

func sameValue(a, b any) bool {
	if blob, isBlob := a.([]byte); isBlob {
		return bytes.Equal(blob, b.([]byte))
	}
	return a == b
}

// ExpireJobLeases expires the job leases of a server that is known to have stopped.
func (c *Catalog) ExpireJobLeases(ctx context.Context, holder string) error {
	return c.write().run(ctx, "UPDATE jobs SET due_at = 0 WHERE state = ? AND holder = ?", JobRunning, holder)
}

// JobsWithFiles returns the ids of the jobs that have files or lists and ended at or before endedBy. If endedBy is
// zero, it returns the jobs that have files or lists and have not ended.
func (c *Catalog) JobsWithFiles(ctx context.Context, endedBy time.Time) ([]int64, error) {
	return queryAll(ctx, c.read(), singleColumn[int64], "SELECT id FROM jobs WHERE files_removed = ? AND ended_at BETWEEN ? AND ?"+
		" AND EXISTS (SELECT 1 FROM job_pieces WHERE job_id = jobs.id)", false, min(1, toMicros(endedBy)), toMicros(endedBy))
}

// ClearJobTitles clears every job title that contains text, ignoring case.
//
// Deprecated: a short text matches unrelated titles, so erasure compares each title with the student's names instead.
func (c *Catalog) ClearJobTitles(ctx context.Context, text string) error {
	return c.write().run(ctx, "UPDATE jobs SET title = '' WHERE "+c.substringPosition+"(UPPER(title), UPPER(?)) > 0", text)
}
