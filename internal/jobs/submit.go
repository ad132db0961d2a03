package jobs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

const reasonJobExists = "JOB_EXISTS"

// Spec describes a job to submit.
type Spec struct {
	Kind string
	// Details is the kind's message in the API's Job. It is never deleted, so it must not contain student data.
	Details proto.Message
	// Creator is the actor who submitted the job.
	Creator string
	// CreatorID is the ID of the creator's scope. A job needs it if it has Limits or a RequestID.
	CreatorID string
	Title     string
	// Campaign and School are zero unless the job is about one campaign or one school. A school's teachers can see its
	// jobs.
	Campaign fitness.CampaignID
	School   fitness.SchoolID
	// Region and Limits open a job to more callers than School does. See CheckAccess.
	Region string
	Limits *Limits
	// QueueKey, if set, groups jobs that must run one at a time, in order. Workers serve the keys in turn. See also
	// ParentKey.
	QueueKey string
	// Unique refuses the job while another job with the same QueueKey is unfinished. The error is JOB_EXISTS, and its
	// metadata has the other job's id as job_id.
	Unique bool
	// Input, if set, is stored before the job is queued. The caller must limit its length.
	Input io.Reader
	// RequestID, if set, makes Submit safe to repeat. If the creator has submitted a job of this kind with this id,
	// Submit returns that job. If its campaign, details or input differ, the error is REQUEST_ID_REUSED.
	RequestID string
	// Refusal, if set, is returned in place of a new job. A repeated request still gets its first job.
	Refusal error
}

func (s Spec) uploader() store.Uploader {
	return store.Uploader{CreatorID: s.CreatorID, School: s.School}
}

// Submit queues a job. A full queue, quota or disk refuses it before any input is read.
func (q *Queue) Submit(ctx context.Context, spec Spec) (Job, error) {
	if _, known := q.kinds[spec.Kind]; !known {
		return Job{}, fmt.Errorf("no job kind %q is registered", spec.Kind)
	}
	req, err := newRequest(spec)
	if err != nil {
		return Job{}, err
	}
	if first, found, err := q.firstJobOf(ctx, req); found || err != nil {
		return first, err
	}
	if spec.Refusal != nil {
		return Job{}, spec.Refusal
	}
	job, err := q.addJob(ctx, req)
	if err != nil && req.inputErr == nil {
		// The same request may have been sent twice at once. The catalog then refuses the later job's key.
		if first, found, firstErr := q.firstJobOf(ctx, req); found {
			return first, firstErr
		}
	}
	signal(q.wake)
	return job, err
}

// SubmitOrJoin queues a job, unless one with the same QueueKey is unfinished. It then returns that job. The caller must
// be allowed to see every job with that key.
func (q *Queue) SubmitOrJoin(ctx context.Context, spec Spec) (Job, error) {
	spec.Unique = true
	job, err := q.Submit(ctx, spec)
	if refusal, ok := errors.AsType[*apperr.Error](err); ok && refusal.Reason == reasonJobExists {
		if id, parseErr := strconv.ParseInt(refusal.Metadata["job_id"], 10, 64); parseErr == nil {
			return q.catalog.Job(ctx, id)
		}
	}
	return job, err
}

func (q *Queue) addJob(ctx context.Context, req *request) (Job, error) {
	limits, err := req.Limits.encode()
	if err != nil {
		return Job{}, err
	}
	job := Job{
		Kind: req.Kind, State: store.JobQueued, Line: req.QueueKey,
		Title: req.Title, Campaign: req.Campaign, School: req.School, Creator: req.Creator, Details: req.details,
		CreatorID: req.CreatorID, Region: req.Region, Limits: limits,
	}
	if req.Input != nil {
		return q.addJobWithInput(ctx, job, req)
	}
	return q.enqueue(ctx, job, req)
}

// addJobWithInput stores a small input together with its job. A larger one follows in pieces, while the job is receiving.
func (q *Queue) addJobWithInput(ctx context.Context, job Job, req *request) (Job, error) {
	ahead, err := q.catalog.JobsAhead(ctx, job.Kind, job.Line)
	if err := apperr.First(err, q.checkLimits(req.Spec, ahead)); err != nil {
		return Job{}, err
	}
	if err := q.admitInput(ctx, req.uploader(), 0); err != nil {
		return Job{}, err
	}
	start, err := io.ReadAll(io.LimitReader(req, smallInputBytes))
	if err != nil {
		return Job{}, err
	}
	if len(start) < smallInputBytes {
		piece := store.JobPiece{Name: store.JobInput, Body: start}
		if err := q.admitInput(ctx, req.uploader(), store.StoredSize(piece)); err != nil {
			return Job{}, err
		}
		return q.enqueue(ctx, job, req, piece)
	}
	job.State, job.Stage, job.Holder = store.JobReceiving, StageReceiving, q.uploadHolder()
	if job, err = q.enqueue(ctx, job, req); err != nil {
		return Job{}, err
	}
	return q.receiveInput(ctx, job.ID, req, io.MultiReader(bytes.NewReader(start), req))
}

func (q *Queue) enqueue(ctx context.Context, job Job, req *request, pieces ...store.JobPiece) (Job, error) {
	job.Created = time.Now()
	if job.Due = job.Created; job.State == store.JobReceiving {
		job.Due = job.Due.Add(abandonedAfterLeases * q.opts.Lease)
	} else {
		req.stamp(&job)
	}
	return q.catalog.EnqueueJob(ctx, job, func(ahead store.JobsAhead) error { return q.checkLimits(req.Spec, ahead) }, pieces...)
}

func (q *Queue) checkLimits(spec Spec, ahead store.JobsAhead) error {
	if spec.Unique && len(ahead.SameKey) > 0 {
		other := ahead.SameKey[0]
		err := apperr.Errorf(apperr.Exists, reasonJobExists, "job %d (%s) must end first", other.ID, other.Kind)
		err.Metadata = map[string]string{"job_id": strconv.FormatInt(other.ID, 10)}
		return err
	}
	// Uploads have limits of their own, so that one caller's stalled uploads do not fill their school's queue.
	arrived := lists.Filter(ahead.SameKey, func(job Job) bool { return job.State != store.JobReceiving })
	if ahead.SameKind >= q.opts.MaxQueued || len(arrived) >= q.opts.MaxPerKey {
		return apperr.Errorf(apperr.Exhausted, "QUEUE_FULL",
			"too many jobs are waiting (the limits are %d of a kind and %d for a school); try again when some have ended", q.opts.MaxQueued, q.opts.MaxPerKey)
	}
	return q.opts.Quotas.checkUploaders(ahead.Uploaders, spec.uploader())
}
