package importer

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns/quality"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
)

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
	// KeepBest leaves a stored result in place if it is better than the row's, even with Overwrite.
	KeepBest bool
	// Retake marks the rows' new values as retakes of the stored results.
	Retake bool
	// WholeRoster says that every row's student attends the school, unless the row says that they have left.
	WholeRoster bool
	// DryRun computes the outcomes and writes nothing.
	DryRun bool

	// rosterMatches has what the roster said about the rows that it completed, by their index in Rows.
	rosterMatches map[int]*intake.RosterMatch
	ownClasses    *ownClasses
	// mayRepeat is set if an earlier run may have written the batch. Only the ledger then knows the rows' outcomes.
	mayRepeat bool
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
	u, err := im.newUpload(ctx, batch)
	if err != nil {
		return nil, err
	}
	matched, err := u.matchBatch(ctx, batch)
	if err != nil {
		return nil, err
	}
	results, err := u.commitBatch(ctx, matched)
	return lists.Map(results, rowResult.outcome), err
}

// schoolUpload is what the batches of one upload share.
type schoolUpload struct {
	*Importer
	matcher *students.Matcher
	// written has the students whose row a dry run has accepted. In an import, the ledger remembers them.
	written map[fitness.StudentID]bool
	schools map[fitness.SchoolID]fitness.School
	// draft has the scorecards as a dry run would leave them.
	draft quality.Draft
}

// newUpload returns the state for the upload that a batch belongs to. It ignores the batch's rows.
func (im *Importer) newUpload(ctx context.Context, batch Batch) (*schoolUpload, error) {
	campaign, _, err := im.ledger.Campaign(ctx, batch.Campaign)
	if err != nil {
		return nil, err
	}
	source := students.Source{School: batch.School.ID, CampaignDate: campaign.Date, Overwrite: batch.Overwrite, ReadOnly: campaign.IsSpotCheck()}
	matcher, err := im.students.NewMatcher(batch.Scope, source, batch.DryRun)
	if batch.ownClasses != nil {
		matcher.LimitTo(batch.ownClasses.students)
	}
	return &schoolUpload{Importer: im, matcher: matcher, written: map[fitness.StudentID]bool{}, schools: map[fitness.SchoolID]fitness.School{}}, err
}

func (u *schoolUpload) schoolByID(ctx context.Context, id fitness.SchoolID) (school fitness.School, err error) {
	school, known := u.schools[id]
	if known {
		return school, nil
	}
	if school, err = u.catalog.School(ctx, id); err != nil && !apperr.IsKind(err, apperr.NotFound) {
		return school, err
	}
	u.schools[id] = school
	return school, nil
}

// matchedBatch is a batch whose students have been found or added.
type matchedBatch struct {
	Batch
	matcher *students.Matcher
	// writable are the rows that were not refused.
	writable []*matchedRow
	// results has an entry for each of Batch.Rows. Until the commit, only refusals are filled in.
	results []rowResult
}

type matchedRow struct {
	fitness.Enrolment
	// index is the row's place in Batch.Rows.
	index   int
	student *students.Match
	// roster is set if the roster completed the row.
	roster   *intake.RosterMatch
	evidence rowEvidence
	// duplicateOf is the known student that a new student probably is.
	duplicateOf *fitness.Student
	// returning is set if the student is a leaver, whom the row brings back.
	returning *ledger.Leaver
}

// rowResult is a refusal, or else a row with its effect.
type rowResult struct {
	err error
	// repeats is set if the row was refused only because an earlier row has its number.
	repeats bool
	row     *matchedRow
	rowEffect
}

func (r rowResult) outcome() RowOutcome {
	if r.err != nil {
		return RowOutcome{Err: r.err}
	}
	return RowOutcome{Merge: r.Merge, Student: r.row.studentID(), FormerName: r.formerName()}
}

// studentID returns 0 for a student who exists only in a dry run.
func (r *matchedRow) studentID() fitness.StudentID { return max(r.student.ID, 0) }

