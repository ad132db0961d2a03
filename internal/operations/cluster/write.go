package cluster

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

func errNoTables(s *state) error {
	if len(s.nodes) == 0 {
		return unavailable(nil, "the analytics cluster has no node; add one with `fitledger cluster add-node`")
	}
	return unavailable(nil, "the analytics cluster is making its first tables; see `fitledger cluster list`")
}

// writerOf returns a DB for a table on its writer.
func (c *Cluster) writerOf(s *state, t shardTable) (*analytics.DB, error) {
	if !t.writable() {
		return nil, unavailable(nil, "analytics shard %d is changing its writer", t.shard)
	}
	client, err := c.clients.get(*s.node(t.writer))
	if err != nil {
		return nil, err
	}
	return client.DB(t.writerName()), nil
}

// Insert stores scorecards in the current tables, and in the tables that a schema job is refilling.
//
// After inserting, it reloads the log. It repeats until the log names no writer that it has missed. A table that gets
// its writer after that is refilled from the SQL shards, which already have the scorecards.
//
// If some writers are unavailable, Insert still stores the other shards' scorecards, and returns a [store.HeldError].
func (c *Cluster) Insert(ctx context.Context, cards []fitness.Scorecard) error {
	sentTo := map[string]bool{}
	var held store.HeldError
	s, _ := c.log.latest()
	for reloaded := false; ; reloaded = true {
		batches, err := s.route(cards, sentTo)
		switch {
		case !reloaded || len(batches) > 0:
		case err == nil && held.Cause != nil:
			return &held
		default:
			return err
		}
		for t := range batches {
			sentTo[t.writerName()] = true
		}
		insertErr := c.insertBatches(ctx, s, batches, &held)
		if s, err = c.log.reload(ctx); insertErr != nil || err != nil {
			return apperr.First(insertErr, err)
		}
		if held.Cause != nil {
			cards = held.Stored(cards)
		}
	}
}

// insertBatches sends each batch to its table's writer. It adds the unavailable writers to held, and returns any other error.
func (c *Cluster) insertBatches(ctx context.Context, s *state, batches map[shardTable][]fitness.Scorecard, held *store.HeldError) error {
	var inserts errgroup.Group
	var mu sync.Mutex
	for t, batch := range batches {
		inserts.Go(func() error {
			db, err := c.writerOf(s, t)
			if err == nil {
				err = db.Insert(ctx, batch)
			}
			if !apperr.IsKind(err, apperr.Unavailable) {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			held.Lanes, held.Cause = append(held.Lanes, store.HoldingLane(t.shard, t.shards)), err
			return nil
		})
	}
	return inserts.Wait()
}

// route groups scorecards by the tables that need them. It skips a table whose current writer is in sentTo.
func (s *state) route(cards []fitness.Scorecard, sentTo map[string]bool) (map[shardTable][]fitness.Scorecard, error) {
	if len(s.tables()) == 0 {
		return nil, errNoTables(s)
	}
	batches := map[shardTable][]fitness.Scorecard{}
	for _, t := range s.tables() {
		if t.writer == "" || (sentTo[t.writerName()] && t.writable()) {
			continue
		}
		for i := range cards {
			if t.storesCampaign(cards[i].ID.Campaign()) {
				batches[t] = append(batches[t], cards[i])
			}
		}
	}
	return batches, nil
}

// onCampaignWriter runs work on the writer of a campaign's shard, and fails if the shard is being refilled. Only the
// writer is certain to see every insert.
func (c *Cluster) onCampaignWriter(ctx context.Context, campaign fitness.CampaignID, work func(*analytics.DB) error) error {
	s, err := c.log.reload(ctx)
	if err != nil {
		return err
	}
	if len(s.current) == 0 {
		return errNoTables(s)
	}
	t := s.current[shardOf(campaign, len(s.current))]
	if !t.complete {
		return unavailable(nil, "analytics shard %d is being refilled", t.shard)
	}
	return c.onWriter(ctx, s, t, work)
}

// onWriter runs work on a table's writer. It fails if the node is no longer the writer when work returns.
func (c *Cluster) onWriter(ctx context.Context, s *state, t shardTable, work func(*analytics.DB) error) error {
	db, err := c.writerOf(s, t)
	if err != nil {
		return err
	}
	if err := work(db); err != nil {
		return err
	}
	if s, err = c.log.reload(ctx); err == nil && !s.stillWrites(t) {
		return unavailable(nil, "analytics shard %d has changed its writer", t.shard)
	}
	return err
}

// Scan runs [analytics.DB.Scan] on the campaign's writer.
func (c *Cluster) Scan(ctx context.Context, campaign fitness.CampaignID, after fitness.CardID, limit int) (cards []fitness.Scorecard, err error) {
	err = c.onCampaignWriter(ctx, campaign, func(db *analytics.DB) (err error) {
		cards, err = db.Scan(ctx, campaign, after, limit)
		return err
	})
	return cards, err
}

// Cards runs [analytics.DB.Cards] on the campaign's writer.
func (c *Cluster) Cards(ctx context.Context, ids []fitness.CardID) (cards []fitness.Scorecard, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	err = c.onCampaignWriter(ctx, ids[0].Campaign(), func(db *analytics.DB) (err error) {
		cards, err = db.Cards(ctx, ids)
		return err
	})
	return cards, err
}
