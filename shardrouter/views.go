package shardrouter

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const (
	// ViewCheckInterval is how often a server checks each view shard, and advances its watermark.
	ViewCheckInterval = time.Second
	// lastWatermarkTimeout limits how long a database that hangs can delay Close.
	lastWatermarkTimeout = 2 * time.Second
	// recreateLease is how long the other servers wait for one that dies while it recreates a view shard.
	recreateLease = 15 * time.Second
)

// WatchViews mends the view shards that are lost, and advances the watermarks, until ctx ends. Every server runs it.
func (r *Router) WatchViews(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	var busy sync.Map // a view shard that hangs must not delay the others
	wait.Every(ctx, ViewCheckInterval, func() {
		for id, view := range r.Map().views {
			if _, isBusy := busy.LoadOrStore(id, true); isBusy {
				continue
			}
			running.Go(func() {
				defer busy.Delete(id)
				mended, err := r.MendView(ctx, view)
				if err == nil {
					err = mended.AdvanceWatermark(ctx, r.catalog)
				}
				if err != nil && ctx.Err() == nil {
					slog.WarnContext(ctx, "cannot check a view shard", "view", view.Name(), "error", err)
				}
			})
		}
	})
}

// MendView prepares a view shard for a refill, if it is lost, damaged or an older copy. It returns the view shard to use
// from now on, which is a new one if the file was replaced.
func (r *Router) MendView(ctx context.Context, view *store.View) (*store.View, error) {
	mended, err, _ := r.mending.Do(strconv.Itoa(int(view.ID())), func() (any, error) { return r.mendView(ctx, view.ID()) })
	return mended.(*store.View), err
}

func (r *Router) mendView(ctx context.Context, id store.ShardID) (*store.View, error) {
	view := r.Map().views[id]
	if view == nil {
		return nil, store.ErrNotOwner // it has just been removed
	}
	if err := view.LoadWatermark(ctx, r.catalog); err != nil {
		return nil, err
	}
	loss := view.Check(ctx)
	if !errors.Is(loss, store.ErrViewLost) {
		return view, loss
	}
	slog.ErrorContext(ctx, "a view shard is lost or damaged, and will be refilled", "view", view.Name(), "error", loss)
	m, err := r.Reload(ctx)
	if err != nil {
		return nil, err
	}
	if !view.HasOwnFile(r.catalog, slices.Collect(maps.Values(m.databases()))) {
		return view, r.recreateAlone(ctx, view, m, loss)
	}
	if view, err = view.ReplaceFile(); err != nil {
		return nil, err
	}
	r.replaceView(view)
	return view, followIfBehind(ctx, view, m)
}

// recreateAlone recreates a view shard, or returns loss if another server is doing so. Every server sees the same loss, and a
// slow one would otherwise start the refill again after it had ended.
func (r *Router) recreateAlone(ctx context.Context, view *store.View, m *Map, loss error) error {
	lease := "recreate view " + strconv.Itoa(int(view.ID()))
	if taken, err := r.catalog.TakeLease(ctx, lease, r.leaseHolder, recreateLease); err != nil || !taken {
		return apperr.First(err, loss)
	}
	defer func() { _ = r.catalog.ReleaseLease(context.WithoutCancel(ctx), lease, r.leaseHolder) }() // or else it expires
	return view.Recreate(ctx, m.ShardMap)
}

// replaceView publishes the current map again, with view in place of the closed one that has its id.
func (r *Router) replaceView(view *store.View) {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	old := r.Map()
	if old.views[view.ID()] == nil {
		r.removedAt[view] = time.Now()
		return
	}
	m := *old
	m.views, m.superseded = maps.Clone(old.views), make(chan struct{})
	m.views[view.ID()] = view
	r.current.Store(&m)
	close(old.superseded)
}

// PrepareRefill returns a map whose rows for the view shard stay the same until its refill ends. It undoes a move to or
// from the view shard, because the rows that were copied may be incomplete. No other move gets past its first step meanwhile.
func (r *Router) PrepareRefill(ctx context.Context, view *store.View) (*Map, error) {
	m, err := r.Reload(ctx)
	if err != nil {
		return nil, err
	}
	if move := m.Move; move != nil && (move.From == view.ID() || move.To == view.ID()) {
		if m, err = r.Undo(ctx, move.Epoch); err != nil {
			return nil, err
		}
	}
	if err := view.Follow(ctx, m.ShardMap); err != nil && !errors.Is(err, store.ErrFenced) {
		return nil, err
	}
	return m, nil
}

// saveLastWatermarks covers the writes since the last check. If it fails, the next start advances the watermarks.
func (r *Router) saveLastWatermarks() {
	ctx, cancel := context.WithTimeout(context.Background(), lastWatermarkTimeout)
	defer cancel()
	var saving sync.WaitGroup
	for _, view := range r.Map().views {
		saving.Go(func() { _ = view.AdvanceWatermark(ctx, r.catalog) })
	}
	saving.Wait()
}
