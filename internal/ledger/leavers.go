package ledger

import (
	"cmp"
	"context"
	"maps"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	fp "github.com/fitledger/fitledger/internal/platform/fingerprint"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// MarkLeaver takes a student who has left the school off the roster. RestoreScorecard undoes it. Revision 0 matches any.
func (l *Ledger) MarkLeaver(ctx context.Context, req Request, id fitness.StudentID, revision int64) (fitness.Scorecard, error) {
	return l.commitOne(ctx, req, requestEdit{id, leaverPayload{revision}, func(card *fitness.Scorecard, _ *fitness.Standard) error {
		if err := apperr.First(checkLive(card), checkNotStale("revision", cmp.Or(revision, card.Revision), card.Revision)); err != nil {
			return err
		}
		card.Withdraw(fitness.Left, fitness.FromHand)
		return nil
	}})
}

// Leaver is what it takes to put a leaver back on the roster.
type Leaver struct {
	// Earlier is the scorecard just before the student left. It is empty if they were never on the roster.
	Earlier fitness.Scorecard
	// Revision is the scorecard's revision when Earlier was read.
	Revision int64
}

// Leavers returns those of the scorecards whose student is marked as having left.
func (l *Ledger) Leavers(ctx context.Context, caller scope.Scope, ids []fitness.CardID) (map[fitness.CardID]*Leaver, error) {
	cards, err := l.Cards(ctx, caller, ids)
	var left []fitness.CardID
	for id := range cards {
		if cards[id].Presence == fitness.Left {
			left = append(left, id)
		}
	}
	if err != nil || left == nil {
		return nil, err
	}
	histories, err := l.Histories(ctx, caller, left)
	leavers := make(map[fitness.CardID]*Leaver, len(left))
	for i := range histories {
		earlier, revision := beforeRemoval(histories[i].Entries)
		leavers[left[i]] = &Leaver{earlier, revision}
	}
	return leavers, err
}

// CardsOnRecord is Cards, for a reader of students' records and not of a campaign's roster. It returns the live
// scorecards, and each leaver's with the results that it had.
func (l *Ledger) CardsOnRecord(ctx context.Context, caller scope.Scope, ids []fitness.CardID) (map[fitness.CardID]fitness.Scorecard, error) {
	cards, err := l.Cards(ctx, caller, ids)
	if err != nil {
		return nil, err
	}
	var left []fitness.Scorecard
	for id := range cards {
		if cards[id].Presence == fitness.Left {
			left = append(left, cards[id])
		}
	}
	err = l.addLeaversResults(ctx, left)
	for _, card := range left {
		cards[card.ID] = card
	}
	maps.DeleteFunc(cards, func(_ fitness.CardID, card fitness.Scorecard) bool { return !card.OnRecord() })
	return cards, err
}

// ScorecardOnRecord is Scorecard, and also returns a leaver's scorecard with the results that it had.
func (l *Ledger) ScorecardOnRecord(ctx context.Context, caller scope.Scope, id fitness.CardID) (fitness.Scorecard, error) {
	card, err := l.readCard(ctx, caller, id)
	if err != nil {
		return card, err
	}
	cards := []fitness.Scorecard{card}
	if err := l.addLeaversResults(ctx, cards); err != nil || cards[0].OnRecord() {
		return cards[0], err
	}
	return card, checkLive(&card)
}

// addLeaversResults gives each leaver's scorecard the results that it had when the student left. They are stored as
// tombstones, so that no report counts them, and are therefore read from the scorecard's history.
func (l *Ledger) addLeaversResults(ctx context.Context, cards []fitness.Scorecard) error {
	var tested []*fitness.Scorecard
	for i := range cards {
		if card := &cards[i]; card.Presence == fitness.Left && card.MergedInto == 0 && len(card.Results) > 0 {
			tested = append(tested, card)
		}
	}
	if tested == nil {
		return nil
	}
	histories, err := l.readHistories(ctx, lists.Map(tested, func(card *fitness.Scorecard) fitness.CardID { return card.ID }))
	if err != nil {
		return err
	}
	for i, card := range tested {
		if earlier, _ := beforeRemoval(histories[i].Entries); earlier.School == card.School {
			card.Results, card.Completion, card.Standard = earlier.Results, earlier.Completion, earlier.Standard
		}
	}
	return nil
}

type leaverPayload struct{ revision int64 }

func (p leaverPayload) fields() (string, []fp.Field) {
	return "mark_leaver", []fp.Field{fp.Int("revision", p.revision)}
}

// format1 matches no stored fingerprint, because format 1 had no leavers.
func (leaverPayload) format1() string { return "" }
