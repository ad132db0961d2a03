package ledger

import (
	"context"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

// updateViewsTimeout limits how long a view that is down can delay a write.
const updateViewsTimeout = 2 * time.Second

// CommitAndUpdateViews is Commit for a call that returns no consistency token, such as a rename or a transfer. It copies
// the changed scorecards to both views, so that the caller's next read shows them. If a copy fails, the write still
// succeeds, and the relay delivers it later.
func (l *Ledger) CommitAndUpdateViews(ctx context.Context, w *Write) ([]Outcome, error) {
	outcomes, err := l.Commit(ctx, w)
	var changed []fitness.Scorecard
	for i := range outcomes {
		if outcomes[i].Changed {
			changed = append(changed, outcomes[i].Card)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, updateViewsTimeout)
	defer cancel()
	views := []store.Destination{store.CampaignView, store.StudentView}
	inParallel(len(views), func(i int) {
		if err := l.router.PutInView(ctx, views[i], changed); err != nil {
			slog.DebugContext(ctx, "leaving a write to the relay", "destination", views[i].String(), "error", err)
		}
	})
	return outcomes, err
}
