package importer

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
)

var errListedTwice = apperr.Errorf(apperr.Invalid, "STUDENT_LISTED_TWICE", "an earlier row names the same student, and stands")

// Batch is a run of consecutive rows of one school's upload.
type Batch struct {
	// Scope must include every school, because a row may refer to a student who is transferring in.
	Scope    scope.Scope
	Campaign fitness.CampaignID
	// School has id 0 in a dry run for a school that does not exist yet.
	School fitness.School
	// Reason is recorded in history.
	Reason string
	// RequestID is the same for every batch of an upload, and FirstRow is the position of this batch's
	// first row in the upload. Together they let a row that is sent again return its first outcome.
	RequestID string
	FirstRow  int
	// Rows need not be normalized. Their school and region are taken from School.
	Rows []fitness.Enrolment
	// Overwrite lets the rows replace what was entered by hand.
	Overwrite bool
	// DryRun computes the outcomes and writes nothing.
	DryRun bool
}

// RowOutcome is what one row did.
type RowOutcome struct {
	fitness.Merge
	// Student is 0 for a refused row, and for a new student in a dry run.
	Student fitness.StudentID
	// FormerName is set if the row renamed the student, which may mean that its number was mistyped.
	FormerName string
	// Err is an *apperr.Error that says why the whole row was refused.
	Err error
}

// WriteBatch merges the rows into their scorecards, and adds the students that are new.
// After an error some rows may have committed, and the batch can be sent again.
func (im *Importer) WriteBatch(ctx context.Context, batch Batch) ([]RowOutcome, error) {
	matched, err := im.matchBatch(ctx, batch)
	if err != nil {
		return nil, err
	}
	return im.commitBatch(ctx, matched)
}

// matchedBatch is a batch whose students have been found or added.
type matchedBatch struct {
	Batch
	source students.Source
	// writable are the rows that were not refused.
	writable []matchedRow
	// outcomes has an entry for each of Batch.Rows. Until the commit, only refusals are filled in.
	outcomes []RowOutcome
}

type matchedRow struct {
	fitness.Enrolment
	// index is the row's place in Batch.Rows.
	index   int
	student *students.Match
}

// matchBatch validates the rows and finds their students. Commit the batch immediately afterwards, or an erasure or
// another batch could change a student in between. Only a batch of entirely new students may be committed later.
func (im *Importer) matchBatch(ctx context.Context, batch Batch) (*matchedBatch, error) {
	campaign, std, err := im.ledger.Campaign(ctx, batch.Campaign)
	if err != nil {
		return nil, err
	}
	b := &matchedBatch{
		Batch: batch, source: students.Source{School: batch.School.ID, CampaignDate: campaign.Date},
		outcomes: make([]RowOutcome, len(batch.Rows)),
	}
	valid := make([]matchedRow, 0, len(batch.Rows))
	identities := make([]fitness.Identity, 0, len(batch.Rows))
	for i, row := range batch.Rows {
		if row, b.outcomes[i].Err = normalizeRow(row, batch.School, std); b.outcomes[i].Err == nil {
			valid, identities = append(valid, matchedRow{Enrolment: row, index: i}), append(identities, row.Identity)
		}
	}
	matches, err := im.students.Match(ctx, batch.Scope, b.source, identities, !batch.DryRun)
	if err != nil {
		return nil, err
	}
	b.writable = valid[:0]
	seen := make(map[*students.Match]bool, len(valid))
	for i, row := range valid {
		switch row.student = matches[i]; {
		case row.student.Err != nil:
			b.outcomes[row.index].Err = row.student.Err
		case seen[row.student]:
			b.outcomes[row.index].Err = errListedTwice
		default:
			b.writable, seen[row.student] = append(b.writable, row), true
		}
	}
	return b, nil
}

func normalizeRow(row fitness.Enrolment, school fitness.School, std *fitness.Standard) (fitness.Enrolment, error) {
	row.School, row.Region = school.ID, school.Region
	var identityErr, placementErr error
	row.Identity, identityErr = row.Identity.Normalized()
	row.Placement, placementErr = row.Placement.Normalized()
	return row, apperr.First(identityErr, placementErr, std.CheckPlacement(row.Placement))
}

// onlyNewStudents reports whether matching added every student of the batch, exactly as their row gives them.
// Committing such a batch changes no student, and no other work knows these students yet.
func (b *matchedBatch) onlyNewStudents() bool {
	return len(b.writable) > 0 && !slices.ContainsFunc(b.writable, func(row matchedRow) bool {
		return !row.student.New || row.student.Identity != row.Identity
	})
}

// commitBatch writes the scorecards, and then updates the students from the rows that were accepted.
func (im *Importer) commitBatch(ctx context.Context, b *matchedBatch) ([]RowOutcome, error) {
	commit := im.ledger.Commit
	if b.DryRun {
		commit = im.ledger.DryRun
	}
	written, err := commit(ctx, b.ledgerWrite())
	if err != nil {
		return nil, err
	}
	updates := map[fitness.StudentID]fitness.Identity{}
	for i, row := range b.writable {
		outcome := &b.outcomes[row.index]
		position, merge := decodeRowNote(written[i].Note)
		switch {
		case written[i].Err != nil:
			outcome.Err = written[i].Err
		case position != b.FirstRow+row.index: // this is the replayed outcome of a row in an earlier batch
			outcome.Err = errListedTwice
		default:
			*outcome = RowOutcome{Merge: merge, Student: row.student.ID}
			if !students.SameName(row.student.Name, row.Name) {
				outcome.FormerName = row.student.Name
			}
			if !b.DryRun && b.source.Updated(row.student.Student, row.Identity) != row.student.Student {
				updates[row.student.ID] = row.Identity
			}
		}
	}
	return b.outcomes, im.students.UpdateFromRows(ctx, b.Scope, b.source, updates)
}

// ledgerWrite returns the batch as a write, with an edit for each writable row.
func (b *matchedBatch) ledgerWrite() *ledger.Write {
	w := &ledger.Write{
		Scope: b.Scope, Campaign: b.Campaign, Cause: fitness.ByImport, Reason: b.Reason,
		RequestID: b.RequestID, Edits: make([]ledger.Edit, len(b.writable)),
	}
	for i, row := range b.writable {
		w.Edits[i] = ledger.Edit{Student: row.student.ID, Apply: func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) {
			// The catalog owns the identity. If the row changes it, the change reaches this scorecard from there.
			enrolment := row.Enrolment
			if row.student.School == b.School.ID {
				enrolment.Identity = fitness.Identity{}
			}
			merge, err := card.Merge(enrolment, std, b.Overwrite)
			card.Identify(&row.student.Student)
			return encodeRowNote(b.FirstRow+row.index, merge), err
		}}
	}
	return w
}
