package students

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
)

// graduationLookback is how many scorecards are read for the graduation score, however small the page is.
const graduationLookback = 100

// History is one page of a student's scorecards, newest first.
type History struct {
	Entries []HistoryEntry
	// NextSteps are for the newest scorecard. They and Stage, which has the graduation score, are set only on the first page.
	NextSteps []fitness.NextStep
	Stage     *fitness.StageRecord
}

// HistoryEntry is a scorecard, compared with the student's previous one.
type HistoryEntry struct {
	Card         *fitness.Scorecard
	CampaignName string
	Changes      []ItemChange
	// StandardChanged is set if another standard scored the previous scorecard.
	StandardChanged bool
}

// ItemChange is the difference between two measurements of one item.
type ItemChange struct {
	Item  fitness.ItemID
	Value fitness.Hundredths
	// Score is nil unless both results were scored.
	Score *fitness.Hundredths
}

// History returns up to q.Limit of a student's scorecards. The comparisons use only those that the caller may read,
// but the graduation score uses the others too.
func (s *Service) History(ctx context.Context, caller scope.Scope, q ledger.HistoryQuery) (History, error) {
	pageSize, firstPage := q.Limit, q.After.Card == 0
	q.Limit = max(pageSize+1, graduationLookback) // the page's last entry is compared with the scorecard after it
	cards, everySchool, err := s.readHistory(ctx, caller, q)
	if err != nil {
		return History{}, err
	}
	if len(cards) == 0 {
		// A merged record has no scorecards of its own.
		if record, err := s.catalog.Student(ctx, q.Student); err == nil && record.MergedInto != 0 && !record.Erased {
			q.Student, q.Limit = record.MergedInto, pageSize
			return s.History(ctx, caller, q)
		}
	}
	if len(cards) == 0 && firstPage {
		// Student returns an error if the student does not exist or is outside the caller's scope.
		if _, err := s.Student(ctx, caller, q.Student); err != nil {
			return History{}, err
		}
	}

	history := History{Entries: make([]HistoryEntry, min(pageSize, len(cards)))}
	for i := range history.Entries {
		campaign, _, err := s.ledger.Campaign(ctx, cards[i].ID.Campaign())
		if err != nil {
			return History{}, err
		}
		entry := HistoryEntry{Card: &cards[i], CampaignName: campaign.Name}
		if i+1 < len(cards) {
			previous := &cards[i+1]
			entry.Changes, entry.StandardChanged = changesSince(previous, entry.Card), entry.Card.Standard != previous.Standard
		}
		history.Entries[i] = entry
	}
	if firstPage && len(cards) > 0 {
		std, err := s.catalog.Standard(ctx, cards[0].Standard)
		if err != nil {
			return History{}, err
		}
		history.NextSteps = std.NextSteps(&cards[0])
	}
	history.Stage, err = s.latestStage(ctx, caller, everySchool)
	return history, err
}

func changesSince(previous, card *fitness.Scorecard) []ItemChange {
	changes := make([]ItemChange, 0, len(card.Results))
	for _, current := range card.Results {
		earlier := previous.Result(current.Item)
		if current.Status != fitness.Measured || earlier.Status != fitness.Measured {
			continue
		}
		change := ItemChange{Item: current.Item, Value: current.Value - earlier.Value}
		if current.Scored() && earlier.Scored() {
			change.Score = new(current.Score - earlier.Score)
		}
		changes = append(changes, change)
	}
	return changes
}
