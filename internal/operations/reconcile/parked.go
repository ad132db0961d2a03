package reconcile

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// ParkedFilter selects parked events. A zero field selects all.
type ParkedFilter struct {
	Campaign fitness.CampaignID
	Shard    string
}

// ParkedPosition is a place in the list of parked events. The zero value is its start.
type ParkedPosition struct {
	Shard store.ShardID
	Event int64
}

// ParkedEvent is a parked event, without its payload, and where it is.
type ParkedEvent struct {
	store.ParkedEvent
	Shard *store.Shard
}

// Parked returns up to limit parked events after a position, by shard and age.
func (s *Service) Parked(ctx context.Context, f ParkedFilter, after ParkedPosition, limit int) ([]ParkedEvent, error) {
	shards, err := s.shardsNamed(f.Shard)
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
		events, err := shard.ParkedHeadings(ctx, f.Campaign, after.Event, limit-len(list))
		if err != nil {
			return nil, err
		}
		for _, event := range events {
			list = append(list, ParkedEvent{event, shard})
		}
	}
	return list, nil
}

// Replay puts the parked events that are selected, or only the one with this id, back in the outbox.
func (s *Service) Replay(ctx context.Context, f ParkedFilter, only int64) (replayed int64, err error) {
	if only != 0 && f.Shard == "" {
		return 0, apperr.InvalidField("shard", "is needed with an event's id")
	}
	shards, err := s.shardsNamed(f.Shard)
	if err != nil {
		return 0, err
	}
	// They are listed first, because one that is still bad comes back under a new id.
	parked, err := parkedAmong(ctx, shards, f.Campaign)
	if err != nil {
		return 0, err
	}
	for _, group := range parked {
		for _, id := range group.ids {
			if only != 0 && id != only {
				continue
			}
			// Its delivery makes the report due, as does its being parked again.
			if _, err := group.shard.Replay(ctx, id); err == nil {
				replayed++
			} else if !apperr.IsKind(err, apperr.NotFound) {
				return replayed, err
			}
		}
	}
	if only != 0 && replayed == 0 {
		return 0, apperr.Errorf(apperr.NotFound, "EVENT_NOT_FOUND", "shard %s has no such parked event %d", f.Shard, only)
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

// parkedIDs are the events that were parked at one time.
type parkedIDs []parkedGroup

type parkedGroup struct {
	shard       *store.Shard
	destination store.Destination
	ids         []int64
}

func parkedAmong(ctx context.Context, shards []*store.Shard, campaign fitness.CampaignID) (parkedIDs, error) {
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

// discard deletes the events of the destinations that have since been found to lack nothing.
func (p parkedIDs) discard(ctx context.Context, clean func(store.Destination) bool) (discarded int64, err error) {
	for _, group := range p {
		if !clean(group.destination) {
			continue
		}
		for ids := range slices.Chunk(group.ids, repairBatch) {
			deleted, err := group.shard.DiscardParked(ctx, ids)
			if discarded += deleted; err != nil {
				return discarded, err
			}
		}
	}
	return discarded, nil
}
