package reconcile

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// ParkedFilter selects the parked events that match every non-zero field.
type ParkedFilter struct {
	Campaign fitness.CampaignID
	Shard    string
}

// ParkedPosition is a position in the list of parked events. The zero value is the start of the list.
type ParkedPosition struct {
	Shard store.ShardID
	Event int64
}

// ParkedEvent is a parked event without its payload, and the shard that stores it.
type ParkedEvent struct {
	store.ParkedEvent
	Shard *store.Shard
}

// Parked returns up to limit parked events after a position. They are ordered by shard, and then oldest first.
func (s *Service) Parked(ctx context.Context, caller scope.Scope, filter ParkedFilter, after ParkedPosition, limit int) ([]ParkedEvent, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return nil, err
	}
	shards, err := s.shardsNamed(filter.Shard)
	if err != nil {
		return nil, err
	}
	var list []ParkedEvent
	for _, shard := range shards {
		if shard.ID() < after.Shard || len(list) == limit {
			continue
		}
		if shard.ID() > after.Shard {
			after.Event = 0
		}
		events, err := shard.ParkedHeadings(ctx, filter.Campaign, after.Event, limit-len(list))
		if err != nil {
			return nil, err
		}
		for _, event := range events {
			list = append(list, ParkedEvent{event, shard})
		}
	}
	return list, nil
}

// Replay puts the parked events that match the filter back in the outbox. If eventID is not 0, it replays only that event.
func (s *Service) Replay(ctx context.Context, caller scope.Scope, filter ParkedFilter, eventID int64) (replayed int64, err error) {
	if err := caller.Require(scope.Administer); err != nil {
		return 0, err
	}
	if eventID != 0 && filter.Shard == "" {
		return 0, apperr.InvalidField("shard", "is needed with an event's id")
	}
	shards, err := s.shardsNamed(filter.Shard)
	if err != nil {
		return 0, err
	}
	// List the events before replaying any. An event that fails again is parked under a new id, and must not be replayed twice.
	parked, err := listParkedIDs(ctx, shards, filter.Campaign)
	if err != nil {
		return 0, err
	}
	for _, group := range parked {
		for _, id := range group.ids {
			if eventID != 0 && id != eventID {
				continue
			}
			// There is no need to mark the report as due. Delivering the event does that, and so does parking it again.
			if _, err := group.shard.Replay(ctx, id); err == nil {
				replayed++
			} else if !apperr.IsKind(err, apperr.NotFound) {
				return replayed, err
			}
		}
	}
	if eventID != 0 && replayed == 0 {
		return 0, apperr.Errorf(apperr.NotFound, "EVENT_NOT_FOUND", "shard %s has no such parked event %d", filter.Shard, eventID)
	}
	return replayed, nil
}

func (s *Service) shardsNamed(name string) ([]*store.Shard, error) {
	shards := slices.DeleteFunc(s.Router.Map().AllShards(), func(shard *store.Shard) bool { return name != "" && shard.Name() != name })
	if len(shards) == 0 {
		return nil, apperr.Errorf(apperr.NotFound, "SHARD_NOT_FOUND", "there is no shard %.64q", name)
	}
	return shards, nil
}

// parkedIDs lists the events that were parked at one moment, grouped by shard and destination.
type parkedIDs []parkedGroup

type parkedGroup struct {
	shard       *store.Shard
	destination store.Destination
	ids         []int64
}

func listParkedIDs(ctx context.Context, shards []*store.Shard, campaign fitness.CampaignID) (parkedIDs, error) {
	var parked parkedIDs
	for _, shard := range shards {
		for _, d := range destinations {
			ids, err := shard.ParkedIDs(ctx, d, campaign)
			if err != nil {
				return nil, err
			}
			parked = append(parked, parkedGroup{shard, d, ids})
		}
	}
	return parked, nil
}

// discard deletes the events of each destination for which isClean reports true.
func (p parkedIDs) discard(ctx context.Context, isClean func(store.Destination) bool) (discarded int64, err error) {
	for _, group := range p {
		if !isClean(group.destination) {
			continue
		}
		for ids := range slices.Chunk(group.ids, repairBatch) {
			deleted, err := group.shard.DiscardParked(ctx, ids)
			discarded += deleted
			if err != nil {
				return discarded, err
			}
		}
	}
	return discarded, nil
}
