package ledger

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Import is one batch of an upload.
type Import struct {
	Campaign fitness.CampaignID
	// School may have id 0 in a dry run, for one that does not exist yet.
	School fitness.School
	Audit  fitness.Audit
	// RequestID is the same for every batch of an upload, and First is the position of
	// this batch's first row in it. A row that is sent again returns its first outcome.
	RequestID string
	First     int
	// Rows need no school or region, and need not be normalized.
	Rows      []fitness.Enrolment
	Overwrite bool
	// DryRun works the outcomes out and writes nothing.
	DryRun bool
}

// RowOutcome is what became of one row.
type RowOutcome struct {
	fitness.Merge
	// Student is 0 for a refused row, and for a new student in a dry run.
	Student fitness.StudentID
	// FormerName is set if the row gave the student another name, which may mean a mistyped number.
	FormerName string
	// Err is a *apperr.Error that says why the whole row was refused.
	Err error
}

// Import merges the rows into their scorecards, adding students as needed.
// After an error some may have committed, and the batch can be sent again.
func (l *Ledger) Import(ctx context.Context, batch Import) ([]RowOutcome, error) {
	prepared, err := l.PrepareImport(ctx, batch)
	if err != nil {
		return nil, err
	}
	return prepared.Commit(ctx)
}

// PreparedImport is a batch whose students have been found or added.
type PreparedImport struct {
	ledger   *Ledger
	batch    Import
	campaign fitness.Campaign
	rows     []importRow
	results  []RowOutcome
}

// PrepareImport is the first half of Import. Commit must follow at once, or an erasure
// or another batch could change a student in between; but see OnlyNew.
func (l *Ledger) PrepareImport(ctx context.Context, batch Import) (*PreparedImport, error) {
	campaign, std, err := l.Campaign(ctx, batch.Campaign)
	if err != nil {
		return nil, err
	}
	results := make([]RowOutcome, len(batch.Rows))
	rows, err := l.resolveRows(ctx, &batch, campaign, std, results)
	if err != nil {
		return nil, err
	}
	return &PreparedImport{l, batch, campaign, rows, results}, nil
}

// OnlyNew reports whether the batch added each of its students, just as its row has them. Then
// Commit changes no student, and nobody else has had a moment to learn of them.
func (p *PreparedImport) OnlyNew() bool {
	return len(p.rows) > 0 && !slices.ContainsFunc(p.rows, func(row importRow) bool { return !row.student.New || row.student.Identity != row.Identity })
}

// Commit is the second half of Import.
func (p *PreparedImport) Commit(ctx context.Context) ([]RowOutcome, error) {
	l, batch, campaign, rows, results := p.ledger, p.batch, p.campaign, p.rows, p.results
	w := &Write{Campaign: batch.Campaign, Audit: batch.Audit, RequestID: batch.RequestID, Edits: make([]Edit, len(rows))}
	for i, row := range rows {
		w.Edits[i] = Edit{row.student.ID, func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) {
			merge, err := card.Merge(row.Enrolment, std, batch.Overwrite)
			if row.student.School == batch.School.ID { // a file without names or national numbers still gets them
				card.Name, card.NationalNo = cmp.Or(card.Name, row.student.Name), cmp.Or(card.NationalNo, row.student.NationalNo)
			}
			return encodeMerge(batch.First+row.at, merge), err
		}}
	}
	commit := l.Commit
	if batch.DryRun {
		commit = l.rehearse
	}
	outcomes, err := commit(ctx, w)
	if err != nil {
		return nil, err
	}

	news := map[fitness.StudentID]fitness.Identity{}
	for i, row := range rows {
		position, merge := decodeMerge(outcomes[i].Note)
		switch {
		case outcomes[i].Err != nil:
			results[row.at].Err = outcomes[i].Err
		case position != batch.First+row.at:
			results[row.at].Err = errListedTwice
		default:
			results[row.at] = RowOutcome{Merge: merge, Student: row.student.ID}
			if !sameName(row.student.Name, row.Name) {
				results[row.at].FormerName = row.student.Name
			}
			learned := row.student.Student
			if learn(&learned, row.Identity, batch.School.ID, campaign.Date); learned != row.student.Student && !batch.DryRun {
				news[learned.ID] = row.Identity
			}
		}
	}
	return results, l.learnStudents(ctx, news, batch.School.ID, campaign.Date)
}

