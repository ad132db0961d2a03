package store

import (
	"context"
	"math/bits"
	"strconv"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Size returns the number of scorecards on the shard, tombstones included.
func (s *Shard) Size(ctx context.Context) (cards int64, err error) {
	_, err = s.read().queryRow(ctx, []any{&cards}, "SELECT COUNT(*) FROM scorecards")
	return cards, err
}

// Undelivered returns the numbers of pending and parked events, both read from one snapshot.
func (s *Shard) Undelivered(ctx context.Context) (pending, parked int64, err error) {
	_, err = s.read().queryRow(ctx, []any{&pending, &parked}, "SELECT (SELECT COUNT(*) FROM outbox), (SELECT COUNT(*) FROM parked_events)")
	return pending, parked, err
}

// Size returns the number of campaign view rows for each campaign, and the total number of student view rows.
func (v *View) Size(ctx context.Context) (campaigns map[fitness.CampaignID]int64, students int64, err error) {
	campaigns = map[fitness.CampaignID]int64{}
	var campaign fitness.CampaignID
	var rows int64
	shift := strconv.Itoa(bits.TrailingZeros64(uint64(fitness.NewCardID(1, 0))))
	err = v.read().eachRow(ctx, []any{&campaign, &rows}, func() error { campaigns[campaign] = rows; return nil },
		"SELECT id >> "+shift+", COUNT(*) FROM campaign_view GROUP BY 1")
	if err == nil {
		_, err = v.read().queryRow(ctx, []any{&students}, "SELECT COUNT(*) FROM student_view")
	}
	return campaigns, students, err
}
