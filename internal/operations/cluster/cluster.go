// Package cluster runs analytics on unmodified ClickHouse nodes that share one S3 bucket.
//
// A commit log in the catalog records which prefix of the bucket stores each analytics shard, and which node may write
// it. Every server reads the log and calls the nodes directly. One server at a time is the master. It probes the nodes,
// appends its decisions to the log, and makes each node's tables match the log. A master that has lost its lease does no
// harm, because the log refuses a change that was decided from an old state.
//
// ClickHouse does not stop two nodes from writing the same prefix, so this package enforces three rules:
//   - An insert succeeds only if the log still names the same writer afterwards.
//   - A prefix moves to another node only after the master has seen the old writer close it.
//   - If the master cannot see that, the new writer gets a new prefix, which is refilled from the SQL shards.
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

// MasterLease is the name of the lease that a server takes before it calls [Cluster.RunMaster].
const MasterLease = "cluster"

// InsertInterval is the time to leave between small inserts. Each insert creates about a dozen objects in the bucket,
// and every node then reads them.
const InsertInterval = 2 * time.Second

// followInterval is how often a server reloads the log, to see the nodes that other servers have added or removed.
const followInterval = time.Second

// Catalog is what the cluster uses of store.Catalog.
type Catalog interface {
	logStore
	Deployment() string
	LeaseHolder(ctx context.Context, name string) (string, error)
	CampaignIDs(ctx context.Context) ([]fitness.CampaignID, error)
}

// Cluster is one server's client of the analytics cluster. It has the same operations as analytics.DB, and
// is safe for concurrent use.
type Cluster struct {
	options Options
	catalog Catalog
	log     *commitLog
	bucket  *bucket
	clients *clientCache
}

// Open returns a client of the cluster. It fails if a later release has written to the commit log. It succeeds if the
// log cannot be read for another reason, because that delays only reports.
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

// Follow reloads the commit log periodically, and closes the clients of removed nodes, until ctx ends. Every server runs it.
func (c *Cluster) Follow(ctx context.Context) {
	wait.Every(ctx, followInterval, func() {
		// If the reload fails, the server keeps using the nodes that it already knows.
		if s, err := c.log.reload(ctx); err == nil {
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

// rootCause returns the error underneath the message that is meant for API clients.
func rootCause(err error) error {
	if known, ok := errors.AsType[*apperr.Error](err); ok && known.Cause != nil {
		return known.Cause
	}
	return err
}
