package store

import (
	"context"
	"errors"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/clock"
)

// TakeLease acquires or renews a lease, and reports whether holder has it.
//
// Each server judges expiry by its own clock, so a lease only avoids duplicate work. Work done under a lease must be
// safe to do twice, or late. A lease that was taken while a clock was fast counts as expired.
func (c *Catalog) TakeLease(ctx context.Context, name, holder string, duration time.Duration) (bool, error) {
	now := time.Now()
	latest := now.Add(clock.LongestLease(duration))
	var current string
	var expires time.Time
	found, err := c.read().queryRow(ctx, []any{&current, timeScanner{&expires}}, "SELECT holder, expires_at FROM leases WHERE name = ?", name)
	if err != nil || (found && current != holder && expires.After(now) && !expires.After(latest)) {
		return false, err
	}
	var taken int64
	if found {
		taken, err = c.write().exec(ctx, "UPDATE leases SET holder = ?, expires_at = ? WHERE name = ? AND (holder = ? OR expires_at = ?)",
			holder, toMicros(now.Add(duration)), name, holder, toMicros(expires))
	} else {
		taken, err = c.write().exec(ctx, "INSERT INTO leases (name, holder, expires_at) VALUES (?, ?, ?)", name, holder, toMicros(now.Add(duration)))
	}
	if errors.Is(err, errDuplicate) {
		return false, nil
	}
	return taken == 1, err
}

// LeaseHolder returns the holder of a lease, or "" if the lease is free or has expired.
func (c *Catalog) LeaseHolder(ctx context.Context, name string) (holder string, err error) {
	_, err = c.read().queryRow(ctx, []any{&holder}, "SELECT holder FROM leases WHERE name = ? AND expires_at > ?", name, toMicros(time.Now()))
	return holder, err
}

// ReleaseLease gives up a lease, if holder still has it.
func (c *Catalog) ReleaseLease(ctx context.Context, name, holder string) error {
	return c.write().run(ctx, "DELETE FROM leases WHERE name = ? AND holder = ?", name, holder)
}

// CheckStopped returns an error if a lease shows that a server is running. It ignores the leases of the holder stopped, and
// those that were taken while a clock was fast. leaseDuration is what the servers use.
func (c *Catalog) CheckStopped(ctx context.Context, stopped string, leaseDuration time.Duration) error {
	now := time.Now()
	return c.checkNoLease(ctx, where("expires_at > ? AND expires_at <= ? AND holder <> ?",
		toMicros(now), toMicros(now.Add(clock.LongestLease(leaseDuration))), stopped))
}

func (d *database) checkNoLease(ctx context.Context, live *conditions) error {
	var holder string
	running, err := d.read().queryRow(ctx, []any{&holder}, "SELECT holder FROM leases"+live.String()+" LIMIT 1", live.args...)
	if err != nil || !running {
		return err
	}
	return apperr.Errorf(apperr.Precondition, "SERVER_RUNNING",
		"server %s is using the catalog; stop every server, and let the leases of any that was killed run out", holder)
}

// DropLeases ends every lease, including job leases. Call it on a restored catalog, because the servers that held them
// are gone.
func (c *Catalog) DropLeases(ctx context.Context) error {
	if err := c.write().run(ctx, "DELETE FROM leases"); err != nil {
		return err
	}
	return c.write().run(ctx, "UPDATE jobs SET due_at = 0 WHERE state = ?", JobRunning)
}
