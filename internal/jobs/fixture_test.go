package jobs

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func openCatalog(t *testing.T, engine testenv.Engine) *store.Catalog {
	t.Helper()
	catalog, err := store.OpenCatalog(t.Context(), engine.NewDatabase(t))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, catalog.Close()) })
	return catalog
}

// server is a queue whose jobs do what the test tells them. It never polls and its leases never run out,
// so a test that passes shows that it was woken.
type server struct {
	*Queue
	t       *testing.T
	started chan *attempt
}

// attempt is a run that waits to be told how to end.
type attempt struct {
	*Run
	stopped <-chan struct{}
	end     chan func() error
}

func newServer(t *testing.T, catalog *store.Catalog, opts Options) *server {
	t.Helper()
	opts.Poll, opts.Logger = time.Hour, slog.New(slog.DiscardHandler)
	if opts.Lease == 0 {
		opts.Lease = time.Hour
	}
	s := &server{Queue: New(catalog, opts), t: t, started: make(chan *attempt, 100)}
	work := func(ctx context.Context, run *Run) error {
		a := &attempt{run, ctx.Done(), make(chan func() error, 1)}
		s.started <- a
		select {
		case end := <-a.end:
			return end()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	s.Register(Kind{Name: "upload", Run: work, Upload: true})
	s.Register(Kind{Name: "chore", Run: work})
	s.Register(Kind{Name: "move", Run: work, MustFinish: true})
	return s
}

// run starts the workers. The function that it returns, and the end of the test, stop them as SIGTERM does.
func (s *server) run() (stop func()) {
	ctx, cancel := context.WithCancel(s.t.Context())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx) })
	stop = func() { cancel(); running.Wait() }
	s.t.Cleanup(stop)
	return stop
}

func (s *server) submit(spec Spec) int64 {
	s.t.Helper()
	spec.Details = wrapperspb.String("asked")
	job, err := s.Submit(s.t.Context(), spec)
	require.NoError(s.t, err)
	return job.ID
}

// next requires that the next job to start is the one with that id.
func (s *server) next(id int64) *attempt {
	s.t.Helper()
	select {
	case a := <-s.started:
		require.Equal(s.t, id, a.Job.ID)
		return a
	case <-time.After(time.Minute):
		require.FailNow(s.t, "no job started")
		return nil
	}
}

func (a *attempt) finish(err error) { a.end <- func() error { return err } }

// ended waits for a job to end in a state.
func (s *server) ended(id int64, state store.JobState) (last Job) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	require.NoError(s.t, s.Watch(ctx, id, func(job Job) error { last = job; return nil }))
	require.Equal(s.t, state, last.State)
	return last
}

// vanish takes a job as a worker would that then dies: nothing renews or settles it.
func (s *server) vanish(id int64) *Run {
	s.t.Helper()
	require.NoError(s.t, s.catalog.ExpireJobLeases(s.t.Context(), s.opts.Holder))
	seen, err := s.Get(s.t.Context(), id)
	require.NoError(s.t, err)
	job, err := s.take(s.t.Context(), seen)
	require.NoError(s.t, err)
	return &Run{Job: job, queue: s.Queue, stop: func(error) {}}
}
