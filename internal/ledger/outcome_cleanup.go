package ledger

import (
	"context"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/internal/platform/clock"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// outcomeRetention is how long outcomes are stored, and therefore how long a request can safely be retried.
const outcomeRetention = 7 * 24 * time.Hour

// CleanUpOutcomes deletes the stored outcomes that are older than outcomeRetention. It runs every hour until ctx ends.
func (l *Ledger) CleanUpOutcomes(ctx context.Context) {
	const batchSize = 2000
	wait.NowAndEvery(ctx, time.Hour, func() {
		for _, shard := range l.router.Map().AllShards() {
			var err error
			for more := true; more && err == nil; {
				more, err = shard.ForgetRequests(ctx, clock.Trusted().Add(-outcomeRetention), batchSize)
			}
			if err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "cannot delete old request outcomes", "shard", shard.Name(), "error", err)
			}
		}
	})
}
