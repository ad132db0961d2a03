package ledger

import (
	"context"
	"errors"
	"fmt"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// MaxBatchWrites is the most results that one call may write.
const MaxBatchWrites = 1000

// ResultWrite creates, corrects or deletes one result.
type ResultWrite struct {
	Student fitness.StudentID
	fitness.Reading
	// Version is the version that is replaced, or 0 to create.
	Version int64
	// Enrol, if set, puts the student on the roster with this placement, unless they are already on it.
	Enrol fitness.Placement
}

// WriteResults applies the writes, atomically on each shard, and returns an outcome for each.
func (l *Ledger) WriteResults(ctx context.Context, req Request, writes []ResultWrite) ([]Outcome, error) {
	byStudent, students, err := groupByStudent(writes)
	if err != nil {
		return nil, err
	}
	placements := map[fitness.StudentID]fitness.Placement{}
	for _, w := range writes {
		if w.Enrol != (fitness.Placement{}) {
			placements[w.Student] = w.Enrol
		}
	}
	enrolments, err := l.prepareEnrolments(ctx, req, placements)
	if err != nil {
		return nil, err
	}
	edits := make([]requestEdit, len(students))
	for i, student := range students {
		studentWrites := byStudent[student]
		edits[i] = requestEdit{student, resultsPayload(studentWrites), func(card *fitness.Scorecard, std *fitness.Standard) error {
			if enrol := enrolments[student]; enrol != nil && !card.Live() {
				if err := enrol(card, std); err != nil {
					return err
				}
			}
			return recordResults(card, std, studentWrites)
		}}
	}
	editOutcomes, err := l.commitRequest(ctx, req, edits...)
	if err != nil {
		return nil, err
	}

	outcomeByStudent := make(map[fitness.StudentID]Outcome, len(students))
	for i, student := range students {
		outcomeByStudent[student] = editOutcomes[i]
	}
	outcomes := make([]Outcome, len(writes))
	for i, w := range writes {
		outcomes[i] = outcomeByStudent[w.Student]
		if refusal, ok := errors.AsType[*itemError](outcomes[i].Err); ok && refusal.item != w.Item {
			outcomes[i].Err = errAborted
		}
	}
	return outcomes, nil
}

func groupByStudent(writes []ResultWrite) (byStudent map[fitness.StudentID][]ResultWrite, students []fitness.StudentID, err error) {
	if len(writes) == 0 || len(writes) > MaxBatchWrites {
		return nil, nil, apperr.InvalidField("writes", "must hold from 1 to %d writes", MaxBatchWrites)
	}
	byStudent = map[fitness.StudentID][]ResultWrite{}
	for i, w := range writes {
		if w.Student <= 0 {
			return nil, nil, errStudentRequired
		}
		for _, earlier := range byStudent[w.Student] {
			if earlier.Item == w.Item {
				return nil, nil, apperr.InvalidField(fmt.Sprintf("writes[%d]", i), "names the same student and item as an earlier write")
			}
		}
		if byStudent[w.Student] == nil {
			students = append(students, w.Student)
		}
		byStudent[w.Student] = append(byStudent[w.Student], w)
	}
	return byStudent, students, nil
}

// itemError is the error of one item's write. The student's other writes are reported as aborted.
type itemError struct {
	error
	item fitness.ItemID
}

func (e *itemError) Unwrap() error { return e.error }

func recordResults(card *fitness.Scorecard, std *fitness.Standard, writes []ResultWrite) error {
	for _, w := range writes {
		if err := checkResultWrite(card, std, w); err != nil {
			return &itemError{err, w.Item}
		}
		card.Record(w.Reading, fitness.FromHand)
	}
	return nil
}

func checkResultWrite(card *fitness.Scorecard, std *fitness.Standard, w ResultWrite) error {
	stored, isCreate := card.Result(w.Item), w.Version == 0
	switch {
	case isCreate && w.Status == fitness.Deleted:
		return apperr.InvalidField("version", "is required")
	case isCreate && !card.Live():
		return apperr.Errorf(apperr.Precondition, "NOT_ENROLLED", "student %d has no scorecard in this campaign; give a placement", w.Student)
	case isCreate && stored.Live():
		return apperr.Errorf(apperr.Exists, "RESULT_EXISTS", "result %d exists, at version %d; correct it instead", card.ID.Result(w.Item), stored.Version)
	case !isCreate && stored.Version != 0 && stored.Version != w.Version:
		return checkNotStale("version", w.Version, stored.Version)
	case !isCreate && !stored.Live():
		return resultNotFound(card.ID.Result(w.Item))
	case w.Status == fitness.Deleted && stored.Source != fitness.FromScoring:
		return nil // a result can be deleted even if the campaign's standard lacks its item
	}
	return std.Check(w.Reading, card.Sex, card.Grade)
}

func resultNotFound(id fitness.DataID) error {
	return apperr.Errorf(apperr.NotFound, "RESULT_NOT_FOUND", "there is no result %d", id)
}
