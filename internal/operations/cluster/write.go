package cluster

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func errNoTables(s *state) error {
	if len(s.nodes) == 0 {
		return unavailable(nil, "the analytics cluster has no node; add one with `fitledger cluster add-node`")
	}
	return unavailable(nil, "the analytics cluster is making its first tables; see `fitledger cluster list`")
}

// writerOf returns a table as its writer has it.
func (c *Cluster) writerOf(s *state, t table) (*analytics.DB, error) {
	if !t.writable() {
		return nil, unavailable(nil, "analytics shard %d is changing its writer", t.shard)
	}
	client, err := c.clients.get(*s.node(t.writer))
	if err != nil {
		return nil, err
	}
	return client.DB(t.writerName()), nil
}

// Insert stores scorecards in their shards, and in those of a schema job that is filling its own.
//
// It returns only when the log, read after the inserts, names no table that they have not reached.
// A table that gets its writer later still is filled from the SQL shards, which have the scorecards already.
func (c *Cluster) Insert(ctx context.Context, cards []fitness.Scorecard) error {
	reached := map[string]bool{}
	s, _ := c.log.latest()
	for fresh := false; ; fresh = true {
		batches, err := s.route(cards, reached)
		if fresh && (err != nil || len(batches) == 0) {
			return err
		}
		var inserts errgroup.Group
		for t, batch := range batches {
			reached[t.writerName()] = true
			inserts.Go(func() error {
				db, err := c.writerOf(s, t)
				if err != nil {
					return err
				}
				return db.Insert(ctx, batch)
			})
		}
		failure := inserts.Wait()
		if s, err = c.log.reload(ctx); failure != nil || err != nil {
			return apperr.First(failure, err)
		}
	}
}

// route divides scorecards among the tables that must have them, but for those whose present writer has been reached.
func (s *state) route(cards []fitness.Scorecard, reached map[string]bool) (map[table][]fitness.Scorecard, error) {
	if len(s.tables()) == 0 {
		return nil, errNoTables(s)
	}
	batches := map[table][]fitness.Scorecard{}
	for _, t := range s.tables() {
		if t.writer == "" || (reached[t.writerName()] && t.writable()) {
			continue
		}
		for i := range cards {
			if t.holds(cards[i].ID.Campaign()) {
				batches[t] = append(batches[t], cards[i])
			}
		}
	}
	return batches, nil
}

// onWhole runs work on the writer of a campaign's shard, which alone is sure to have every insert.
func (c *Cluster) onWhole(ctx context.Context, campaign fitness.CampaignID, work func(*analytics.DB) error) error {
	s, err := c.log.reload(ctx)
	if err != nil {
		return err
	}
	if len(s.current) == 0 {
		return errNoTables(s)
	}
	t := s.current[shardOf(campaign, len(s.current))]
	if !t.whole {
		return unavailable(nil, "analytics shard %d is being refilled", t.shard)
	}
	return c.onWriter(ctx, s, t, work)
}

// onWriter runs work on a table's writer, and fails if that has lost the role by the end.
func (c *Cluster) onWriter(ctx context.Context, s *state, t table, work func(*analytics.DB) error) error {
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

// BuildSnapshot has the campaign's writer put a snapshot into the bucket. It fails while the shard is not whole.
func (c *Cluster) BuildSnapshot(ctx context.Context, id analytics.SnapshotID) (built analytics.Snapshot, err error) {
	err = c.onWhole(ctx, id.Campaign, func(db *analytics.DB) (err error) {
		built, err = db.BuildSnapshot(ctx, id)
		return err
	})
	return built, err
}

// Scan is [analytics.DB.Scan] on the campaign's writer.
func (c *Cluster) Scan(ctx context.Context, campaign fitness.CampaignID, after fitness.CardID, limit int) (cards []fitness.Scorecard, err error) {
	err = c.onWhole(ctx, campaign, func(db *analytics.DB) (err error) {
		cards, err = db.Scan(ctx, campaign, after, limit)
		return err
	})
	return cards, err
}

// Cards is [analytics.DB.Cards] on the campaign's writer.
func (c *Cluster) Cards(ctx context.Context, ids []fitness.CardID) (cards []fitness.Scorecard, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	err = c.onWhole(ctx, ids[0].Campaign(), func(db *analytics.DB) (err error) {
		cards, err = db.Cards(ctx, ids)
		return err
	})
	return cards, err
}

// Purge is [analytics.DB.Purge] on every shard. Retired prefixes hold the student too, so they lose their grace period.
func (c *Cluster) Purge(ctx context.Context, student fitness.StudentID) ([]fitness.CampaignID, error) {
	s, err := c.log.reload(ctx)
	switch {
	case err != nil:
		return nil, err
	case len(s.current) == 0:
		return nil, errNoTables(s)
	case len(s.next) > 0 || !allWhole(s.current):
		// A refill may yet insert what it read before the tombstones.
		return nil, unavailable(nil, "the analytics cluster is filling a table")
	}
	campaigns := make([][]fitness.CampaignID, len(s.current))
	var purges errgroup.Group
	for i, t := range s.current {
		purges.Go(func() error {
			return c.onWriter(ctx, s, t, func(db *analytics.DB) (err error) {
				campaigns[i], err = db.Purge(ctx, student)
				return err
			})
		})
	}
	if err := purges.Wait(); err != nil {
		return nil, err
	}
	// It is recorded, so that the master also deletes what a replaced writer may still put there.
	_, _, err = c.log.commit(ctx, func(s *state) (*change, error) {
		if len(s.retired) == 0 {
			return nil, nil
		}
		return &change{Kind: endGrace}, nil
	})
	if err != nil {
		return nil, err
	}
	return slices.Sorted(slices.Values(slices.Concat(campaigns...))), c.sweep(ctx, 0)
}
