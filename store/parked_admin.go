package store

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
)

// ParkedHeadings is ParkedEvents without the payloads.
func (s *Shard) ParkedHeadings(ctx context.Context, campaign fitness.CampaignID, after int64, limit int) ([]ParkedEvent, error) {
	parked := where("id > ?", after).andIf(campaign != 0, "campaign_id = ?", campaign)
	return collect(ctx, s.read(), func(p *ParkedEvent) []any {
		return []any{&p.ID, &p.Lane, &p.Campaign, &p.Cards, intoTime{&p.Created}, intoTime{&p.Parked}, &p.Problem}
	}, "SELECT id, lane, campaign_id, cards, created_at, parked_at, problem FROM parked_events"+parked.String()+" ORDER BY id LIMIT ?",
		parked.with(limit)...)
}

// ParkedIDs returns the ids of the parked events for a destination, of one campaign or, for 0, of any.
func (s *Shard) ParkedIDs(ctx context.Context, d Destination, campaign fitness.CampaignID) ([]int64, error) {
	parked := where("lane >= ? AND lane < ?", NewLane(d, 0), NewLane(d+1, 0)).andIf(campaign != 0, "campaign_id = ?", campaign)
	return collect(ctx, s.read(), itself[int64], "SELECT id FROM parked_events"+parked.String()+" ORDER BY id", parked.args...)
}

// DiscardParked deletes parked events, and returns how many there still were. ids may not be empty.
func (s *Shard) DiscardParked(ctx context.Context, ids []int64) (int64, error) {
	keys := among(s.write(), "id", ids)
	return s.write().exec(ctx, s.deleteFrom("parked_events")+keys.String(), keys.args...)
}
