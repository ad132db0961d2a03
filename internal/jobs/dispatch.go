package jobs

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/clock"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// dispatcher chooses the jobs that a server runs. Only the goroutine of Queue.Run uses it.
type dispatcher struct {
	*Queue
	goroutines *sync.WaitGroup
	open       openJobs
	// lastServed records when this server last claimed a job for each queue key that still has jobs.
	lastServed map[string]time.Time
}

// dispatch gives due jobs to the free workers, and returns how long to wait before looking again.
func (d *dispatcher) dispatch(ctx context.Context) (time.Duration, error) {
	if d.cancelled.Swap(false) {
		d.open.expire()
	}
	if err := d.open.refresh(ctx, d.catalog, d.opts.Poll, d.hasFixedPlace); err != nil {
		return d.opts.Poll, err
	}
	delay := time.Until(d.open.expires)
	candidates, err := d.candidates(ctx)
	if err != nil {
		return d.opts.Poll, err
	}
	candidates = slices.DeleteFunc(candidates, func(job Job) bool {
		untilDue := d.untilDue(&job, time.Now())
		if untilDue > 0 {
			delay = min(delay, untilDue)
		}
		return untilDue > 0
	})
	for {
		var chosen []Job
		if chosen, candidates = chooseForWorker(d.claimable(candidates)); chosen == nil {
			return delay, nil
		}
		claimed, current, err := d.claim(ctx, chosen)
		if err != nil {
			return d.opts.Poll, err
		}
		d.open.update(idsOf(chosen), current)
		if len(claimed) < len(chosen) {
			delay = 0 // a job that has ended may have held back others
		}
		for _, job := range claimed {
			d.lastServed[job.Line] = time.Now()
			d.start(ctx, d.goroutines, job)
		}
	}
}

// untilDue returns how long it is until a job may be claimed. A time that is further away than any wait that a server sets was
// stored while a clock was fast, and has passed.
func (q *Queue) untilDue(job *Job, now time.Time) time.Duration {
	longest := 2 * q.opts.Lease
	switch {
	case job.State == store.JobRunning:
		longest = clock.LongestLease(q.opts.Lease)
	case job.Fence > 0:
		longest = max(longest, 2*firstRetryDelay<<maxDoublings)
	}
	if left := job.Due.Sub(now); left <= longest {
		return left
	}
	return 0
}

// candidates returns the jobs that this server could claim once they are due, in the order in which it should.
func (d *dispatcher) candidates(ctx context.Context) ([]Job, error) {
	if !d.canClaimAny(d.open.jobs) {
		return nil, nil
	}
	heads := nextPerKey(d.open.jobs, d.lastServed)
	if slices.ContainsFunc(heads, hasRegion) {
		tree, err := d.catalog.RegionTree(ctx)
		if err != nil {
			return nil, err
		}
		heads = withoutOverlapping(heads, tree)
	}
	return d.claimable(heads), nil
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
	now := time.Now()
	waitingSince := func(job Job) time.Time {
		// A job from the future was submitted while a clock was fast, and must not go last until then.
		if last := lastServed[job.Line]; last.After(job.Created) || job.Created.After(now) {
			return last
		}
		return job.Created
	}
	heads = withoutBlocked(heads)
	slices.SortStableFunc(heads, func(a, b Job) int { return waitingSince(a).Compare(waitingSince(b)) })
	return heads
}

// hasFixedPlace reports whether this server is running a job that has a school. Such a job keeps its place in the order until
// its run ends, which wakes the dispatcher. A job without a school may yet get one, and with it a region.
func (q *Queue) hasFixedPlace(job *Job) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return job.School != 0 && q.running[job.ID] != nil
}

func (q *Queue) canClaimAny(jobs []Job) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.ContainsFunc(jobs, q.canClaim)
}

// claimable deletes the jobs that this server cannot claim now.
func (q *Queue) claimable(jobs []Job) []Job {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.DeleteFunc(jobs, func(job Job) bool { return !q.canClaim(job) })
}

// canClaim reports whether this server knows the job's kind, has a worker free for it, and is not running it already. The
// caller holds q.mu.
func (q *Queue) canClaim(job Job) bool {
	kind, known := q.kinds[job.Kind]
	return known && q.poolOf(kind).hasFreeWorker() && q.running[job.ID] == nil
}

// chooseForWorker returns the first candidate, or the first few if they are small and of one kind, and the rest.
func chooseForWorker(candidates []Job) (chosen, rest []Job) {
	if len(candidates) == 0 {
		return nil, nil
	}
	n := 1
	for n < min(len(candidates), maxClaim) && isSmall(&candidates[0]) && isSmall(&candidates[n]) && candidates[n].Kind == candidates[0].Kind {
		n++
	}
	return candidates[:n], candidates[n:]
}

// claim leases jobs to this server in one transaction. It leaves out a job that another server has claimed, and it ends one
// that was cancelled or has crashed too often. current has all the jobs as they now are.
func (q *Queue) claim(ctx context.Context, candidates []Job) (claimed, current []Job, err error) {
	fences, changed := map[int64]int64{}, map[int64]bool{}
	for _, job := range candidates {
		fences[job.ID] = job.Fence
	}
	current, err = q.catalog.ChangeJobs(ctx, idsOf(candidates), func(job *Job) error {
		now := time.Now()
		if changed[job.ID] = !job.State.Ended() && job.Fence == fences[job.ID] && q.untilDue(job, now) <= 0; changed[job.ID] {
			q.lease(job, now)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	for _, job := range current {
		if !changed[job.ID] {
			continue
		}
		q.noteEnded(&job)
		if q.notify(job.ID, &job); !job.State.Ended() {
			claimed = append(claimed, job)
		}
	}
	return claimed, current, nil
}

func idsOf(jobs []Job) []int64 { return lists.Map(jobs, func(job Job) int64 { return job.ID }) }

func (q *Queue) lease(job *Job, now time.Time) {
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
}
