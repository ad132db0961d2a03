package shardrouter

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/fitledger/fitledger/store"
)

const (
	// recoverAfter is how long a call waits for moving rows before it calls recoverMove.
	recoverAfter = 250 * time.Millisecond
	// maxPause is how long a move may stay paused. After that, any server that needs the rows undoes the move.
	maxPause = 3 * time.Second
	// recoverTimeout limits recoverMove, so that an unrelated shard that is down does not block it.
	recoverTimeout = 2 * time.Second
)

// recoverMove restores an owner to rows whose move was interrupted. It undoes a move that has been paused too long, and
// applies the map to every member that is behind. Both steps are safe if the move is only slow. If a step fails, the
// next call tries again.
func (r *Router) recoverMove(ctx context.Context) {
	if !r.recovering.TryLock() {
		return
	}
	defer r.recovering.Unlock()
	ctx, cancel := context.WithTimeout(ctx, recoverTimeout)
	defer cancel()
	m := r.Map()
	if m.Move != nil && m.Move.Phase == store.Paused {
		if time.Since(m.loadedAt) < maxPause {
			return
		}
		slog.WarnContext(ctx, "undoing a move that has been paused too long", "epoch", m.Move.Epoch)
		var err error
		if m, err = r.Undo(ctx, m.Move.Epoch); err != nil {
			return
		}
	}
	var members sync.WaitGroup
	for _, db := range m.databases() {
		members.Go(func() {
			if err := followIfBehind(ctx, db, m); err != nil {
				slog.WarnContext(ctx, "cannot bring a shard up to date with the map", "shard", db.Name(), "error", err)
			}
		})
	}
	members.Wait()
}

// followIfBehind applies the map to a member only if the member is refusing rows that it should own, because applying a
// map blocks its writes.
func followIfBehind(ctx context.Context, db store.MemberDB, m *Map) error {
	lags, err := db.Lags(ctx, m.ShardMap)
	if lags {
		err = db.Follow(ctx, m.ShardMap)
	}
	if errors.Is(err, store.ErrFenced) {
		return nil
	}
	return err
}

// Undo undoes the move with that epoch, unless the move has already switched. It returns the resulting map.
func (r *Router) Undo(ctx context.Context, epoch int64) (*Map, error) {
	return r.Change(ctx, func(m *store.ShardMap) error {
		if m.Move != nil && m.Move.Epoch == epoch && !m.Move.Phase.Decided() {
			m.Move.Phase = store.Undone
		}
		return nil
	})
}

// Change calls store.Catalog.ChangeShardMap, and then reloads and returns the map.
func (r *Router) Change(ctx context.Context, change func(*store.ShardMap) error) (*Map, error) {
	if err := r.catalog.ChangeShardMap(ctx, change); err != nil {
		return nil, err
	}
	return r.Reload(ctx)
}

// AwaitMove waits until the current move, if any, has ended and its leftover rows are deleted. After moveTimeout it
// returns store.ErrNotOwner.
func (r *Router) AwaitMove(ctx context.Context) error {
	first, err := r.Reload(ctx)
	if err != nil {
		return err
	}
	timeout := time.After(moveTimeout)
	for m := first; m.Move != nil && m.Move.Epoch == first.Move.Epoch; m = r.Map() {
		select {
		case <-m.Superseded():
		case <-timeout:
			return store.ErrNotOwner
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
