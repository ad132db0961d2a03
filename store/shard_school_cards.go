package store

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
)

// SchoolCard says that a scorecard is at a school, or was at some time.
type SchoolCard struct {
	School fitness.SchoolID
	Card   fitness.CardID
}

// SchoolCards returns, in no order, the scorecards of a campaign that were ever written at one of the schools. It reads
// only those schools' entries in an index of the history. During a move, the result may include rows that the shard
// does not own.
func (s *Shard) SchoolCards(ctx context.Context, campaign fitness.CampaignID, schools []fitness.SchoolID) ([]SchoolCard, error) {
	start, end := campaign.CardRange()
	// Adding 0 hides the id from the planner, which might otherwise read the whole campaign by primary key.
	match := whereIn(s.read(), "school_id", schools).and("card_id + 0 BETWEEN ? AND ?", start, end)
	return queryAll(ctx, s.read(), func(c *SchoolCard) []any { return []any{&c.School, &c.Card} },
		"SELECT DISTINCT school_id, card_id FROM "+s.withIndex("history", "history_by_school")+match.String(), match.args...)
}

// HasOldHistory reports whether IndexOldHistory has work left. SchoolCards is incomplete until it has none.
func (s *Shard) HasOldHistory(ctx context.Context) (bool, error) {
	found, err := queryAll(ctx, s.read(), singleColumn[int64],
		"SELECT card_id FROM "+s.withIndex("history", "history_by_school")+" WHERE school_id = -1 ORDER BY changed_at LIMIT 1")
	return len(found) > 0, err
}
