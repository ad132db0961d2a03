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
	// mendAfter is how long a call is refused before it suspects that the mover has stopped.
	mendAfter = 250 * time.Millisecond
	// maxPause is how long a move may stay paused before any server that needs its rows undoes it.
	maxPause = 3 * time.Second
	// mendTimeout bounds the wait for a member that is down, which may have nothing to do with the move.
	mendTimeout = 2 * time.Second
)

// mend gives an owner to the rows that a stopped mover has left without one. It undoes a pause that
// has gone on too long, and has every member take what the map gives it. Neither can do harm to a
// mover that is only slow. A failure is left to the next try.
func (r *Router) mend(ctx context.Context) {
	if !r.mending.TryLock() {
		return
	}
	defer r.mending.Unlock()
	ctx, cancel := context.WithTimeout(ctx, mendTimeout)
	defer cancel()
	m := r.Map()
	if m.Move != nil && m.Move.Phase == store.Paused {
		if time.Since(m.loaded) < maxPause {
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
			if err := catchUp(ctx, db, m); err != nil {
				slog.WarnContext(ctx, "cannot bring a shard up to date with the map", "shard", db.Name(), "error", err)
			}
		})
	}
	members.Wait()
}

// catchUp has a member follow the map only if it must, because that holds up its writes.
func catchUp(ctx context.Context, db store.MemberDB, m *Map) error {
	lags, err := db.Lags(ctx, m.ShardMap)
	if lags {
		err = db.Follow(ctx, m.ShardMap)
	}
	if errors.Is(err, store.ErrFenced) {
		return nil
	}
	return err
}

// Undo undoes the move of that epoch, unless it has switched, and returns the map as it is then.
func (r *Router) Undo(ctx context.Context, epoch int64) (*Map, error) {
	return r.Change(ctx, func(m *store.ShardMap) error {
		if m.Move != nil && m.Move.Epoch == epoch && !m.Move.Phase.Decided() {
			m.Move.Phase = store.Undone
		}
		return nil
	})
}

// Change is store.Catalog.ChangeShardMap, and returns a map that has the change.
func (r *Router) Change(ctx context.Context, change func(*store.ShardMap) error) (*Map, error) {
	if err := r.catalog.ChangeShardMap(ctx, change); err != nil {
		return nil, err
	}
	return r.Reload(ctx)
}

// AwaitMove returns once the move that is under way, if any, has ended and its spare rows are
// deleted. If that takes long, it fails with store.ErrNotOwner.
func (r *Router) AwaitMove(ctx context.Context) error {
	first, err := r.Reload(ctx)
	if err != nil {
		return err
	}
	patience := time.After(moveWait)
	for m := first; m.Move != nil && m.Move.Epoch == first.Move.Epoch; m = r.Map() {
		select {
		case <-m.Superseded():
		case <-patience:
			return store.ErrNotOwner
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