// matchBatch validates the rows and finds their students. Commit the batch immediately afterwards, or an erasure or
// another batch could change a student in between. Only a batch of entirely new students may be committed later.
func (u *schoolUpload) matchBatch(ctx context.Context, batch Batch) (*matchedBatch, error) {
	campaign, std, err := u.ledger.Campaign(ctx, batch.Campaign)
	if err != nil {
		return nil, err
	}
	b := &matchedBatch{Batch: batch, matcher: u.matcher, results: make([]rowResult, len(batch.Rows))}
	// Matching adds students, so a school that has submitted is refused before it.
	if closed := u.ledger.CheckSchoolsOpen(ctx, batch.Campaign, batch.School.ID); apperr.ReasonOf(closed) != fitness.ReasonSchoolSubmitted {
		err = closed
	} else if !batch.mayRepeat {
		for i := range b.results {
			b.results[i].err = closed
		}
		return b, nil
	}
	if err != nil {
		return nil, err
	}
	valid := make([]matchedRow, 0, len(batch.Rows))
	for i, row := range batch.Rows {
		if row.Status == fitness.HasLeft && batch.rosterMatches[i] == nil {
			b.results[i] = unknownLeaver(row)
		} else if row, b.results[i].err = normalizeRow(row, batch.School, std); b.results[i].err == nil {
			valid = append(valid, matchedRow{Enrolment: row, index: i, roster: batch.rosterMatches[i]})
		}
	}
	if err := u.findStudents(ctx, valid); err != nil {
		return nil, err
	}
	if err := u.placeAsChecked(ctx, campaign, b, valid); err != nil {
		return nil, err
	}
	if err := u.prepareGuards(ctx, b, valid); err != nil {
		return nil, err
	}
	if err := u.findReturningLeavers(ctx, b, valid); err != nil {
		return nil, err
	}
	b.chooseWritable(valid)
	return b, nil
}

func normalizeRow(row fitness.Enrolment, school fitness.School, std *fitness.Standard) (fitness.Enrolment, error) {
	row.School, row.Region = school.ID, school.Region
	if row.Status == fitness.HasLeft { // the row has its student's placement, and its identity is not used
		return row, nil
	}
	var identityErr, placementErr error
	row.Identity, identityErr = row.Identity.Normalized()
	row.Placement, placementErr = row.Placement.Normalized()
	return row, apperr.First(identityErr, placementErr, std.CheckPlacement(row.Placement))
}

// onlyNewStudents reports whether matching added every student of the batch, exactly as their row gives them.
// Committing such a batch changes no student, and no other work knows these students yet.
func (b *matchedBatch) onlyNewStudents() bool {
	return len(b.writable) > 0 && !slices.ContainsFunc(b.writable, func(row *matchedRow) bool {
		return !row.student.JustAdded || row.student.Identity != row.Identity
	})
}

// commitBatch writes the scorecards, and then updates the students from the rows that went in.
func (u *schoolUpload) commitBatch(ctx context.Context, b *matchedBatch) ([]rowResult, error) {
	commit := u.ledger.Commit
	if b.DryRun {
		commit = u.ledger.DryRun
	}
	written, err := commit(ctx, b.ledgerWrite())
	if err != nil {
		return nil, err
	}
	updates := map[fitness.StudentID]fitness.Identity{}
	for i, row := range b.writable {
		result, student := &b.results[row.index], row.student
		if *result, err = u.resultOf(ctx, b, row, &written[i]); err != nil {
			return nil, err
		}
		if b.DryRun && result.err == nil {
			u.draft.Add(&written[i].Card)
		}
		if result.err == nil && !result.stayedOut() && u.matcher.Updated(student.Student, student.Row) != student.Student {
			updates[student.ID] = student.Row
		}
	}
	return b.results, u.matcher.Update(ctx, updates)
}

func (u *schoolUpload) resultOf(ctx context.Context, b *matchedBatch, row *matchedRow, written *ledger.Outcome) (result rowResult, err error) {
	if u.written[row.student.ID] {
		return row.refusedAsRepeat(), nil
	}
	if written.Err != nil {
		result.err, err = u.nameHolder(ctx, written.Err, row.student)
		return result, err
	}
	if b.DryRun && written.Card.Revision != 0 {
		u.written[row.student.ID] = true
	}
	position, effect, err := decodeRowNote(written.Note)
	if position != b.FirstRow+row.index { // this is the replayed outcome of a row in an earlier batch
		return row.refusedAsRepeat(), err
	}
	return rowResult{row: row, rowEffect: effect}, err
}

// ledgerWrite returns the batch as a write, with an edit for each writable row.
func (b *matchedBatch) ledgerWrite() *ledger.Write {
	w := &ledger.Write{
		Scope: b.Scope, Campaign: b.Campaign, Cause: fitness.ByImport, Reason: b.Reason,
		RequestID: b.RequestID, Edits: make([]ledger.Edit, len(b.writable)),
	}
	for i, row := range b.writable {
		w.Edits[i] = ledger.Edit{Student: row.studentID(), Confirms: row.Confirms, Apply: func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) {
			effect, err := b.applyRow(row, card, std)
			return encodeRowNote(b.FirstRow+row.index, &effect), err
		}}
		if row.Status == fitness.HasLeft {
			w.Edits[i].Confirms = nil
		}
	}
	return w
}
