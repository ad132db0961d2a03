package derive

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// CountsList is the stored name of a dry run's list of schools. Each entry is a SchoolRosterCounts.
const CountsList = "roster_counts"

// schoolsPerSave limits the schools of one query, and the entries of one transaction.
const schoolsPerSave = 500

// schoolCounts has the counts of each school, by grade in the source campaign.
type schoolCounts map[fitness.SchoolID]map[fitness.Grade]*pb.SchoolRosterCounts_Grade

// of returns the counts of a move's grade at a school.
func (c schoolCounts) of(school fitness.SchoolID, m *move) *pb.RosterCounts {
	if c[school] == nil {
		c[school] = map[fitness.Grade]*pb.SchoolRosterCounts_Grade{}
	}
	if c[school][m.from.Grade] == nil {
		c[school][m.from.Grade] = &pb.SchoolRosterCounts_Grade{SourceGrade: int32(m.from.Grade), Grade: int32(m.to.Grade), Counts: &pb.RosterCounts{}}
	}
	return c[school][m.from.Grade].GetCounts()
}

func (f *fill) count(b *batch) {
	for _, moves := range [][]move{b.moves, b.passedOver} {
		for i := range moves {
			m := &moves[i]
			m.count(func(fitness.SchoolID) *pb.RosterCounts { return f.total })
			if f.bySchool != nil {
				m.count(func(school fitness.SchoolID) *pb.RosterCounts { return f.bySchool.of(school, m) })
			}
		}
	}
}

// count adds the move to the counts of the schools that it concerns.
func (m *move) count(countsOf func(fitness.SchoolID) *pb.RosterCounts) {
	from := countsOf(m.from.School)
	from.SourceCount++
	switch m.fate {
	case enrolled:
		to := countsOf(m.to.School)
		if to.EnrolledCount++; m.to.School != m.from.School {
			from.TransferOutCount++
			to.TransferInCount++
		}
	case left:
		from.LeaverCount++
	case skipped:
		from.SkippedCount++
	case kept:
		from.KeptCount++
	case notDrawn:
	}
}

// saveSchoolCounts ends a dry run.
func (f *fill) saveSchoolCounts(ctx context.Context) error {
	var schools []fitness.School
	for ids := range slices.Chunk(slices.Collect(maps.Keys(f.bySchool)), schoolsPerSave) {
		found, err := f.catalog.SchoolsByID(ctx, ids)
		if err != nil {
			return err
		}
		schools = slices.AppendSeq(schools, maps.Values(found))
	}
	slices.SortFunc(schools, func(a, b fitness.School) int { return cmp.Compare(a.Code, b.Code) })
	entries := make([]jobs.Entry, len(schools))
	for i, school := range schools {
		counts := &pb.SchoolRosterCounts{SchoolId: int32(school.ID), SchoolCode: school.Code, SchoolName: school.Name}
		for _, grade := range slices.Sorted(maps.Keys(f.bySchool[school.ID])) {
			counts.Grades = append(counts.Grades, f.bySchool[school.ID][grade])
		}
		body, err := proto.Marshal(counts)
		if err != nil {
			return err
		}
		entries[i] = jobs.Entry{Name: CountsList, Number: int64(i), Body: body, Mentions: jobs.NoStudent()}
	}
	for chunk := range slices.Chunk(entries, schoolsPerSave) {
		if err := f.run.Save(ctx, jobs.Update{Entries: chunk}); err != nil {
			return err
		}
	}
	return f.run.Save(ctx, jobs.Update{Details: f.details})
}

// resumedCounts returns the counts that belong to a checkpoint. Without one, the job counts from the start.
func resumedCounts(saved *pb.RosterCounts, from checkpoint) *pb.RosterCounts {
	if from.After == 0 || saved == nil {
		return &pb.RosterCounts{}
	}
	return saved
}

// Counts returns up to limit schools of a dry run that has succeeded, starting at number from.
func (s *Service) Counts(ctx context.Context, caller scope.Scope, id, from int64, limit int) ([]*pb.SchoolRosterCounts, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return nil, err
	}
	job, err := s.queue.Get(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	// Only a dry run has no campaign.
	if (job.Kind != promotionKind && job.Kind != spotCheckKind) || job.Campaign != 0 || job.State != store.JobSucceeded {
		return nil, apperr.Errorf(apperr.Precondition, "NO_ROSTER_COUNTS", "job %d is not a finished dry run of a promotion or a spot check", id)
	}
	return jobs.Messages[pb.SchoolRosterCounts](ctx, s.queue, job, CountsList, from, limit)
}
