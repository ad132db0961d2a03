package store

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Jobs returns up to limit jobs, newest first, that match the non-zero kind, state, campaign and school of filter. If
// before is not zero, it returns only lower ids. A job that is receiving its input matches JobQueued.
func (c *Catalog) Jobs(ctx context.Context, filter Job, before int64, limit int) ([]Job, error) {
	page := matchJobs(new(conditions), filter, before)
	return queryAll(ctx, c.read(), jobFields, selectJobs+page.String()+" ORDER BY id DESC LIMIT ?", page.argsWith(limit)...)
}

func matchJobs(match *conditions, filter Job, before int64) *conditions {
	return match.andIf(before != 0, "id < ?", before).
		andIf(filter.Kind != "", "kind = ?", filter.Kind).
		andIf(filter.State == JobQueued, "state IN (?, ?)", JobReceiving, JobQueued).
		andIf(filter.State != 0 && filter.State != JobQueued, "state = ?", filter.State).
		andIf(filter.Campaign != 0, "campaign_id = ?", filter.Campaign).
		andIf(filter.School != 0, "school_id = ?", filter.School)
}

// JobOwners selects the jobs that have one of the schools, one of the regions, or the creator.
type JobOwners struct {
	Schools   []fitness.SchoolID
	Regions   []string
	CreatorID string
}

// JobsOf is Jobs for some owners. It reads only their jobs, through an index for each kind of owner.
func (c *Catalog) JobsOf(ctx context.Context, owners JobOwners, filter Job, before int64, limit int) (jobs []Job, _ error) {
	searches := map[string]*conditions{}
	if owners.CreatorID != "" {
		searches["jobs_by_creator"] = where("creator_id = ?", owners.CreatorID)
	}
	if len(owners.Schools) > 0 {
		searches["jobs_by_school"] = whereIn(c.read(), "school_id", owners.Schools)
	}
	if len(owners.Regions) > 0 {
		searches["jobs_by_region"] = whereIn(c.read(), "region", owners.Regions)
	}
	for index, match := range searches {
		match = matchJobs(match, filter, before)
		// Adding 0 keeps the planner from taking the order from the primary key, which would scan other owners' jobs.
		order := "id + 0 DESC"
		if index == "jobs_by_school" && len(owners.Schools) == 1 { // only the school's index has this order
			order = "school_id DESC, id DESC"
		}
		found, err := queryAll(ctx, c.read(), jobFields,
			"SELECT "+jobsTable.columnList()+" FROM "+c.withIndex("jobs", index)+match.String()+" ORDER BY "+order+" LIMIT ?", match.argsWith(limit)...)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, found...)
	}
	return newestByID(jobs, func(job Job) int64 { return job.ID }, limit), nil
}
