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
	// deliveryCheck is how often a wait for the relays asks whether they can succeed.
	deliveryCheck = time.Second
	// deliveryPatience is how long the relays may get no further. It outlasts a lease's passing to another server.
	deliveryPatience = 45 * time.Second
)

// findings are what is wrong with some scorecards, in key order.
type findings struct {
	differences []*pb.Difference
	cards       []fitness.CardID
	wrong       map[fitness.CardID][]store.Copy
}

// confirm returns what differs among suspects, which are of one campaign and in key order, and is not
// on its way. One round decides, however often a scorecard is being written.
func (s *Service) confirm(ctx context.Context, suspects []fitness.CardID) (findings, error) {
	f := findings{wrong: map[fitness.CardID][]store.Copy{}}
	if len(suspects) == 0 {
		return f, nil
	}
	before, err := s.Ledger.Cards(ctx, suspects)
	if err != nil {
		return f, err
	}
	if err := s.awaitDelivery(ctx, suspects[0].Campaign()); err != nil {
		return f, err
	}
	copies := map[store.Destination]map[fitness.CardID]store.Copy{}
	for _, d := range destinations {
		if copies[d], err = s.copies(ctx, d, suspects); err != nil {
			return f, err
		}
	}
	after, err := s.Ledger.Cards(ctx, suspects)
	if err != nil {
		return f, err
	}
	for _, id := range suspects {
		earlier, later := before[id], after[id]
		for _, d := range destinations {
			held := copies[d][id]
			if inFlight(d, &earlier, &later, &held) {
				continue
			}
			source := &later
			if held.Revision <= earlier.Revision {
				source = &earlier
			}
			f.differences = append(f.differences, differences(d, id, source, &held)...)
			f.wrong[id] = append(f.wrong[id], held)
		}
		if f.wrong[id] != nil {
			f.cards = append(f.cards, id)
		}
	}
	return f, nil
}

// copies returns what a destination holds among ids. A view's rows come from the view shards that owned them.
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
	for view, own := range byView {
		held, err := view.Copies(ctx, d, own)
		if err != nil {
			return nil, err
		}
		all = append(all, held...)
	}
	if current, err := s.Router.Reload(ctx); err != nil || current != m {
		return nil, apperr.First(err, store.ErrNotOwner)
	}
	return all, nil
}

// awaitDelivery is the ledger's, but fails if a destination is down or the relays get no further.
func (s *Service) awaitDelivery(ctx context.Context, campaign fitness.CampaignID) error {
	waiting, stop := context.WithCancelCause(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		stop(s.watchRelays(waiting, campaign))
	}()
	err := s.Ledger.AwaitDelivery(waiting, campaign, destinations...)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(waiting)
	}
	stop(nil)
	<-watched
	return err
}

// watchRelays returns why a campaign's pending events will not be delivered, or that ctx has ended.
func (s *Service) watchRelays(ctx context.Context, campaign fitness.CampaignID) error {
	var oldest time.Time
	for advanced := time.Now(); time.Since(advanced) < deliveryPatience; {
		if err := wait.Sleep(ctx, deliveryCheck); err != nil {
			return err
		}
		backlog, err := s.Ledger.Backlog(ctx, campaign, destinations...)
		if err != nil {
			return err
		}
		if !backlog.Oldest.Equal(oldest) {
			oldest, advanced = backlog.Oldest, time.Now()
		} else if err := s.checkDestinations(ctx); err != nil {
			return err
		}
	}
	return apperr.Errorf(apperr.Precondition, "RELAY_STALLED",
		"the campaign's pending events got no further in %v, so they cannot be told from differences; see `fitledger status`", deliveryPatience)
}

func (s *Service) checkDestinations(ctx context.Context) error {
	for _, view := range s.Router.Map().AllViews() {
		if err := view.Intact(ctx); err != nil {
			return err
		}
	}
	return s.Analytics.Ping(ctx)
}
