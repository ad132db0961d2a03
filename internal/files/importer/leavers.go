package importer

import (
	"context"
	"strconv"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/students"
)

// For studentLeft and studentReturned, a change's new value is the number of results that go with the student.
const (
	studentLeft     = pb.ImportChangeKind_IMPORT_CHANGE_KIND_LEFT
	studentReturned = pb.ImportChangeKind_IMPORT_CHANGE_KIND_RETURNED
	studentRepeats  = pb.ImportChangeKind_IMPORT_CHANGE_KIND_REPEATS
	numberReleased  = pb.ImportChangeKind_IMPORT_CHANGE_KIND_NUMBER_RELEASED
)

// leaverKeptOut is the effect of a row that does nothing, because its student has left.
var leaverKeptOut = rowEffect{Merge: fitness.Merge{KeptRemoval: true}, keptLeaver: true}

// unknownLeaver is the result of a leaver's row that matches no student. Such a row must not add one.
func unknownLeaver(row fitness.Enrolment) rowResult {
	return rowResult{row: &matchedRow{Enrolment: row, student: &students.Match{}}, rowEffect: leaverKeptOut}
}

// applyLeaver marks a row's student as having left. A student who is not on the roster gets the mark too, so that the
// school's list of leavers has them, and a later file of results does not enrol them.
func (b *matchedBatch) applyLeaver(row *matchedRow, card *fitness.Scorecard) (e rowEffect, _ error) {
	isOwn := card.School == b.School.ID && (card.Live() || card.Presence.Restorable())
	switch {
	case isOwn && !b.ownClasses.has(card.Grade, card.Class):
		return e, students.ErrNotInOwnClasses
	case isOwn && !card.Live():
		return e, nil
	case !isOwn && (card.Live() || card.Presence.Restorable() || row.student.School != b.School.ID):
		return leaverKeptOut, nil
	case !isOwn:
		card.Enrol(fitness.Identity{}, row.Placement)
		card.Identify(&row.student.Student)
	}
	e.changes = []change{{kind: studentLeft, to: strconv.Itoa(card.CountResults())}}
	card.Withdraw(fitness.Left, fitness.FromImport)
	return e, nil
}

// findReturningLeavers reads the earlier results of the leavers whom the rows bring back. Only a row that says that its
// student attends does that, unless the batch overwrites: an old file of results lists leavers too.
func (u *schoolUpload) findReturningLeavers(ctx context.Context, b *matchedBatch, rows []matchedRow) error {
	var ids []fitness.CardID
	byCard := map[fitness.CardID][]*matchedRow{}
	for i := range rows {
		row := &rows[i]
		attends := row.Status != fitness.HasLeft && (row.Status != 0 || b.Overwrite || b.WholeRoster)
		if attends && row.student.Err == nil && row.student.ID > 0 && !row.student.JustAdded && !row.student.KeptSchool {
			id := fitness.NewCardID(b.Campaign, row.student.ID)
			ids, byCard[id] = append(ids, id), append(byCard[id], row)
		}
	}
	if ids == nil {
		return nil
	}
	leavers, err := u.ledger.Leavers(ctx, b.Scope, ids)
	for id, leaver := range leavers {
		for _, row := range byCard[id] {
			row.returning = leaver
		}
	}
	return err
}

// bringBack puts a returning leaver on the roster again, and returns that change.
func (b *matchedBatch) bringBack(row *matchedRow, card *fitness.Scorecard) []change {
	if row.returning == nil || card.Presence != fitness.Left || card.School != b.School.ID || card.Revision != row.returning.Revision {
		return nil
	}
	card.Return(&row.returning.Earlier, &row.student.Student)
	return []change{{kind: studentReturned, to: strconv.Itoa(card.CountResults())}}
}

func (j *importJob) countLeaver(results int) {
	if results > 0 {
		j.checkpoint.LeaversWithResults++
	}
}

// leaverNotice explains why a row stayed out.
func leaverNotice(row *intake.Row) *pb.ImportProblem {
	if row.Status == fitness.HasLeft {
		return rowProblemProto(row, intake.Problem{
			Code: "LEAVER_NOT_FOUND", Warning: true, Sheet: row.Sheet, Row: row.Line,
			Message: "the row says that the student has left, but it does not identify one student of the school, so it changes nothing",
		})
	}
	notice := rowProblemProto(row, intake.Problem{
		Code: "KEPT_LEAVER", Option: "overwrite", Sheet: row.Sheet, Row: row.Line,
		Message: "the student is marked as having left, and stays off the roster; if they are back, give them the status enrolled",
	})
	notice.Severity = pb.ProblemSeverity_PROBLEM_SEVERITY_KEPT
	return notice
}
