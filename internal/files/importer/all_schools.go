package importer

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// An import for all schools gets its rows school by school, and treats each school's rows as that school's own upload.
// So it has only one school's state in memory, and its batches are as large as those of the school's own file.

// namedSchoolList is the stored name of a list with one entry: a JSON array of the schools that the file names. A resumed
// import reads the file with these schools, because a school that was since added or renamed would reorder the rows.
const namedSchoolList = "named_schools"

// namedSchool is a stored format.
type namedSchool struct {
	ID         fitness.SchoolID `json:"id"`
	Code       string           `json:"code"`
	Name       string           `json:"name"`
	Region     string           `json:"region,omitempty"`
	OutOfScope bool             `json:"out_of_scope,omitempty"`
}

// loadSchools returns the schools that the file's rows may name.
func (j *importJob) loadSchools(ctx context.Context) ([]intake.School, error) {
	if j.checkpoint.SheetsSaved {
		return j.loadNamedSchools(ctx)
	}
	const pageSize = 2000
	var schools []intake.School
	for after := fitness.SchoolID(0); ; {
		page, err := j.catalog.Schools(ctx, fitness.School{}, after, pageSize)
		for _, school := range page {
			_, denied := j.sender.Reach(scope.WriteRecords, school.ID)
			schools, after = append(schools, intake.School{School: school, OutOfScope: denied != nil}), school.ID
		}
		if err != nil || len(page) < pageSize {
			return schools, err
		}
	}
}

func (j *importJob) loadNamedSchools(ctx context.Context) ([]intake.School, error) {
	entries, err := j.queue.Entries(ctx, j.run.Job, namedSchoolList, 0, 1)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	var named []namedSchool
	err = json.Unmarshal(entries[0], &named)
	return lists.Map(named, func(s namedSchool) intake.School {
		return intake.School{School: fitness.School{ID: s.ID, Code: s.Code, Name: s.Name, Region: s.Region}, OutOfScope: s.OutOfScope}
	}), err
}

// recordNamedSchools lists the schools that the file names, if it names any.
func (j *importJob) recordNamedSchools() error {
	if len(j.namedSchools) == 0 {
		return nil
	}
	body, err := json.Marshal(lists.Map(j.namedSchools, func(s intake.School) namedSchool {
		return namedSchool{ID: s.ID, Code: s.Code, Name: s.Name, Region: s.Region, OutOfScope: s.OutOfScope}
	}))
	j.entries = append(j.entries, jobs.Entry{Name: namedSchoolList, Body: body, Mentions: jobs.NoStudent()})
	return err
}

// namedSchool returns the zero School for id 0, which the rows without a school have.
func (j *importJob) namedSchool(id fitness.SchoolID) fitness.School {
	if i := slices.IndexFunc(j.namedSchools, func(s intake.School) bool { return s.ID == id }); i >= 0 {
		return j.namedSchools[i].School
	}
	return fitness.School{}
}

// switchSchool finishes the current school and starts another, unless the two are the same. In an import for one school,
// both are always 0.
func (j *importJob) switchSchool(ctx context.Context, id fitness.SchoolID) (err error) {
	if id == j.checkpoint.School {
		return nil
	}
	if err := j.recordFindings(ctx); err != nil {
		return err
	}
	if err := j.finishSchool(); err != nil {
		return err
	}
	j.school, j.checkpoint.School, j.checkpoint.Classes = j.namedSchool(id), id, 0
	if j.checkpoint.CountsBefore, err = encodeCounts(j.details); err != nil {
		return err
	}
	if err := j.loadClasses(ctx); err != nil {
		return err
	}
	if j.upload, err = j.newUpload(ctx, j.emptyBatch()); err != nil {
		return err
	}
	// A resumed import must know the school before any of its rows is written, to find what those rows did.
	if err := j.save(ctx, jobs.Update{}); err != nil {
		return err
	}
	return j.applyPlan(ctx)
}
