package board

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// State says how far a school has come. Its numbers match the API's.
type State uint8

// The values of State.
const (
	NotStarted State = iota + 1 // the school has no result, though it may have a roster
	InProgress
	Submitted
	Returned
	Approved
)

// StateOf returns the state of a school that has started.
func StateOf(state fitness.SubmissionState) State {
	switch state {
	case fitness.SubmissionSubmitted:
		return Submitted
	case fitness.SubmissionReturned:
		return Returned
	case fitness.SubmissionApproved:
		return Approved
	default:
		return InProgress
	}
}

// Counts counts schools.
type Counts struct {
	ByState [Approved + 1]int
	Overdue int
}

// chooseRows picks the page's schools. The first page needs every school's state for its counts, and a later page reads only
// as many as it takes to fill it.
func (r *reader) chooseRows(ctx context.Context, schools []fitness.SchoolID) error {
	const schoolsPerSearch = 1000
	q, chunkSize := r.query, r.query.Limit+1
	if q.After == 0 {
		r.Counts, chunkSize = &Counts{}, len(schools)+1
	} else if q.State != 0 {
		chunkSize = schoolsPerSearch
	}
	for chunk := range slices.Chunk(slices.DeleteFunc(schools, func(id fitness.SchoolID) bool { return id <= q.After }), chunkSize) {
		rows, err := r.readStates(ctx, chunk)
		if err != nil {
			return err
		}
		for _, row := range rows {
			r.count(&row)
			if q.State != 0 && row.State != q.State {
				continue
			}
			if r.More = len(r.Rows) == q.Limit; !r.More {
				r.Rows = append(r.Rows, row)
			}
		}
		if r.More {
			break
		}
	}
	return nil
}

func (r *reader) count(row *Row) {
	if r.Counts == nil {
		return
	}
	r.Counts.ByState[row.State]++
	if row.Submission.Overdue(r.Campaign.Deadline, r.query.Today) {
		r.Counts.Overdue++
	}
}

// readStates returns a row for each school, with only its submission and its state.
func (r *reader) readStates(ctx context.Context, schools []fitness.SchoolID) ([]Row, error) {
	submissions, err := r.Catalog.Submissions(ctx, r.Campaign.ID, schools...)
	if err != nil {
		return nil, err
	}
	var started map[fitness.SchoolID]bool
	if !r.NoProgress {
		neverSubmitted := slices.DeleteFunc(slices.Clone(schools), func(id fitness.SchoolID) bool { return submissions[id].State != "" })
		started, err = r.Reports.StartedSchools(ctx, r.caller, &r.Snapshot, neverSubmitted)
		if err := tolerateOutage(ctx, err, &r.NoProgress); err != nil {
			return nil, err
		}
	}
	rows := make([]Row, len(schools))
	for i, id := range schools {
		rows[i] = Row{Submission: submissions[id], State: StateOf(submissions[id].State)}
		if submissions[id].State == "" && !r.NoProgress && !started[id] {
			rows[i].State = NotStarted
		}
	}
	return rows, nil
}
