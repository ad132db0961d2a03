package jobs

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

// StageReceiving is the stage of a job whose input is being uploaded. Its Done counts the bytes.
const StageReceiving = "receiving"

// abandonedAfterLeases is how many leases may pass without a renewal before an upload counts as abandoned.
const abandonedAfterLeases = 3

var (
	errUploadCancelled = apperr.Errorf(apperr.Precondition, "UPLOAD_CANCELLED", "the upload's job was cancelled")
	errUploadLost      = apperr.Errorf(apperr.Unavailable, "UPLOAD_LOST", "the upload was taken for abandoned; send the file again")
	errUploadErased    = apperr.Errorf(apperr.Precondition, "UPLOAD_STOPPED_BY_ERASURE",
		"a student who may be in this file was erased during its upload; check the file, and send it again")
)

// receiveInput stores a job's input and then queues the job. If that fails, it deletes the job, unless the job has ended.
func (q *Queue) receiveInput(ctx context.Context, id int64, req *request, input io.Reader) (job Job, err error) {
	renewing, stopRenewing := context.WithCancel(ctx)
	var renewals sync.WaitGroup
	renewals.Go(func() {
		wait.Every(renewing, q.opts.Lease, func() { _, _ = q.catalog.ChangeJob(renewing, id, q.renewUpload) }) // the next piece reports a failure
	})
	err = eachPiece(store.JobInput, input, func(piece store.JobPiece, last bool) (err error) {
		if err := q.admitInput(ctx, req.uploader(), store.StoredSize(piece)); err != nil {
			return err
		}
		job, err = q.catalog.ChangeJob(ctx, id, func(job *Job) error {
			if err := q.renewUpload(job); err != nil {
				return err
			}
			if job.Done = req.inputBytes; last {
				job.State, job.Due, job.Holder, job.Stage, job.Done = store.JobQueued, time.Now(), "", "", 0
				req.stamp(job)
			}
			return nil
		}, piece)
		if apperr.IsKind(err, apperr.NotFound) {
			return errUploadLost
		}
		return err
	})
	stopRenewing()
	renewals.Wait()
	if err != nil {
		_ = q.catalog.DropUpload(context.WithoutCancel(ctx), id) // if this fails, dropAbandoned deletes the job later
		signal(q.cleanUpSoon)
	}
	return job, err
}

// renewUpload renews the lease of a job that is receiving, or says why its upload must stop.
func (q *Queue) renewUpload(job *Job) error {
	switch {
	case job.State == store.JobFailed:
		return Failure(*job)
	case job.State == store.JobCancelled:
		return errUploadCancelled
	case job.State != store.JobReceiving || job.CancelRequested:
		return errUploadLost
	}
	job.Due = time.Now().Add(abandonedAfterLeases * q.opts.Lease)
	return nil
}

// uploadHolder names this server and this start of it, so that a restarted server knows the uploads that it has lost.
func (q *Queue) uploadHolder() string { return q.opts.LeaseHolder + "/" + q.startID }

// renewal is an upload's lease, and when this server first saw it.
type renewal struct{ due, seen time.Time }

// dropAbandoned deletes the uploads whose server has died. It goes by how long their leases have stayed the same, and not by the
// times in them, so that a wrong clock neither keeps an upload nor destroys one. It returns earlier for its next call.
func (q *Queue) dropAbandoned(ctx context.Context, earlier map[int64]renewal) (map[int64]renewal, error) {
	uploads, err := q.catalog.Uploads(ctx)
	if err != nil {
		return nil, err // nobody could renew a lease either, so the watch starts again
	}
	latest := map[int64]renewal{}
	for _, job := range uploads {
		last, known := earlier[job.ID]
		if !known || !last.due.Equal(job.Due) {
			last = renewal{job.Due, time.Now()}
		}
		latest[job.ID] = last
		lostInRestart := q.opts.LeaseHolder != "" && strings.HasPrefix(job.Holder, q.opts.LeaseHolder+"/") && job.Holder != q.uploadHolder()
		if lostInRestart || time.Since(last.seen) > abandonedAfterLeases*q.opts.Lease {
			err = errors.Join(err, q.catalog.DropUpload(ctx, job.ID))
			signal(q.cleanUpSoon)
		}
	}
	return latest, err
}

// stopUploads fails the uploads below an id that may contain the student. An erasure cannot wait for them, because their senders
// decide how long they take.
func (p *purge) stopUploads(ctx context.Context, before int64) error {
	uploads, err := p.catalog.Uploads(ctx)
	if err != nil {
		return err
	}
	for _, job := range uploads {
		if job.ID >= before {
			continue
		}
		found := traces{everything: p.isRelated(job)}
		if !found.everything {
			if found, err = p.find(ctx, job); err != nil {
				return err
			}
		}
		if !found.everything {
			continue
		}
		_, err := p.change(ctx, job.ID, func(job *Job) error {
			if job.State == store.JobReceiving {
				markEnded(job, store.JobFailed, errUploadErased)
			}
			return nil
		})
		if err != nil && !apperr.IsKind(err, apperr.NotFound) {
			return err
		}
	}
	return nil
}
