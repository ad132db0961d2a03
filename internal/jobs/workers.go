package jobs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const (
	// maxCrashes is how many times in a row a job may lose its worker without saving a new checkpoint. The job is then
	// assumed to be crashing the server, and it fails.
	maxCrashes = 5

	// The delay before a retry starts at firstRetryDelay, and doubles up to maxDoublings times.
	firstRetryDelay = 250 * time.Millisecond
	maxDoublings    = 6
	// finishTimeout limits the write that records a run's outcome, because shutdown waits for that write.
	finishTimeout   = 5 * time.Second
	cleanUpInterval = 10 * time.Minute
)

var errAlreadyClaimed = errors.New("another worker has claimed the job")

// Run runs jobs until ctx ends. It then requeues the jobs that it was running, so that any server can resume them at
// once.
func (q *Queue) Run(ctx context.Context) {
	var workers sync.WaitGroup
	defer workers.Wait()
	if q.opts.LeaseHolder != "" {
		q.warn(ctx, "take back this server's jobs", q.catalog.ExpireJobLeases(ctx, q.opts.LeaseHolder))
	}
	workers.Go(func() {
		wait.NowAndEvery(ctx, cleanUpInterval, func() { q.warn(ctx, "remove old job files", q.cleanUp(ctx)) })
	})
	// lastServed records when this server last claimed a job for each queue key that still has jobs.
	lastServed := map[string]time.Time{}
	for ctx.Err() == nil {
		delay, err := q.dispatch(ctx, &workers, lastServed)
		q.warn(ctx, "look for jobs", err)
		select {
		case <-q.wake:
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
}

func (q *Queue) warn(ctx context.Context, task string, err error) {
	if err != nil && ctx.Err() == nil {
		q.opts.Logger.WarnContext(ctx, "the job queue cannot do a task", "task", task, "error", err)
	}
}

// dispatch gives due jobs to the free workers, and returns how long to wait before looking again.
func (q *Queue) dispatch(ctx context.Context, workers *sync.WaitGroup, lastServed map[string]time.Time) (time.Duration, error) {
	delay := q.opts.Poll
	open, err := q.catalog.OpenJobs(ctx)
	if err != nil {
		return delay, err
	}
	candidates := nextPerKey(open, lastServed)
	if slices.ContainsFunc(open, hasRegion) {
		tree, err := q.catalog.RegionTree(ctx)
		if err != nil {
			return delay, err
		}
		candidates = withoutOverlapping(candidates, tree)
	}
	for _, candidate := range candidates {
		if !q.canClaim(candidate) {
			continue
		}
		if untilDue := time.Until(candidate.Due); untilDue > 0 {
			delay = min(delay, untilDue)
			continue
		}
		job, err := q.claim(ctx, candidate)
		switch {
		case errors.Is(err, errAlreadyClaimed):
		case err != nil:
			return delay, err
		case job.State.Ended():
			delay = 0
		default:
			lastServed[job.Line] = time.Now()
			q.start(ctx, workers, job)
		}
	}
	return delay, nil
}

// nextPerKey returns the next job of each queue key, and every job that has no key. The job whose key has waited
// longest comes first. It also deletes the keys that have no jobs from lastServed.
func nextPerKey(open []Job, lastServed map[string]time.Time) []Job {
	var heads []Job
	headOf := map[string]int{}
	for _, job := range open {
		switch i, hasHead := headOf[job.Line]; {
		case job.State == store.JobReceiving:
		case !hasHead || job.Line == "":
			headOf[job.Line], heads = len(heads), append(heads, job)
		case job.Fence > 0 && heads[i].Fence == 0: // This job started while an older one was still uploading, so it must finish first.
			heads[i] = job
		}
	}
	for key := range lastServed {
		if _, waiting := headOf[key]; !waiting || key == "" {
			delete(lastServed, key)
		}
	}
	waitingSince := func(job Job) time.Time {
		if last := lastServed[job.Line]; last.After(job.Created) {
			return last
		}
		return job.Created
	}
	heads = withoutBlocked(heads)
	slices.SortStableFunc(heads, func(a, b Job) int { return waitingSince(a).Compare(waitingSince(b)) })
	return heads
}

// canClaim reports whether this server knows the job's kind, has a worker free for it, and is not running it already.
func (q *Queue) canClaim(job Job) bool {
	kind, known := q.kinds[job.Kind]
	free := q.opts.MaintenanceWorkers
	if kind.Upload {
		free = q.opts.UploadWorkers
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, run := range q.running {
		if q.kinds[run.Job.Kind].Upload == kind.Upload {
			free--
		}
	}
	return known && free > 0 && q.running[job.ID] == nil
}

// claim leases a job to this server. If the job was cancelled or has crashed too often, claim ends it instead.
func (q *Queue) claim(ctx context.Context, candidate Job) (Job, error) {
	return q.change(ctx, candidate.ID, func(job *Job) error {
		now := time.Now()
		if job.State.Ended() || job.Fence != candidate.Fence || job.Due.After(now) {
			return errAlreadyClaimed
		}
		if job.State == store.JobRunning { // its last worker let the lease expire
			job.Crashes++
		}
		job.Fence++
		if job.Started.IsZero() {
			job.Started = now
		}
		job.State, job.Holder, job.Due, job.Failure = store.JobRunning, q.opts.LeaseHolder, now.Add(q.opts.Lease), nil
		switch {
		case job.CancelRequested:
			markEnded(job, store.JobCancelled, nil)
		case job.Crashes >= maxCrashes:
			markEnded(job, store.JobFailed, apperr.Errorf(apperr.Precondition, "JOB_CRASHED",
				"the server stopped %d times at the same point of this job, so it is not tried again", job.Crashes))
		}
		return nil
	})
}

func (q *Queue) start(ctx context.Context, workers *sync.WaitGroup, job Job) {
	ctx, stop := context.WithCancelCause(fitness.WithOrigin(ctx, fitness.Origin{Actor: job.Creator, Job: Ref(job)}))
	run := &Run{Job: job, queue: q, stop: stop}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running[job.ID] = run
	workers.Go(func() { run.renewLease(ctx) })
	workers.Go(func() {
		err := panics.Recover(func() error { return q.kinds[job.Kind].Run(ctx, run) })
		interrupted := ctx.Err() != nil
		stop(nil)
		q.recordOutcome(context.WithoutCancel(ctx), run, err, interrupted)
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.running, job.ID)
		signal(q.wake)
	})
}

// recordOutcome stores a run's outcome. If that write fails, the lease expires and another run resumes the job.
func (q *Queue) recordOutcome(ctx context.Context, run *Run, outcome error, interrupted bool) {
	ctx, cancel := context.WithTimeout(ctx, finishTimeout)
	defer cancel()
	var state store.JobState
	err := run.change(ctx, func(job *Job) {
		switch {
		case outcome == nil:
			markEnded(job, store.JobSucceeded, nil)
		case job.CancelRequested:
			markEnded(job, store.JobCancelled, nil)
		case interrupted:
			job.State, job.Due = store.JobQueued, time.Now()
		case apperr.IsKind(outcome, apperr.Unavailable):
			job.State, job.Failure = store.JobQueued, encodeFailure(outcome)
			job.Due = time.Now().Add(firstRetryDelay << min(job.Retries, maxDoublings))
			job.Retries++
		default:
			markEnded(job, store.JobFailed, outcome)
		}
		state = job.State
	})
	log := q.opts.Logger.With("job", run.Job.ID, "kind", run.Job.Kind)
	// The message of a client-visible error may quote an uploaded file, so log only its reason.
	switch reason := apperr.ReasonOf(outcome); {
	case err != nil:
		log.WarnContext(ctx, "cannot record how a job's run ended", "error", err)
	case state == store.JobFailed && reason == "":
		log.ErrorContext(ctx, "job failed", "error", outcome)
	case state == store.JobFailed:
		log.InfoContext(ctx, "job failed", "reason", reason)
	case state == store.JobQueued:
		log.InfoContext(ctx, "job will be resumed", "reason", reason)
	default:
		log.InfoContext(ctx, "job ended", "cancelled", state == store.JobCancelled)
	}
}
