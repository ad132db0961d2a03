package ledger

import (
	"context"
	"math"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

// CampaignQuery asks for a page of the campaign view.
type CampaignQuery struct {
	store.CampaignFilter
	// Consistency is the token of a write that the page must show.
	Consistency string
	Limit       int
}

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
	return l.catchUp(ctx, store.CampaignView, q.Consistency, func(id fitness.CardID) bool { return id.Campaign() == q.Campaign })
}

// Scorecards returns up to q.Limit live scorecards after an id, from the campaign view.
func (l *Ledger) Scorecards(ctx context.Context, caller scope.Scope, q CampaignQuery, after fitness.CardID) ([]fitness.Scorecard, error) {
	if err := l.prepareCampaignQuery(ctx, caller, &q); err != nil {
		return nil, err
	}
	return l.router.CampaignPage(ctx, q.CampaignFilter, after, q.Limit)
}

// CardResult is a result with the scorecard that holds it.
type CardResult struct {
	Card *fitness.Scorecard
	fitness.Result
}

// Results returns up to q.Limit live results after an id, of one item or, for 0, of all.
// next is where the following page starts, or 0 at the end. To bound its work it may return fewer before the end.
func (l *Ledger) Results(
	ctx context.Context, caller scope.Scope, q CampaignQuery, item fitness.ItemID, after fitness.DataID,
) (results []CardResult, next fitness.DataID, err error) {
	if err := l.prepareCampaignQuery(ctx, caller, &q); err != nil {
		return nil, 0, err
	}
	const (
		maxReads        = 8
		maxStep         = 2000
		resultsEachCard = 8
	)
	step := q.Limit + 2
	if item == 0 {
		step = q.Limit/resultsEachCard + 2
	}
	for range maxReads {
		// A page may have ended inside a scorecard, which is then read again.
		from := after.Card() - 1
		if after.Item() == math.MaxUint8 {
			from = after.Card()
		}
		cards, err := l.router.CampaignPage(ctx, q.CampaignFilter, from, step)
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
		if len(cards) < step {
			return results, 0, nil
		}
		step = min(2*step, maxStep)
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
	if err := l.catchUp(ctx, store.StudentView, q.Consistency, func(id fitness.CardID) bool { return id.Student() == q.Student }); err != nil {
		return nil, err
	}
	return l.router.StudentPage(ctx, q.Student, school, q.After, q.Limit)
}

// Backlog sums up the events that are pending for the destinations, of one campaign or, for 0, of any.
func (l *Ledger) Backlog(ctx context.Context, campaign fitness.CampaignID, destinations ...store.Destination) (store.Backlog, error) {
	var sum store.Backlog
	for _, shard := range l.router.Map().AllShards() {
		for _, d := range destinations {
			lanes, err := shard.Backlog(ctx, d, campaign)
			if err != nil {
				return sum, err
			}
			for _, lane := range lanes {
				sum.Events, sum.Cards = sum.Events+lane.Events, sum.Cards+lane.Cards
				if sum.Oldest.IsZero() || lane.Oldest.Before(sum.Oldest) {
					sum.Oldest = lane.Oldest
				}
			}
		}
	}
	return sum, nil
}

// AwaitDelivery returns once every write that committed before the call, to one
// campaign or, for 0, to any, has reached the destinations or been parked.
func (l *Ledger) AwaitDelivery(ctx context.Context, campaign fitness.CampaignID, destinations ...store.Destination) error {
	called := time.Now()
	if _, err := l.router.Reload(ctx); err != nil { // another server may have written to a shard that is new
		return err
	}
	return wait.Until(ctx, 5*time.Millisecond, 250*time.Millisecond, func() (bool, error) {
		backlog, err := l.Backlog(ctx, campaign, destinations...)
		return backlog.Events == 0 || backlog.Oldest.After(called), err
	})
}
