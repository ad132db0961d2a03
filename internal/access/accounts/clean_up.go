package accounts

import (
	"context"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/internal/platform/clock"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// RunCleanUp deletes, every hour until ctx ends, the invitations and resets that expired long ago without being used.
func (s *Service) RunCleanUp(ctx context.Context) {
	wait.NowAndEvery(ctx, time.Hour, func() {
		if err := s.deleteExpired(ctx, clock.Trusted()); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot delete expired invitations", "error", err)
		}
	})
}

func (s *Service) deleteExpired(ctx context.Context, now time.Time) (err error) {
	const batchSize = 200
	for more := true; more && err == nil; {
		more, err = s.catalog.DeleteExpiredInvitations(ctx, now.Add(-keepExpired), batchSize)
	}
	return err
}
