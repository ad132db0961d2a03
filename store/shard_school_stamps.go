package store

import (
	"context"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

// SchoolStamp sums up the scorecards that were ever written at a school. Any write to one of them raises Revisions, even
// a write that moves it to another school. No clock is involved, so the order in which writes commit does not matter.
type SchoolStamp struct {
	// Cards and IDs tell sets of scorecards apart, because an erasure takes a scorecard and its revisions out of the sums.
	Cards, IDs, Revisions int64
}

// Plus returns the stamp of two shards' scorecards together.
func (s SchoolStamp) Plus(other SchoolStamp) SchoolStamp {
	return SchoolStamp{s.Cards + other.Cards, s.IDs + other.IDs, s.Revisions + other.Revisions}
}

// SchoolStamps returns the stamp of each school that has scorecards in the campaigns. It finds them as SchoolCards does,
// and returns none of their data.
func (s *Shard) SchoolStamps(ctx context.Context, campaigns []fitness.CampaignID, schools []fitness.SchoolID) (map[fitness.SchoolID]SchoolStamp, error) {
	var ranges []string
	var bounds []any
	for _, campaign := range campaigns {
		start, end := campaign.CardRange()
		ranges, bounds = append(ranges, "card_id + 0 BETWEEN ? AND ?"), append(bounds, start, end)
	}
	match := whereIn(s.read(), "school_id", schools).and("("+strings.Join(ranges, " OR ")+")", bounds...)
	stamps := map[fitness.SchoolID]SchoolStamp{}
	var school fitness.SchoolID
	var stamp SchoolStamp
	// The modulus keeps the sum of ids within 64 bits. A subquery, unlike a join, is always a lookup by key.
	err := s.read().eachRow(ctx, []any{&school, &stamp.Cards, &stamp.IDs, &stamp.Revisions}, func() error { stamps[school] = stamp; return nil },
		"SELECT school_id, COUNT(*), SUM(card_id % 1000000007), COALESCE(SUM((SELECT revision FROM scorecards WHERE id = card_id)), 0)"+
			" FROM (SELECT DISTINCT school_id, card_id FROM "+s.withIndex("history", "history_by_school")+match.String()+") AS cards"+
			" GROUP BY school_id", match.args...)
	return stamps, err
}
