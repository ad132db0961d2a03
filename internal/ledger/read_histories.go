package ledger

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// CardHistory is everything that has been written to one scorecard. Both lists are oldest first.
type CardHistory struct {
	Entries       []fitness.HistoryEntry
	Confirmations []fitness.Confirmation
}

// JobCards returns up to limit ids, in order and above after, of the campaign's scorecards that a job with this id
// changed or confirmed. next is where the following page starts, or 0 at the end.
func (l *Ledger) JobCards(
	ctx context.Context, caller scope.Scope, job int64, campaign fitness.CampaignID, after fitness.CardID, limit int,
) (ids []fitness.CardID, next fitness.CardID, err error) {
	if err := caller.CheckAll(scope.ListRecords); err != nil {
		return nil, 0, err
	}
	err = l.router.Route(ctx, func(m *shardrouter.Map) error {
		// This is repeated for each page, because a move can bring rows that are not indexed yet.
		if err := l.IndexOldHistory(ctx); err != nil {
			return err
		}
		ids, next = nil, 0
		for _, shard := range m.AllShards() {
			page, shardNext, err := shard.JobCards(ctx, job, campaign, after, limit)
			if err == nil {
				err = checkStillOwns(ctx, m, shard)
			}
			if err != nil {
				return err
			}
			// The page is complete only as far as every shard has read.
			if shardNext != 0 {
				next = min(cmp.Or(next, shardNext), shardNext)
			}
			ids = append(ids, slices.DeleteFunc(page, func(id fitness.CardID) bool { return m.Shard(id) != shard })...)
		}
		return nil
	})
	ids = slices.DeleteFunc(ids, func(id fitness.CardID) bool { return next != 0 && id > next })
	if slices.Sort(ids); len(ids) > limit {
		ids, next = ids[:limit], ids[limit-1]
	}
	return ids, next, err
}

// Histories returns the history of each of these scorecards. A scorecard that was never written has an empty history.
func (l *Ledger) Histories(ctx context.Context, caller scope.Scope, ids []fitness.CardID) ([]CardHistory, error) {
	if err := caller.CheckAll(scope.ListRecords); err != nil {
		return nil, err
	}
	return l.readHistories(ctx, ids)
}

func (l *Ledger) readHistories(ctx context.Context, ids []fitness.CardID) (histories []CardHistory, err error) {
	err = l.router.Route(ctx, func(m *shardrouter.Map) error {
		histories = make([]CardHistory, len(ids))
		byID := make(map[fitness.CardID]*CardHistory, len(ids))
		byShard := map[*store.Shard][]fitness.CardID{}
		for i, id := range ids {
			byID[id], byShard[m.Shard(id)] = &histories[i], append(byShard[m.Shard(id)], id)
		}
		var reads errgroup.Group
		for shard, idsOnShard := range byShard {
			reads.Go(func() error {
				for chunk := range slices.Chunk(idsOnShard, cardsPerRead) {
					if err := addHistories(ctx, shard, chunk, byID); err != nil {
						return err
					}
				}
				return checkStillOwns(ctx, m, shard)
			})
		}
		return reads.Wait()
	})
	return histories, err
}

func addHistories(ctx context.Context, shard *store.Shard, ids []fitness.CardID, byID map[fitness.CardID]*CardHistory) error {
	entries, err := shard.Histories(ctx, ids)
	if err != nil {
		return err
	}
	for i := range entries {
		history := byID[entries[i].Card.ID]
		history.Entries = append(history.Entries, entries[i])
	}
	confirmations, err := shard.Confirmations(ctx, ids)
	slices.SortFunc(confirmations, func(a, b fitness.Confirmation) int {
		return cmp.Or(cmp.Compare(a.Revision, b.Revision), a.Time.Compare(b.Time))
	})
	for _, c := range confirmations {
		byID[c.Card].Confirmations = append(byID[c.Card].Confirmations, c)
	}
	return err
}
