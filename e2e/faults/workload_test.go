//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

const (
	writers, countersEach = 4, 8
	// sheetRows is more than one batch, so that a crash can fall between two.
	sheetRows, sheetJump = 1200, 200

	writePause, uploadPause, readPause = 10 * time.Millisecond, time.Second, 100 * time.Millisecond
)

// workload writes, imports and reads reports for as long as faults are being made. It keeps what
// the server acknowledged, and retries everything else as a careful client would.
type workload struct {
	*site
	counters []*counter
	uploads  int32 // a campaign

	steps, files tally
	// Figures for the log.
	retries, reportsRead atomic.Int64

	// finish lets every client end what it has begun, and waits for that.
	finish func()
}

// tally says how much had been sent, and how much acknowledged, at any time.
type tally struct {
	sent atomic.Int64

	mu           sync.Mutex
	acknowledged []time.Time
}

func (l *tally) acknowledge() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.acknowledged = append(l.acknowledged, time.Now())
}

func (l *tally) acknowledgedBefore(t time.Time) int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	n, _ := slices.BinarySearchFunc(l.acknowledged, t, time.Time.Compare)
	return int64(n)
}

func startWorkload(s *site) *workload {
	w := &workload{site: s, counters: s.addCounters(s.addStudents(writers * countersEach)), uploads: s.addCampaign()}
	s.awaitCopies(w.counters)

	working, stop := context.WithCancel(s.t.Context())
	var clients sync.WaitGroup
	w.finish = func() {
		stop()
		clients.Wait()
	}
	s.t.Cleanup(w.finish)
	for own := range slices.Chunk(w.counters, countersEach) {
		clients.Go(func() { w.write(working, own) })
	}
	clients.Go(func() { w.importSheets(working) })
	clients.Go(func() { w.readReports(working, w.counters[0].campaign, w.checkCounterReport) })
	clients.Go(func() { w.readReports(working, w.uploads, w.checkUploadReport) })
	return w
}

// insist repeats a call until it succeeds. UNAVAILABLE is the only excuse.
func (w *workload) insist(what string, call func(context.Context) error) (succeeded bool) {
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	defer cancel()
	for {
		err := call(ctx)
		if err == nil || w.t.Context().Err() != nil {
			return err == nil
		}
		if w.checkAnswer(err); !assert.Equal(w.t, codes.Unavailable, status.Code(err), "%s: %v", what, err) {
			return false
		}
		w.retries.Add(1)
		pause(ctx, 2*poll)
	}
}

func (w *workload) write(working context.Context, own []*counter) {
	for i := 0; pause(working, writePause); i++ {
		w.steps.sent.Add(1)
		if !w.insist("write", func(ctx context.Context) error { return w.step(ctx, own[i%len(own)]) }) {
			return
		}
		w.steps.acknowledge()
	}
}

// importSheets sends one new school's file after another. One whose answer is lost is sent again.
func (w *workload) importSheets(working context.Context) {
	for more := true; more; more = pause(working, uploadPause) {
		file := sheet{w.uploads, fmt.Sprint("S", w.files.sent.Add(1)), sheetRows, sheetJump}
		var id int64
		var job *pb.Job
		succeeded := w.insist("upload", func(ctx context.Context) (err error) {
			id, err = w.upload(ctx, file)
			return err
		}) && w.insist("follow an import", func(ctx context.Context) error {
			stream, err := w.jobs.WatchJob(ctx, &pb.WatchJobRequest{JobId: id})
			for err == nil && job.GetEndTime() == nil {
				if job, err = stream.Recv(); job.GetError() != nil {
					w.checkAnswer(status.ErrorProto(job.GetError()))
				}
			}
			return err
		})
		if !succeeded || !assert.Equal(w.t, pb.JobState_JOB_STATE_SUCCEEDED, job.GetState(), "%v", job) {
			return
		}
		w.files.acknowledge()
	}
}

