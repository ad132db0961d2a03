// Package jobs is the one durable queue of background work. It lives in the catalog, so any server can take any job.
//
// A worker holds a job under a lease and a fence. When the lease runs out another worker resumes from the last
// checkpoint, and the first can save nothing more. It may still be in the middle of a step, so a step must do no
// harm if it is done twice, or late.
package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Job is a job's record.
type Job = store.Job

// Kind is one kind of work.
type Kind struct {
	// Name is that of the kind's field in the details of the API's Job.
	Name string
	// Run does the work, or what is left of it. It returns soon after ctx ends.
	//
	// After an error of kind apperr.Unavailable, such as Later gives, the job is tried again, without limit.
	// Any other error, or a panic, fails it.
	Run func(ctx context.Context, run *Run) error
	// Upload puts the kind on the workers that are kept for schools' uploads.
	Upload bool
	// MustFinish refuses to cancel a job that has begun.
	MustFinish bool
}

// Options configure a Queue. A zero field takes its default.
type Options struct {
	// Holder names this server. It stays the same across restarts, so that it need not wait for its own leases.
	Holder string
	// UploadWorkers and MaintenanceWorkers are how many jobs of each sort this server runs at once.
	UploadWorkers, MaintenanceWorkers int
	// MaxQueued bounds the unfinished jobs of one kind, and MaxInLine those of one line.
	MaxQueued, MaxPerKey int
	// Lease is how long a job stays with a worker that has gone silent.
	Lease time.Duration
	// Poll is how often an idle server looks for jobs that others submitted or left.
	Poll time.Duration
	// KeepFiles is how long the files and lists of a job outlive it.
	KeepFiles time.Duration
	Logger    *slog.Logger
}

// The defaults of Options.
const (
	DefaultWorkers   = 2
	DefaultMaxQueued = 2000
	DefaultMaxPerKey = 100
	DefaultKeepFiles = 7 * 24 * time.Hour

	defaultLease = 15 * time.Second
	defaultPoll  = 5 * time.Second
)

// Queue submits, follows and runs jobs.
type Queue struct {
	catalog *store.Catalog
	opts    Options
	kinds   map[string]Kind
	wake    chan struct{}

	mu       sync.Mutex
	running  map[int64]*Run
	watchers map[chan struct{}]int64
}

// New returns a queue that runs nothing until Run is called.
func New(catalog *store.Catalog, opts Options) *Queue {
	opts.UploadWorkers = cmp.Or(opts.UploadWorkers, DefaultWorkers)
	opts.MaintenanceWorkers = cmp.Or(opts.MaintenanceWorkers, DefaultWorkers)
	opts.MaxQueued = cmp.Or(opts.MaxQueued, DefaultMaxQueued)
	opts.MaxPerKey = cmp.Or(opts.MaxPerKey, DefaultMaxPerKey)
	opts.Lease = cmp.Or(opts.Lease, defaultLease)
	opts.Poll = cmp.Or(opts.Poll, defaultPoll)
	opts.KeepFiles = cmp.Or(opts.KeepFiles, DefaultKeepFiles)
	opts.Logger = cmp.Or(opts.Logger, slog.Default())
	return &Queue{
		catalog: catalog, opts: opts, kinds: map[string]Kind{}, wake: make(chan struct{}, 1),
		running: map[int64]*Run{}, watchers: map[chan struct{}]int64{},
	}
}

// Register adds a kind of work. It must be called before the queue is used.
func (q *Queue) Register(kind Kind) { q.kinds[kind.Name] = kind }

// Get returns a job.
func (q *Queue) Get(ctx context.Context, id int64) (Job, error) { return q.catalog.Job(ctx, id) }

