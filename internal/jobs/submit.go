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

// uploadPatience is how long an upload may take over one piece before it is taken for abandoned.
const uploadPatience = 10 * time.Minute

// Spec describes a job to submit.
type Spec struct {
	Kind string
	// Details is the kind's message in the API's Job. It is kept for ever, so it may not hold students' data.
	Details proto.Message
	// Creator is the actor who asked.
	Creator string
	Title   string
	// Campaign and School are zero when the job concerns no single one. A school's teachers see its jobs.
	Campaign fitness.CampaignID
	School   fitness.SchoolID
	// QueueKey, if set, names jobs that run one at a time, in order. Lines take turns.
	QueueKey string
	// Unique refuses the job, with JOB_EXISTS and the other's job_id, while another of its line has not ended.
	Unique bool
	// Input, if set, is stored before the job is queued. The caller bounds its length.
	Input io.Reader
}

// Submit queues a job. A full queue refuses it before any input is read.
func (q *Queue) Submit(ctx context.Context, spec Spec) (Job, error) {
	if _, known := q.kinds[spec.Kind]; !known {
		return Job{}, fmt.Errorf("no job kind %q is registered", spec.Kind)
	}
	details, err := proto.Marshal(spec.Details)
	if err != nil {
		return Job{}, err
	}
	now := time.Now()
	job := Job{
		Kind: spec.Kind, State: store.JobQueued, Line: spec.QueueKey, Due: now, Created: now,
		Title: spec.Title, Campaign: spec.Campaign, School: spec.School, Creator: spec.Creator, Details: details,
	}
	if spec.Input != nil {
		job.State, job.Due = store.JobReceiving, now.Add(uploadPatience)
	}
	job, err = q.catalog.AddJob(ctx, job, func(open []Job) error { return q.admit(spec, open) })
	if err == nil && spec.Input != nil {
		job, err = q.receive(ctx, job.ID, spec.Input)
	}
	signal(q.wake)
	return job, err
}

func (q *Queue) admit(spec Spec, open []Job) error {
	ofKind, inLine := 0, 0
	for _, other := range open {
		if other.Kind == spec.Kind {
			ofKind++
		}
		if spec.QueueKey == "" || other.Line != spec.QueueKey {
			continue
		}
		if inLine++; spec.Unique {
			err := apperr.Errorf(apperr.Exists, "JOB_EXISTS", "job %d (%s) must end first", other.ID, other.Kind)
			err.Metadata = map[string]string{"job_id": strconv.FormatInt(other.ID, 10)}
			return err
		}
	}
	if ofKind >= q.opts.MaxQueued || inLine >= q.opts.MaxPerKey {
		return apperr.Errorf(apperr.Exhausted, "QUEUE_FULL",
			"too many jobs are waiting (the limits are %d of a kind and %d for a school); try again when some have ended", q.opts.MaxQueued, q.opts.MaxPerKey)
	}
	return nil
}

// receive stores a job's input and queues it, or leaves nothing behind.
func (q *Queue) receive(ctx context.Context, id int64, input io.Reader) (job Job, err error) {
	err = eachPiece(store.JobInput, input, func(piece store.JobPiece, last bool) (err error) {
		job, err = q.catalog.ChangeJob(ctx, id, func(job *Job) error {
			if job.Due = time.Now().Add(uploadPatience); last {
				job.State, job.Due = store.JobQueued, time.Now()
			}
			return nil
		}, piece)
		return err
	})
	if err != nil {
		_ = q.catalog.DropUpload(context.WithoutCancel(ctx), id) // the sweep does it otherwise
	}
	return job, err
}
