package jobs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const (
	// maxCrashes is how often a job's worker may vanish, with no checkpoint between, before the job is blamed.
	maxCrashes = 5

	firstRetry   = 250 * time.Millisecond
	maxDoublings = 6
	// settleTimeout bounds the last write of a run, which shutdown waits for.
	settleTimeout = 5 * time.Second
	sweepInterval = 10 * time.Minute
)

var errTaken = errors.New("another worker was first")

// Run runs jobs until ctx ends, then hands back those that it holds, to be resumed at once by any server.
func (q *Queue) Run(ctx context.Context) {
	var workers sync.WaitGroup
	defer workers.Wait()
	if q.opts.Holder != "" {
		q.warn(ctx, "take back this server's jobs", q.catalog.ExpireJobLeases(ctx, q.opts.Holder))
	}
	workers.Go(func() {
		wait.NowAndEvery(ctx, sweepInterval, func() { q.warn(ctx, "remove old job files", q.sweep(ctx)) })
	})
	// When each line last had a job taken here. It lives only while the line has jobs.
	served := map[string]time.Time{}
	for ctx.Err() == nil {
		pause, err := q.dispatch(ctx, &workers, served)
		q.warn(ctx, "look for jobs", err)
		select {
		case <-q.wake:
		case <-time.After(pause):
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
func (q *Queue) dispatch(ctx context.Context, workers *sync.WaitGroup, served map[string]time.Time) (time.Duration, error) {
	pause := q.opts.Poll
	open, err := q.catalog.OpenJobs(ctx)
	if err != nil {
		return pause, err
	}
	for _, candidate := range inTurn(open, served) {
		if !q.canTake(candidate) {
			continue
		}
		if untilDue := time.Until(candidate.Due); untilDue > 0 {
			pause = min(pause, untilDue)
			continue
		}
		job, err := q.take(ctx, candidate)
		switch {
		case errors.Is(err, errTaken):
		case err != nil:
			return pause, err
		case job.State.Ended():
			pause = 0
		default:
			served[job.Line] = time.Now()
			q.start(ctx, workers, job)
		}
	}
	return pause, nil
}

// inTurn returns the job that is next in each line, the lines that have waited longest first.
// It forgets when the lines that are now empty were served.
func inTurn(open []Job, served map[string]time.Time) []Job {
	var heads []Job
	headOf := map[string]int{}
	for _, job := range open {
		switch i, seen := headOf[job.Line]; {
		case job.State == store.JobReceiving:
		case !seen || job.Line == "":
			headOf[job.Line], heads = len(heads), append(heads, job)
		case job.Fence > 0 && heads[i].Fence == 0: // It overtook a slow upload, and must end before that begins.
			heads[i] = job
		}
	}
	for line := range served {
		if _, waiting := headOf[line]; !waiting || line == "" {
			delete(served, line)
		}
	}
	waitingSince := func(job Job) time.Time {
		if last := served[job.Line]; last.After(job.Created) {
			return last
		}
		return job.Created
	}
	slices.SortStableFunc(heads, func(a, b Job) int { return waitingSince(a).Compare(waitingSince(b)) })
	return heads
}

// canTake reports whether this server knows the job's kind, has a worker free for it, and is not running it already.
func (q *Queue) canTake(job Job) bool {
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

// take leases a job to this server, or ends one that should not run again.
func (q *Queue) take(ctx context.Context, seen Job) (Job, error) {
	return q.change(ctx, seen.ID, func(job *Job) error {
		now := time.Now()
		if job.State.Ended() || job.Fence != seen.Fence || job.Due.After(now) {
			return errTaken
		}
		if job.State == store.JobRunning {
			job.Crashes++
		}
		if job.Fence++; job.Started.IsZero() {
			job.Started = now
		}
		job.State, job.Holder, job.Due, job.Failure = store.JobRunning, q.opts.Holder, now.Add(q.opts.Lease), nil
		switch {
		case job.CancelRequested:
			end(job, store.JobCancelled, nil)
		case job.Crashes >= maxCrashes:
			end(job, store.JobFailed, apperr.Errorf(apperr.Precondition, "JOB_CRASHED",
				"the server stopped %d times at the same point of this job, so it is not tried again", job.Crashes))
		}
		return nil
	})
}

func (q *Queue) start(ctx context.Context, workers *sync.WaitGroup, job Job) {
	ctx, stop := context.WithCancelCause(ctx)
	run := &Run{Job: job, queue: q, stop: stop}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running[job.ID] = run
	workers.Go(func() { run.keepLease(ctx) })
	workers.Go(func() {
		err := panics.Recover(func() error { return q.kinds[job.Kind].Run(ctx, run) })
		interrupted := ctx.Err() != nil
		stop(nil)
		q.settle(context.WithoutCancel(ctx), run, err, interrupted)
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.running, job.ID)
		signal(q.wake)
	})
}

// settle records how a run ended. If it cannot, the lease runs out and the job is resumed.
func (q *Queue) settle(ctx context.Context, run *Run, outcome error, interrupted bool) {
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	var state store.JobState
	err := run.change(ctx, func(job *Job) {
		switch {
		case outcome == nil:
			end(job, store.JobSucceeded, nil)
		case job.CancelRequested:
			end(job, store.JobCancelled, nil)
		case interrupted:
			job.State, job.Due = store.JobQueued, time.Now()
		case apperr.IsKind(outcome, apperr.Unavailable):
			job.State, job.Failure = store.JobQueued, encodeFailure(outcome)
			job.Due = time.Now().Add(firstRetry << min(job.Retries, maxDoublings))
			job.Retries++
		default:
			end(job, store.JobFailed, outcome)
		}
		state = job.State
	})
	log := q.opts.Logger.With("job", run.Job.ID, "kind", run.Job.Kind)
	// A client's error may quote a file, so only its reason is logged.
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
