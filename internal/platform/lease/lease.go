// Package lease lets one server at a time do a piece of background work.
package lease

import (
	"context"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/store"
)

const releaseTimeout = 2 * time.Second

// Holder is one server, as the catalog's leases know it.
type Holder struct {
	Catalog *store.Catalog
	// Name stays the same across restarts, so that a server that was killed need not wait for its own leases.
	Name string
	// Duration is how long a lease outlives a holder that has gone silent.
	Duration time.Duration
}

// Run does work whenever this server has the lease, until ctx ends. The work's
// context ends when another server is seen to have taken over. A holder that
// was paused learns that late, so the work must do no harm if it runs twice.
func (h Holder) Run(ctx context.Context, name string, work func(context.Context)) {
	var stop func()
	defer func() {
		if stop != nil {
			stop()
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
		defer cancel()
		_ = h.Catalog.ReleaseLease(ctx, name, h.Name) // it expires by itself otherwise
	}()
	const renewalsPerLease = 3
	renew := time.NewTicker(h.Duration / renewalsPerLease)
	defer renew.Stop()
	for {
		held, err := h.Catalog.TakeLease(ctx, name, h.Name, h.Duration)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil: // nobody else can take it either, so the work goes on
			slog.WarnContext(ctx, "cannot renew a lease", "lease", name, "error", err)
		case held && stop == nil:
			stop = start(ctx, work)
		case !held && stop != nil:
			slog.InfoContext(ctx, "another server took a lease", "lease", name)
			stop()
			stop = nil
		}
		select {
		case <-renew.C:
		case <-ctx.Done():
			return
		}
	}
}

// start runs work in the background. The function that it returns ends the work and waits for it.
func start(ctx context.Context, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()
	return func() {
		cancel()
		<-done
	}
}
