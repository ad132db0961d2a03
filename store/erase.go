package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// EraseStudent clears a student's record, and ends all access to it. Only the ids are kept: the student's own, so that
// it is never reused, and MergedInto, so that a repeated erasure finds the rest of the child's records.
func (c *Catalog) EraseStudent(ctx context.Context, id fitness.StudentID) error {
	_, err := c.ChangeStudents(ctx, []fitness.StudentID{id}, func(student *fitness.Student) error {
		*student = fitness.Student{ID: id, MergedInto: student.MergedInto, Erased: true}
		return nil
	})
	if err != nil {
		return err
	}
	if err := c.write().run(ctx, "DELETE FROM read_log WHERE student_id = ?", id); err != nil {
		return err
	}
	if err := c.ChangeUsers(ctx, func(ctx context.Context, tx *UserTx) error { return tx.eraseStudent(ctx, id) }); err != nil {
		return err
	}
	return c.revokeTokens(ctx, where("student_id = ?", id), time.Now())
}

// deleteErasedHistory deletes the history, confirmations and request outcomes of each scorecard that a write erases.
// It also drops them from changes, where an earlier write in the same transaction may have added more.
func deleteErasedHistory(ctx context.Context, tx session, locked *Locked, changes *Changes) error {
	for id, card := range changes.Cards {
		if before := locked.Cards[id]; card.Presence != fitness.Erased || (before != nil && before.Presence == fitness.Erased) {
			continue
		}
		changes.History = slices.DeleteFunc(changes.History, func(entry fitness.HistoryEntry) bool {
			return entry.Card.ID == id && entry.Card.Presence != fitness.Erased
		})
		changes.Confirmations = slices.DeleteFunc(changes.Confirmations, func(c fitness.Confirmation) bool { return c.Card == id })
		maps.DeleteFunc(changes.Outcomes, func(key WriteKey, _ []byte) bool { return key.Card == id })
		for _, table := range []table{historyTable, confirmationsTable, requestsTable} {
			if err := tx.run(ctx, "DELETE FROM "+table.name+" WHERE card_id = ?", id); err != nil {
				return err
			}
		}
	}
	return nil
}

// ScrubParked removes an erased scorecard's earlier revisions from its campaign's parked events. An event that cannot
// be decoded might contain such a revision, so its whole payload is overwritten. That event stays parked.
func (s *Shard) ScrubParked(ctx context.Context, id fitness.CardID) error {
	const pageSize = 20
	for after := int64(0); ; {
		events, err := s.ParkedEvents(ctx, id.Campaign(), after, pageSize)
		if err != nil || len(events) == 0 {
			return err
		}
		for i := range events {
			if err := s.scrubEvent(ctx, &events[i].Event, id); err != nil {
				return err
			}
			after = events[i].ID
		}
	}
}

func (s *Shard) scrubEvent(ctx context.Context, event *Event, id fitness.CardID) error {
	const update = "UPDATE parked_events SET cards = ?, payload = ? WHERE id = ?"
	cards, err := fitness.DecodeCards(event.Payload)
	if err != nil {
		return s.write().run(ctx, update, event.Cards, []byte("scrubbed by an erasure"), event.ID)
	}
	count := len(cards)
	cards = slices.DeleteFunc(cards, func(c fitness.Scorecard) bool { return c.ID == id && c.Presence != fitness.Erased })
	switch len(cards) {
	case count:
		return nil
	case 0:
		return s.write().run(ctx, "DELETE FROM parked_events WHERE id = ?", event.ID)
	}
	var payload []byte
	for i := range cards {
		payload = fitness.AppendCard(payload, &cards[i])
	}
	return s.write().run(ctx, update, event.Cards-(count-len(cards)), payload, event.ID)
}

// ScrubFiles empties a SQLite database's write-ahead log, which may still contain deleted rows. On the other engines it
// does nothing, and the operator must clear the logs.
func (d *database) ScrubFiles(ctx context.Context) error {
	if d.truncateLog == "" {
		return nil
	}
	if interrupt := d.interruptCheck.Load(); interrupt != nil {
		(*interrupt)(errCheckInterrupted)
	}
	var busy bool
	if _, err := d.write().queryRow(ctx, []any{&busy, new(int), new(int)}, d.truncateLog); err != nil || !busy {
		return err
	}
	return d.unavailable(errors.New("a reader kept the log from being emptied"))
}
