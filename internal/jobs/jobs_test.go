package jobs

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestShutdownHandsAJobBackWithItsCheckpoint(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		catalog := openCatalog(t, engine)
		first, second := newServer(t, catalog, Options{Holder: "a"}), newServer(t, catalog, Options{Holder: "b"})
		stop := first.run()
		id := first.submit(Spec{Kind: "chore"})
		require.NoError(t, first.next(id).Save(t.Context(), Update{Done: 3, Total: 9, Details: wrapperspb.String("so far"), Checkpoint: 3}))
		stop()

		second.run()
		resumed := second.next(id)
		var details wrapperspb.StringValue
		var checkpoint int
		require.NoError(t, resumed.Load(&details, &checkpoint))
		require.Equal(t, []any{"so far", 3, 0}, []any{details.GetValue(), checkpoint, resumed.Job.Crashes})
		resumed.finish(nil)
		job := second.ended(id, store.JobSucceeded)
		require.Equal(t, []int64{3, 9}, []int64{job.Done, job.Total})
	})
}

func TestPausedHolderThatWakesChangesNothing(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		catalog := openCatalog(t, engine)
		paused, other := newServer(t, catalog, Options{Holder: "a", Lease: 50 * time.Millisecond}), newServer(t, catalog, Options{Holder: "b"})
		id := paused.submit(Spec{Kind: "chore"})
		stale := paused.vanish(id)
		other.run()
		current := other.next(id)

		require.ErrorIs(t, stale.Save(t.Context(), Update{Done: 7, Entries: []Entry{{Name: "list", Body: []byte("x")}}}), errLeaseLost)
		require.ErrorIs(t, stale.WriteFile(t.Context(), "list", func(io.Writer) error { return nil }), errLeaseLost)
		paused.settle(t.Context(), stale, errors.New("late failure"), false)

		current.finish(nil)
		job := other.ended(id, store.JobSucceeded)
		entries, err := other.Entries(t.Context(), job, "list", 0, 10)
		require.NoError(t, err)
		require.Empty(t, entries)
		require.Zero(t, job.Done)
	})
}

func TestLeaseIsRenewedAndItsLossStopsTheRun(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{Lease: 60 * time.Millisecond})
	s.run()
	id := s.submit(Spec{Kind: "chore"})
	a := s.next(id)
	require.Eventually(t, func() bool {
		job, err := s.Get(t.Context(), id)
		return err == nil && job.Due.After(a.Job.Due.Add(s.opts.Lease)) && job.Fence == a.Job.Fence
	}, time.Minute, 5*time.Millisecond)
	_, err := s.catalog.ChangeJob(t.Context(), id, func(job *Job) error { job.Fence++; return nil })
	require.NoError(t, err)
	<-a.stopped
}

func TestEachJobRunsOnceAmongServers(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		catalog := openCatalog(t, engine)
		var runs atomic.Int64
		servers := make([]*server, 3)
		for i := range servers {
			servers[i] = newServer(t, catalog, Options{})
			servers[i].Register(Kind{Name: "count", Run: func(context.Context, *Run) error { runs.Add(1); return nil }})
		}
		ids := make([]int64, 12)
		for i := range ids {
			ids[i] = servers[0].submit(Spec{Kind: "count"})
		}
		for _, s := range servers {
			s.run()
		}
		for _, id := range ids {
			require.EqualValues(t, 1, servers[0].ended(id, store.JobSucceeded).Fence)
		}
		require.EqualValues(t, len(ids), runs.Load())
	})
}

func TestJobThatKeepsKillingItsServerIsFailed(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{Holder: "a"})
	killer, bystander := s.submit(Spec{Kind: "chore"}), s.submit(Spec{Kind: "chore"})
	for i := range maxCrashes {
		s.vanish(killer)
		require.NoError(t, s.vanish(bystander).Save(t.Context(), Update{Checkpoint: i}))
	}
	s.run() // A restart does not wait for its own leases.
	require.Equal(t, "JOB_CRASHED", apperr.ReasonOf(Failure(s.ended(killer, store.JobFailed))))
	s.next(bystander).finish(nil)
	s.ended(bystander, store.JobSucceeded)
}

