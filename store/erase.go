package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// EraseStudent forgets who a student was, and revokes their tokens. Only the id stays, so that it is never used again.
func (c *Catalog) EraseStudent(ctx context.Context, id fitness.StudentID) error {
	_, err := c.ChangeStudents(ctx, []fitness.StudentID{id}, func(student *fitness.Student) error {
		*student = fitness.Student{ID: id, Erased: true}
		return nil
	})
	if err != nil {
		return err
	}
	return c.write().run(ctx, "UPDATE tokens SET revoked_at = ? WHERE student_id = ? AND revoked_at = 0", micros(time.Now()), id)
}

// dropErasedPast deletes the history and the request outcomes of the scorecards that a write erases:
// those that are stored, and those of earlier writes that share its transaction.
func dropErasedPast(ctx context.Context, tx session, locked *Locked, changes *Changes) error {
	for id, card := range changes.Cards {
		if before := locked.Cards[id]; card.Presence != fitness.Erased || (before != nil && before.Presence == fitness.Erased) {
			continue
		}
		changes.History = slices.DeleteFunc(changes.History, func(entry fitness.HistoryEntry) bool {
			return entry.Card.ID == id && entry.Card.Presence != fitness.Erased
		})
		maps.DeleteFunc(changes.Outcomes, func(key WriteKey, _ []byte) bool { return key.Card == id })
		for _, table := range []table{historyTable, requestsTable} {
			if err := tx.run(ctx, "DELETE FROM "+table.name+" WHERE card_id = ?", id); err != nil {
				return err
			}
		}
	}
	return nil
}

// ScrubParked takes a scorecard's earlier states out of its campaign's parked events. An event
// that cannot be read may hold one too, so it loses its whole payload, and stays listed.
func (s *Shard) ScrubParked(ctx context.Context, id fitness.CardID) error {
	const step = 20
	for after := int64(0); ; {
		events, err := s.ParkedEvents(ctx, id.Campaign(), after, step)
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

// ScrubFiles removes the traces that deleted rows leave in a SQLite database's log.
// On the other engines that is the operator's work, and this does nothing.
func (d *database) ScrubFiles(ctx context.Context) error {
	if d.scrub == "" {
		return nil
	}
	var busy bool
	if _, err := d.write().row(ctx, []any{&busy, new(int), new(int)}, d.scrub); err != nil || !busy {
		return err
	}
	return d.unavailable(errors.New("a reader kept the log from being emptied"))
}
