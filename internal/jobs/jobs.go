// Package jobs is the durable queue for all background work. Jobs are stored in the catalog, so any server can run any
// job.
//
// A worker claims a job with a lease and a fencing token. If the lease expires, another worker resumes the job from its
// last checkpoint, and the first worker's saves are refused. The first worker may still be in the middle of a step, so
// every step must be safe to run twice, or late.
package jobs

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Job is a job's record.
type Job = store.Job

// Ref returns the reference under which history and the audit log record a job's changes.
func Ref(job Job) fitness.JobRef { return fitness.JobRef{ID: job.ID, Created: job.Created.UnixMicro()} }

// Kind is one kind of work.
type Kind struct {
	// Name is the name of the kind's field in the details of the API's Job. It is stored with each job.
	Name string
	// Run does the job, resuming from its checkpoint if it has one. It must return soon after ctx ends.
	//
	// If it returns an error of kind apperr.Unavailable, such as RetryLater's, the job is retried without limit. Any
	// other error, or a panic, fails the job.
	Run func(ctx context.Context, run *Run) error
	// Upload runs the kind on the workers that are reserved for schools' uploads.
	Upload bool
	// MustFinish means that a job of this kind cannot be cancelled once it has started.
	MustFinish bool
	// FillsRosters is for a kind that enrols students whom it has read earlier. See CampaignsBeingFilled.
	FillsRosters bool
	// Redact is for a kind that puts several students' lines into one list entry. An erasure calls it with an entry that
	// mentions its student. Redact removes the lines for which isErased is true, from both the body and the mentions. If it
	// is nil or returns false, the whole entry is deleted.
	Redact func(job Job, entry *Entry, isErased func(Mentions) bool) (redacted bool)
}

// Options configure a Queue. A zero field takes its default.
type Options struct {
	// LeaseHolder names this server in leases. It must stay the same across restarts, so that a restarted server can resume
	// its jobs without waiting for their leases to expire.
	LeaseHolder string
	// UploadWorkers and MaintenanceWorkers limit how many upload jobs and other jobs this server works on at once. See
	// also Run.ReleaseWorker.
	UploadWorkers, MaintenanceWorkers int
	// MaxQueued limits the unfinished jobs of one kind, and MaxPerKey limits the unfinished jobs with one queue key.
	MaxQueued, MaxPerKey int
	// Lease is how long an unresponsive worker keeps its job.
	Lease time.Duration
	// Poll is how often an idle server looks for jobs that other servers submitted or abandoned.
	Poll time.Duration
	// KeepFiles is how long a job's files and lists are kept after it ends.
	KeepFiles time.Duration
	Quotas    Quotas
	Logger    *slog.Logger
}

// The defaults of Options.
const (
	DefaultWorkers   = 2
	DefaultKeepFiles = 7 * 24 * time.Hour

	defaultMaxQueued = 2000
	defaultMaxPerKey = 100
	defaultLease     = 15 * time.Second
	defaultPoll      = 5 * time.Second
)

// Catalog is the part of *store.Catalog that stores jobs.
type Catalog interface {
	JobsAhead(ctx context.Context, kind, key string) (store.JobsAhead, error)
	EnqueueJob(ctx context.Context, job Job, admit func(store.JobsAhead) error, pieces ...store.JobPiece) (Job, error)
	ChangeJobs(ctx context.Context, ids []int64, change func(*Job) error) ([]Job, error)
	ChangeJob(ctx context.Context, id int64, change func(*Job) error, pieces ...store.JobPiece) (Job, error)
	Job(ctx context.Context, id int64) (Job, error)
	Jobs(ctx context.Context, filter Job, before int64, limit int) ([]Job, error)
	JobsOf(ctx context.Context, owners store.JobOwners, filter Job, before int64, limit int) ([]Job, error)
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	RegionTree(ctx context.Context) (*fitness.RegionTree, error)
	JobByRequest(ctx context.Context, key string) (job Job, found bool, err error)
	OpenJobs(ctx context.Context) ([]Job, error)
	OpenJobsAfter(ctx context.Context, after int64, others []int64) ([]Job, error)
	JobPieces(ctx context.Context, job int64, name string, from int64, limit int) ([][]byte, error)
	JobsWithFiles(ctx context.Context, endedBy time.Time) ([]int64, error)
	Uploads(ctx context.Context) ([]Job, error)
	StoredBytesByUploader(ctx context.Context) (map[store.Uploader]int64, error)
	ChangeJobUsingReserve(ctx context.Context, id int64, change func(*Job) error) (Job, error)
	DeleteJobPieces(ctx context.Context, id int64, name string) error
	DeleteJobLeftovers(ctx context.Context) error
	FreeSpace() (free int64, known bool)
	HoldReserve()
	Shrink(ctx context.Context) error
	DropUpload(ctx context.Context, id int64) error
	ExpireJobLeases(ctx context.Context, holder string) error
	JobMentions(ctx context.Context, job int64, visit func(store.JobPiece)) error
	EditJobPieces(ctx context.Context, job int64, name string, edit func(*store.JobPiece) (keep bool)) error
}

