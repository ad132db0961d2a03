package students

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// visibleHistory returns up to q.Limit of a student's scorecards, without those of spot checks, hidden campaigns
// and hidden schools.
func (s *Service) visibleHistory(ctx context.Context, caller scope.Scope, q ledger.HistoryQuery) ([]fitness.Scorecard, error) {
	var visible []fitness.Scorecard
	for {
		cards, err := s.ledger.History(ctx, caller, q)
		if err != nil {
			return nil, err
		}
		hiddenSchools, err := s.hiddenSchools.get(ctx, s.catalog)
		if err != nil {
			return nil, err
		}
		for i := range cards {
			campaign, _, err := s.ledger.Campaign(ctx, cards[i].ID.Campaign())
			if err != nil {
				return nil, err
			}
			if campaign.Counts() && !slices.Contains(hiddenSchools, cards[i].School) {
				visible = append(visible, cards[i])
			}
			q.After = store.HistoryPosition{Date: cards[i].Date, Card: cards[i].ID}
		}
		if len(cards) < q.Limit || len(visible) >= q.Limit {
			return visible[:min(q.Limit, len(visible))], nil
		}
	}
}

// hiddenSchoolsTTL is how long another server may still show a hidden school's scorecards in histories.
const hiddenSchoolsTTL = 2 * time.Second

// hiddenSchoolCache saves a query of the catalog for each history. While the catalog is down, it keeps its last answer.
type hiddenSchoolCache struct {
	latest atomic.Pointer[hiddenSchoolList]
}

type hiddenSchoolList struct {
	ids      []fitness.SchoolID
	loadedAt time.Time
}

func (c *hiddenSchoolCache) get(ctx context.Context, catalog schoolCatalog) ([]fitness.SchoolID, error) {
	cached := c.latest.Load()
	if cached != nil && time.Since(cached.loadedAt) <= hiddenSchoolsTTL {
		return cached.ids, nil
	}
	ids, err := catalog.HiddenSchools(ctx)
	if err == nil {
		c.latest.Store(&hiddenSchoolList{ids, time.Now()})
	} else if cached != nil && apperr.IsKind(err, apperr.Unavailable) {
		return cached.ids, nil
	}
	return ids, err
}

func (c *hiddenSchoolCache) invalidate() { c.latest.Store(nil) }
