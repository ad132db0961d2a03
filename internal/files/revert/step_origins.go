package revert

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// maxClockSkew is how far the clock of the server that ran a job may be from that of the server that queued it.
const maxClockSkew = time.Minute

// madeBy reports whether a job made the step. Format 1 recorded only the job's id, which recurs after the catalog is
// restored from a backup, so such a step must also be from the job's lifetime.
func (s *step) madeBy(job *jobs.Job) bool {
	if s.job.Created != 0 || s.job.ID != job.ID {
		return s.job == jobs.Ref(*job)
	}
	return s.time.After(job.Created.Add(-maxClockSkew)) && s.time.Before(job.Ended.Add(maxClockSkew))
}

// knownJob is a job that some step names. It is zero if the catalog has no such job.
type knownJob struct {
	jobs.Job
	// revertedAt is set for an import that has been reverted.
	revertedAt time.Time
	// reverts is the import's id, if this job is a revert.
	reverts int64
}

// lookUpJob reads each job once in a run.
func (j *revertJob) lookUpJob(ctx context.Context, id int64) (*knownJob, error) {
	if known := j.knownJobs[id]; known != nil {
		return known, nil
	}
	job, err := j.catalog.Job(ctx, id)
	known := &knownJob{Job: job}
	switch {
	case apperr.IsKind(err, apperr.NotFound):
		known, err = &knownJob{}, nil
	case err != nil:
	case job.Kind == kind:
		var details pb.RevertDetails
		err = proto.Unmarshal(job.Details, &details)
		known.reverts = details.GetImportJobId()
	case job.Kind == importer.Kind:
		var details pb.ImportDetails
		if err = proto.Unmarshal(job.Details, &details); err == nil && details.GetRevertedByJobId() != 0 {
			job, err = j.catalog.Job(ctx, details.GetRevertedByJobId())
			known.revertedAt = job.Started
		}
	}
	if err != nil {
		return nil, err
	}
	j.knownJobs[id] = known
	return known, nil
}

// readTimelines returns the timeline of each scorecard, and marks the steps of imports that are reverted.
func (j *revertJob) readTimelines(ctx context.Context, ids []fitness.CardID) ([]timeline, error) {
	histories, err := j.ledger.Histories(ctx, j.scope, ids)
	if err != nil {
		return nil, err
	}
	timelines := make([]timeline, len(ids))
	for i := range histories {
		timelines[i] = newTimeline(&histories[i])
		if err := j.markImports(ctx, timelines[i]); err != nil {
			return nil, err
		}
	}
	return timelines, nil
}

func (j *revertJob) markImports(ctx context.Context, t timeline) error {
	// If a revert stopped halfway, its import counts as reverted on the scorecards that the revert reached.
	revertedHere := map[int64]time.Time{}
	for i := range slices.Backward(t) {
		s := &t[i]
		s.own = s.cause == fitness.ByImport && s.madeBy(&j.importJob)
		if s.own || s.job.ID == 0 || (s.cause != fitness.ByImport && s.cause != fitness.ByRevert && s.cause != fitness.ByIdentity) {
			continue
		}
		switch job, err := j.lookUpJob(ctx, s.job.ID); {
		case err != nil:
			return err
		case !s.madeBy(&job.Job):
		case s.confirmation != nil && job.Kind != importer.Kind: // only imports and merges leave confirmations
			s.cause = fitness.ByMerge
		case s.cause == fitness.ByIdentity:
			s.revertedIdentity = job.ID == j.importJob.ID || job.reverts != 0 || !job.revertedAt.IsZero()
		case s.cause == fitness.ByRevert:
			revertedHere[job.reverts] = s.time
		case job.revertedAt.IsZero():
			s.revertedAt = revertedHere[job.ID]
		default:
			s.revertedAt = job.revertedAt
		}
	}
	return nil
}
