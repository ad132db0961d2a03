package store

import (
	"context"
	"fmt"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var parkedTable = newTable("parked_events", 0, outboxTable.columnList()+", parked_at, problem")

// ParkedEvent is an event, or part of an event, that could not be decoded or that its destination rejected. It is set
// aside so that it does not block its lane.
type ParkedEvent struct {
	Event
	Parked  time.Time
	Problem string
}

// Park deletes a pending event and stores its undeliverable parts as parked events. It does nothing if another relay
// has already delivered or parked the event.
func (s *Shard) Park(ctx context.Context, id int64, parts []ParkedEvent) error {
	return s.transact(ctx, func(ctx context.Context, tx session) error {
		if deleted, err := tx.exec(ctx, "DELETE FROM outbox WHERE id = ?", id); err != nil || deleted == 0 {
			return err
		}
		rows := make([][]any, len(parts))
		for i := range parts {
			rows[i] = append(parts[i].row(), toMicros(time.Now()), fmt.Sprintf("%.*s", fitness.MaxNoteLength, parts[i].Problem))
		}
		return tx.insert(ctx, parkedTable, rows...)
	})
}

// ParkedEvents returns up to limit parked events whose id is above after. If campaign is not zero, it returns only that
// campaign's events.
func (s *Shard) ParkedEvents(ctx context.Context, campaign fitness.CampaignID, after int64, limit int) ([]ParkedEvent, error) {
	parked := where("id > ?", after).andIf(campaign != 0, "campaign_id = ?", campaign)
	return queryAll(ctx, s.read(), func(p *ParkedEvent) []any { return append(p.fields(), timeScanner{&p.Parked}, &p.Problem) },
		"SELECT id, "+parkedTable.columnList()+" FROM parked_events"+parked.String()+" ORDER BY id LIMIT ?", parked.argsWith(limit)...)
}

// ParkedCounts returns the number of parked events of each campaign that has any.
func (s *Shard) ParkedCounts(ctx context.Context) (map[fitness.CampaignID]int64, error) {
	counts := map[fitness.CampaignID]int64{}
	var campaign fitness.CampaignID
	var count int64
	return counts, s.read().eachRow(ctx, []any{&campaign, &count}, func() error { counts[campaign] = count; return nil },
		"SELECT campaign_id, COUNT(*) FROM parked_events GROUP BY campaign_id")
}

// Replay puts a parked event back in its lane, and returns it.
func (s *Shard) Replay(ctx context.Context, id int64) (Event, error) {
	var event Event
	err := s.transact(ctx, func(ctx context.Context, tx session) error {
		found, err := tx.queryRow(ctx, event.fields(), "SELECT id, "+outboxTable.columnList()+" FROM parked_events WHERE id = ?"+s.forUpdate, id)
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
		s.notifyPending([]Event{event})
	}
	return event, err
}

// ParkedHeadings is ParkedEvents without the payloads.
func (s *Shard) ParkedHeadings(ctx context.Context, campaign fitness.CampaignID, after int64, limit int) ([]ParkedEvent, error) {
	parked := where("id > ?", after).andIf(campaign != 0, "campaign_id = ?", campaign)
	return queryAll(ctx, s.read(), func(p *ParkedEvent) []any {
		return []any{&p.ID, &p.Lane, &p.Campaign, &p.Cards, timeScanner{&p.Created}, timeScanner{&p.Parked}, &p.Problem}
	}, "SELECT id, lane, campaign_id, cards, created_at, parked_at, problem FROM parked_events"+parked.String()+" ORDER BY id LIMIT ?",
		parked.argsWith(limit)...)
}

// ParkedIDs returns the ids of a destination's parked events. If campaign is not zero, it returns only that campaign's
// events.
func (s *Shard) ParkedIDs(ctx context.Context, d Destination, campaign fitness.CampaignID) ([]int64, error) {
	parked := where("lane >= ? AND lane < ?", NewLane(d, 0), NewLane(d+1, 0)).andIf(campaign != 0, "campaign_id = ?", campaign)
	return queryAll(ctx, s.read(), singleColumn[int64], "SELECT id FROM parked_events"+parked.String()+" ORDER BY id", parked.args...)
}

// DiscardParked deletes parked events, and returns the number deleted. ids must not be empty.
func (s *Shard) DiscardParked(ctx context.Context, ids []int64) (int64, error) {
	keys := whereIn(s.write(), "id", ids)
	return s.write().exec(ctx, s.deleteFrom("parked_events")+keys.String(), keys.args...)
}