// readReports checks every report that is served. check returns how much work the figures hold.
func (w *workload) readReports(working context.Context, campaign int32, check func(time.Time, map[string]*pb.ReportFigures) int64) {
	for held := int64(0); pause(working, readPause) && !w.t.Failed(); {
		w.insist("read a report", func(ctx context.Context) error {
			snapshot, figures, err := w.report(ctx, campaign)
			if err == nil {
				now := check(snapshot.GetCutoffTime().AsTime(), figures)
				assert.GreaterOrEqual(w.t, now, held, "campaign %d's report went back", campaign)
				held = now
				w.reportsRead.Add(1)
			}
			return err
		})
	}
}

func (w *workload) checkCounterReport(cutoff time.Time, figures map[string]*pb.ReportFigures) int64 {
	n := len(w.counters)
	for _, item := range []string{"height", "weight", "bmi"} {
		assert.EqualValues(w.t, n, figures[item].GetCount(), "a partial snapshot: the count of %s", item)
	}
	steps := stepsIn(figures["height"].GetMean(), lowestHeight, n)
	assert.Equal(w.t, steps, stepsIn(figures["weight"].GetMean(), lowestWeight, n), "a snapshot holds half of a write")
	steps -= int64(n) // the first of each came before the workload
	assert.GreaterOrEqual(w.t, steps, w.steps.acknowledgedBefore(cutoff), "a snapshot lacks writes from before its cutoff")
	assert.LessOrEqual(w.t, steps, w.steps.sent.Load(), "a snapshot holds more writes than were sent")
	return steps
}

func (w *workload) checkUploadReport(cutoff time.Time, figures map[string]*pb.ReportFigures) int64 {
	rows := int64(figures["bmi"].GetCount())
	for _, item := range uploadedItems {
		assert.EqualValues(w.t, rows, figures[item].GetCount(), "a partial snapshot: the count of %s", item)
	}
	assert.GreaterOrEqual(w.t, rows, sheetRows*w.files.acknowledgedBefore(cutoff), "a snapshot lacks imports from before its cutoff")
	assert.LessOrEqual(w.t, rows, sheetRows*w.files.sent.Load(), "a snapshot holds more rows than were sent")
	return rows
}

// awaitProgress returns once writes and reports are going through again.
func (w *workload) awaitProgress() {
	steps, reports := w.steps.acknowledgedBefore(time.Now()), w.reportsRead.Load()
	require.Eventually(w.t, func() bool {
		return w.t.Failed() || (w.steps.acknowledgedBefore(time.Now()) > steps+2*writers && w.reportsRead.Load() > reports)
	}, patience, poll, "the server did not recover")
}

// verify requires exactly the acknowledged work, everywhere.
func (w *workload) verify() {
	for _, c := range w.counters {
		w.checkShard(c)
	}
	w.awaitCopies(w.counters)

	// A file that was sent twice has two jobs, of which only one may have done anything.
	rows, enrolled, created := int(w.files.sent.Load())*sheetRows, 0, 0
	jobs, err := w.jobs.ListJobs(w.t.Context(), &pb.ListJobsRequest{Kind: "import", PageSize: 1000})
	require.NoError(w.t, err)
	for _, job := range jobs.GetJobs() {
		outcome := w.awaitImport(job.GetId())
		require.EqualValues(w.t, sheetRows, outcome.GetRowsAccepted(), "%v", outcome)
		enrolled, created = enrolled+int(outcome.GetStudentsEnrolled()), created+int(outcome.GetResultsCreated())
	}
	assert.Equal(w.t, rows, enrolled)
	assert.Equal(w.t, rows*len(uploadedItems), created)
	w.checkUploaded(w.uploads, rows, sheetJump, 1)
	w.eventually(func(t *assert.CollectT) {
		snapshot, figures, err := w.report(w.t.Context(), w.uploads)
		require.NoError(t, err)
		assert.EqualValues(t, rows, figures["standing_long_jump"].GetCount())
		assert.Zero(t, snapshot.GetParkedEvents())
	})
	w.reconcile(w.counters[0].campaign, w.uploads)

	w.t.Logf("%d writes, %d files of %d rows in %d jobs, %d reports checked, %d calls retried",
		w.steps.sent.Load(), w.files.sent.Load(), sheetRows, len(jobs.GetJobs()), w.reportsRead.Load(), w.retries.Load())
}
