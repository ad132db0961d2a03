package ledger

import (
	"context"
	"math"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// CampaignQuery asks for a page of the campaign view.
type CampaignQuery struct {
	store.CampaignFilter
	// Consistency is the token of a write that the page must show.
	Consistency string
	Limit       int
}

// prepareCampaignQuery validates q, limits it to the caller's school, and applies its consistency token to the view.
func (l *Ledger) prepareCampaignQuery(ctx context.Context, caller scope.Scope, q *CampaignQuery) (err error) {
	if q.School, err = caller.SchoolFilter(scope.ListRecords, q.School); err != nil {
		return err
	}
	err = apperr.First(
		fitness.CheckText("class_name", q.Class, fitness.MaxNameLength),
		fitness.CheckText("search", q.Search, fitness.MaxNameLength),
	)
	if err != nil {
		return err
	}
	if _, _, err := l.Campaign(ctx, q.Campaign); err != nil {
		return err
	}
	return l.ensureViewShows(ctx, store.CampaignView, q.Consistency, func(id fitness.CardID) bool { return id.Campaign() == q.Campaign })
}

// Scorecards returns up to q.Limit live scorecards after an id, from the campaign view.
func (l *Ledger) Scorecards(ctx context.Context, caller scope.Scope, q CampaignQuery, after fitness.CardID) ([]fitness.Scorecard, error) {
	if err := l.prepareCampaignQuery(ctx, caller, &q); err != nil {
		return nil, err
	}
	return l.router.CampaignPage(ctx, q.CampaignFilter, after, q.Limit)
}

// CardResult is a result with the scorecard that contains it.
type CardResult struct {
	Card *fitness.Scorecard
	fitness.Result
}

// Results returns up to q.Limit live results after an id. Item 0 means every item.
//
// next is the id after which the following page starts, or 0 at the end. The number of reads is bounded, so a page can
// be short, or even empty, before the end.
func (l *Ledger) Results(
	ctx context.Context, caller scope.Scope, q CampaignQuery, item fitness.ItemID, after fitness.DataID,
) (results []CardResult, next fitness.DataID, err error) {
	if err := l.prepareCampaignQuery(ctx, caller, &q); err != nil {
		return nil, 0, err
	}
	const (
		maxReads              = 8
		maxCardsPerRead       = 2000
		typicalResultsPerCard = 8
	)
	cardLimit := q.Limit + 2
	if item == 0 {
		cardLimit = q.Limit/typicalResultsPerCard + 2
	}
	for range maxReads {
		// The previous page may have ended in the middle of a scorecard. If so, that scorecard is read again.
		// An id with item MaxUint8 marks the end of its scorecard.
		from := after.Card() - 1
		if after.Item() == math.MaxUint8 {
			from = after.Card()
		}
		cards, err := l.router.CampaignPage(ctx, q.CampaignFilter, from, cardLimit)
		if err != nil {
			return nil, 0, err
		}
		for i := range cards {
			for _, r := range cards[i].Results {
				id := cards[i].ID.Result(r.Item)
				if id <= after || !r.Live() || (item != 0 && item != r.Item) {
					continue
				}
				if len(results) == q.Limit {
					return results, after, nil
				}
				results, after = append(results, CardResult{&cards[i], r}), id
			}
			after = cards[i].ID.Result(math.MaxUint8)
		}
		if len(cards) < cardLimit {
			return results, 0, nil
		}
		cardLimit = min(2*cardLimit, maxCardsPerRead)
	}
	return results, after, nil
}

// Classes returns up to limit of a school's classes in a campaign, after a class.
func (l *Ledger) Classes(ctx context.Context, caller scope.Scope, q CampaignQuery, after store.Class) ([]store.Class, error) {
	if err := l.prepareCampaignQuery(ctx, caller, &q); err != nil {
		return nil, err
	}
	if q.School == 0 {
		return nil, apperr.InvalidField("school_id", "is required")
	}
	return l.router.Classes(ctx, q.CampaignFilter, after, q.Limit)
}

// HistoryQuery asks for a page of the student view.
type HistoryQuery struct {
	Student fitness.StudentID
	// Consistency is the token of a write that the page must show.
	Consistency string
	After       store.HistoryPosition
	Limit       int
}

// History returns up to q.Limit of a student's scorecards in the caller's scope, newest first, from the student view.
func (l *Ledger) History(ctx context.Context, caller scope.Scope, q HistoryQuery) ([]fitness.Scorecard, error) {
	school, err := caller.StudentFilter(scope.ReadRecords, q.Student)
	if err != nil {
		return nil, err
	}
	if err := l.ensureViewShows(ctx, store.StudentView, q.Consistency, func(id fitness.CardID) bool { return id.Student() == q.Student }); err != nil {
		return nil, err
	}
	return l.router.StudentPage(ctx, q.Student, school, q.After, q.Limit)
}
