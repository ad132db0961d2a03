package reshard

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// CleanUpAbandonedMoves runs until ctx ends, and cleans up any move that a cancelled or failed job has left on the shard
// map. Such a move leaves duplicate rows of students' data, which an erasure would not find.
func (s *Service) CleanUpAbandonedMoves(ctx context.Context) {
	wait.Every(ctx, shardrouter.RefreshInterval, func() {
		move := s.router.Map().Move
		if move == nil {
			return
		}
		open, err := s.catalog.OpenJobs(ctx)
		if err == nil && !slices.ContainsFunc(open, func(job jobs.Job) bool { return job.Kind == jobKind }) {
			err = cleanUpMove(ctx, s.router, move.Epoch)
		}
		if err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot clear up after a move", "error", err)
		}
	})
}

// cleanUpMove ends the move with the given epoch. It undoes the move unless it has switched, deletes the duplicate rows,
// and removes the move from the shard map.
func cleanUpMove(ctx context.Context, router *shardrouter.Router, epoch int64) error {
	m, err := router.Undo(ctx, epoch)
	if err != nil || m.Move == nil || m.Move.Epoch != epoch {
		return err
	}
	if err := applyMap(ctx, router, m, currentOwner(m.Move), m.Move.From, m.Move.To); err != nil {
		return err
	}
	if err := store.NewTransfer(m.ShardMap, m.Member(m.Move.From), m.Member(m.Move.To)).Clean(ctx); err != nil {
		return err
	}
	_, err = router.Change(ctx, func(m *store.ShardMap) error {
		if m.Move != nil && m.Move.Epoch == epoch {
			m.Move = nil
			// A campaign whose parts are all on its home view shard does not count as spread.
			maps.DeleteFunc(m.Views.Spreads, func(campaign fitness.CampaignID, owners [store.CampaignParts]store.ShardID) bool {
				return countByOwner(owners[:])[m.Views.Home(campaign)] == len(owners)
			})
		}
		return nil
	})
	return err
}
