package shardrouter

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const (
	peerCheckInterval = time.Second
	// lastPeerCheckTimeout limits how long a database that hangs can delay a shutdown.
	lastPeerCheckTimeout = 3 * time.Second
	fileCheckInterval    = 6 * time.Hour
)

// members returns the shards and then the view shards.
func (m *Map) members() (members []store.MemberDB) {
	for _, shard := range m.AllShards() {
		members = append(members, shard)
	}
	for _, view := range m.AllViews() {
		members = append(members, view)
	}
	return members
}

// WatchPeers calls store.Catalog.CheckPeers periodically until ctx ends. Its failures are those that health checks report.
func (r *Router) WatchPeers(ctx context.Context) {
	wait.Every(ctx, peerCheckInterval, func() { _ = r.catalog.CheckPeers(ctx) })
}

// RecordLastWrites makes the databases record each other's final state, so that any earlier copy of one is recognised as
// old. Call it after the server's last write.
func (r *Router) RecordLastWrites(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastPeerCheckTimeout)
	defer cancel()
	if err := r.catalog.CheckPeers(ctx); err != nil {
		slog.WarnContext(ctx, "cannot record the last writes", "error", err)
	}
}

// WatchFiles looks for damage in every SQLite database, at once and then periodically, until ctx ends.
func (r *Router) WatchFiles(ctx context.Context) {
	wait.NowAndEvery(ctx, fileCheckInterval, func() {
		checks := []func(context.Context) error{r.catalog.CheckFile}
		for _, shard := range r.Map().AllShards() {
			checks = append(checks, shard.CheckFile)
		}
		for _, view := range r.Map().AllViews() {
			checks = append(checks, view.CheckFile)
		}
		for _, check := range checks {
			if err := check(ctx); err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "cannot finish the check of a database file", "error", err)
			}
		}
	})
}

// WithLoss opens the databases without refusing any that is too old, and calls work with what they have lost. No server may
// be running.
func WithLoss(ctx context.Context, catalog *store.Catalog, shards, views []Database, work func(*store.Loss) error) (err error) {
	r := newRouter(catalog, shards, views)
	defer func() { err = errors.Join(err, r.closeDatabases()) }()
	m, err := r.Reload(ctx)
	if err != nil {
		return err
	}
	loss, err := catalog.FindLoss(ctx, m.members())
	if err != nil {
		return err
	}
	return work(loss)
}
