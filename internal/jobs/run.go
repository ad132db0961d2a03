package jobs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

// Why a run is stopped.
var (
	errCancelled = errors.New("the job was cancelled")
	errLeaseLost = errors.New("the job's lease was lost")
)

// Run is one worker's hold on a job.
type Run struct {
	// Job is the record as it was when this worker took it.
	Job   Job
	queue *Queue
	stop  context.CancelCauseFunc
}

// Load fills in the job's details and, if it was ever saved and is not nil here, its checkpoint.
func (r *Run) Load(details proto.Message, checkpoint any) error {
	if err := proto.Unmarshal(r.Job.Details, details); err != nil || checkpoint == nil || len(r.Job.Checkpoint) == 0 {
		return err
	}
	return json.Unmarshal(r.Job.Checkpoint, checkpoint)
}

// Update is what a job has to save. Whatever is left zero stays as it is.
type Update struct {
	Stage       string
	Done, Total int64
	// Details replace those that the job was submitted with.
	Details proto.Message
	// Checkpoint is where to resume, stored as JSON. Like the details it may not hold students' data.
	Checkpoint any
	// School gives the job to a school that it has created.
	School fitness.SchoolID
	// Entries are added to the job's lists, which may hold students' data.
	Entries []Entry
}

// Entry is an entry of one of a job's lists. Each list is numbered from 0 without gaps, and entry 0 starts it afresh.
type Entry = store.JobPiece

// Save stores all of an update or none. It fails once another worker has taken the job.
func (r *Run) Save(ctx context.Context, u Update) (err error) {
	var details, checkpoint []byte
	if u.Details != nil {
		if details, err = proto.Marshal(u.Details); err != nil {
			return err
		}
	}
	if u.Checkpoint != nil {
		if checkpoint, err = json.Marshal(u.Checkpoint); err != nil {
			return err
		}
	}
	return r.change(ctx, func(job *Job) {
		if u.Checkpoint != nil && !bytes.Equal(checkpoint, job.Checkpoint) {
			job.Checkpoint, job.Crashes, job.Retries = checkpoint, 0, 0
		}
		if u.Details != nil {
			job.Details = details
		}
		setIfGiven(&job.Stage, u.Stage)
		setIfGiven(&job.Done, u.Done)
		setIfGiven(&job.Total, u.Total)
		setIfGiven(&job.School, u.School)
	}, u.Entries...)
}

func setIfGiven[T comparable](field *T, value T) {
	if value != *new(T) {
		*field = value
	}
}

// change is every write of a run. It checks the fence, renews the lease, and hears of a cancellation.
func (r *Run) change(ctx context.Context, change func(*Job), pieces ...store.JobPiece) error {
	job, err := r.queue.change(ctx, r.Job.ID, func(job *Job) error {
		if job.Fence != r.Job.Fence || job.State != store.JobRunning {
			return errLeaseLost
		}
		job.Due = time.Now().Add(r.queue.opts.Lease)
		change(job)
		return nil
	}, pieces...)
	switch {
	case errors.Is(err, errLeaseLost):
		r.stop(errLeaseLost)
	case err == nil && job.CancelRequested:
		r.stop(errCancelled)
	}
	return err
}

// keepLease renews the lease until ctx ends. It ignores failures: if the lease expires, the fence stops this run's writes.
func (r *Run) keepLease(ctx context.Context) {
	const renewalsPerLease = 3
	wait.Every(ctx, r.queue.opts.Lease/renewalsPerLease, func() { _ = r.change(ctx, func(*Job) {}) })
}
