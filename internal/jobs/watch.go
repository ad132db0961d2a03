package jobs

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/store"
)

// Watch calls send with the job's current state, and again after each change, until the job ends.
func (q *Queue) Watch(ctx context.Context, caller scope.Scope, id int64, send func(Job) error) error {
	const pollInterval = 500 * time.Millisecond // polling finds the changes made by other servers
	changed := make(chan struct{}, 1)
	q.mu.Lock()
	q.watchers[changed] = id
	q.mu.Unlock()
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.watchers, changed)
	}()
	for last := (watchedFields{}); ; {
		job, err := q.Get(ctx, caller, id)
		if err != nil {
			return err
		}
		if current := watchedFieldsOf(&job); current != last {
			last = current
			if err := send(job); err != nil {
				return err
			}
		}
		if job.State.Ended() {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// watchedFields are the fields whose changes Watch reports. A lease renewal changes none of them.
type watchedFields struct {
	state                   store.JobState
	cancelRequested         bool
	done, total             int64
	stage, details, failure string
}

func watchedFieldsOf(j *Job) watchedFields {
	return watchedFields{j.State, j.CancelRequested, j.Done, j.Total, j.Stage, string(j.Details), string(j.Failure)}
}
