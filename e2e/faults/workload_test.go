//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	writers, countersEach = 4, 8
	// fileRows is more than one import batch, so that a crash can happen between two batches.
	fileRows, fileJump = 1200, 200

	writePause, readPause = 10 * time.Millisecond, 100 * time.Millisecond
)

// workload is a set of clients that write results, import files and read reports while faults are injected. They
// record what the server acknowledged, and retry everything else.
type workload struct {
	*fixture
	counters []*counter
	// The client that imports uses uploadCampaign, and the faults that revert, merge and submit use correctionCampaign.
	uploadCampaign, correctionCampaign int32
	finalChecks                        []func()

	// random is only for the goroutine that injects faults.
	seed   uint64
	random *rand.Rand

	steps, files progress
	// nextImport has a value when another file may be imported.
	nextImport chan struct{}
	// These counters are logged at the end of the test.
	retries, reportsRead, viewsRead atomic.Int64

	// awaitProgress keeps these two from one fault to the next.
	filesImported     int64
	faultsSinceImport int

	// finish stops the clients, and waits for each to complete its current operation.
	finish func()
}

// progress counts the operations that were sent, and records when each was acknowledged.
type progress struct {
	sent atomic.Int64

	mu           sync.Mutex
	acknowledged []time.Time
}

func (p *progress) acknowledge() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.acknowledged = append(p.acknowledged, time.Now())
}

func (p *progress) acknowledgedBefore(t time.Time) int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	n, _ := slices.BinarySearchFunc(p.acknowledged, t, time.Time.Compare)
	return int64(n)
}

func startWorkload(f *fixture) *workload {
	w := &workload{fixture: f, counters: f.addCounters(f.addStudents(writers * countersEach)), uploadCampaign: f.addCampaign()}
	w.correctionCampaign, w.seed = f.addCampaign(), testenv.Seed(f.t, 1, "./e2e/faults")
	w.random, w.nextImport = rand.New(rand.NewPCG(w.seed, 0)), make(chan struct{}, 1)
	f.awaitCopies(w.counters)

	running, stop := context.WithCancel(f.t.Context())
	var clients sync.WaitGroup
	w.finish = func() {
		stop()
		clients.Wait()
	}
	f.t.Cleanup(w.finish)
	for counters := range slices.Chunk(w.counters, countersEach) {
		clients.Go(func() { w.write(running, counters) })
	}
	clients.Go(func() { w.importFiles(running) })
	clients.Go(func() { w.readViews(running) })
	clients.Go(func() { w.readReports(running, w.counters[0].campaign, w.checkCounterReport) })
	clients.Go(func() { w.readReports(running, w.uploadCampaign, w.checkUploadReport) })
	return w
}

// retry repeats a call until it succeeds. Any error other than UNAVAILABLE, or an upload's refusal for lack of room, fails the test.
func (w *workload) retry(what string, call func(context.Context) error) (succeeded bool) {
	ctx, cancel := context.WithTimeout(w.t.Context(), waitTimeout)
	defer cancel()
	for {
		err := call(ctx)
		if err == nil || w.t.Context().Err() != nil {
			return err == nil
		}
		w.checkNoDriverText(err)
		if !assert.True(w.t, status.Code(err) == codes.Unavailable || reasonOf(err) == "DISK_NEARLY_FULL", "%s: %v", what, err) {
			return false
		}
		w.retries.Add(1)
		_ = wait.Sleep(ctx, 2*pollInterval) // after the deadline, the next call fails
	}
}

func (w *workload) write(running context.Context, counters []*counter) {
	for i := 0; wait.Sleep(running, writePause) == nil; i++ {
		w.steps.sent.Add(1)
		if !w.retry("write", func(ctx context.Context) error { return w.step(ctx, counters[i%len(counters)]) }) {
			return
		}
		w.steps.acknowledge()
	}
}

// requestImport starts an import, or another after the one in progress. Imports follow the faults and not the clock, or each slow
// refill would make the next one slower.
func (w *workload) requestImport() {
	select {
	case w.nextImport <- struct{}{}:
	default:
	}
}

