package ledger

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// cardsPerRead is about how many scorecards are read at a time: in one lookup by id, or in one page of a scan.
const cardsPerRead = 2000

// Cards reads scorecards from their shards, tombstones included. It leaves out the ids that were never written.
func (l *Ledger) Cards(ctx context.Context, caller scope.Scope, ids []fitness.CardID) (map[fitness.CardID]fitness.Scorecard, error) {
	if err := caller.CheckAll(scope.ListRecords); err != nil {
		return nil, err
	}
	return l.readCards(ctx, ids)
}

// ScorecardsOf returns those of the students' live scorecards in a campaign that the caller may list, from their shards.
func (l *Ledger) ScorecardsOf(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, students []fitness.StudentID) (listed []fitness.Scorecard, _ error) {
	ids := lists.Map(students, func(student fitness.StudentID) fitness.CardID { return fitness.NewCardID(campaign, student) })
	cards, err := l.readCards(ctx, ids)
	for _, id := range ids {
		if card := cards[id]; card.Live() && caller.CheckScorecard(scope.ListRecords, &card) == nil {
			listed = append(listed, card)
		}
	}
	return listed, err
}

func (l *Ledger) readCards(ctx context.Context, ids []fitness.CardID) (map[fitness.CardID]fitness.Scorecard, error) {
	cards := make(map[fitness.CardID]fitness.Scorecard, len(ids))
	return cards, l.router.Route(ctx, func(m *shardrouter.Map) error {
		byShard := map[*store.Shard][]fitness.CardID{}
		for _, id := range ids {
			byShard[m.Shard(id)] = append(byShard[m.Shard(id)], id)
		}
		for shard, idsOnShard := range byShard {
			for chunk := range slices.Chunk(idsOnShard, cardsPerRead) {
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

// readCard reads one scorecard and checks the caller's scope. If it was never written, only its id is set.
func (l *Ledger) readCard(ctx context.Context, caller scope.Scope, id fitness.CardID) (fitness.Scorecard, error) {
	if err := caller.PrecheckStudent(scope.ReadRecords, id.Student()); err != nil {
		return fitness.Scorecard{}, err
	}
	cards, err := l.readCards(ctx, []fitness.CardID{id})
	card := cards[id]
	card.ID = id
	if err := apperr.First(err, caller.CheckScorecard(scope.ReadRecords, &card)); err != nil {
		return fitness.Scorecard{}, err
	}
	return card, nil
}

// Scorecard returns a live scorecard from its shard.
func (l *Ledger) Scorecard(ctx context.Context, caller scope.Scope, id fitness.CardID) (fitness.Scorecard, error) {
	card, err := l.readCard(ctx, caller, id)
	return card, apperr.First(err, checkLive(&card))
}

// Result returns the scorecard that contains a live result, from its shard.
func (l *Ledger) Result(ctx context.Context, caller scope.Scope, id fitness.DataID) (fitness.Scorecard, error) {
	card, err := l.readCard(ctx, caller, id.Card())
	if err == nil && !card.Result(id.Item()).Live() {
		err = resultNotFound(id)
	}
	return card, err
}

// ResultVersions returns up to limit history entries that changed a result, newest first, starting below the revision
// before. It leaves out entries from when the scorecard belonged to a school or class outside the caller's scope.
// Staff write reasons for each other, so a student or a guardian gets neither the reason nor the actor.
func (l *Ledger) ResultVersions(ctx context.Context, caller scope.Scope, id fitness.DataID, before int64, limit int) ([]fitness.HistoryEntry, error) {
	const entriesPerRead = 200
	var versions []fitness.HistoryEntry
	card, err := l.readCard(ctx, caller, id.Card())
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
			if entries, err = shard.History(ctx, card.ID, before, entriesPerRead); err != nil {
				return err
			}
			return checkStillOwns(ctx, m, shard)
		})
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			before = entry.Card.Revision
			if entry.Card.Result(id.Item()).Version != 0 && caller.CheckScorecard(scope.ReadRecords, &entry.Card) == nil {
				if caller.CheckScorecard(scope.ListRecords, &entry.Card) != nil {
					entry.Actor, entry.Reason = "", ""
				}
				versions = append(versions, entry)
			}
		}
		more = len(entries) == entriesPerRead
	}
	return versions[:min(limit, len(versions))], nil
}

// checkStillOwns returns ErrNotOwner if any bucket that m gives to the shard has moved away. Call it after a read that
// does not check ownership itself.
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
