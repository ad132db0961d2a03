// Package shardrouter knows which shard holds a scorecard, a campaign's view
// and a student's view, and keeps those databases open.
package shardrouter

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const (
	// RefreshInterval is how stale a server's map may be when nothing refuses it.
	RefreshInterval = 2 * time.Second
	// moveWait bounds how long a call waits for a bucket that has no owner while it moves.
	moveWait = 20 * time.Second
	// closeDelay lets the calls that hold an older map finish with a shard that has left.
	closeDelay = time.Minute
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
	// leaving has, under reloading, the time at which each database that is still open left the map.
	leaving map[store.MemberDB]time.Time
	mending sync.Mutex
}

// Open loads the shard map. On a deployment's first start it makes one, dealing
// the buckets evenly to the configured shards and views. It fails on a database
// that is not the one that the map expects, but not on one that is down.
func Open(ctx context.Context, catalog *store.Catalog, shards, views []Database) (*Router, error) {
	r := &Router{catalog: catalog, shards: shards, views: views, leaving: map[store.MemberDB]time.Time{}}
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
	m := &Map{ShardMap: stored, superseded: make(chan struct{}), loaded: time.Now()}
	if err := r.openMembers(m, old); err != nil {
		r.closeLater(m, old)
		return old, err
	}
	r.closeLater(old, m)
	r.current.Store(m)
	if old.superseded != nil {
		close(old.superseded)
	}
	return m, nil
}

// closeLater notes the databases of one map that another does not have.
func (r *Router) closeLater(of, except *Map) {
	kept := except.databases()
	for id, db := range of.databases() {
		if kept[id] == nil {
			r.leaving[db] = time.Now()
		}
	}
}

// closeLeft closes the databases that left the map at least that long ago.
func (r *Router) closeLeft(ago time.Duration) {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	for db, left := range r.leaving {
		if time.Since(left) >= ago {
			_ = db.Close() // nothing on it is needed any more
			delete(r.leaving, db)
		}
	}
}

// Run keeps the map fresh until ctx ends.
func (r *Router) Run(ctx context.Context) {
	wait.Every(ctx, RefreshInterval, func() {
		if _, err := r.Reload(ctx); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot reload the shard map", "error", err)
		}
		r.closeLeft(closeDelay)
	})
}

// Route calls work with the map, and again with a fresh one for as long as a shard answers store.ErrNotOwner.
func (r *Router) Route(ctx context.Context, work func(*Map) error) error {
	err := work(r.Map())
	if !errors.Is(err, store.ErrNotOwner) {
		return err
	}
	delays := wait.Backoff(5*time.Millisecond, 50*time.Millisecond)
	refused := time.Now()
	_, err = backoff.Retry(ctx, func() (struct{}, error) {
		if time.Since(refused) > mendAfter {
			r.mend(ctx)
		}
		m, err := r.Reload(ctx)
		if err == nil {
			err = work(m)
		}
		if err != nil && !errors.Is(err, store.ErrNotOwner) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(delays), backoff.WithMaxElapsedTime(moveWait))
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
	r.closeLeft(0)
	var errs []error
	for _, db := range r.Map().databases() {
		errs = append(errs, db.Close())
	}
	return errors.Join(errs...)
}