// importFiles uploads each file for a new school. It sends a file again if the response is lost.
func (w *workload) importFiles(running context.Context) {
	for {
		select {
		case <-running.Done():
			return
		case <-w.nextImport:
		}
		file := schoolFile{w.uploadCampaign, fmt.Sprint("S", w.files.sent.Add(1)), fileRows, fileJump}
		var id int64
		var job *pb.Job
		succeeded := w.retry("upload", func(ctx context.Context) (err error) {
			id, err = w.upload(ctx, file)
			return err
		}) && w.retry("follow an import", func(ctx context.Context) error {
			stream, err := w.jobs.WatchJob(ctx, &pb.WatchJobRequest{JobId: id})
			for err == nil && job.GetEndTime() == nil {
				if job, err = stream.Recv(); job.GetError() != nil {
					w.checkNoDriverText(status.ErrorProto(job.GetError()))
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

// readViews requires that a view which answers has every counter. It may lag, but a view that is being refilled must not answer.
func (w *workload) readViews(running context.Context) {
	for i := 0; wait.Sleep(running, readPause) == nil && !w.t.Failed(); i++ {
		c := w.counters[i%len(w.counters)]
		w.retry("read the views", func(ctx context.Context) error {
			page, err := w.scorecards.ListScorecards(ctx, &pb.ListScorecardsRequest{CampaignId: c.campaign})
			if err != nil {
				return err
			}
			assert.Len(w.t, page.GetScorecards(), len(w.counters), "a partial campaign view")
			history, err := w.students.GetStudentHistory(ctx, &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(c.student)})
			if err == nil {
				assert.Len(w.t, history.GetEntries(), 1, "a partial student view")
				w.viewsRead.Add(1)
			}
			return err
		})
	}
}

// readReports reads reports and calls check on each. check returns how many writes or rows the report includes, and
// that number must never fall.
func (w *workload) readReports(running context.Context, campaign int32, check func(time.Time, map[string]*pb.ReportFigures) int64) {
	for previous := int64(0); wait.Sleep(running, readPause) == nil && !w.t.Failed(); {
		w.retry("read a report", func(ctx context.Context) error {
			snapshot, figures, err := w.report(ctx, campaign)
			if err == nil {
				included := check(snapshot.GetCutoffTime().AsTime(), figures)
				assert.GreaterOrEqual(w.t, included, previous, "campaign %d's report lost data", campaign)
				previous = included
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
	steps := stepsFromMean(figures["height"].GetMean(), baseHeight, n)
	assert.Equal(w.t, steps, stepsFromMean(figures["weight"].GetMean(), baseWeight, n), "a snapshot has half of a write")
	steps -= int64(n) // each counter's first step was written before the workload started
	assert.GreaterOrEqual(w.t, steps, w.steps.acknowledgedBefore(cutoff), "a snapshot lacks writes from before its cutoff")
	assert.LessOrEqual(w.t, steps, w.steps.sent.Load(), "a snapshot has more writes than were sent")
	return steps
}

func (w *workload) checkUploadReport(cutoff time.Time, figures map[string]*pb.ReportFigures) int64 {
	rows := int64(figures["bmi"].GetCount())
	for _, item := range uploadedItems {
		assert.EqualValues(w.t, rows, figures[item].GetCount(), "a partial snapshot: the count of %s", item)
	}
	assert.GreaterOrEqual(w.t, rows, fileRows*w.files.acknowledgedBefore(cutoff), "a snapshot lacks imports from before its cutoff")
	assert.LessOrEqual(w.t, rows, fileRows*w.files.sent.Load(), "a snapshot has more rows than were sent")
	return rows
}

// awaitProgress waits until writes, views and reports work again. It also waits for an import to finish after every few
// faults. The server fails a job that crashes five times without a checkpoint, which could happen on a slow machine.
func (w *workload) awaitProgress() {
	steps, reports, views := w.steps.acknowledgedBefore(time.Now()), w.reportsRead.Load(), w.viewsRead.Load()
	require.Eventually(w.t, func() bool {
		return w.t.Failed() || (w.steps.acknowledgedBefore(time.Now()) > steps+2*writers && w.reportsRead.Load() > reports && w.viewsRead.Load() > views)
	}, waitTimeout, pollInterval, "the server did not recover")

	const maxFaultsPerImport = 3
	imported := func() int64 { return w.files.acknowledgedBefore(time.Now()) }
	if w.faultsSinceImport >= maxFaultsPerImport {
		require.Eventually(w.t, func() bool { return w.t.Failed() || imported() > w.filesImported }, waitTimeout, pollInterval, "no import finished")
	}
	if files := imported(); files > w.filesImported {
		w.filesImported, w.faultsSinceImport = files, 0
	}
	w.faultsSinceImport++
}

// verify requires that the shards, the views and the reports have exactly the work that was acknowledged.
func (w *workload) verify() {
	for _, c := range w.counters {
		w.checkShard(c)
	}
	w.awaitCopies(w.counters)

	// A file that was sent twice has two jobs, and only one of them may have written anything.
	rows, enrolled, created := int(w.files.sent.Load())*fileRows, 0, 0
	jobs, err := w.jobs.ListJobs(w.t.Context(), &pb.ListJobsRequest{Kind: "import", CampaignId: w.uploadCampaign, PageSize: 1000})
	require.NoError(w.t, err)
	for _, job := range jobs.GetJobs() {
		outcome := w.awaitImport(job.GetId())
		require.EqualValues(w.t, fileRows, outcome.GetRowsAccepted(), "%v", outcome)
		enrolled, created = enrolled+int(outcome.GetStudentsEnrolled()), created+int(outcome.GetResultsCreated())
	}
	assert.Equal(w.t, rows, enrolled)
	assert.Equal(w.t, rows*len(uploadedItems), created)
	w.checkUploaded(w.uploadCampaign, rows, fileJump, 1)
	w.eventually(func(t *assert.CollectT) {
		snapshot, figures, err := w.report(w.t.Context(), w.uploadCampaign)
		require.NoError(t, err)
		assert.EqualValues(t, rows, figures["standing_long_jump"].GetCount())
		assert.Zero(t, snapshot.GetParkedEvents())
	})
	for _, check := range w.finalChecks {
		check()
	}
	w.reconcile(w.counters[0].campaign, w.uploadCampaign, w.correctionCampaign)

	w.t.Logf("%d writes, %d files of %d rows in %d jobs, %d reports and %d pages checked, %d calls retried",
		w.steps.sent.Load(), w.files.sent.Load(), fileRows, len(jobs.GetJobs()), w.reportsRead.Load(), w.viewsRead.Load(), w.retries.Load())
}
