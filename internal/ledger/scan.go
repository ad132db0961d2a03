package ledger

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/shardrouter"
)

// Scan yields pages of a campaign's scorecards from the shards, in order of id, starting after an id. It includes
// tombstones, and leaves out what the caller may not list. Each page is a separate read, so a scan is not a snapshot.
func (l *Ledger) Scan(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, after fitness.CardID) iter.Seq2[[]fitness.Scorecard, error] {
	return func(yield func([]fitness.Scorecard, error) bool) {
		if err := caller.Require(scope.ListRecords); err != nil {
			yield(nil, err)
			return
		}
		_, end := campaign.CardRange()
		for position := after; position < end; {
			var page []fitness.Scorecard
			var through fitness.CardID
			err := l.router.Route(ctx, func(m *shardrouter.Map) (err error) {
				page, through, err = scanPage(ctx, m, campaign, position)
				return err
			})
			if err != nil {
				yield(nil, err)
				return
			}
			page = slices.DeleteFunc(page, func(card fitness.Scorecard) bool { return caller.CheckScorecard(scope.ListRecords, &card) != nil })
			if position = through; len(page) > 0 && !yield(page, nil) {
				return
			}
		}
	}
}

// scanPage reads the next page from every shard. The page has every scorecard whose id is above after and at most
// through.
func scanPage(
	ctx context.Context, m *shardrouter.Map, campaign fitness.CampaignID, after fitness.CardID,
) (page []fitness.Scorecard, through fitness.CardID, err error) {
	shards := m.AllShards()
	limit := cardsPerRead/len(shards) + 1
	shardPages := make([][]fitness.Scorecard, len(shards))
	var reads errgroup.Group
	for i, shard := range shards {
		reads.Go(func() (err error) {
			if shardPages[i], err = shard.Scan(ctx, campaign, after, limit); err != nil {
				return err
			}
			return checkStillOwns(ctx, m, shard)
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, 0, err
	}
	// A shard that filled its limit may have more, so the page is complete only up to the last id that it returned.
	_, through = campaign.CardRange()
	for _, shardPage := range shardPages {
		if len(shardPage) == limit {
			through = min(through, shardPage[limit-1].ID)
		}
	}
	for i := range shardPages {
		shardPages[i] = slices.DeleteFunc(shardPages[i], func(c fitness.Scorecard) bool { return c.ID > through || m.Shard(c.ID) != shards[i] })
	}
	page = slices.Concat(shardPages...)
	slices.SortFunc(page, func(a, b fitness.Scorecard) int { return cmp.Compare(a.ID, b.ID) })
	return page, through, nil
}
