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

// A move takes several buckets, because its fixed cost is a dozen commits. An interrupted one
// starts again, so it takes fewer when they are large.
const (
	firstBatch  = 16
	maxBatch    = 64
	batchTarget = 5 * time.Second
)

func (s *Service) runJob(ctx context.Context, run *jobs.Run) error {
	var goal Goal
	if err := run.Load(&goal, nil); err != nil {
		return err
	}
	total := run.Job.Total
	for batch := firstBatch; ; {
		m, err := s.router.Reload(ctx)
		if err != nil {
			return err
		}
		moves, err := plan(m.ShardMap, &goal)
		if err != nil {
			return err
		}
		left := unitsOf(moves)
		total = max(total, left)
		// This fails if another worker has the job, so the map that was read before it is one to act on.
		if err := run.Save(ctx, jobs.Update{Stage: "moving", Done: total - left, Total: total, Details: &goal, Checkpoint: left}); err != nil {
			return err
		}
		if m.Move != nil {
			if err := settle(ctx, s.router, m.Move.Epoch); err != nil {
				return err
			}
			continue
		}
		if left == 0 {
			return s.retire(ctx, run, &goal)
		}

		v, began := mover{router: s.router, m: m, move: moves[0]}, time.Now()
		v.move.Units = v.move.Units[:min(batch, len(v.move.Units))]
		if err := v.run(ctx); err != nil {
			return err
		}
		slog.InfoContext(ctx, "moved", "from", m.Member(v.move.From).Name(), "to", m.Member(v.move.To).Name(),
			"campaign", v.move.Campaign, "units", len(v.move.Units), "rows", v.rows, "pause", v.pause)
		goal.MovedRows += v.rows
		goal.LongestPause = durationpb.New(max(goal.GetLongestPause().AsDuration(), v.pause))
		batch = min(max(1, int(batchTarget*time.Duration(len(v.move.Units))/time.Since(began))), 2*batch, maxBatch)
	}
}

// retire takes a drained member off the map. An authoritative shard first delivers its own events, and gets no more.
func (s *Service) retire(ctx context.Context, run *jobs.Run, goal *Goal) error {
	if goal.GetShard() == "" {
		return nil
	}
	if err := run.Save(ctx, jobs.Update{Stage: "retiring"}); err != nil {
		return err
	}
	m := s.router.Map()
	if member, present := m.Shards.Named(goal.GetShard()); present && slices.Contains(tiersOf(m.ShardMap, goal), &m.Shards) {
		if err := checkDelivered(ctx, m.AllShards()[slices.Index(m.Shards.Members, member)]); err != nil {
			return err
		}
	}
	_, err := s.router.Change(ctx, func(now *store.ShardMap) error {
		if moves, err := plan(now, goal); err != nil || len(moves) > 0 || now.Move != nil || now.Version != m.Version {
			return store.ErrFenced
		}
		for _, tier := range tiersOf(now, goal) {
			if member, present := tier.Named(goal.GetShard()); present {
				tier.Members = slices.DeleteFunc(tier.Members, func(other store.Member) bool { return other == member })
				tier.Retired = append(tier.Retired, store.Member{ID: member.ID, Name: member.Name})
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	// The operator may drop the database when the job ends, so every server must have stopped asking it by then.
	return wait.Sleep(ctx, shardrouter.RefreshInterval+shardrouter.RefreshInterval/4)
}

func checkDelivered(ctx context.Context, shard *store.Shard) error {
	const patience, poll = 5 * time.Second, 50 * time.Millisecond
	began := time.Now()
	return wait.Until(ctx, poll, poll, func() (bool, error) {
		switch pending, parked, err := shard.Undelivered(ctx); {
		case err != nil || pending+parked == 0:
			return true, err
		case pending == 0:
			return false, jobs.RetryLater("%q owns nothing now, but has parked events; replay them, and it is retired", shard.Name())
		case time.Since(began) > patience:
			return false, jobs.RetryLater("%q owns nothing now, but has events to deliver; `fitledger status` shows where to", shard.Name())
		}
		return false, nil
	})
}

// CleanUpAbandonedMoves settles a move that a cancelled or failed job has left on the map, until ctx ends.
// Its spare rows are students' data, which an erasure would not find.
func (s *Service) CleanUpAbandonedMoves(ctx context.Context) {
	wait.Every(ctx, shardrouter.RefreshInterval, func() {
		move := s.router.Map().Move
		if move == nil {
			return
		}
		open, err := s.catalog.OpenJobs(ctx)
		if err == nil && !slices.ContainsFunc(open, func(job jobs.Job) bool { return job.Kind == jobKind }) {
			err = settle(ctx, s.router, move.Epoch)
		}
		if err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot clear up after a move", "error", err)
		}
	})
}
