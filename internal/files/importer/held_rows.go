package importer

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// heldStudent is what a row says about a student whom another school has. It is a stored format, inside a refusal.
type heldStudent struct {
	NationalNo string `json:"national_no,omitempty"`
	LocalNo    string `json:"local_no,omitempty"`
	Name       string `json:"name,omitempty"`
	Class      string `json:"class,omitempty"`
	// School is the school that the row names, in an import for all schools.
	School fitness.SchoolID `json:"school,omitempty"`
}

// heldStudentOf returns nil unless the reason says that another school has the row's student.
func heldStudentOf(row *intake.Row, reason string) *heldStudent {
	if reason != fitness.ReasonOtherSchool {
		return nil
	}
	return &heldStudent{NationalNo: row.NationalNo, LocalNo: row.LocalNo, Name: row.Name, Class: row.Class, School: row.School}
}

// HeldRows returns an import that has ended, and up to limit of the rows that it rejected because another school has the
// student. Each row has only its identity and class. Of an import for several schools, it returns the rows of one school.
func (im *Importer) HeldRows(
	ctx context.Context, caller scope.Scope, id int64, school fitness.SchoolID, limit int,
) (job jobs.Job, rows []fitness.Enrolment, err error) {
	const entriesPerRead = 20
	if job, err = im.getImport(ctx, caller, id); err != nil {
		return job, nil, err
	}
	if !job.State.Ended() {
		return job, nil, apperr.Errorf(apperr.Precondition, "JOB_NOT_ENDED", "import %d has not ended yet", id)
	}
	if jobs.IsForSeveralSchools(job) && school == 0 {
		return job, nil, apperr.InvalidField("school_id", "is required, because import %d is for several schools", id)
	}
	for from := int64(0); len(rows) < limit; from += entriesPerRead {
		entries, err := im.queue.Entries(ctx, job, refusalList, from, entriesPerRead)
		if err != nil || len(entries) == 0 {
			return job, rows, err
		}
		for _, entry := range entries {
			var refusals []refusal
			if err := json.Unmarshal(entry, &refusals); err != nil {
				return job, nil, err
			}
			for _, r := range refusals {
				if s := r.Student; s != nil && (s.School == 0 || s.School == cmp.Or(school, job.School)) {
					identity := fitness.Identity{NationalNo: s.NationalNo, LocalNo: s.LocalNo, Name: s.Name}
					rows = append(rows, fitness.Enrolment{Identity: identity, Placement: fitness.Placement{Class: s.Class}})
				}
			}
		}
	}
	return job, rows[:limit], nil
}
