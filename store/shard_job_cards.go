package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// JobCards returns ids, in order and above after, of the campaign's scorecards that a job with this id changed or
// confirmed. It reads only that job's index entries, and at most limit of them from each table. next is where the
// following page starts, or 0 at the end. During a move, the result may include ids that the shard does not own.
func (s *Shard) JobCards(
	ctx context.Context, job int64, campaign fitness.CampaignID, after fitness.CardID, limit int,
) (ids []fitness.CardID, next fitness.CardID, _ error) {
	for _, t := range []table{historyTable, confirmationsTable} {
		page, err := s.jobCardsIn(ctx, t, job, campaign, after, limit)
		if err != nil {
			return nil, 0, err
		}
		if ids = append(ids, page...); len(page) == limit {
			next = min(cmp.Or(next, page[limit-1]), page[limit-1])
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id fitness.CardID) bool { return next != 0 && id > next }), next, nil
}

func (s *Shard) jobCardsIn(ctx context.Context, t table, job int64, campaign fitness.CampaignID, after fitness.CardID, limit int) ([]fitness.CardID, error) {
	start, end := campaign.CardRange()
	// A one-element list keeps job_id in the sort order, so that PostgreSQL uses the job's index. See campaignPageQuery.
	page := whereIn(s.read(), "job_id", []int64{job}).and("card_id > ? AND card_id < ?", max(start, after), end)
	return queryAll(ctx, s.read(), singleColumn[fitness.CardID],
		"SELECT card_id FROM "+s.withIndex(t.name, t.name+"_by_job")+page.String()+" ORDER BY job_id, card_id LIMIT ?", page.argsWith(limit)...)
}

// Histories returns every revision of these scorecards, by scorecard and oldest first. ids must not be empty.
func (s *Shard) Histories(ctx context.Context, ids []fitness.CardID) ([]fitness.HistoryEntry, error) {
	return queryHistoryFrom(ctx, s.read(), s.withIndex("history", "PRIMARY"), whereIn(s.read(), "card_id", ids), " ORDER BY card_id, revision")
}
