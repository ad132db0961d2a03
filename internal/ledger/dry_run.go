package ledger

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// DryRun returns the outcomes that Commit would return now, and writes nothing.
// An edit may name student 0, which stands for a student who does not exist yet.
func (l *Ledger) DryRun(ctx context.Context, w *Write) ([]Outcome, error) {
	current, err := l.loadContext(ctx, w.Campaign)
	w, permissionErr := w.in(current.campaign)
	if err := apperr.First(permissionErr, err, w.checkOpen(current.campaign)); err != nil {
		return nil, err
	}
	var ids []fitness.CardID
	for _, edit := range w.Edits {
		if edit.Student != 0 {
			ids = append(ids, fitness.NewCardID(w.Campaign, edit.Student))
		}
	}
	cards, err := l.readCards(ctx, ids)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(w.Edits))
	for i, edit := range w.Edits {
		id := fitness.NewCardID(w.Campaign, edit.Student)
		card, exists := cards[id]
		if !exists {
			card = *current.blankCard(id)
		}
		outcomes[i] = w.applyEdit(edit, &card, &current)
	}
	return outcomes, nil
}
