package students

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// readHistory returns a page of the scorecards that the caller may read. For the first page it also returns those of
// every school, which the graduation score needs and the caller must not be given.
func (s *Service) readHistory(ctx context.Context, caller scope.Scope, q ledger.HistoryQuery) (page, everySchool []fitness.Scorecard, err error) {
	if err := caller.PrecheckStudent(scope.ReadRecords, q.Student); err != nil {
		return nil, nil, err
	}
	if q.After.Card == 0 {
		if everySchool, err = s.visibleHistory(ctx, scope.System(caller.Actor()), q); err != nil {
			return nil, nil, err
		}
		if len(everySchool) < q.Limit { // this is the whole history, so the page needs no read of its own
			page = slices.DeleteFunc(slices.Clone(everySchool), func(card fitness.Scorecard) bool {
				return caller.CheckScorecard(scope.ReadRecords, &card) != nil
			})
			return page, everySchool, nil
		}
	}
	page, err = s.visibleHistory(ctx, caller, q)
	return page, everySchool, err
}

// latestStage returns the stage record of a student's scorecards, with those outside the caller's scope hidden. It may be nil.
//
// A school or class that the student has left must not follow them, so its record ends with its own newest scorecard.
func (s *Service) latestStage(ctx context.Context, caller scope.Scope, cards []fitness.Scorecard) (*fitness.StageRecord, error) {
	mayRead := func(card *fitness.Scorecard) bool { return caller.CheckScorecard(scope.ReadRecords, card) == nil }
	if len(cards) > 0 && !mayRead(&cards[0]) {
		_, err := s.Student(ctx, caller, cards[0].ID.Student())
		if err != nil && !apperr.IsKind(err, apperr.Denied) {
			return nil, err
		}
		for hasLeft := err != nil; hasLeft && len(cards) > 0 && !mayRead(&cards[0]); {
			cards = cards[1:]
		}
	}
	if len(cards) == 0 {
		return nil, nil
	}
	std, err := s.catalog.Standard(ctx, cards[0].Standard)
	if err != nil {
		return nil, err
	}
	record := std.LatestStage(cards)
	if record == nil {
		return nil, nil
	}
	record.Hide(mayRead)
	for i := range record.Years {
		if year := &record.Years[i]; year.Card != nil {
			campaign, _, err := s.ledger.Campaign(ctx, year.Card.ID.Campaign())
			if err != nil {
				return nil, err
			}
			year.CampaignName, year.SchoolName = campaign.Name, s.SchoolName(ctx, year.Card.School)
		}
	}
	return record, nil
}
