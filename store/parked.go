package store

import (
	"context"
	"fmt"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var parkedTable = newTable("parked_events", 0, outboxTable.list()+", parked_at, problem")

// ParkedEvent is an event, or the part of one, that a destination can never accept as it is.
type ParkedEvent struct {
	Event
	Parked  time.Time
	Problem string
}

// Park replaces a pending event by the parts of it that could not be delivered.
// It does nothing if another relay has already dealt with the event.
func (s *Shard) Park(ctx context.Context, id int64, parts []ParkedEvent) error {
	return s.transact(ctx, func(ctx context.Context, tx session) error {
		if deleted, err := tx.exec(ctx, "DELETE FROM outbox WHERE id = ?", id); err != nil || deleted == 0 {
			return err
		}
		rows := make([][]any, len(parts))
		for i := range parts {
			rows[i] = append(parts[i].row(), micros(time.Now()), fmt.Sprintf("%.*s", fitness.MaxNoteLength, parts[i].Problem))
		}
		return tx.insert(ctx, parkedTable, rows...)
	})
}

// ParkedEvents returns up to limit parked events after an id, of one campaign or, for 0, of any.
func (s *Shard) ParkedEvents(ctx context.Context, campaign fitness.CampaignID, after int64, limit int) ([]ParkedEvent, error) {
	parked := where("id > ?", after).andIf(campaign != 0, "campaign_id = ?", campaign)
	return collect(ctx, s.read(), func(p *ParkedEvent) []any { return append(p.fields(), intoTime{&p.Parked}, &p.Problem) },
		"SELECT id, "+parkedTable.list()+" FROM parked_events"+parked.String()+" ORDER BY id LIMIT ?", parked.with(limit)...)
}

// ParkedCounts returns the number of parked events of each campaign that has any.
func (s *Shard) ParkedCounts(ctx context.Context) (map[fitness.CampaignID]int64, error) {
	counts := map[fitness.CampaignID]int64{}
	var campaign fitness.CampaignID
	var count int64
	return counts, s.read().each(ctx, []any{&campaign, &count}, func() error { counts[campaign] = count; return nil },
		"SELECT campaign_id, COUNT(*) FROM parked_events GROUP BY campaign_id")
}

// Replay puts a parked event back in its lane, and returns it.
func (s *Shard) Replay(ctx context.Context, id int64) (Event, error) {
	var event Event
	err := s.transact(ctx, func(ctx context.Context, tx session) error {
		found, err := tx.row(ctx, event.fields(), "SELECT id, "+outboxTable.list()+" FROM parked_events WHERE id = ?"+s.forUpdate, id)
		if err != nil {
			return err
		}
		if !found {
			return apperr.Errorf(apperr.NotFound, "EVENT_NOT_FOUND", "%s has no parked event %d", s.name, id)
		}
		if err := tx.run(ctx, "DELETE FROM parked_events WHERE id = ?", id); err != nil {
			return err
		}
		return insertEvents(ctx, tx, []Event{event})
	})
	if err == nil {
		s.announce([]Event{event})
	}
	return event, err
}
