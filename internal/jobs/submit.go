package jobs

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// uploadPieceTimeout is how long the next piece of an upload may take. After that, the upload counts as abandoned.
const uploadPieceTimeout = 10 * time.Minute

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

// Submit queues a job. A full queue refuses it before any input is read.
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

func (q *Queue) addJob(ctx context.Context, req *request) (Job, error) {
	spec, now := req.Spec, time.Now()
	limits, err := spec.Limits.encode()
	if err != nil {
		return Job{}, err
	}
	job := Job{
		Kind: spec.Kind, State: store.JobQueued, Line: spec.QueueKey, Due: now, Created: now,
		Title: spec.Title, Campaign: spec.Campaign, School: spec.School, Creator: spec.Creator, Details: req.details,
		CreatorID: spec.CreatorID, Region: spec.Region, Limits: limits,
	}
	if spec.Input != nil {
		job.State, job.Due = store.JobReceiving, now.Add(uploadPieceTimeout)
	} else {
		req.stamp(&job)
	}
	job, err = q.catalog.AddJob(ctx, job, func(open []Job) error { return q.checkLimits(spec, open) })
	if err == nil && spec.Input != nil {
		job, err = q.receiveInput(ctx, job.ID, req)
	}
	return job, err
}

func (q *Queue) checkLimits(spec Spec, open []Job) error {
	sameKind, sameKey := 0, 0
	for _, other := range open {
		if other.Kind == spec.Kind {
			sameKind++
		}
		if spec.QueueKey == "" || other.Line != spec.QueueKey {
			continue
		}
		sameKey++
		if spec.Unique {
			err := apperr.Errorf(apperr.Exists, "JOB_EXISTS", "job %d (%s) must end first", other.ID, other.Kind)
			err.Metadata = map[string]string{"job_id": strconv.FormatInt(other.ID, 10)}
			return err
		}
	}
	if sameKind >= q.opts.MaxQueued || sameKey >= q.opts.MaxPerKey {
		return apperr.Errorf(apperr.Exhausted, "QUEUE_FULL",
			"too many jobs are waiting (the limits are %d of a kind and %d for a school); try again when some have ended", q.opts.MaxQueued, q.opts.MaxPerKey)
	}
	return nil
}

// receiveInput stores a job's input and then queues the job. If that fails, it deletes the job.
func (q *Queue) receiveInput(ctx context.Context, id int64, req *request) (job Job, err error) {
	err = eachPiece(store.JobInput, req, func(piece store.JobPiece, last bool) (err error) {
		job, err = q.catalog.ChangeJob(ctx, id, func(job *Job) error {
			job.Due = time.Now().Add(uploadPieceTimeout)
			if last {
				job.State, job.Due = store.JobQueued, time.Now()
				req.stamp(job)
			}
			return nil
		}, piece)
		return err
	})
	if err != nil {
		_ = q.catalog.DropUpload(context.WithoutCancel(ctx), id) // if this fails, cleanUp deletes the job later
	}
	return job, err
}
