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
	// Reading's Retake is ignored. If it has no Excuse and the status does not change, the stored excuse stays.
	fitness.Reading
	// ClearExcuse removes the stored excuse.
	ClearExcuse bool
	// MarkRetake makes the value a retake of the stored result, and ClearRetake takes the latest such mark back. With
	// neither, a retake stays the same retake.
	MarkRetake, ClearRetake bool
	// Version is the version that is replaced, or 0 to create.
	Version int64
	// Enrol, if set, puts the student on the roster with this placement, unless they are already on it.
	Enrol fitness.Placement
}

// reasonRetake is the reason with which clients marked a retake before there was a field for it.
const reasonRetake = "retake"

// replacing returns the reading to store in the place of another. reason is the request's.
func (w *ResultWrite) replacing(stored fitness.Reading, reason string) fitness.Reading {
	reading := w.Reading
	if reading.Excuse == (fitness.Excuse{}) && !w.ClearExcuse && reading.Status == stored.Status {
		reading.Excuse = stored.Excuse
	}
	switch {
	case w.ClearRetake:
		return reading.Correcting(stored).WithoutLastRetake()
	case w.MarkRetake, reason == reasonRetake && reading.Status == fitness.Measured && !reading.SameValue(stored):
		return reading.Retaking(stored)
	}
	return reading.Correcting(stored)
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
			return recordResults(card, std, studentWrites, req.Reason)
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

func recordResults(card *fitness.Scorecard, std *fitness.Standard, writes []ResultWrite, reason string) error {
	for _, w := range writes {
		if err := checkResultWrite(card, std, w); err != nil {
			return &itemError{err, w.Item}
		}
		card.Record(w.replacing(card.Result(w.Item).Reading(), reason), fitness.FromHand)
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
