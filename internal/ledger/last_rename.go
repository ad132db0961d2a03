package ledger

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/shardrouter"
)

// LastRename returns the history entry that last changed the name on a live scorecard. It returns the zero entry if the
// scorecard has had its name since it was enrolled.
func (l *Ledger) LastRename(ctx context.Context, caller scope.Scope, id fitness.CardID) (rename fitness.HistoryEntry, err error) {
	const entriesPerRead = 200
	if err := caller.CheckAll(scope.ListRecords); err != nil {
		return rename, err
	}
	err = l.router.Route(ctx, func(m *shardrouter.Map) error {
		rename = fitness.HistoryEntry{}
		shard := m.Shard(id)
		var later fitness.HistoryEntry
		for {
			entries, err := shard.History(ctx, id, later.Card.Revision, entriesPerRead)
			if err != nil {
				return err
			}
			for _, entry := range entries {
				if !entry.Card.Live() {
					return nil
				}
				if later.Card.Revision != 0 && later.Card.Name != entry.Card.Name {
					rename = later
					return nil
				}
				later = entry
			}
			if len(entries) < entriesPerRead {
				return checkStillOwns(ctx, m, shard)
			}
		}
	})
	return rename, err
}
