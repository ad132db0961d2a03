package store

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// JobState says where a job stands. The numbers are stored, and equal those of the API.
type JobState int32

// A job's states.
const (
	// JobReceiving is a job whose input is still arriving. Only its submitter knows of it.
	JobReceiving JobState = iota
	JobQueued
	JobRunning
	JobSucceeded
	JobFailed
	JobCancelled
)

// Ended reports whether the state is final.
func (s JobState) Ended() bool { return s >= JobSucceeded }

// JobInput names the file that a job was submitted with. It is removed when the job ends.
const JobInput = "input"

// Job is the record of a piece of background work. Package jobs gives it meaning.
type Job struct {
	ID    int64
	Kind  string
	State JobState
	Line  string
	// Due is when a queued job may start, and when the lease of a running or receiving one runs out.
	Due time.Time
	// Fence rises each time a worker takes the job.
	Fence   int64
	Created time.Time

	Holder string
	// Crashes and Retries count the attempts that ended so since the job last got further.
	Crashes, Retries int
	CancelRequested  bool

	Title          string
	Campaign       fitness.CampaignID
	School         fitness.SchoolID
	Creator        string
	Started, Ended time.Time

	Stage        string
	Done, Total  int64
	FilesRemoved bool

	Failure, Details, Checkpoint []byte
}

// JobPiece is a piece of a job's file, or an entry of one of its lists.
type JobPiece struct {
	Name   string
	Number int64
	Body   []byte
}

// scheduleColumns is how many of jobsTable's columns decide which job runs next.
const scheduleColumns = 7

var (
	jobsTable = newTable("jobs", 1, "id, kind, state, line, due_at, fence, created_at, holder, crashes, retries, cancel_requested, "+
		"title, campaign_id, school_id, creator, started_at, ended_at, stage, done, total, files_removed, failure, details, checkpoint")
	piecesTable = newTable("job_pieces", 3, "job_id, name, piece, body")
	selectJobs  = "SELECT " + jobsTable.list() + " FROM jobs"
	updateJob   = "UPDATE jobs SET " + strings.Join(jobsTable.columns[1:], " = ?, ") + " = ? WHERE id = ?"
)

func jobFields(j *Job) []any {
	return []any{
		&j.ID, &j.Kind, &j.State, &j.Line,
		intoTime{&j.Due},
		&j.Fence,
		intoTime{&j.Created},
		&j.Holder, &j.Crashes, &j.Retries, &j.CancelRequested,
		&j.Title, &j.Campaign, &j.School, &j.Creator,
		intoTime{&j.Started},
		intoTime{&j.Ended},
		&j.Stage, &j.Done, &j.Total, &j.FilesRemoved,
		&j.Failure, &j.Details, &j.Checkpoint,
	}
}

func jobRow(j *Job) []any {
	return []any{
		j.ID, j.Kind, j.State, j.Line, micros(j.Due), j.Fence, micros(j.Created), j.Holder, j.Crashes, j.Retries, j.CancelRequested,
		j.Title, j.Campaign, j.School, j.Creator, micros(j.Started), micros(j.Ended), j.Stage, j.Done, j.Total, j.FilesRemoved,
		notNull(j.Failure), notNull(j.Details), notNull(j.Checkpoint),
	}
}

func notNull(blob []byte) []byte {
	if blob == nil {
		return []byte{}
	}
	return blob
}

// AddJob stores a job under a new id, unless admit refuses it. admit sees the jobs that have not ended,
// as OpenJobs returns them, and no other job is added meanwhile.
func (c *Catalog) AddJob(ctx context.Context, job Job, admit func(open []Job) error) (Job, error) {
	err := c.transact(ctx, func(ctx context.Context, tx session) (err error) {
		if job.ID, err = nextIDs[int64](ctx, tx, "jobs", 1, math.MaxInt64); err != nil {
			return err
		}
		open, err := openJobs(ctx, tx)
		if err != nil {
			return err
		}
		if err := admit(open); err != nil {
			return err
		}
		return tx.insert(ctx, jobsTable, jobRow(&job))
	})
	return job, err
}

// OpenJobs returns the jobs that have not ended, oldest first, with only their fields from ID to Created.
func (c *Catalog) OpenJobs(ctx context.Context) ([]Job, error) { return openJobs(ctx, c.read()) }

func openJobs(ctx context.Context, s session) ([]Job, error) {
	open, err := collect(ctx, s, func(j *Job) []any { return jobFields(j)[:scheduleColumns] },
		"SELECT "+strings.Join(jobsTable.columns[:scheduleColumns], ", ")+" FROM "+s.using("jobs", "jobs_by_state")+" WHERE state <= ?", JobRunning)
	slices.SortFunc(open, func(a, b Job) int { return int(a.ID - b.ID) })
	return open, err
}

