package cluster

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Purge runs [analytics.DB.Purge] on every shard. Retired prefixes contain the student's data too, so Purge deletes them
// without waiting for their grace period.
func (c *Cluster) Purge(ctx context.Context, student fitness.StudentID) ([]fitness.CampaignID, error) {
	s, err := c.log.reload(ctx)
	switch {
	case err != nil:
		return nil, err
	case len(s.current) == 0:
		return nil, errNoTables(s)
	case len(s.next) > 0 || !allComplete(s.current):
		// A refill could still insert scorecards that it read before the tombstones were written.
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
	// Log the end of the grace period, so that the master also deletes anything that a replaced writer stores later.
	_, _, err = c.log.commit(ctx, func(s *state) (*change, error) {
		if len(s.retired) == 0 {
			return nil, nil
		}
		return &change{Kind: endGrace}, nil
	})
	if err != nil {
		return nil, err
	}
	return slices.Sorted(slices.Values(slices.Concat(campaigns...))), c.collectGarbage(ctx, 0)
}
