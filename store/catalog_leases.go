package store

import (
	"context"
	"errors"
	"time"
)

// TakeLease takes or renews a lease, and reports whether holder has it now.
//
// Expiry goes by the servers' own clocks. A lease only spares repeated work:
// nothing that is done under one may do harm if it is done twice, or late.
func (c *Catalog) TakeLease(ctx context.Context, name, holder string, duration time.Duration) (bool, error) {
	now := time.Now()
	var current string
	var expires time.Time
	found, err := c.read().row(ctx, []any{&current, intoTime{&expires}}, "SELECT holder, expires_at FROM leases WHERE name = ?", name)
	if err != nil || (found && current != holder && expires.After(now)) {
		return false, err
	}
	var taken int64
	if found {
		taken, err = c.write().exec(ctx, "UPDATE leases SET holder = ?, expires_at = ? WHERE name = ? AND (holder = ? OR expires_at <= ?)",
			holder, micros(now.Add(duration)), name, holder, micros(now))
	} else {
		taken, err = c.write().exec(ctx, "INSERT INTO leases (name, holder, expires_at) VALUES (?, ?, ?)", name, holder, micros(now.Add(duration)))
	}
	if errors.Is(err, errDuplicate) {
		return false, nil
	}
	return taken == 1, err
}

// LeaseHolder returns who has a lease, or "" if nobody has.
func (c *Catalog) LeaseHolder(ctx context.Context, name string) (holder string, err error) {
	_, err = c.read().row(ctx, []any{&holder}, "SELECT holder FROM leases WHERE name = ? AND expires_at > ?", name, micros(time.Now()))
	return holder, err
}

// ReleaseLease gives up a lease, if holder still has it.
func (c *Catalog) ReleaseLease(ctx context.Context, name, holder string) error {
	return c.write().run(ctx, "DELETE FROM leases WHERE name = ? AND holder = ?", name, holder)
}