// Job returns the job with that id.
func (c *Catalog) Job(ctx context.Context, id int64) (Job, error) {
	return one(ctx, c.read(), jobFields, jobNotFound(id), selectJobs+" WHERE id = ? AND state <> ?", id, JobReceiving)
}

func jobNotFound(id int64) func() error { return notFound("JOB_NOT_FOUND", "there is no job %d", id) }

// Jobs returns up to limit jobs before an id, or the newest for 0, newest first.
// Of like, the kind, state, campaign and school that are set must match.
func (c *Catalog) Jobs(ctx context.Context, like Job, before int64, limit int) ([]Job, error) {
	page := where("state <> ?", JobReceiving).
		andIf(before != 0, "id < ?", before).
		andIf(like.Kind != "", "kind = ?", like.Kind).
		andIf(like.State != JobReceiving, "state = ?", like.State).
		andIf(like.Campaign != 0, "campaign_id = ?", like.Campaign).
		andIf(like.School != 0, "school_id = ?", like.School)
	return collect(ctx, c.read(), jobFields, selectJobs+page.String()+" ORDER BY id DESC LIMIT ?", page.with(limit)...)
}

// ChangeJob locks a job and stores what change makes of it together with the pieces, or nothing if change fails.
// A piece replaces one of the same name and number, and a piece numbered 0 replaces all of that name.
func (c *Catalog) ChangeJob(ctx context.Context, id int64, change func(*Job) error, pieces ...JobPiece) (job Job, err error) {
	err = c.transact(ctx, func(ctx context.Context, tx session) (err error) {
		if job, err = one(ctx, tx, jobFields, jobNotFound(id), selectJobs+" WHERE id = ?"+tx.forUpdate, id); err != nil {
			return err
		}
		before := job
		if err := change(&job); err != nil {
			return err
		}
		if err := tx.run(ctx, updateJob, append(jobRow(&job)[1:], id)...); err != nil {
			return err
		}
		if err := putPieces(ctx, tx, id, pieces); err != nil {
			return err
		}
		switch {
		case job.FilesRemoved:
			return tx.run(ctx, "DELETE FROM job_pieces WHERE job_id = ?", id)
		case job.State.Ended() && !before.State.Ended():
			return dropPieces(ctx, tx, id, JobInput)
		}
		return nil
	})
	return job, err
}

func putPieces(ctx context.Context, tx session, job int64, pieces []JobPiece) error {
	rows := make([][]any, len(pieces))
	for i, piece := range pieces {
		if rows[i] = []any{job, piece.Name, piece.Number, notNull(piece.Body)}; piece.Number == 0 {
			if err := dropPieces(ctx, tx, job, piece.Name); err != nil {
				return err
			}
		}
	}
	return tx.upsert(ctx, piecesTable, "", rows...)
}

func dropPieces(ctx context.Context, tx session, job int64, name string) error {
	return tx.run(ctx, "DELETE FROM job_pieces WHERE job_id = ? AND name = ?", job, name)
}

// JobPieces returns the bodies of up to limit pieces, from a number on.
func (c *Catalog) JobPieces(ctx context.Context, job int64, name string, from int64, limit int) ([][]byte, error) {
	return collect(ctx, c.read(), itself[[]byte],
		"SELECT body FROM job_pieces WHERE job_id = ? AND name = ? AND piece >= ? ORDER BY piece LIMIT ?", job, name, from, limit)
}

// DropUpload removes a job that is still receiving its input, with what has arrived.
func (c *Catalog) DropUpload(ctx context.Context, id int64) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error {
		dropped, err := tx.exec(ctx, "DELETE FROM jobs WHERE id = ? AND state = ?", id, JobReceiving)
		if err != nil || dropped == 0 {
			return err
		}
		return dropPieces(ctx, tx, id, JobInput)
	})
}

// ExpireJobLeases ends the leases of a holder that is known to have stopped.
func (c *Catalog) ExpireJobLeases(ctx context.Context, holder string) error {
	return c.write().run(ctx, "UPDATE jobs SET due_at = 0 WHERE state = ? AND holder = ?", JobRunning, holder)
}

// JobsWithFiles returns the ids of the jobs that have pieces, and have ended by a time or not at all.
// The zero time selects the latter.
func (c *Catalog) JobsWithFiles(ctx context.Context, endedBy time.Time) ([]int64, error) {
	return collect(ctx, c.read(), itself[int64], "SELECT id FROM jobs WHERE files_removed = ? AND ended_at BETWEEN ? AND ?"+
		" AND EXISTS (SELECT 1 FROM job_pieces WHERE job_id = jobs.id)", false, min(1, micros(endedBy)), micros(endedBy))
}

// ClearJobTitles blanks the titles that hold a text.
func (c *Catalog) ClearJobTitles(ctx context.Context, text string) error {
	return c.write().run(ctx, "UPDATE jobs SET title = '' WHERE "+c.position+"(UPPER(title), UPPER(?)) > 0", text)
}