// Cancel stops a job: at once if it is queued, otherwise when its worker next hears. One that has ended is left as it is.
func (q *Queue) Cancel(ctx context.Context, id int64) (Job, error) {
	job, err := q.change(ctx, id, func(job *Job) error {
		switch {
		case job.State.Ended():
			return nil
		case q.kinds[job.Kind].MustFinish && job.Fence > 0:
			return apperr.Errorf(apperr.Precondition, "JOB_MUST_FINISH", "job %d has begun, and cannot be left half done", id)
		case job.State == store.JobQueued:
			end(job, store.JobCancelled, nil)
		}
		job.CancelRequested = true
		return nil
	})
	if err != nil {
		return job, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if run := q.running[id]; run != nil {
		run.stop(errCancelled)
	}
	signal(q.wake)
	return job, nil
}

// Watch passes a job to send now and whenever it changes, until it has ended.
func (q *Queue) Watch(ctx context.Context, id int64, send func(Job) error) error {
	const elsewhere = 500 * time.Millisecond // how soon a change by another server is seen
	changed := make(chan struct{}, 1)
	q.mu.Lock()
	q.watchers[changed] = id
	q.mu.Unlock()
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.watchers, changed)
	}()
	for last := (visible{}); ; {
		job, err := q.Get(ctx, id)
		if err != nil {
			return err
		}
		if now := visibleOf(&job); now != last {
			if last, err = now, send(job); err != nil {
				return err
			}
		}
		if job.State.Ended() {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(elsewhere):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// visible is what a watcher would notice. A renewed lease is no change.
type visible struct {
	state                   store.JobState
	cancelRequested         bool
	done, total             int64
	stage, details, failure string
}

func visibleOf(j *Job) visible {
	return visible{j.State, j.CancelRequested, j.Done, j.Total, j.Stage, string(j.Details), string(j.Failure)}
}

// change is Catalog.ChangeJob, and tells this server's watchers.
func (q *Queue) change(ctx context.Context, id int64, change func(*Job) error, pieces ...store.JobPiece) (Job, error) {
	job, err := q.catalog.ChangeJob(ctx, id, change, pieces...)
	q.mu.Lock()
	defer q.mu.Unlock()
	for watcher, watched := range q.watchers {
		if watched == id {
			signal(watcher)
		}
	}
	return job, err
}

func signal(to chan<- struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

func end(job *Job, state store.JobState, failure error) {
	job.State, job.Ended, job.Failure = state, time.Now(), encodeFailure(failure)
	if state == store.JobSucceeded {
		job.Stage = ""
	}
}

// RetryLater is the error of a job that must wait for something. It frees the worker, and the job is tried again.
func RetryLater(format string, args ...any) error {
	return apperr.Errorf(apperr.Unavailable, "JOB_WAITING", format, args...)
}

// patience is how long a job keeps its worker while it waits for something.
const patience = 30 * time.Second

// Await calls wait, and returns Later if that takes long, so that jobs which need not wait can have the worker.
func Await(ctx context.Context, what string, wait func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := wait(bounded)
	if err != nil && bounded.Err() != nil && ctx.Err() == nil {
		return RetryLater("waiting for %s", what)
	}
	return err
}

// storedFailure is the part of an error that a client may see. It is empty for an internal error.
type storedFailure struct {
	Kind    apperr.Kind `json:"kind,omitempty"`
	Reason  string      `json:"reason,omitempty"`
	Message string      `json:"message,omitempty"`
}

func encodeFailure(err error) []byte {
	if err == nil {
		return nil
	}
	var stored storedFailure
	if e, ok := errors.AsType[*apperr.Error](err); ok {
		stored = storedFailure{e.Kind, e.Reason, e.Message}
	}
	encoded, _ := json.Marshal(stored) //nolint:errchkjson // numbers and strings always encode
	return encoded
}

var errInternal = errors.New("the job failed; the log of the server that ran it has the cause")

// Failure returns why a job failed or must be tried again, or nil.
func Failure(job Job) error {
	if len(job.Failure) == 0 {
		return nil
	}
	var stored storedFailure
	if err := json.Unmarshal(job.Failure, &stored); err != nil || stored.Kind == 0 {
		return errInternal
	}
	return &apperr.Error{Kind: stored.Kind, Reason: stored.Reason, Message: stored.Message}
}
