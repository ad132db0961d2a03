// Package shardrouter knows which shard holds a scorecard, a campaign's view
// and a student's view, and keeps those databases open.
package shardrouter

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

const (
	// refreshInterval is how stale a server's map may be when nothing refuses it.
	refreshInterval = 2 * time.Second
	// moveWait bounds how long a call waits for a bucket that has no owner while it moves.
	moveWait = 20 * time.Second
)

// Database is a shard as the configuration names it.
type Database struct {
	Name string
	DSN  string
	// Implied is set for a default, which the deployment need not have.
	Implied bool
}

// Router holds the newest Map that this server has seen.
type Router struct {
	catalog       *store.Catalog
	shards, views []Database

	reloading sync.Mutex
	current   atomic.Pointer[Map]
}

// Open loads the shard map. On a deployment's first start it makes one, dealing
// the buckets evenly to the configured shards and views. It fails on a database
// that is not the one that the map expects, but not on one that is down.
func Open(ctx context.Context, catalog *store.Catalog, shards, views []Database) (*Router, error) {
	r := &Router{catalog: catalog, shards: shards, views: views}
	r.current.Store(&Map{ShardMap: &store.ShardMap{}})
	if err := r.start(ctx); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// Map returns the newest map that this server has seen.
func (r *Router) Map() *Map { return r.current.Load() }

// Reload fetches the map from the catalog, and opens any shard that is new.
func (r *Router) Reload(ctx context.Context) (*Map, error) {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	old := r.Map()
	stored, err := r.catalog.ShardMap(ctx, old.Version)
	if err != nil || stored == nil {
		return old, err
	}
	m := &Map{ShardMap: stored, superseded: make(chan struct{})}
	if m.shards, err = openTier(r.catalog, &stored.Shards, r.shards, old.shards, false, store.OpenShard); err != nil {
		return old, fmt.Errorf("shards: %w", err)
	}
	// A view can be refilled from the shards, so an empty database may take a lost one's place.
	if m.views, err = openTier(r.catalog, &stored.Views, r.views, old.views, true, store.OpenView); err != nil {
		return old, fmt.Errorf("views: %w", err)
	}
	r.current.Store(m)
	if old.superseded != nil {
		close(old.superseded)
	}
	return m, nil
}

// Run keeps the map fresh until ctx ends.
func (r *Router) Run(ctx context.Context) {
	refresh := time.NewTicker(refreshInterval)
	defer refresh.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-refresh.C:
			if _, err := r.Reload(ctx); err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "cannot reload the shard map", "error", err)
			}
		}
	}
}

// Route calls work with the map, and again with a fresh one for as long as a shard answers store.ErrNotOwner.
func (r *Router) Route(ctx context.Context, work func(*Map) error) error {
	err := work(r.Map())
	if !errors.Is(err, store.ErrNotOwner) {
		return err
	}
	pause := &backoff.ExponentialBackOff{
		InitialInterval: 5 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 1.5, MaxInterval: 100 * time.Millisecond,
	}
	_, err = backoff.Retry(ctx, func() (struct{}, error) {
		m, err := r.Reload(ctx)
		if err == nil {
			err = work(m)
		}
		if err != nil && !errors.Is(err, store.ErrNotOwner) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pause), backoff.WithMaxElapsedTime(moveWait))
	return err
}

// PutInView stores scorecards in one of the two views, each on the view shard that owns it.
func (r *Router) PutInView(ctx context.Context, d store.Destination, cards []fitness.Scorecard) error {
	return r.Route(ctx, func(m *Map) error {
		parts := map[*store.View][]*fitness.Scorecard{}
		for i := range cards {
			view := m.View(d, cards[i].ID)
			parts[view] = append(parts[view], &cards[i])
		}
		for view, part := range parts {
			if err := view.Put(ctx, d, part); err != nil {
				return err
			}
		}
		return nil
	})
}

// Close closes every shard and view.
func (r *Router) Close() error {
	var errs []error
	for _, db := range r.Map().databases() {
		errs = append(errs, db.Close())
	}
	return errors.Join(errs...)
}
