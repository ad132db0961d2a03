package ledger

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// CardChange is a history entry, with the whole scorecard as it was before.
type CardChange struct {
	fitness.HistoryEntry
	// Before is zero for a scorecard's first revision. If the scorecard was outside the caller's scope, only its
	// Presence is set.
	Before fitness.Scorecard
	// Arrived is set if the scorecard was at a school outside the caller's scope before.
	Arrived bool
	// Hidden is set if the revision is outside the caller's scope. It then has only its key.
	Hidden bool
}

// maxSchoolsReadInTurn is the most schools whose changes are read one school at a time. A caller with more has so large a
// share of all changes that it is cheaper to pass over the others'.
const maxSchoolsReadInTurn = 200

// SplitBySchool returns filters that each have an index, and together match all that filter matches within reach. They
// may match more.
func SplitBySchool(filter fitness.AuditFilter, reach scope.Reach) []fitness.AuditFilter {
	isNarrow := filter.Student != 0 || filter.Job.ID != 0
	if reach.All || len(reach.Schools) > maxSchoolsReadInTurn || (isNarrow && len(reach.Schools) != 1) {
		return []fitness.AuditFilter{filter}
	}
	return lists.Map(reach.Schools, func(school fitness.SchoolID) fitness.AuditFilter {
		filter.School = school
		return filter
	})
}

// Revisions returns up to limit revisions of the scorecards that match filter, newest first, starting below before.
// next is where the following page starts, and is zero after the last page. During a move, a page may be short.
func (l *Ledger) Revisions(
	ctx context.Context, caller scope.Scope, filter fitness.AuditFilter, before fitness.RevisionKey, limit int,
) (page []CardChange, next fitness.RevisionKey, err error) {
	reach, err := caller.Reach(scope.ListRecords, filter.School)
	if err != nil {
		return nil, next, err
	}
	filters, cards := SplitBySchool(filter, reach), []fitness.CardID(nil)
	if filter.Student != 0 {
		cards, err = l.cardIDsOf(ctx, filter.Student)
	} else if slices.Equal(filters, []fitness.AuditFilter{{}}) {
		// History has no index by time alone, because every index slows imports. So each campaign is read in turn.
		var campaigns []fitness.CampaignID
		campaigns, err = l.catalog.CampaignIDs(ctx)
		filters = lists.Map(campaigns, func(id fitness.CampaignID) fitness.AuditFilter { return fitness.AuditFilter{Campaign: id} })
	}
	if err != nil {
		return nil, next, err
	}
	err = l.router.Route(ctx, func(m *shardrouter.Map) error {
		var rows []historyRow
		for _, shard := range m.AllShards() {
			for _, filter := range filters {
				entries, err := shard.HistoryPage(ctx, filter, cards, before, limit)
				if err != nil {
					return err
				}
				for _, entry := range entries {
					rows = append(rows, historyRow{entry, m.Shard(entry.Card.ID) == shard})
				}
				rows = newestRows(rows, limit)
			}
		}
		page, next = nil, fitness.RevisionKey{}
		for i := range rows {
			switch card := &rows[i].Card; {
			case !rows[i].owned:
			case reach.All || (card.School != 0 && caller.CheckScorecard(scope.ListRecords, card) == nil):
				page = append(page, CardChange{HistoryEntry: rows[i].HistoryEntry})
			default:
				key := fitness.HistoryEntry{Time: rows[i].Time, Card: fitness.Scorecard{ID: card.ID, Revision: card.Revision}}
				page = append(page, CardChange{HistoryEntry: key, Hidden: true})
			}
		}
		if len(rows) == limit {
			next = rows[limit-1].Key()
		}
		return fillBefore(ctx, m, caller, page)
	})
	return page, next, err
}

// historyRow is a history entry as one shard stores it. During a move, a shard also has copies that it does not own.
type historyRow struct {
	fitness.HistoryEntry
	owned bool
}

// newestRows returns the newest limit rows. It sorts an owned row before its copy, so that the limit never keeps the
// copy alone.
func newestRows(rows []historyRow, limit int) []historyRow {
	slices.SortFunc(rows, func(a, b historyRow) int {
		switch order := b.Key().Compare(a.Key()); {
		case order != 0 || a.owned == b.owned:
			return order
		case a.owned:
			return -1
		}
		return 1
	})
	return rows[:min(limit, len(rows))]
}

// fillBefore sets each revision's Before. An entry has only the results that changed, so it adds up the earlier entries.
func fillBefore(ctx context.Context, m *shardrouter.Map, caller scope.Scope, page []CardChange) error {
	wanted := map[fitness.RevisionKey]*CardChange{}
	var ids []fitness.CardID
	for i := range page {
		if card := &page[i].Card; card.Revision > 1 && !page[i].Hidden {
			wanted[page[i].Key()], ids = &page[i], append(ids, card.ID)
		}
	}
	entries, err := wholeHistory(ctx, m, ids)
	var state fitness.Scorecard
	for i := range entries {
		card := &entries[i].Card
		if state.ID != card.ID {
			state = fitness.Scorecard{}
		}
		if revision := wanted[entries[i].Key()]; revision != nil && state.ID != 0 {
			revision.Before = state.Clone()
			if caller.CheckScorecard(scope.ListRecords, &state) != nil {
				revision.Before, revision.Arrived = fitness.Scorecard{Presence: state.Presence}, state.School != card.School
			}
		}
		results := state.Results
		state = *card
		state.Results = results
		for _, result := range card.Results {
			state.Put(result)
		}
	}
	return err
}

// wholeHistory returns every revision of the scorecards, each scorecard's in order. It checks that every shard still
// owns its buckets, even a shard with none of these scorecards. Success therefore also validates the caller's earlier
// reads under the same shard map.
func wholeHistory(ctx context.Context, m *shardrouter.Map, ids []fitness.CardID) (all []fitness.HistoryEntry, _ error) {
	byShard := map[*store.Shard][]fitness.CardID{}
	for _, id := range ids {
		byShard[m.Shard(id)] = append(byShard[m.Shard(id)], id)
	}
	for _, shard := range m.AllShards() {
		entries, err := shard.WholeHistory(ctx, byShard[shard])
		if err == nil {
			err = checkStillOwns(ctx, m, shard)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// StudentRevisions returns the history of all of a student's scorecards.
func (l *Ledger) StudentRevisions(ctx context.Context, caller scope.Scope, student fitness.StudentID) (entries []fitness.HistoryEntry, _ error) {
	if err := caller.CheckAll(scope.ListRecords); err != nil {
		return nil, err
	}
	ids, err := l.cardIDsOf(ctx, student)
	if err != nil {
		return nil, err
	}
	err = l.router.Route(ctx, func(m *shardrouter.Map) (err error) {
		entries, err = wholeHistory(ctx, m, ids)
		return err
	})
	return entries, err
}

// cardIDsOf returns the id that a student's scorecard has, or would have, in each campaign.
func (l *Ledger) cardIDsOf(ctx context.Context, student fitness.StudentID) ([]fitness.CardID, error) {
	campaigns, err := l.catalog.CampaignIDs(ctx)
	return lists.Map(campaigns, func(id fitness.CampaignID) fitness.CardID { return fitness.NewCardID(id, student) }), err
}
