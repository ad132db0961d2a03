package cluster

import (
	"context"
	"fmt"

	"github.com/fitledger/fitledger/analytics"
)

// Snapshots lists the snapshots in the bucket.
func (c *Cluster) Snapshots(ctx context.Context) ([]analytics.SnapshotID, error) {
	files, err := c.bucket.list(ctx, snapshotsFolder)
	var ids []analytics.SnapshotID
	for _, file := range files {
		var id analytics.SnapshotID
		if _, err := fmt.Sscanf(file, snapshotFile, &id.Campaign, &id.Serial); err == nil {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// DropSnapshot deletes a snapshot's file, if the file exists.
func (c *Cluster) DropSnapshot(ctx context.Context, id analytics.SnapshotID) error {
	return c.bucket.remove(ctx, c.bucket.snapshotKey(id))
}

// BuildSnapshot makes the campaign's writer store a snapshot in the bucket. It fails while the shard is being refilled.
func (c *Cluster) BuildSnapshot(ctx context.Context, id analytics.SnapshotID) (built analytics.Snapshot, err error) {
	err = c.onCampaignWriter(ctx, id.Campaign, func(db *analytics.DB) (err error) {
		built, err = db.BuildSnapshot(ctx, id)
		return err
	})
	return built, err
}