func TestHowAJobEnds(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{})
	s.run()

	id := s.submit(Spec{Kind: "chore"})
	s.next(id).end <- func() error { panic("secret") }
	job := s.ended(id, store.JobFailed)
	require.Equal(t, errInternal, Failure(job))
	require.NotContains(t, string(job.Failure), "secret")

	id = s.submit(Spec{Kind: "chore"})
	s.next(id).finish(&apperr.Error{Kind: apperr.Precondition, Reason: "LOCKED", Message: "locked", Cause: errors.New("driver text")})
	require.Equal(t, &apperr.Error{Kind: apperr.Precondition, Reason: "LOCKED", Message: "locked"}, Failure(s.ended(id, store.JobFailed)))

	id = s.submit(Spec{Kind: "chore"})
	s.next(id).finish(apperr.Errorf(apperr.Unavailable, apperr.ReasonDatabaseDown, "shard s1 is unavailable"))
	s.next(id).finish(nil)
	require.NoError(t, Failure(s.ended(id, store.JobSucceeded)))
}

func TestSchoolsTakeTurnsAndMaintenanceStarvesNone(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{UploadWorkers: 1, MaintenanceWorkers: 1})
	long := s.submit(Spec{Kind: "chore"})
	s.submit(Spec{Kind: "chore"})
	var ids []int64
	for _, school := range []string{"a", "a", "a", "b", "b", "c"} {
		ids = append(ids, s.submit(Spec{Kind: "upload", QueueKey: school}))
	}
	// Workers start together, so the long job is taken first to keep the order certain.
	s.running[long] = s.vanish(long)
	s.run()
	for _, turn := range []int{0, 3, 5, 1, 4, 2} {
		s.next(ids[turn]).finish(nil)
	}
}

func TestLineRunsOneJobAtATime(t *testing.T) {
	t.Parallel()
	open := []Job{
		{ID: 1, Line: "a", State: store.JobQueued}, // its upload ended after job 2 began
		{ID: 2, Line: "a", State: store.JobRunning, Fence: 1},
		{ID: 3, Line: "b", State: store.JobReceiving},
		{ID: 4, Line: "b", State: store.JobQueued},
		{ID: 5, Line: "b", State: store.JobQueued},
		{ID: 6, State: store.JobQueued},
		{ID: 7, State: store.JobQueued},
	}
	require.Equal(t, []Job{open[1], open[3], open[5], open[6]}, inTurn(open, nil))
}

func TestCancel(t *testing.T) {
	t.Parallel()
	catalog := openCatalog(t, testenv.SQLite)
	s, elsewhere := newServer(t, catalog, Options{}), newServer(t, catalog, Options{})
	cancel := func(on *server, id int64) error { _, err := on.Cancel(t.Context(), id); return err }
	s.run()
	running, queued := s.submit(Spec{Kind: "chore", QueueKey: "a"}), s.submit(Spec{Kind: "chore", QueueKey: "a"})
	s.next(running)
	require.NoError(t, cancel(s, queued))
	require.Zero(t, s.ended(queued, store.JobCancelled).Fence)
	require.NoError(t, cancel(s, running))
	s.ended(running, store.JobCancelled)

	remote := s.submit(Spec{Kind: "chore"})
	a := s.next(remote)
	require.NoError(t, cancel(elsewhere, remote))
	require.NoError(t, a.Save(t.Context(), Update{Done: 1}))
	s.ended(remote, store.JobCancelled)

	move := s.submit(Spec{Kind: "move"})
	a = s.next(move)
	require.Equal(t, "JOB_MUST_FINISH", apperr.ReasonOf(cancel(s, move)))
	a.finish(nil)
	s.ended(move, store.JobSucceeded)
	require.NoError(t, cancel(s, move))
	s.ended(move, store.JobSucceeded)
}

func TestLimitsRefuseBeforeTheInputIsRead(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{MaxQueued: 3, MaxPerKey: 2})
	refusal := func(spec Spec) string {
		spec.Input = iotest.ErrReader(errors.New("read"))
		_, err := s.Submit(t.Context(), spec)
		return apperr.ReasonOf(err)
	}
	s.submit(Spec{Kind: "upload", QueueKey: "a"})
	require.Equal(t, "JOB_EXISTS", refusal(Spec{Kind: "upload", QueueKey: "a", Unique: true}))
	s.submit(Spec{Kind: "upload", QueueKey: "a"})
	require.Equal(t, "QUEUE_FULL", refusal(Spec{Kind: "upload", QueueKey: "a"}))
	s.submit(Spec{Kind: "upload", QueueKey: "b"})
	require.Equal(t, "QUEUE_FULL", refusal(Spec{Kind: "upload", QueueKey: "c"}))
	s.submit(Spec{Kind: "chore"})
}
