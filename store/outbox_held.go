package store

import (
	"context"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/clock"
)

// Events for analytics are written to one lane. If an analytics shard cannot take its events, the relay moves them to that
// shard's holding lane, so that they delay no others. A holding lane's number says which campaigns it is for, so it keeps
// its meaning when the number of analytics shards changes.
const (
	analyticsLane = Lane(Analytics) * lanesPerDestination
	// holdingLaneBase is above the highest number of analytics shards.
	holdingLaneBase = 1000
)

// HoldingLane returns the lane for the campaigns whose id modulo shards is shard.
func HoldingLane(shard, shards int) Lane { return analyticsLane + Lane(shards*holdingLaneBase+shard) }

// IsHolding reports whether the lane is a holding lane.
func (l Lane) IsHolding() bool {
	return l.Destination() == Analytics && l >= analyticsLane+holdingLaneBase
}

// Holds reports whether the lane is a holding lane for the campaign.
func (l Lane) Holds(campaign fitness.CampaignID) bool {
	number := int(l - analyticsLane)
	return l.IsHolding() && int(campaign)%(number/holdingLaneBase) == number%holdingLaneBase
}

// HeldError is the error of a delivery that stored every scorecard except those of some analytics shards.
type HeldError struct {
	// Lanes are the holding lanes of those shards.
	Lanes []Lane
	Cause error
}

func (e *HeldError) Error() string { return e.Cause.Error() }

func (e *HeldError) Unwrap() error { return e.Cause }

// Stored returns the cards that the failure did not affect.
func (e *HeldError) Stored(cards []fitness.Scorecard) []fitness.Scorecard {
	return slices.DeleteFunc(slices.Clone(cards), func(card fitness.Scorecard) bool { return anyHolds(e.Lanes, card.ID.Campaign()) })
}

func anyHolds(lanes []Lane, campaign fitness.CampaignID) bool {
	return slices.ContainsFunc(lanes, func(l Lane) bool { return l.Holds(campaign) })
}

// Hold moves events to a holding lane, unless they are in one already. ids must not be empty.
func (s *Shard) Hold(ctx context.Context, lane Lane, ids ...int64) error {
	keys := whereIn(s.write(), "id", ids)
	// The lane is tested outside the WHERE clause, so that no engine finds the rows by scanning the lane.
	err := s.write().run(ctx, "UPDATE "+s.withIndex("outbox", "PRIMARY")+" SET lane = CASE WHEN lane = ? THEN ? ELSE lane END"+keys.String(),
		append([]any{analyticsLane, lane}, keys.args...)...)
	if err == nil {
		s.notifyPending([]Event{{Lane: lane}})
	}
	return err
}

// AnalyticsCutoff returns a time, at most now, before which every write of the campaign has been delivered to analytics or
// parked. It returns the zero time while a holding lane for the campaign has events, so that it never has to scan them. It does
// the same while an event from a fast clock is pending, because that event may be of any age.
func (s *Shard) AnalyticsCutoff(ctx context.Context, campaign fitness.CampaignID, now time.Time) (time.Time, error) {
	// An event moves only out of this lane. Reading it first therefore misses no event that is being moved.
	var oldest, newest time.Time
	_, err := s.read().queryRow(ctx, []any{timeScanner{&oldest}, timeScanner{&newest}},
		"SELECT MIN(created_at), MAX(created_at) FROM "+s.withIndex("outbox", "outbox_by_lane")+" WHERE lane = ? AND campaign_id = ?",
		analyticsLane, campaign)
	if err != nil || clock.InFuture(newest, now) {
		return time.Time{}, err
	}
	holding, err := s.pendingLanesAfter(ctx, analyticsLane)
	if err != nil || anyHolds(holding, campaign) {
		return time.Time{}, err
	}
	if !oldest.IsZero() && oldest.Before(now) {
		return oldest, nil
	}
	return now, nil
}
