package store

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// JobCards returns the first limit ids, above after, of the campaign's scorecards that a job with this id changed or
// confirmed. It reads only that job's index entries. During a move, the result may include ids that the shard does not
// own.
func (s *Shard) JobCards(ctx context.Context, job int64, campaign fitness.CampaignID, after fitness.CardID, limit int) ([]fitness.CardID, error) {
	changed, err := s.jobCardsIn(ctx, historyTable, job, campaign, after, limit)
	if err != nil {
		return nil, err
	}
	confirmed, err := s.jobCardsIn(ctx, confirmationsTable, job, campaign, after, limit)
	ids := distinct(slices.Concat(changed, confirmed), func(id fitness.CardID) fitness.CardID { return id })
	return ids[:min(limit, len(ids))], err
}

func (s *Shard) jobCardsIn(ctx context.Context, t table, job int64, campaign fitness.CampaignID, after fitness.CardID, limit int) ([]fitness.CardID, error) {
	start, end := campaign.CardRange()
	// A one-element list keeps job_id in the sort order, so that PostgreSQL uses the job's index. See campaignPageQuery.
	page := whereIn(s.read(), "job_id", []int64{job}).and("card_id > ? AND card_id < ?", max(start, after), end)
	rows, err := queryAll(ctx, s.read(), func(row *[2]int64) []any { return []any{&row[0], &row[1]} },
		"SELECT DISTINCT job_id, card_id FROM "+s.withIndex(t.name, t.name+"_by_job")+page.String()+" ORDER BY job_id, card_id LIMIT ?", page.argsWith(limit)...)
	ids := make([]fitness.CardID, len(rows))
	for i, row := range rows {
		ids[i] = fitness.CardID(row[1])
	}
	return ids, err
}

// Histories returns every revision of these scorecards, by scorecard and oldest first. ids must not be empty.
func (s *Shard) Histories(ctx context.Context, ids []fitness.CardID) ([]fitness.HistoryEntry, error) {
	return queryHistoryFrom(ctx, s.read(), s.withIndex("history", "PRIMARY"), whereIn(s.read(), "card_id", ids), " ORDER BY card_id, revision")
}
