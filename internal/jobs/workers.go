package jobs

import (
	"context"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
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
	finishTimeout = 5 * time.Second
)

// Run runs jobs until ctx ends. It then requeues the jobs that it was running, so that any server can resume them at
// once.
func (q *Queue) Run(ctx context.Context) {
	var workers sync.WaitGroup
	defer workers.Wait()
	if q.opts.LeaseHolder != "" {
		q.warn(ctx, "take back this server's jobs", q.catalog.ExpireJobLeases(ctx, q.opts.LeaseHolder))
	}
	workers.Go(func() { q.runCleanUp(ctx) })
	d := dispatcher{Queue: q, goroutines: &workers, lastServed: map[string]time.Time{}}
	for ctx.Err() == nil {
		delay, err := d.dispatch(ctx)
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

func (q *Queue) start(ctx context.Context, goroutines *sync.WaitGroup, job Job) {
	ctx, stop := context.WithCancelCause(fitness.WithOrigin(ctx, fitness.Origin{Actor: job.Creator, Job: Ref(job)}))
	run, p := &Run{Job: job, queue: q, stop: stop}, q.poolOf(q.kinds[job.Kind])
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running[job.ID] = run
	p.runs++
	p.unreleased++
	goroutines.Go(func() { run.renewLease(ctx) })
	goroutines.Go(func() { q.work(ctx, p, run) })
}

// work does a run once it has a worker, and records the outcome.
func (q *Queue) work(ctx context.Context, p *pool, run *Run) {
	var err error
	if run.release, err = q.takeWorker(ctx, p); err == nil {
		err = panics.Recover(func() error { return q.kinds[run.Job.Kind].Run(ctx, run) })
	}
	interrupted := ctx.Err() != nil
	run.stop(nil)
	q.recordOutcome(context.WithoutCancel(ctx), run, err, interrupted)
	run.release()
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.running, run.Job.ID)
	p.runs--
	signal(q.wake)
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
