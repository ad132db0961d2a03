package reconcile

import (
	"context"
	"errors"
	"log/slog"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// RunRefills refills the view shards that were lost, until ctx ends. Only one server should run it, under a lease, but a
// second does no harm.
//
// A refill is not a job, because a job can be cancelled, and can queue behind one that waits for the view shard.
func (s *Service) RunRefills(ctx context.Context) {
	wait.NowAndEvery(ctx, shardrouter.ViewCheckInterval, func() {
		for _, view := range s.Router.Map().AllViews() {
			if refill, err := view.PendingRefill(ctx); err != nil || refill.ID == 0 {
				continue // the router reports a view shard that fails
			}
			if err := s.finishRefill(ctx, view); err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "cannot refill a view shard, and will try again", "view", view.Name(), "error", err)
			}
		}
	})
}

// finishRefill continues the view shard's refill, if it has one, to its end.
func (s *Service) finishRefill(ctx context.Context, view *store.View) error {
	for {
		refill, err := view.PendingRefill(ctx)
		if err != nil || refill.ID == 0 {
			return err
		}
		if err := s.continueRefill(ctx, view, refill); !errors.Is(err, store.ErrRefillOvertaken) {
			return err
		}
	}
}

// continueRefill copies the remaining scorecards in order of id. It misses no write: an event that was delivered before
// the refill started had already committed on its shard, and the relay delivers the others.
func (s *Service) continueRefill(ctx context.Context, view *store.View, refill store.Refill) error {
	m, err := s.Router.PrepareRefill(ctx, view)
	if err != nil {
		return err
	}
	campaigns, err := s.Catalog.CampaignIDs(ctx)
	if err != nil {
		return err
	}
	for _, campaign := range campaigns {
		if campaign < refill.Through.Campaign() {
			continue
		}
		for page, err := range s.Ledger.Scan(ctx, readerScope, campaign, refill.Through) {
			if err != nil {
				return explainDamage(err, campaign)
			}
			next := store.Refill{ID: refill.ID, Through: page[len(page)-1].ID}
			if err := s.refillPage(ctx, m, view, page); err != nil {
				return err
			}
			if err := view.SaveRefill(ctx, refill, next); err != nil {
				return err
			}
			refill = next
		}
	}
	if err := view.DeleteUnowned(ctx); err != nil {
		return err
	}
	if err := view.SaveRefill(ctx, refill, store.Refill{}); err != nil {
		return err
	}
	slog.InfoContext(ctx, "a view shard has been refilled", "view", view.Name())
	return nil
}

// refillPage stores those of a page's rows that belong on the view shard.
func (s *Service) refillPage(ctx context.Context, m *shardrouter.Map, view *store.View, page []fitness.Scorecard) error {
	for _, d := range []store.Destination{store.CampaignView, store.StudentView} {
		var owned []*fitness.Scorecard
		for i := range page {
			if m.View(d, page[i].ID).ID() == view.ID() {
				owned = append(owned, &page[i])
			}
		}
		if len(owned) == 0 {
			continue
		}
		err := view.Put(ctx, d, owned)
		if apperr.IsKind(err, apperr.Invalid) {
			err = s.sendThroughOutbox(ctx, jobs.Job{Kind: kindRebuild, Creator: readerScope.Actor()}, d, page)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
