// Package lease lets one server at a time do a piece of background work.
package lease

import (
	"context"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	releaseTimeout   = 2 * time.Second
	renewalsPerLease = 3
)

// Store is the database that keeps the leases.
type Store interface {
	// TakeLease takes or renews a lease, and reports false if another holder has it.
	TakeLease(ctx context.Context, name, holder string, duration time.Duration) (bool, error)
	ReleaseLease(ctx context.Context, name, holder string) error
}

// Holder takes leases for one server.
type Holder struct {
	Catalog Store
	// Name stays the same across restarts, so that a restarted server need not wait for its own leases to expire.
	Name string
	// Duration is how long a lease lasts without being renewed.
	Duration time.Duration
}

// Run calls work whenever this server has the lease, until ctx ends. It cancels the work's context when it finds that
// another server has taken the lease. A paused server finds that out late, so work must be safe to run on two servers
// at once.
func (h Holder) Run(ctx context.Context, name string, work func(context.Context)) {
	var stop func()
	wait.NowAndEvery(ctx, h.Duration/renewalsPerLease, func() {
		acquired, err := h.Catalog.TakeLease(ctx, name, h.Name, h.Duration)
		switch {
		case ctx.Err() != nil:
		case err != nil: // no other server can take the lease either, so the work continues
			slog.WarnContext(ctx, "cannot renew a lease", "lease", name, "error", err)
		case acquired && stop == nil:
			stop = start(ctx, work)
		case !acquired && stop != nil:
			slog.InfoContext(ctx, "another server took a lease", "lease", name)
			stop()
			stop = nil
		}
	})
	if stop != nil {
		stop()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()
	_ = h.Catalog.ReleaseLease(ctx, name, h.Name) // if this fails, the lease expires by itself
}

// start runs work in the background. The function that it returns cancels the work and waits for it.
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
