// Package pause waits without outlasting a context.
package pause

import (
	"context"
	"time"
)

// For returns nil once d has passed, or ctx's error if that ends first.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
