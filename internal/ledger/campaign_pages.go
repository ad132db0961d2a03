package ledger

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// campaignPages reads the part of the campaign view that is within a caller's reach. If the reach is some of the
// schools, the order is by school and then by id, so that each page is a range of an index.
type campaignPages struct {
	ledger *Ledger
	filter store.CampaignFilter
	reach  scope.Reach
}

// read returns up to limit scorecards after a school and an id.
func (p *campaignPages) read(ctx context.Context, school fitness.SchoolID, after fitness.CardID, limit int) (page []fitness.Scorecard, _ error) {
	if p.reach.All {
		return p.ledger.router.CampaignPage(ctx, p.filter, after, limit)
	}
	for run := range p.reach.Runs(school) {
		var start fitness.CardID
		if run.Resumed {
			start = after
		}
		cards, err := p.ledger.router.CampaignPage(ctx, runFilter(p.filter, run), start, limit-len(page))
		if err != nil {
			return nil, err
		}
		if page = append(page, cards...); len(page) == limit {
			break
		}
	}
	return page, nil
}

// runFilter limits a filter to a run's schools and classes.
func runFilter(filter store.CampaignFilter, run scope.Run) store.CampaignFilter {
	filter.Subset = &store.Subset{
		Classes: lists.Map(run.Classes, func(class scope.Class) store.Class { return store.Class{Grade: class.Grade, Name: class.Name} }),
	}
	if len(run.Schools) == 1 {
		filter.School = run.Schools[0]
	} else {
		filter.Subset.Schools = run.Schools
	}
	return filter
}
