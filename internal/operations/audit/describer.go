package audit

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// describer turns the stored rows of one page into entries, with only what the caller may see.
type describer struct {
	caller    scope.Scope
	filter    fitness.AuditFilter
	items     map[fitness.ItemID]*fitness.Item
	campaigns *lookup[fitness.CampaignID, fitness.Campaign]
	jobs      *lookup[int64, jobs.Job]
	schools   *lookup[fitness.SchoolID, fitness.School]
	students  *lookup[fitness.StudentID, fitness.Student]
	transfers *lookup[int64, fitness.Transfer]
	// seesWholeSchool is false for a caller who has only classes.
	seesWholeSchool bool
	// revisions is the history of the filter's student. It is loaded only for a page of reads.
	revisions []fitness.HistoryEntry
	// err is the first error of a lookup.
	err error
}

func newDescriber(ctx context.Context, catalog Catalog, caller scope.Scope, filter fitness.AuditFilter) (d *describer, err error) {
	d = &describer{caller: caller, filter: filter}
	d.campaigns, d.jobs = newLookup(catalog.Campaign, &d.err), newLookup(catalog.Job, &d.err)
	d.students = newLookup(catalog.Student, &d.err)
	d.schools = newLookup(func(ctx context.Context, id fitness.SchoolID) (fitness.School, error) {
		schools, err := catalog.SchoolsByID(ctx, []fitness.SchoolID{id}) // it finds a hidden school too
		return schools[id], err
	}, &d.err)
	d.transfers = newLookup(func(ctx context.Context, id int64) (fitness.Transfer, error) {
		found, err := catalog.TransfersByID(ctx, []int64{id})
		if len(found) == 0 {
			return fitness.Transfer{}, err // an erasure deletes a student's transfers
		}
		return found[0], err
	}, &d.err)
	d.items, err = catalog.Items(ctx)
	return d, err
}

// newEntry returns an entry that says who made a change and when, and names its school, campaign and job.
func (d *describer) newEntry(ctx context.Context, at time.Time, origin fitness.Origin, school fitness.SchoolID, campaign fitness.CampaignID) *pb.AuditEntry {
	entry := &pb.AuditEntry{
		ChangeTime: timestamppb.New(at), Actor: origin.Actor, Reason: origin.Reason, Count: 1,
		SchoolId: int32(school), SchoolCode: d.schools.get(ctx, school).Code, SchoolName: d.schools.get(ctx, school).Name,
		CampaignId: int32(campaign), CampaignName: d.campaigns.get(ctx, campaign).Name,
	}
	job := d.jobs.get(ctx, origin.Job.ID)
	// An id can recur after a restore. Format 1 stored only the id, and a job cannot be younger than its changes.
	same := jobs.Ref(job) == origin.Job || origin.Job.Created == 0 && !job.Created.After(at)
	if same && jobs.CheckAccess(d.caller, scope.ListRecords, job) == nil {
		entry.JobId, entry.JobKind, entry.JobTitle = job.ID, job.Kind, job.Title
	}
	return entry
}

func (d *describer) maySee(school fitness.SchoolID) bool {
	return d.caller.Check(scope.ListRecords, scope.Owner{School: school}) == nil
}

// lookup reads each record of one kind once.
type lookup[ID comparable, Record any] struct {
	read    func(context.Context, ID) (Record, error)
	records map[ID]Record
	err     *error
}

func newLookup[ID comparable, Record any](read func(context.Context, ID) (Record, error), err *error) *lookup[ID, Record] {
	return &lookup[ID, Record]{read, map[ID]Record{*new(ID): *new(Record)}, err}
}

// get returns the zero record for id 0, and for a record that has been deleted.
func (l *lookup[ID, Record]) get(ctx context.Context, id ID) Record {
	record, known := l.records[id]
	if known {
		return record
	}
	record, err := l.read(ctx, id)
	if !apperr.IsKind(err, apperr.NotFound) {
		*l.err = apperr.First(*l.err, err)
	}
	l.records[id] = record
	return record
}
