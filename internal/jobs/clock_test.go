package jobs

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// shiftTimes makes a job look as if a clock that was wrong by offset had stored it.
func (s *server) shiftTimes(id int64, offset time.Duration) {
	s.t.Helper()
	_, err := s.catalog.ChangeJob(s.t.Context(), id, func(job *Job) error {
		for _, at := range []*time.Time{&job.Created, &job.Due, &job.Started, &job.Ended} {
			if !at.IsZero() {
				*at = at.Add(offset)
			}
		}
		return nil
	})
	require.NoError(s.t, err)
}

func TestJobsStoredWithAFastClockRunOnceItIsCorrected(t *testing.T) {
	t.Parallel()
	catalog := openCatalog(t, testenv.SQLite)
	fast := newServer(t, catalog, Options{LeaseHolder: "fast", Lease: time.Minute})
	spec := Spec{Kind: "upload", QueueKey: "school"}
	abandoned, retried, queued := fast.submit(spec), fast.submit(spec), fast.submit(spec)
	fast.recordOutcome(t.Context(), fast.claimWithoutRunning(retried), RetryLater("waiting for a test"), false)
	_, err := catalog.ChangeJob(t.Context(), abandoned, func(job *Job) error { fast.lease(job, time.Now()); return nil })
	require.NoError(t, err)
	for _, id := range []int64{abandoned, retried, queued} {
		fast.shiftTimes(id, time.Hour)
	}

	s := newServer(t, catalog, Options{LeaseHolder: "corrected", Lease: time.Minute})
	s.run()
	for _, id := range []int64{abandoned, retried, queued} {
		s.awaitStart(id).finish(nil)
		s.awaitEnd(id, store.JobSucceeded)
	}
}

func TestPurgeReachesJobsThatEndedWithAWrongClock(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{})
	s.run()
	erasure := s.awaitStart(s.submit(Spec{Kind: "maintenance"}))
	for _, offset := range []time.Duration{-time.Hour, 365 * 24 * time.Hour} {
		id := s.finishedJob(Spec{School: ownSchool}, Entry{Body: []byte("erased"), Mentions: NoStudent().Student(erasedID)})
		s.shiftTimes(id, offset)
		require.NoError(t, erasure.PurgeLateMentions(t.Context(), erasedID))
		require.Empty(t, s.lines(id))
	}
}
