package reshard

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// One move takes several buckets, because each move costs about a dozen commits. An interrupted move starts again from
// the beginning, so the job takes fewer buckets when a move would last longer than batchTarget.
const (
	firstBatch  = 16
	maxBatch    = 64
	batchTarget = 5 * time.Second
)

// runJob plans, makes one move and plans again, until the goal is reached.
func (s *Service) runJob(ctx context.Context, run *jobs.Run) error {
	var goal jobGoal
	if err := run.Load(&goal, nil); err != nil {
		return err
	}
	total := run.Job.Total
	for batch := firstBatch; ; {
		shardMap, err := s.router.Reload(ctx)
		if err != nil {
			return err
		}
		moves, err := planMoves(shardMap.ShardMap, &goal)
		if err != nil {
			return err
		}
		remaining := countUnits(moves)
		total = max(total, remaining)
		// Save fails if another worker has taken the job. If it succeeds, no other worker owned the job when the map was
		// read. The checkpoint is never read back. Changing it only tells the queue that the job has made progress.
		if err := run.Save(ctx, jobs.Update{Stage: "moving", Done: total - remaining, Total: total, Details: &goal, Checkpoint: remaining}); err != nil {
			return err
		}
		if shardMap.Move != nil {
			if err := cleanUpMove(ctx, s.router, shardMap.Move.Epoch); err != nil {
				return err
			}
			continue
		}
		if remaining == 0 {
			return s.retire(ctx, run, &goal)
		}

		mv, began := mover{router: s.router, shardMap: shardMap, move: moves[0]}, time.Now()
		mv.move.Units = mv.move.Units[:min(batch, len(mv.move.Units))]
		if err := mv.run(ctx); err != nil {
			return err
		}
		slog.InfoContext(ctx, "moved", "from", shardMap.Member(mv.move.From).Name(), "to", shardMap.Member(mv.move.To).Name(),
			"campaign", mv.move.Campaign, "units", len(mv.move.Units), "rows", mv.rows, "pause", mv.pause)
		goal.MovedRows += mv.rows
		goal.LongestPause = durationpb.New(max(goal.GetLongestPause().AsDuration(), mv.pause))
		unitsInTarget := int(batchTarget * time.Duration(len(mv.move.Units)) / time.Since(began))
		batch = min(max(1, unitsInTarget), 2*batch, maxBatch)
	}
}

// retire removes a drained member from the shard map. A shard must first deliver its remaining events. It gets no new
// events, because it owns no buckets.
func (s *Service) retire(ctx context.Context, run *jobs.Run, goal *jobGoal) error {
	if goal.GetShard() == "" {
		return nil
	}
	if err := run.Save(ctx, jobs.Update{Stage: "retiring"}); err != nil {
		return err
	}
	shardMap := s.router.Map()
	if member, found := shardMap.Shards.Named(goal.GetShard()); found && slices.Contains(tiersOf(shardMap.ShardMap, goal), &shardMap.Shards) {
		if err := awaitEmptyOutbox(ctx, shardMap.AllShards()[slices.Index(shardMap.Shards.Members, member)]); err != nil {
			return err
		}
	}
	_, err := s.router.Change(ctx, func(latest *store.ShardMap) error {
		if moves, err := planMoves(latest, goal); err != nil || len(moves) > 0 || latest.Move != nil || latest.Version != shardMap.Version {
			return store.ErrFenced
		}
		for _, tier := range tiersOf(latest, goal) {
			if member, found := tier.Named(goal.GetShard()); found {
				tier.Members = slices.DeleteFunc(tier.Members, func(other store.Member) bool { return other == member })
				tier.Retired = append(tier.Retired, store.Member{ID: member.ID, Name: member.Name})
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	// The operator may drop the database as soon as the job ends, so wait until every server has reloaded the map.
	return wait.Sleep(ctx, shardrouter.RefreshInterval+shardrouter.RefreshInterval/4)
}

// awaitEmptyOutbox waits briefly for a shard's events to be delivered. If any remain, it tells the queue to retry the job later.
func awaitEmptyOutbox(ctx context.Context, shard *store.Shard) error {
	const timeout, poll = 5 * time.Second, 50 * time.Millisecond
	began := time.Now()
	return wait.Until(ctx, poll, poll, func() (bool, error) {
		switch pending, parked, err := shard.Undelivered(ctx); {
		case err != nil || pending+parked == 0:
			return true, err
		case pending == 0:
			return false, jobs.RetryLater("%q owns nothing now, but has parked events; replay them, and it is retired", shard.Name())
		case time.Since(began) > timeout:
			return false, jobs.RetryLater("%q owns nothing now, but has events to deliver; `fitledger status` shows where to", shard.Name())
		}
		return false, nil
	})
}
