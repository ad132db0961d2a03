// Package cluster runs analytics on stock ClickHouse nodes that share one bucket.
//
// A commit log in the catalog says which prefix of the bucket holds each analytics shard, and which
// node may write it. Every server reads the log and talks straight to the nodes. One server at a time
// is the master: it watches the nodes, appends what it decides to the log, and brings the nodes in line.
// A master that has lost its lease does no harm, since the log refuses what was decided from an old state.
//
// ClickHouse does not fence writers, so three rules stand in for that:
//   - A write counts only if the log still names its writer afterwards.
//   - A prefix passes to another node only after the old writer has been seen to close it.
//   - If that cannot be seen, the new writer gets a new prefix, which is filled from the SQL shards.
package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// MasterLease is the lease under which to call [Cluster.RunMaster].
const MasterLease = "cluster"

// InsertInterval is how far apart small inserts should be. Each is a dozen objects in the bucket, which every node then reads.
const InsertInterval = 2 * time.Second

// followInterval is how soon a server learns of a node that another has added or removed.
const followInterval = time.Second

// Catalog is what the cluster uses of store.Catalog.
type Catalog interface {
	logStore
	Deployment() string
	LeaseHolder(ctx context.Context, name string) (string, error)
	CampaignIDs(ctx context.Context) ([]fitness.CampaignID, error)
}

// Cluster is one server's part in the cluster. It has the calls of analytics.DB, and is safe for concurrent use.
type Cluster struct {
	options Options
	catalog Catalog
	log     *commitLog
	bucket  *bucket
	clients *clientCache
}

// Open refuses a commit log that a later release has written. Any other trouble delays only reports.
func Open(ctx context.Context, catalog Catalog, options Options) (*Cluster, error) {
	bucket, err := openBucket(options.Storage, catalog.Deployment())
	if err != nil {
		return nil, err
	}
	clients := &clientCache{bucket: bucket.forNodes(), byDSN: map[string]*nodeClient{}}
	c := &Cluster{options: options, catalog: catalog, log: newCommitLog(catalog), bucket: bucket, clients: clients}
	if _, err := c.log.reload(ctx); apperr.ReasonOf(err) == analytics.ReasonNewerSchema {
		return nil, err
	}
	return c, nil
}

// Follow keeps up with the commit log until ctx ends. Every server runs it.
func (c *Cluster) Follow(ctx context.Context) {
	wait.Every(ctx, followInterval, func() {
		if s, err := c.log.reload(ctx); err == nil { // the nodes that were known serve on otherwise
			_ = c.clients.closeExcept(s.nodes)
		}
	})
}

// Close releases the connections.
func (c *Cluster) Close() error {
	c.bucket.close()
	return c.clients.closeExcept(nil)
}

func unavailable(cause error, format string, args ...any) error {
	err := apperr.Errorf(apperr.Unavailable, apperr.ReasonDatabaseDown, format, args...)
	err.Cause = cause
	return err
}

// rootCause drops the wording that is meant for clients.
func rootCause(err error) error {
	if known, ok := errors.AsType[*apperr.Error](err); ok && known.Cause != nil {
		return known.Cause
	}
	return err
}
