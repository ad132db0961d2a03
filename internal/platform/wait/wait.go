// Package wait waits without outlasting a context.
package wait

import (
	"context"
	"time"
)

// Sleep returns nil once d has passed, or ctx's error if that ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
