package reconcile

import (
	"context"
	"errors"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

const (
	// deliveryCheckInterval is how often awaitDelivery checks that the relays are making progress.
	deliveryCheckInterval = time.Second
	// stallTimeout is how long the relays may make no progress. It is longer than another server needs to
	// take over a relay's lease.
	stallTimeout = 45 * time.Second
)

// findings are the confirmed differences among some scorecards, in key order.
type findings struct {
	differences []*pb.Difference
	// cards are the scorecards that differ, and wrongCopies has the differing copies of each.
	cards       []fitness.CardID
	wrongCopies map[fitness.CardID][]store.Copy
}

// confirm returns the differences among suspects that a pending event does not explain. The suspects must belong to one
// campaign, and be in key order. One pass is enough, even for a scorecard that is written constantly.
func (s *Service) confirm(ctx context.Context, suspects []fitness.CardID) (findings, error) {
	result := findings{wrongCopies: map[fitness.CardID][]store.Copy{}}
	if len(suspects) == 0 {
		return result, nil
	}
	before, err := s.Ledger.Cards(ctx, readerScope, suspects)
	if err != nil {
		return result, err
	}
	if err := s.awaitDelivery(ctx, suspects[0].Campaign()); err != nil {
		return result, err
	}
	copies := map[store.Destination]map[fitness.CardID]store.Copy{}
	for _, d := range destinations {
		if copies[d], err = s.copies(ctx, d, suspects); err != nil {
			return result, err
		}
	}
	after, err := s.Ledger.Cards(ctx, readerScope, suspects)
	if err != nil {
		return result, err
	}
	for _, id := range suspects {
		earlier, later := before[id], after[id]
		for _, d := range destinations {
			stored := copies[d][id]
			if isUpToDate(d, &earlier, &later, &stored) {
				continue
			}
			source := &later
			if stored.Revision <= earlier.Revision {
				source = &earlier
			}
			result.differences = append(result.differences, differences(d, id, source, &stored)...)
			result.wrongCopies[id] = append(result.wrongCopies[id], stored)
		}
		if result.wrongCopies[id] != nil {
			result.cards = append(result.cards, id)
		}
	}
	return result, nil
}

// copies returns a destination's copies of the given scorecards. It reads each view row from the view shard that owns it.
func (s *Service) copies(ctx context.Context, d store.Destination, ids []fitness.CardID) (byID map[fitness.CardID]store.Copy, err error) {
	var all []store.Copy
	if d == store.Analytics {
		all, err = asCopies(s.Analytics.Cards(ctx, ids))
	} else {
		err = s.Router.Route(ctx, func(m *shardrouter.Map) (err error) {
			all, err = s.viewCopies(ctx, m, d, ids)
			return err
		})
	}
	byID = make(map[fitness.CardID]store.Copy, len(all))
	for i := range all {
		byID[all[i].ID] = all[i]
	}
	return byID, err
}

func (s *Service) viewCopies(ctx context.Context, m *shardrouter.Map, d store.Destination, ids []fitness.CardID) ([]store.Copy, error) {
	byView := map[*store.View][]fitness.CardID{}
	for _, id := range ids {
		byView[m.View(d, id)] = append(byView[m.View(d, id)], id)
	}
	var all []store.Copy
	for view, viewIDs := range byView {
		rows, err := view.Copies(ctx, d, viewIDs)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	if current, err := s.Router.Reload(ctx); err != nil || current != m {
		return nil, apperr.First(err, store.ErrNotOwner)
	}
	return all, nil
}

// awaitDelivery waits until a campaign's pending events are delivered. It fails if a destination is down, or if the relays stall.
func (s *Service) awaitDelivery(ctx context.Context, campaign fitness.CampaignID) error {
	waiting, stop := context.WithCancelCause(ctx)
	watcherDone := make(chan struct{})
	go func() {
		defer close(watcherDone)
		stop(s.watchRelays(waiting, campaign))
	}()
	err := s.Ledger.AwaitDelivery(waiting, campaign, destinations...)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(waiting)
	}
	stop(nil)
	<-watcherDone
	return err
}

// watchRelays blocks until ctx ends or a campaign's pending events cannot be delivered, and returns the reason.
func (s *Service) watchRelays(ctx context.Context, campaign fitness.CampaignID) error {
	var oldest time.Time
	for lastProgress := time.Now(); time.Since(lastProgress) < stallTimeout; {
		if err := wait.Sleep(ctx, deliveryCheckInterval); err != nil {
			return err
		}
		backlog, err := s.Ledger.Backlog(ctx, campaign, destinations...)
		if err != nil {
			return err
		}
		if !backlog.Oldest.Equal(oldest) {
			oldest, lastProgress = backlog.Oldest, time.Now()
		} else if err := s.checkDestinations(ctx); err != nil {
			return err
		}
	}
	return apperr.Errorf(apperr.Precondition, "RELAY_STALLED",
		"the campaign's pending events got no further in %v, so they cannot be told from differences; see `fitledger status`", stallTimeout)
}

func (s *Service) checkDestinations(ctx context.Context) error {
	for _, view := range s.Router.Map().AllViews() {
		if err := view.Intact(ctx); err != nil {
			return err
		}
	}
	return s.Analytics.Ping(ctx)
}
