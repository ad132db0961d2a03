package store

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// LastUpload returns when an import last changed one of a school's scorecards in a campaign, or the zero time.
func (s *Shard) LastUpload(ctx context.Context, campaign fitness.CampaignID, school fitness.SchoolID) (last time.Time, err error) {
	start, end := campaign.CardRange()
	// Adding 0 hides the id from the planner, which might otherwise read the whole campaign by primary key.
	_, err = s.read().queryRow(ctx, []any{timeScanner{&last}}, "SELECT changed_at FROM "+s.withIndex("history", "history_by_school")+
		" WHERE school_id = ? AND card_id + 0 BETWEEN ? AND ? AND cause = ? ORDER BY changed_at DESC LIMIT 1", school, start, end, fitness.ByImport)
	return last, err
}
