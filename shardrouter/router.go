// Package shardrouter finds the shard that owns a scorecard, a campaign's view or a student's view, and keeps those
// databases open.
package shardrouter

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/singleflight"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const (
	// RefreshInterval is how often a server reloads the map. It also reloads whenever a shard returns
	// store.ErrNotOwner.
	RefreshInterval = 2 * time.Second
	// moveTimeout is the longest that a call waits for rows that are moving.
	moveTimeout = 20 * time.Second
	// closeDelay is how long a removed shard stays open, so that calls using an older map can finish.
	closeDelay = time.Minute
)

// Database is a shard's name and DSN from the configuration.
type Database struct {
	Name string
	DSN  string
	// Implied marks a default that the operator did not configure. Open does not require such a shard to be in the map.
	Implied bool
}

// Router routes calls with the newest Map that this server has loaded.
type Router struct {
	catalog       *store.Catalog
	shards, views []Database
	// peer is the catalog that shards are compared with. It is nil while a loss is being accepted.
	peer *store.Catalog
	// leaseHolder is a random name for this router.
	leaseHolder string

	reloading sync.Mutex
	current   atomic.Pointer[Map]
	// removedAt records when each database was removed from the map, until the database is closed. reloading guards it.
	removedAt  map[store.MemberDB]time.Time
	recovering sync.Mutex
	mending    singleflight.Group
}

// Open loads the shard map. On a deployment's first start it creates the map, dividing the buckets evenly among the
// configured shards and views. It fails if a database has the wrong identity, or the catalog is older than its
// peers. After the first start, it tolerates a database that is down.
func Open(ctx context.Context, catalog *store.Catalog, shards, views []Database) (*Router, error) {
	r := newRouter(catalog, shards, views)
	r.peer = catalog
	catalog.SetPeers(func() []store.MemberDB { return r.Map().members() })
	err := r.start(ctx)
	if err == nil {
		err = catalog.CheckPeers(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, r.closeDatabases())
	}
	return r, nil
}

func newRouter(catalog *store.Catalog, shards, views []Database) *Router {
	r := &Router{catalog: catalog, shards: shards, views: views, leaseHolder: rand.Text(), removedAt: map[store.MemberDB]time.Time{}}
	r.current.Store(&Map{ShardMap: &store.ShardMap{}})
	return r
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
	m := &Map{ShardMap: stored, superseded: make(chan struct{}), loadedAt: time.Now()}
	if err := r.openMembers(m, old); err != nil {
		r.markRemoved(m, old)
		return old, err
	}
	r.markRemoved(old, m)
	r.current.Store(m)
	if old.superseded != nil {
		close(old.superseded)
	}
	return m, nil
}

// markRemoved schedules the closing of the databases that are in from but not in to.
func (r *Router) markRemoved(from, to *Map) {
	kept := to.databases()
	for id, db := range from.databases() {
		if kept[id] == nil {
			r.removedAt[db] = time.Now()
		}
	}
}

// closeRemoved closes the databases that were removed from the map at least minAge ago.
func (r *Router) closeRemoved(minAge time.Duration) {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	for db, removed := range r.removedAt {
		if time.Since(removed) >= minAge {
			_ = db.Close() // the database is unused, so an error does not matter
			delete(r.removedAt, db)
		}
	}
}

// Run reloads the map periodically until ctx ends.
func (r *Router) Run(ctx context.Context) {
	wait.Every(ctx, RefreshInterval, func() {
		if _, err := r.Reload(ctx); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot reload the shard map", "error", err)
		}
		r.closeRemoved(closeDelay)
	})
}

// Route calls work with the current map. While work returns store.ErrNotOwner, Route reloads the map and calls it
// again, for up to moveTimeout.
func (r *Router) Route(ctx context.Context, work func(*Map) error) error {
	err := work(r.Map())
	if !errors.Is(err, store.ErrNotOwner) {
		return err
	}
	delays := wait.Backoff(5*time.Millisecond, 50*time.Millisecond)
	firstRefusal := time.Now()
	_, err = backoff.Retry(ctx, func() (struct{}, error) {
		if time.Since(firstRefusal) > recoverAfter {
			r.recoverMove(ctx)
		}
		m, err := r.Reload(ctx)
		if err == nil {
			err = work(m)
		}
		if err != nil && !errors.Is(err, store.ErrNotOwner) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(delays), backoff.WithMaxElapsedTime(moveTimeout))
	return err
}

// PutInView stores scorecards in one of the two views, each on the view shard that owns it.
func (r *Router) PutInView(ctx context.Context, d store.Destination, cards []fitness.Scorecard) error {
	return r.Route(ctx, func(m *Map) error {
		cardsByView := map[*store.View][]*fitness.Scorecard{}
		for i := range cards {
			view := m.View(d, cards[i].ID)
			cardsByView[view] = append(cardsByView[view], &cards[i])
		}
		for view, viewCards := range cardsByView {
			if err := view.Put(ctx, d, viewCards); err != nil {
				return err
			}
		}
		return nil
	})
}

// Close closes every shard and view.
func (r *Router) Close() error {
	r.saveLastWatermarks()
	return r.closeDatabases()
}

func (r *Router) closeDatabases() error {
	r.closeRemoved(0)
	var errs []error
	for _, db := range r.Map().databases() {
		errs = append(errs, db.Close())
	}
	return errors.Join(errs...)
}
