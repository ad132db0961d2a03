package ledger

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// schoolsPerScan is how many schools' scorecard ids are held in memory at a time.
const schoolsPerScan = 50

// ScanSchools is Scan for one school or, if school is 0, for all the caller's schools. Unless those are all the schools
// that exist, it reads only their scorecards, in order of school and id.
func (l *Ledger) ScanSchools(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, school fitness.SchoolID) iter.Seq2[[]fitness.Scorecard, error] {
	return func(yield func([]fitness.Scorecard, error) bool) {
		reach, err := caller.Reach(scope.ListRecords, school)
		wholeCampaign := reach.All
		if err == nil && !wholeCampaign {
			wholeCampaign, err = l.hasOldHistory(ctx)
		}
		switch {
		case err != nil:
			yield(nil, err)
		case wholeCampaign:
			start, _ := campaign.CardRange()
			for page, err := range l.Scan(ctx, caller, campaign, start) {
				if !yield(slices.DeleteFunc(page, func(card fitness.Scorecard) bool { return school != 0 && card.School != school }), err) {
					return
				}
			}
		default:
			if err := l.visitSchools(ctx, caller, campaign, reach.Schools, func(page []fitness.Scorecard) bool { return yield(page, nil) }); err != nil {
				yield(nil, err)
			}
		}
	}
}

// visitSchools visits pages of the schools' scorecards that the caller may list, until visit returns false.
func (l *Ledger) visitSchools(
	ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, schools []fitness.SchoolID, visit func([]fitness.Scorecard) bool,
) error {
	for group := range slices.Chunk(schools, schoolsPerScan) {
		candidates, err := l.schoolCards(ctx, campaign, group)
		if err != nil {
			return err
		}
		for chunk := range slices.Chunk(candidates, cardsPerRead) {
			cards, err := l.readCards(ctx, lists.Map(chunk, func(c store.SchoolCard) fitness.CardID { return c.Card }))
			if err != nil {
				return err
			}
			page := make([]fitness.Scorecard, 0, len(chunk))
			for _, candidate := range chunk {
				if card := cards[candidate.Card]; card.School == candidate.School && caller.CheckScorecard(scope.ListRecords, &card) == nil {
					page = append(page, card)
				}
			}
			if !visit(page) {
				return nil
			}
		}
	}
	return nil
}

// schoolCards returns the scorecards that were ever at one of the schools, in order of school and id. It asks the
// shards, because the campaign view may lack the latest writes.
func (l *Ledger) schoolCards(ctx context.Context, campaign fitness.CampaignID, schools []fitness.SchoolID) (all []store.SchoolCard, _ error) {
	err := l.router.Route(ctx, func(m *shardrouter.Map) error {
		all = nil
		for _, shard := range m.AllShards() {
			found, err := shard.SchoolCards(ctx, campaign, schools)
			if err == nil {
				err = checkStillOwns(ctx, m, shard)
			}
			if err != nil {
				return err
			}
			all = append(all, found...)
		}
		return nil
	})
	slices.SortFunc(all, func(a, b store.SchoolCard) int {
		return cmp.Or(cmp.Compare(a.School, b.School), cmp.Compare(a.Card, b.Card))
	})
	return slices.Compact(all), err
}

func (l *Ledger) hasOldHistory(ctx context.Context) (bool, error) {
	for _, shard := range l.router.Map().AllShards() {
		if has, err := shard.HasOldHistory(ctx); has || err != nil {
			return has, err
		}
	}
	return false, nil
}
