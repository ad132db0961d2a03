package outbox

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

// stalledLanes is the set of holding lanes whose last delivery failed. New events for such a lane join it without an
// attempt, because an attempt that times out would delay the rest of its batch.
type stalledLanes struct {
	mu    sync.Mutex
	lanes map[store.Lane]bool
}

func (s *stalledLanes) add(lanes []store.Lane) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lanes == nil {
		s.lanes = map[store.Lane]bool{}
	}
	for _, lane := range lanes {
		s.lanes[lane] = true
	}
}

func (s *stalledLanes) remove(lane store.Lane) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.lanes, lane)
}

func (s *stalledLanes) list() []store.Lane {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.lanes))
}

// holdingLaneOf returns the first of lanes that holds a campaign.
func holdingLaneOf(lanes []store.Lane, campaign fitness.CampaignID) (store.Lane, bool) {
	for _, lane := range lanes {
		if lane.Holds(campaign) {
			return lane, true
		}
	}
	return 0, false
}

// hold moves the events that belong in one of lanes, and returns the other events.
func hold(ctx context.Context, shard *store.Shard, events []store.Event, lanes []store.Lane) (others []store.Event, _ error) {
	if len(lanes) == 0 {
		return events, nil
	}
	held := map[store.Lane][]int64{}
	for _, event := range events {
		if lane, found := holdingLaneOf(lanes, event.Campaign); found {
			held[lane] = append(held[lane], event.ID)
		} else {
			others = append(others, event)
		}
	}
	for lane, ids := range held {
		if err := shard.Hold(ctx, lane, ids...); err != nil {
			return nil, err
		}
	}
	return others, nil
}
