// Package followup lists the students whom a school must follow up: those who are exempt or deferred, and those who
// failed.
package followup

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
)

// A page reads at most maxReads times cardsPerRead scorecards, however few of them match.
const (
	maxReads     = 8
	cardsPerRead = 1000
)

// Catalog is what the lists need from the catalog.
type Catalog interface {
	Campaigns(ctx context.Context, after fitness.Campaign, limit int) ([]fitness.Campaign, error)
}

// Service reads the lists.
type Service struct {
	Catalog Catalog
	Ledger  *ledger.Ledger
}

// Position is where a page ended. It is zero before the first page and after the last.
type Position struct {
	School fitness.SchoolID
	Card   fitness.CardID
}

// entry is one student of a list.
type entry interface{ scorecard() *fitness.Scorecard }

// readPage returns up to q.Limit of the entries that choose finds in the campaign view. A page may be short, or even
// empty, before the end.
func readPage[E entry](
	ctx context.Context, l *ledger.Ledger, caller scope.Scope, q ledger.CampaignQuery, after Position, choose func([]fitness.Scorecard) ([]E, error),
) (page []E, next Position, _ error) {
	limit := q.Limit
	q.Limit = cardsPerRead
	for range maxReads {
		q.AfterSchool = after.School
		cards, err := l.Scorecards(ctx, caller, q, after.Card)
		if err != nil {
			return nil, Position{}, err
		}
		chosen, err := choose(cards)
		if err != nil {
			return nil, Position{}, err
		}
		if page = append(page, chosen...); len(page) > limit {
			last := page[limit-1].scorecard()
			return page[:limit], Position{last.School, last.ID}, nil
		}
		if len(cards) < cardsPerRead {
			return page, Position{}, nil
		}
		after, q.Consistency = Position{cards[cardsPerRead-1].School, cards[cardsPerRead-1].ID}, ""
	}
	return page, after, nil
}
