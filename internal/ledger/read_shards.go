package ledger

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// scanPageCards is about how many scorecards one step of a scan reads, over all shards.
const scanPageCards = 2000

// Cards returns the authoritative state of the scorecards that exist among ids, tombstones included.
func (l *Ledger) Cards(ctx context.Context, caller scope.Scope, ids []fitness.CardID) (map[fitness.CardID]fitness.Scorecard, error) {
	if err := caller.CheckAll(scope.ListRecords); err != nil {
		return nil, err
	}
	return l.readCards(ctx, ids)
}

func (l *Ledger) readCards(ctx context.Context, ids []fitness.CardID) (map[fitness.CardID]fitness.Scorecard, error) {
	cards := make(map[fitness.CardID]fitness.Scorecard, len(ids))
	return cards, l.router.Route(ctx, func(m *shardrouter.Map) error {
		byShard := map[*store.Shard][]fitness.CardID{}
		for _, id := range ids {
			byShard[m.Shard(id)] = append(byShard[m.Shard(id)], id)
		}
		for shard, own := range byShard {
			for chunk := range slices.Chunk(own, scanPageCards) {
				found, err := shard.Cards(ctx, chunk...)
				if err != nil {
					return err
				}
				for i := range found {
					cards[found[i].ID] = found[i]
				}
			}
		}
		return nil
	})
}

// card returns a scorecard in the caller's scope. One that was never written has only its id.
func (l *Ledger) card(ctx context.Context, caller scope.Scope, p scope.Permission, id fitness.CardID) (fitness.Scorecard, error) {
	if err := caller.PrecheckStudent(p, id.Student()); err != nil {
		return fitness.Scorecard{}, err
	}
	cards, err := l.readCards(ctx, []fitness.CardID{id})
	card := cards[id]
	card.ID = id
	if err := apperr.First(err, caller.CheckScorecard(p, &card)); err != nil {
		return fitness.Scorecard{}, err
	}
	return card, nil
}

// Scorecard returns a live scorecard from its shard.
func (l *Ledger) Scorecard(ctx context.Context, caller scope.Scope, id fitness.CardID) (fitness.Scorecard, error) {
	card, err := l.card(ctx, caller, scope.ReadRecords, id)
	return card, apperr.First(err, checkLive(&card))
}

// Result returns the scorecard of a live result, from its shard.
func (l *Ledger) Result(ctx context.Context, caller scope.Scope, id fitness.DataID) (fitness.Scorecard, error) {
	card, err := l.card(ctx, caller, scope.ReadRecords, id.Card())
	if err == nil && !card.Result(id.Item()).Live() {
		err = resultNotFound(id)
	}
	return card, err
}

// ResultVersions returns up to limit of the revisions below before that changed a result, newest first.
// A teacher is not shown those that another school held.
func (l *Ledger) ResultVersions(ctx context.Context, caller scope.Scope, id fitness.DataID, before int64, limit int) ([]fitness.HistoryEntry, error) {
	const step = 200
	var versions []fitness.HistoryEntry
	card, err := l.card(ctx, caller, scope.ListRecords, id.Card())
	if err != nil {
		return nil, err
	}
	if card.Result(id.Item()).Version == 0 || card.Presence == fitness.Erased {
		return nil, resultNotFound(id)
	}
	for more := true; more && len(versions) < limit; {
		var entries []fitness.HistoryEntry
		err := l.router.Route(ctx, func(m *shardrouter.Map) (err error) {
			shard := m.Shard(card.ID)
			if entries, err = shard.History(ctx, card.ID, before, step); err != nil {
				return err
			}
			return checkStillOwns(ctx, m, shard)
		})
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			before = entry.Card.Revision
			if entry.Card.Result(id.Item()).Version != 0 && caller.CheckScorecard(scope.ListRecords, &entry.Card) == nil {
				versions = append(versions, entry)
			}
		}
		more = len(entries) == step
	}
	return versions[:min(limit, len(versions))], nil
}

// checkStillOwns follows a read that could not check for itself that the shard's buckets had not moved away.
func checkStillOwns(ctx context.Context, m *shardrouter.Map, shard *store.Shard) error {
	owned, err := shard.Owned(ctx)
	if err != nil {
		return err
	}
	for bucket, owner := range m.Shards.Owners {
		if owner == shard.ID() && !owned.Has(fitness.Bucket(bucket)) {
			return store.ErrNotOwner
		}
	}
	return nil
}

// Scan yields a campaign's scorecards after an id from the shards, in key order. It includes tombstones,
// and leaves out what the caller may not list. Each page is read by short queries, so a scan is not a snapshot.
func (l *Ledger) Scan(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, after fitness.CardID) iter.Seq2[[]fitness.Scorecard, error] {
	return func(yield func([]fitness.Scorecard, error) bool) {
		if err := caller.Require(scope.ListRecords); err != nil {
			yield(nil, err)
			return
		}
		_, end := campaign.CardRange()
		for at := after; at < end; {
			var page []fitness.Scorecard
			var through fitness.CardID
			err := l.router.Route(ctx, func(m *shardrouter.Map) (err error) {
				page, through, err = scanPage(ctx, m, campaign, at)
				return err
			})
			if err != nil {
				yield(nil, err)
				return
			}
			page = slices.DeleteFunc(page, func(card fitness.Scorecard) bool { return caller.CheckScorecard(scope.ListRecords, &card) != nil })
			if at = through; len(page) > 0 && !yield(page, nil) {
				return
			}
		}
	}
}

// scanPage returns every scorecard after an id, up to and including through.
func scanPage(
	ctx context.Context, m *shardrouter.Map, campaign fitness.CampaignID, after fitness.CardID,
) (page []fitness.Scorecard, through fitness.CardID, err error) {
	shards := m.AllShards()
	limit := scanPageCards/len(shards) + 1
	parts := make([][]fitness.Scorecard, len(shards))
	var reads errgroup.Group
	for i, shard := range shards {
		reads.Go(func() (err error) {
			if parts[i], err = shard.Scan(ctx, campaign, after, limit); err != nil {
				return err
			}
			return checkStillOwns(ctx, m, shard)
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, 0, err
	}
	_, through = campaign.CardRange()
	for _, part := range parts {
		if len(part) == limit {
			through = min(through, part[limit-1].ID)
		}
	}
	for i := range parts {
		parts[i] = slices.DeleteFunc(parts[i], func(c fitness.Scorecard) bool { return c.ID > through || m.Shard(c.ID) != shards[i] })
	}
	page = slices.Concat(parts...)
	slices.SortFunc(page, func(a, b fitness.Scorecard) int { return cmp.Compare(a.ID, b.ID) })
	return page, through, nil
}
