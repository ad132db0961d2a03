package ledger

import (
	"context"
	"math"
	"slices"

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
	// AfterSchool is the school in which the previous page ended. A list of some of the schools is in order of school.
	AfterSchool fitness.SchoolID
	Limit       int
}

// openCampaignPages validates q, limits it to the caller's reach, and applies its consistency token to the view.
func (l *Ledger) openCampaignPages(ctx context.Context, caller scope.Scope, q CampaignQuery) (*campaignPages, error) {
	reach, err := caller.Reach(scope.ListRecords, q.School)
	err = apperr.First(err,
		fitness.CheckText("class_name", q.Class, fitness.MaxNameLength),
		fitness.CheckText("search", q.Search, fitness.MaxNameLength),
	)
	if err != nil {
		return nil, err
	}
	if _, _, err := l.Campaign(ctx, q.Campaign); err != nil {
		return nil, err
	}
	err = l.ensureViewShows(ctx, store.CampaignView, q.Consistency, func(id fitness.CardID) bool { return id.Campaign() == q.Campaign })
	return &campaignPages{l, q.CampaignFilter, reach}, err
}

// Scorecards returns up to q.Limit live scorecards after an id, from the campaign view.
func (l *Ledger) Scorecards(ctx context.Context, caller scope.Scope, q CampaignQuery, after fitness.CardID) ([]fitness.Scorecard, error) {
	pages, err := l.openCampaignPages(ctx, caller, q)
	if err != nil {
		return nil, err
	}
	return pages.read(ctx, q.AfterSchool, after, q.Limit)
}

// ResultPosition is where a page of results ended.
type ResultPosition struct {
	School fitness.SchoolID
	ID     fitness.DataID
}

// CardResult is a result with the scorecard that contains it.
type CardResult struct {
	Card *fitness.Scorecard
	fitness.Result
}

// Results returns up to q.Limit live results after an id. Item 0 means every item.
//
// next is the position after which the following page starts, or zero at the end. The number of reads is bounded, so a
// page can be short, or even empty, before the end.
func (l *Ledger) Results(
	ctx context.Context, caller scope.Scope, q CampaignQuery, item fitness.ItemID, after fitness.DataID,
) (results []CardResult, next ResultPosition, err error) {
	pages, err := l.openCampaignPages(ctx, caller, q)
	if err != nil {
		return nil, ResultPosition{}, err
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
	next = ResultPosition{q.AfterSchool, after}
	for range maxReads {
		// The previous page may have ended in the middle of a scorecard. If so, that scorecard is read again.
		// An id with item MaxUint8 marks the end of its scorecard.
		from := next.ID.Card() - 1
		if next.ID.Item() == math.MaxUint8 {
			from = next.ID.Card()
		}
		cards, err := pages.read(ctx, next.School, from, cardLimit)
		if err != nil {
			return nil, ResultPosition{}, err
		}
		for i := range cards {
			for _, r := range cards[i].Results {
				id := cards[i].ID.Result(r.Item)
				if (id.Card() == next.ID.Card() && id <= next.ID) || !r.Live() || (item != 0 && item != r.Item) {
					continue
				}
				if len(results) == q.Limit {
					return results, next, nil
				}
				results, next = append(results, CardResult{&cards[i], r}), ResultPosition{cards[i].School, id}
			}
			next = ResultPosition{cards[i].School, cards[i].ID.Result(math.MaxUint8)}
		}
		if len(cards) < cardLimit {
			return results, ResultPosition{}, nil
		}
		cardLimit = min(2*cardLimit, maxCardsPerRead)
	}
	return results, next, nil
}

// Classes returns up to limit of a school's classes in a campaign, after a class. It leaves out those that the caller
// may not list.
func (l *Ledger) Classes(ctx context.Context, caller scope.Scope, q CampaignQuery, after store.Class) ([]store.Class, error) {
	pages, err := l.openCampaignPages(ctx, caller, q)
	if err != nil {
		return nil, err
	}
	school, err := pages.reach.OneSchool()
	if school == 0 {
		return nil, apperr.First(err, apperr.InvalidField("school_id", "is required"))
	}
	run := scope.Run{Schools: pages.reach.Schools, Classes: pages.reach.Classes[school]}
	return l.router.Classes(ctx, runFilter(q.CampaignFilter, run), after, q.Limit)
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
// They are the live ones, and a leaver's with the results that it had.
func (l *Ledger) History(ctx context.Context, caller scope.Scope, q HistoryQuery) (visible []fitness.Scorecard, _ error) {
	if err := caller.PrecheckStudent(scope.ReadRecords, q.Student); err != nil {
		return nil, err
	}
	if err := l.ensureViewShows(ctx, store.StudentView, q.Consistency, func(id fitness.CardID) bool { return id.Student() == q.Student }); err != nil {
		return nil, err
	}
	for more := true; more && len(visible) < q.Limit; {
		cards, err := l.router.StudentPageWithTombstones(ctx, q.Student, caller.Limit().School, q.After, q.Limit)
		if err != nil {
			return nil, err
		}
		if more = len(cards) == q.Limit; more {
			q.After = store.HistoryPosition{Date: cards[q.Limit-1].Date, Card: cards[q.Limit-1].ID}
		}
		if err := l.addLeaversResults(ctx, cards); err != nil {
			return nil, err
		}
		cards = slices.DeleteFunc(cards, func(card fitness.Scorecard) bool {
			return !card.OnRecord() || caller.CheckScorecard(scope.ReadRecords, &card) != nil
		})
		if visible == nil {
			visible = cards // most histories take one read, and need no copy
		} else {
			visible = append(visible, cards...)
		}
	}
	return visible[:min(q.Limit, len(visible))], nil
}