// Queue submits, watches and runs jobs.
type Queue struct {
	catalog Catalog
	opts    Options
	kinds   map[string]Kind
	wake    chan struct{}
	// cancelled tells the dispatcher that a job in its copy of the queue may have ended.
	cancelled atomic.Bool
	// cleanUpSoon tells the clean-up that there is space to free.
	cleanUpSoon chan struct{}
	// startID differs between the starts of one server.
	startID string
	usage   usage

	mu                   sync.Mutex
	uploads, maintenance pool
	running              map[int64]*Run
	watchers             map[int64][]watcher
}

// New returns a queue that runs nothing until Run is called.
func New(catalog Catalog, opts Options) *Queue {
	opts.UploadWorkers = cmp.Or(opts.UploadWorkers, DefaultWorkers)
	opts.MaintenanceWorkers = cmp.Or(opts.MaintenanceWorkers, DefaultWorkers)
	opts.MaxQueued = cmp.Or(opts.MaxQueued, defaultMaxQueued)
	opts.MaxPerKey = cmp.Or(opts.MaxPerKey, defaultMaxPerKey)
	opts.Lease = cmp.Or(opts.Lease, defaultLease)
	opts.Poll = cmp.Or(opts.Poll, defaultPoll)
	opts.KeepFiles = cmp.Or(opts.KeepFiles, DefaultKeepFiles)
	opts.Quotas = cmp.Or(opts.Quotas, DefaultQuotas())
	opts.Logger = cmp.Or(opts.Logger, slog.Default())
	return &Queue{
		catalog: catalog, opts: opts, kinds: map[string]Kind{}, wake: make(chan struct{}, 1),
		cleanUpSoon: make(chan struct{}, 1), startID: rand.Text(),
		uploads: newPool(opts.UploadWorkers), maintenance: newPool(opts.MaintenanceWorkers),
		running: map[int64]*Run{}, watchers: map[int64][]watcher{},
	}
}

// Register adds a kind of work. It must be called before the queue is used.
func (q *Queue) Register(kind Kind) { q.kinds[kind.Name] = kind }

// CampaignsBeingFilled returns the campaigns in which an unfinished job may yet enrol a student whom it has already read.
func (q *Queue) CampaignsBeingFilled(ctx context.Context) (campaigns []fitness.CampaignID, _ error) {
	open, err := q.catalog.OpenJobs(ctx)
	for _, scheduled := range open {
		if !q.kinds[scheduled.Kind].FillsRosters {
			continue
		}
		job, err := q.catalog.Job(ctx, scheduled.ID) // OpenJobs does not read the campaign
		if err != nil {
			return nil, err
		}
		if job.Campaign != 0 {
			campaigns = append(campaigns, job.Campaign)
		}
	}
	return campaigns, err
}

// Cancel stops a job. A job that is queued or receiving ends at once, and a running job ends when its worker sees the request.
// Cancelling a job that has ended does nothing.
func (q *Queue) Cancel(ctx context.Context, caller scope.Scope, id int64) (Job, error) {
	caller, err := q.writerFor(ctx, caller, id)
	if err != nil {
		return Job{}, err
	}
	job, err := q.change(ctx, id, func(job *Job) error {
		switch err := CheckAccess(caller, scope.WriteRecords, *job); {
		case err != nil:
			return err
		case job.State.Ended():
			return nil
		case q.kinds[job.Kind].MustFinish && job.Fence > 0:
			return apperr.Errorf(apperr.Precondition, "JOB_MUST_FINISH", "job %d has begun, and cannot be left half done", id)
		case job.State != store.JobRunning:
			markEnded(job, store.JobCancelled, nil)
		}
		job.CancelRequested = true
		return nil
	})
	if err != nil {
		return Job{}, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if run := q.running[id]; run != nil {
		run.stop(errCancelled)
	}
	q.cancelled.Store(true)
	signal(q.wake)
	return job, nil
}

// change cancels or redacts a job, also on a full disk, and then wakes this server's watchers of the job.
func (q *Queue) change(ctx context.Context, id int64, change func(*Job) error) (Job, error) {
	defer q.notify(id, nil)
	job, err := q.catalog.ChangeJobUsingReserve(ctx, id, change)
	q.noteEnded(&job)
	return job, err
}

// signal wakes the receiver of a buffered channel without blocking.
func signal(to chan<- struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

func markEnded(job *Job, state store.JobState, failure error) {
	job.State, job.Ended, job.Failure = state, time.Now(), encodeFailure(failure)
	if state == store.JobSucceeded {
		job.Stage = ""
	}
}
