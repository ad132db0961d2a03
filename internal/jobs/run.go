package jobs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

// The causes with which a run's context is cancelled.
var (
	errCancelled = errors.New("the job was cancelled")
	errLeaseLost = errors.New("the job's lease was lost")
)

// Run is one worker's attempt at a job.
type Run struct {
	// Job is the record as it was when this worker claimed it.
	Job     Job
	queue   *Queue
	stop    context.CancelCauseFunc
	release func()

	// mu puts the run's writes in order, and guards the fields below.
	mu sync.Mutex
	// unsaved are the changes of SaveSoon that go with the next write. flush makes that write if nothing else does.
	unsaved []func(*Job)
	flush   *time.Timer
}

// Load decodes the job's details into details, and its last checkpoint into checkpoint. checkpoint may be nil, and is
// left unchanged if the job has saved none.
func (r *Run) Load(details proto.Message, checkpoint any) error {
	if err := proto.Unmarshal(r.Job.Details, details); err != nil || checkpoint == nil || len(r.Job.Checkpoint) == 0 {
		return err
	}
	return json.Unmarshal(r.Job.Checkpoint, checkpoint)
}

// Update is the progress that a job saves. A zero field leaves the stored value unchanged.
type Update struct {
	Stage       string
	Done, Total int64
	// Details replaces the details that the job was submitted with.
	Details proto.Message
	// Checkpoint says where to resume, and is stored as JSON. Like Details, it must not contain student data.
	Checkpoint any
	// School assigns the job to a school. A job that creates its school sets this.
	School fitness.SchoolID
	// Limits replace those that the job was submitted with.
	Limits *Limits
	// Entries are added to the job's lists. Lists may contain student data, and each entry should have its Mentions.
	Entries []Entry
}

// Entry is an entry in one of a job's lists. Each list is numbered from 0 without gaps. Saving entry 0 clears the list
// first.
type Entry = store.JobPiece

// Save stores an update atomically. It fails if another worker has claimed the job.
func (r *Run) Save(ctx context.Context, u Update) error {
	change, err := u.asChange()
	if err != nil {
		return err
	}
	return r.change(ctx, change, u.Entries...)
}

// saveDelay is how long SaveSoon waits for another write.
const saveDelay = 500 * time.Millisecond

// SaveSoon is Save for an update that a crash may lose. The update is stored with the run's next write, such as that of its
// outcome, or after saveDelay, so a short job needs no transaction for it. An update with entries is stored at once, because
// an erasure must find their mentions.
func (r *Run) SaveSoon(ctx context.Context, u Update) error {
	if len(u.Entries) > 0 {
		return r.Save(ctx, u)
	}
	change, err := u.asChange()
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsaved = append(r.unsaved, change); r.flush == nil {
		r.flush = time.AfterFunc(saveDelay, func() { _ = r.change(ctx, func(*Job) {}) }) // if this fails, a renewal stores it
	}
	return nil
}

// asChange encodes the update, and returns the function that applies it. It leaves out the entries.
func (u Update) asChange() (_ func(*Job), err error) {
	var details, checkpoint []byte
	if u.Details != nil {
		if details, err = proto.Marshal(u.Details); err != nil {
			return nil, err
		}
	}
	if u.Checkpoint != nil {
		if checkpoint, err = json.Marshal(u.Checkpoint); err != nil {
			return nil, err
		}
	}
	limits, err := u.Limits.encode()
	if err != nil {
		return nil, err
	}
	return func(job *Job) {
		if limits != nil {
			job.Limits = limits
		}
		if u.Checkpoint != nil && !bytes.Equal(checkpoint, job.Checkpoint) {
			job.Checkpoint, job.Crashes, job.Retries = checkpoint, 0, 0
		}
		if u.Details != nil {
			job.Details = details
		}
		setIfNonZero(&job.Stage, u.Stage)
		setIfNonZero(&job.Done, u.Done)
		setIfNonZero(&job.Total, u.Total)
		setIfNonZero(&job.School, u.School)
	}, nil
}

func setIfNonZero[T comparable](field *T, value T) {
	if value != *new(T) {
		*field = value
	}
}

// change updates the job's record, and every write of a run goes through it. It checks the fencing token and renews the
// lease. It stops the run if the lease is lost or the job was cancelled.
func (r *Run) change(ctx context.Context, change func(*Job), pieces ...store.JobPiece) error {
	if err := r.admitOutput(ctx, pieces); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	job, err := r.queue.catalog.ChangeJob(ctx, r.Job.ID, func(job *Job) error {
		if job.Fence != r.Job.Fence || job.State != store.JobRunning {
			return errLeaseLost
		}
		job.Due = time.Now().Add(r.queue.opts.Lease)
		for _, earlier := range r.unsaved {
			earlier(job)
		}
		change(job)
		return nil
	}, pieces...)
	if err != nil {
		if errors.Is(err, errLeaseLost) {
			r.stop(errLeaseLost)
		}
		r.queue.notify(r.Job.ID, nil) // the write may have committed
		return err
	}
	if r.flush != nil {
		r.flush.Stop()
	}
	r.unsaved, r.flush = nil, nil
	r.queue.notify(r.Job.ID, &job)
	r.queue.noteEnded(&job)
	if job.CancelRequested {
		r.stop(errCancelled)
	}
	return nil
}

// renewLease renews the lease until ctx ends. It ignores failures: if another worker claims the job, the fencing token
// stops this run's writes.
func (r *Run) renewLease(ctx context.Context) {
	const renewalsPerLease = 3
	wait.Every(ctx, r.queue.opts.Lease/renewalsPerLease, func() { _ = r.change(ctx, func(*Job) {}) })
}
