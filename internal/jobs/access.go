package jobs

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Limits are stored with a job that a limited scope may submit, but that is not for one whole school.
// Their JSON is a stored format.
type Limits struct {
	// Grants are the creator's, as they were when the job was submitted. Only a job that calls CreatorScope has them.
	Grants []scope.Grant `json:"grants,omitempty"`
	// Parts are the schools and classes that the job is known to be about.
	Parts []scope.Part `json:"parts,omitempty"`
}

// LimitsOf returns nil for a job that has no limits.
func LimitsOf(job Job) (limits *Limits, _ error) {
	if len(job.Limits) == 0 {
		return nil, nil
	}
	return limits, json.Unmarshal(job.Limits, &limits)
}

func (l *Limits) encode() ([]byte, error) {
	if l == nil {
		return nil, nil
	}
	return json.Marshal(l)
}

// CreatorScope restores the scope that the job was submitted with. A job without Limits may do everything, because its
// school was checked then.
func (r *Run) CreatorScope(ctx context.Context) (scope.Scope, error) {
	limits, err := LimitsOf(r.Job)
	if limits == nil || err != nil {
		return scope.System(r.Job.Creator), err
	}
	creator, err := scope.New(r.Job.Creator, limits.Grants...)
	if err != nil || !creator.NeedsRegions() {
		return creator, err
	}
	tree, err := r.queue.catalog.RegionTree(ctx)
	return creator.WithRegions(tree), err
}

// CheckAccess returns an error unless the caller has a permission for a job.
//
// A job belongs to its school. Without a school, it is for callers who have no limit. A job with Limits also belongs to its
// creator and to its region's officers, for as long as their scope includes all its parts.
func CheckAccess(caller scope.Scope, p scope.Permission, job Job) error {
	refusal := caller.Check(p, scope.Owner{School: job.School})
	isCreator := job.CreatorID != "" && job.CreatorID == caller.ID()
	if refusal == nil || (!isCreator && caller.Check(p, scope.Owner{Region: job.Region}) != nil) {
		return refusal
	}
	limits, err := LimitsOf(job)
	if limits == nil || err != nil {
		return apperr.First(err, refusal)
	}
	return caller.CheckParts(p, limits.Parts)
}

// Get returns a job that the caller may see.
func (q *Queue) Get(ctx context.Context, caller scope.Scope, id int64) (Job, error) {
	job, err := q.catalog.Job(ctx, id)
	if err := apperr.First(err, CheckAccess(caller, scope.ListRecords, job)); err != nil {
		return Job{}, err
	}
	return job, nil
}

// writerFor returns the scope in which the caller changes a job. A job in a spot check is not its school's to stop.
func (q *Queue) writerFor(ctx context.Context, caller scope.Scope, id int64) (scope.Scope, error) {
	job, err := q.catalog.Job(ctx, id)
	if err := apperr.First(err, CheckAccess(caller, scope.WriteRecords, job)); err != nil || job.Campaign == 0 {
		return caller, err
	}
	campaign, err := q.catalog.Campaign(ctx, job.Campaign)
	if err != nil && !apperr.IsKind(err, apperr.NotFound) {
		return caller, err
	}
	return caller.WriterIn(campaign)
}

// List returns up to limit of the jobs that the caller may see, below an id and newest first. They match each non-zero
// field among the filter's kind, state, campaign and school.
func (q *Queue) List(ctx context.Context, caller scope.Scope, filter Job, before int64, limit int) (found []Job, _ error) {
	reach, err := caller.Reach(scope.ListRecords, filter.School)
	if err != nil {
		return nil, err
	}
	if reach.All {
		return q.catalog.Jobs(ctx, filter, before, limit)
	}
	owners := store.JobOwners{CreatorID: caller.ID(), Regions: caller.RegionsWith(scope.ListRecords)}
	owners.Schools = slices.DeleteFunc(reach.Schools, func(school fitness.SchoolID) bool { return len(reach.Classes[school]) > 0 })
	for more := true; more && err == nil && len(found) < limit; {
		var page []Job
		page, err = q.catalog.JobsOf(ctx, owners, filter, before, limit)
		for _, job := range page {
			if before = job.ID; CheckAccess(caller, scope.ListRecords, job) == nil {
				found = append(found, job)
			}
		}
		more = len(page) == limit
	}
	return found[:min(limit, len(found))], err
}
