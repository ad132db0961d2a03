package ledger

import (
	"cmp"
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	fp "github.com/fitledger/fitledger/internal/platform/fingerprint"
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

type leaverPayload struct{ revision int64 }

func (p leaverPayload) fields() (string, []fp.Field) {
	return "mark_leaver", []fp.Field{fp.Int("revision", p.revision)}
}

// format1 matches no stored fingerprint, because format 1 had no leavers.
func (leaverPayload) format1() string { return "" }
