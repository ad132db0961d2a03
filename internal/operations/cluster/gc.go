package cluster

import (
	"context"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/internal/platform/wait"
)

const maxSweepInterval = time.Minute

// keepSweeping looks after the bucket until ctx ends.
func (c *Cluster) keepSweeping(ctx context.Context) {
	wait.NowAndEvery(ctx, min(c.options.GracePeriod/4, maxSweepInterval), func() {
		err := c.sweep(ctx, c.options.GracePeriod)
		if err == nil && c.bucket.lacks(ctx, c.bucket.folder+markerFile) {
			err = c.bucket.putMarker(ctx) // or no node would ever be up on a bucket that was emptied
		}
		warnIfFailed(ctx, "tidy the bucket", err)
	})
}

// sweep deletes every prefix that is neither live nor within its grace period. It goes by what the bucket
// holds, and so also finds what a replaced writer has put into its prefix since the last sweep.
func (c *Cluster) sweep(ctx context.Context, grace time.Duration) error {
	// A prefix is in the log before anything is written to it, so the log that is read afterwards knows all of these.
	prefixes, err := c.bucket.list(ctx, shardsFolder)
	if err != nil {
		return err
	}
	s, err := c.log.reload(ctx)
	if err != nil {
		return err
	}
	for _, prefix := range prefixes {
		if s.table(prefix) != nil || s.inGrace(prefix, grace) {
			continue
		}
		removed, err := c.bucket.removePrefix(ctx, prefix)
		if err != nil {
			return err
		}
		if removed > 0 {
			slog.InfoContext(ctx, "deleted a retired prefix", "prefix", prefix, "objects", removed)
		}
	}
	return nil
}
