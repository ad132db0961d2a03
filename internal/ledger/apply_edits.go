package ledger

import (
	"cmp"
	"encoding/binary"
	"errors"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

var (
	errGateDiffers = errors.New("the shard has another version of the campaign's gate")
	errAborted     = apperr.Errorf(apperr.Conflict, "BATCH_ABORTED", "not written, because another write of the batch was refused")
	errErased      = apperr.Errorf(apperr.Precondition, fitness.ReasonStudentErased, "this student's data has been erased")
)

// decision is the pure heart of a write transaction: from what is locked, it works out what to commit.
type decision struct {
	locked *store.Locked
	store.Changes
}

func decide(locked *store.Locked, parts []*part) store.Changes {
	d := decision{locked, store.Changes{
		Cards:    make(map[fitness.CardID]*fitness.Scorecard, len(parts[0].edits)),
		Outcomes: map[store.WriteKey][]byte{},
		Lanes:    parts[len(parts)-1].routing.Lanes,
	}}
	for _, p := range parts {
		if p.refusal = d.try(p); p.refusal == nil {
			d.keep(p)
		}
	}
	return d.Changes
}

// try fills in the part's outcomes and changes nothing else. Its error stops the whole part.
func (d *decision) try(p *part) error {
	if p.shardGate = d.locked.Gates[p.Campaign]; p.shardGate != p.campaign.WriteRules {
		return errGateDiffers
	}
	p.outcomes = make([]Outcome, len(p.edits))
	refused := false
	for at, edit := range p.edits {
		key := p.key(edit)
		if !d.locked.Owned.Has(key.Card.Bucket()) {
			return store.ErrNotOwner
		}
		if record := d.remembered(key); record != nil {
			p.outcomes[at] = p.replay(edit, record)
		} else {
			// After the replay, so that a lock does not hide the outcome of a write that came before it.
			if err := CheckOpen(p.campaign); err != nil && !p.Maintenance {
				return err
			}
			p.outcomes[at] = p.apply(p.Edits[edit], d.current(p, key.Card), p.std)
		}
		refused = refused || p.outcomes[at].Err != nil
	}
	if refused && p.Atomic {
		for at, outcome := range p.outcomes {
			if outcome.Err == nil && !outcome.Replayed {
				p.outcomes[at] = Outcome{Err: errAborted}
			}
		}
	}
	return nil
}

// apply runs an edit on a copy of a scorecard, and then scores the copy and advances its versions.
func (w *Write) apply(edit Edit, before *fitness.Scorecard, std *fitness.Standard) Outcome {
	if before.Presence == fitness.Erased && !w.Maintenance {
		return Outcome{Err: errErased}
	}
	// A scorecard that another school has removed belongs to nobody, so an edit may take it over.
	if err := w.Scope.CheckScorecard(scope.WriteRecords, before); err != nil && before.Live() {
		return Outcome{Err: err}
	}
	card := before.Clone()
	note, err := edit.Apply(&card, std)
	// The scope's error comes first, because the edit's error may describe another school's scorecard.
	if err := apperr.First(w.Scope.CheckScorecard(scope.WriteRecords, &card), err); err != nil {
		return Outcome{Err: err}
	}
	changed := card.ScoreAndVersion(before, std)
	return Outcome{Card: card, Note: note, Changed: changed}
}

// keep adds the part's successful edits to the transaction.
func (d *decision) keep(p *part) {
	audit := fitness.Audit{Actor: p.Scope.Actor(), Cause: p.Cause, Reason: p.Reason}
	for at, edit := range p.edits {
		outcome, key := &p.outcomes[at], p.key(edit)
		if outcome.Err != nil || outcome.Replayed || outcome.Card.Revision == 0 {
			continue
		}
		if outcome.Changed {
			d.History = append(d.History, fitness.HistoryEntry{Audit: audit, Card: outcome.Card.Since(d.current(p, key.Card))})
		}
		if outcome.Changed || p.Maintenance {
			d.Cards[key.Card] = &outcome.Card
		}
		if key.RequestID != "" {
			d.Outcomes[key] = remember(outcome, p.RememberCards)
		}
	}
}

// current returns the scorecard as the parts before this one have left it.
func (d *decision) current(p *part, id fitness.CardID) *fitness.Scorecard {
	if card := cmp.Or(d.Cards[id], d.locked.Cards[id]); card != nil {
		return card
	}
	return &fitness.Scorecard{ID: id, Date: p.campaign.Date}
}

func (d *decision) remembered(key store.WriteKey) []byte {
	if record := d.Outcomes[key]; record != nil {
		return record
	}
	return d.locked.Outcomes[key]
}

// remember returns the stored form of an outcome: the note's length, the note, and perhaps the scorecard.
func remember(outcome *Outcome, withCard bool) []byte {
	record := append(binary.AppendUvarint(nil, uint64(len(outcome.Note))), outcome.Note...)
	if withCard {
		record = fitness.AppendCard(record, &outcome.Card)
	}
	return record
}

func (w *Write) replay(edit int, record []byte) Outcome {
	length, size := binary.Uvarint(record)
	if size <= 0 || length > uint64(len(record)-size) {
		return Outcome{Err: fitness.ErrCorrupt}
	}
	record = record[size:]
	outcome := Outcome{Note: record[:length], Replayed: true}
	if w.CheckReplay != nil {
		if err := w.CheckReplay(edit, outcome.Note); err != nil {
			return Outcome{Err: err}
		}
	}
	if card := record[length:]; len(card) > 0 {
		outcome.Card, outcome.Err = fitness.DecodeCard(card)
	}
	return outcome
}