// importRow is a valid row, with its index in the batch.
type importRow struct {
	fitness.Enrolment
	at      int
	student *Resolved
}

// resolveRows returns the rows to write, and records in results why the others are refused.
func (l *Ledger) resolveRows(
	ctx context.Context, batch *Import, campaign fitness.Campaign, std *fitness.Standard, results []RowOutcome,
) ([]importRow, error) {
	valid := make([]importRow, 0, len(batch.Rows))
	identities := make([]fitness.Identity, 0, len(batch.Rows))
	for at, row := range batch.Rows {
		row.School, row.Region = batch.School.ID, batch.School.Region
		var identityErr, placementErr error
		row.Identity, identityErr = row.Identity.Normalized()
		row.Placement, placementErr = row.Placement.Normalized()
		if results[at].Err = apperr.First(identityErr, placementErr, std.CheckPlacement(row.Placement)); results[at].Err == nil {
			valid, identities = append(valid, importRow{Enrolment: row, at: at}), append(identities, row.Identity)
		}
	}
	students, err := l.ResolveStudents(ctx, batch.School.ID, campaign.Date, identities, !batch.DryRun)
	if err != nil {
		return nil, err
	}
	rows, seen := valid[:0], make(map[*Resolved]bool, len(valid))
	for i, row := range valid {
		switch row.student = students[i]; {
		case row.student.Err != nil:
			results[row.at].Err = row.student.Err
		case seen[row.student]:
			results[row.at].Err = errListedTwice
		default:
			rows, seen[row.student] = append(rows, row), true
		}
	}
	return rows, nil
}

// rehearse is Commit without the writing. Student 0 stands for any that is new.
func (l *Ledger) rehearse(ctx context.Context, w *Write) ([]Outcome, error) {
	campaign, std, err := l.Campaign(ctx, w.Campaign)
	if err := apperr.First(err, CheckOpen(campaign)); err != nil {
		return nil, err
	}
	var ids []fitness.CardID
	for _, edit := range w.Edits {
		if edit.Student != 0 {
			ids = append(ids, fitness.NewCardID(w.Campaign, edit.Student))
		}
	}
	cards, err := l.Cards(ctx, ids)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(w.Edits))
	for i, edit := range w.Edits {
		card := cards[fitness.NewCardID(w.Campaign, edit.Student)]
		outcomes[i] = apply(&part{Write: w, std: std}, edit, &card)
	}
	return outcomes, nil
}

// A row's note is its position (4 bytes), these bytes, and then the kept items. It is stored for RequestRetention.
const (
	noteEnrolled = iota + 4
	noteKeptPlacement
	noteKeptRemoval
	noteCreated
	noteChanged
	noteUnchanged
	noteKept
)

func encodeMerge(position int, m fitness.Merge) []byte {
	note := make([]byte, noteKept, noteKept+len(m.Kept))
	binary.BigEndian.PutUint32(note, uint32(position))
	note[noteEnrolled], note[noteKeptPlacement], note[noteKeptRemoval] = flag(m.Enrolled), flag(m.KeptPlacement), flag(m.KeptRemoval)
	note[noteCreated], note[noteChanged], note[noteUnchanged] = byte(m.Created), byte(m.Changed), byte(m.Unchanged)
	for _, item := range m.Kept {
		note = append(note, byte(item))
	}
	return note
}

func decodeMerge(note []byte) (position int, m fitness.Merge) {
	if len(note) < noteKept {
		return -1, m
	}
	m.Enrolled, m.KeptPlacement, m.KeptRemoval = note[noteEnrolled] == 1, note[noteKeptPlacement] == 1, note[noteKeptRemoval] == 1
	m.Created, m.Changed, m.Unchanged = int(note[noteCreated]), int(note[noteChanged]), int(note[noteUnchanged])
	for _, item := range note[noteKept:] {
		m.Kept = append(m.Kept, fitness.ItemID(item))
	}
	return int(binary.BigEndian.Uint32(note)), m
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}
