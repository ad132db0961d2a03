package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
)

// scheduleColumns is the number of leading columns of jobsTable that the scheduler needs.
const scheduleColumns = 10

// isOpen lists the states of JobReceiving, JobQueued and JobRunning. Unlike a range, a list lets a query use the next
// column of an index.
const isOpen = "state IN (0, 1, 2)"

var selectSchedule = "SELECT " + strings.Join(jobsTable.columns[:scheduleColumns], ", ") + " FROM "

func scheduleFields(j *Job) []any { return jobFields(j)[:scheduleColumns] }

// JobsAhead describes the unfinished jobs that a new job would join.
type JobsAhead struct {
	// SameKind counts those of its kind that are queued or running.
	SameKind int
	// SameKey are those with its queue key, if it has one, in the form of OpenJobs.
	SameKey []Job
	// Uploaders has an entry for each job that is receiving its input. It is set only if the new job is one too.
	Uploaders []Uploader
}

// JobsAhead returns what a new job of that kind and queue key would join.
func (c *Catalog) JobsAhead(ctx context.Context, kind, key string) (JobsAhead, error) {
	return jobsAhead(ctx, c.read(), kind, key)
}

func jobsAhead(ctx context.Context, s session, kind, key string) (ahead JobsAhead, err error) {
	if key != "" {
		ahead.SameKey, err = querySchedule(ctx, s, selectSchedule+s.withIndex("jobs", "jobs_by_state_and_line")+" WHERE "+isOpen+" AND line = ?", key)
	}
	if err == nil {
		_, err = s.queryRow(ctx, []any{&ahead.SameKind},
			"SELECT COUNT(*) FROM "+s.withIndex("jobs", "jobs_by_state_and_kind")+" WHERE state IN (?, ?) AND kind = ?", JobQueued, JobRunning, kind)
	}
	return ahead, err
}

// EnqueueJob stores a job under a new id, with pieces of its files, unless admit returns an error. No other job can be added
// between the call of admit and the commit, so jobs also commit in order of id.
func (c *Catalog) EnqueueJob(ctx context.Context, job Job, admit func(JobsAhead) error, pieces ...JobPiece) (Job, error) {
	return c.addJob(ctx, job, pieces, func(ctx context.Context, tx session) error {
		ahead, err := jobsAhead(ctx, tx, job.Kind, job.Line)
		if err == nil && job.State == JobReceiving {
			ahead.Uploaders, err = queryAll(ctx, tx, (*Uploader).fields,
				"SELECT creator_id, school_id FROM "+tx.withIndex("jobs", "jobs_by_state")+" WHERE state = ?", JobReceiving)
		}
		if err != nil {
			return err
		}
		return admit(ahead)
	})
}

// AddJob is like EnqueueJob, but admit receives the result of OpenJobs.
//
// Deprecated: it reads every unfinished job. Use EnqueueJob.
func (c *Catalog) AddJob(ctx context.Context, job Job, admit func(open []Job) error) (Job, error) {
	return c.addJob(ctx, job, nil, func(ctx context.Context, tx session) error {
		open, err := openJobsAfter(ctx, tx, 0, nil)
		if err != nil {
			return err
		}
		return admit(open)
	})
}

func (c *Catalog) addJob(ctx context.Context, job Job, pieces []JobPiece, admit func(context.Context, session) error) (Job, error) {
	job.StoredBytes = StoredSize(pieces...)
	err := c.transactShared(ctx, func(ctx context.Context, tx session) (err error) {
		if job.ID, err = nextIDs[int64](ctx, tx, "jobs", 1, math.MaxInt64); err != nil {
			return err
		}
		if err := admit(ctx, tx); err != nil {
			return err
		}
		if err := tx.insert(ctx, jobsTable, jobRow(&job)); err != nil {
			return err
		}
		return tx.insert(ctx, piecesTable, pieceRows(job.ID, pieces)...)
	})
	return job, err
}

// OpenJobs returns the jobs that have not ended, oldest first. It fills in only ID, Kind, State, Line, Due, Fence,
// Created, School, Region and InputBytes.
func (c *Catalog) OpenJobs(ctx context.Context) ([]Job, error) { return c.OpenJobsAfter(ctx, 0, nil) }

// OpenJobsAfter is OpenJobs for the jobs with an id above after, and for some others, whose ids must not be above it. It
// reads them all at one instant.
func (c *Catalog) OpenJobsAfter(ctx context.Context, after int64, others []int64) ([]Job, error) {
	return openJobsAfter(ctx, c.read(), after, others)
}

func openJobsAfter(ctx context.Context, s session, after int64, others []int64) ([]Job, error) {
	query, args := selectSchedule+s.withIndex("jobs", "jobs_by_state")+" WHERE "+isOpen+" AND id > ?", []any{after}
	if len(others) > 0 {
		// Adding 0 keeps the planner from reading every unfinished job through an index of states.
		byID := whereIn(s, "id", others).and("state + 0 <= ?", JobRunning)
		query, args = query+" UNION ALL "+selectSchedule+s.withIndex("jobs", "PRIMARY")+byID.String(), append(args, byID.args...)
	}
	return querySchedule(ctx, s, query, args...)
}

func querySchedule(ctx context.Context, s session, query string, args ...any) ([]Job, error) {
	jobs, err := queryAll(ctx, s, scheduleFields, query, args...)
	slices.SortFunc(jobs, func(a, b Job) int { return cmp.Compare(a.ID, b.ID) })
	return jobs, err
}
