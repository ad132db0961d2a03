package cluster

import (
	"context"
	"slices"
	"time"

	"github.com/fitledger/fitledger/analytics"
)

// syncTimeout is long because attaching a table opens each of its parts.
const syncTimeout = 5 * time.Minute

// syncResult describes a node's tables after they were synced with the commit log.
type syncResult struct {
	// present is the set of wanted tables that the node has.
	present map[analytics.NodeTable]bool
	// failed gives the error for each table that could not be added or removed.
	failed map[analytics.NodeTable]string
	// drained is set if the node is leaving and has no table left.
	drained bool
}

// syncNode adds and removes a node's tables until they match the commit log.
//
// It uses a single connection. Otherwise it could attach a writer to a node that has restarted in the
// meantime, and so has forgotten that the table was closed.
func (c *Cluster) syncNode(ctx context.Context, client *nodeClient, name string) (result syncResult, err error) {
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	err = client.OnOneConnection(ctx, func(conn *analytics.Node) (err error) {
		result, err = c.syncTables(ctx, conn, name)
		return err
	})
	return result, err
}

func (c *Cluster) syncTables(ctx context.Context, conn *analytics.Node, name string) (syncResult, error) {
	disk, err := c.identify(ctx, conn, name)
	if err != nil {
		return syncResult{}, err
	}
	// List the tables before reading the log. In the other order, a table that a newer master has just added would look obsolete.
	existing, err := conn.Tables(ctx)
	if err != nil {
		return syncResult{}, err
	}
	s, err := c.log.reload(ctx)
	if err != nil || s.node(name) == nil {
		return syncResult{}, err
	}
	n := *s.node(name)
	wanted := s.wantedOn(n, disk)
	result := syncResult{present: map[analytics.NodeTable]bool{}, failed: map[analytics.NodeTable]string{}, drained: n.leaving}
	for table := range existing {
		if table.Role == analytics.RoleClosed || slices.Contains(wanted, table) {
			continue
		}
		replaced := slices.ContainsFunc(wanted, func(w analytics.NodeTable) bool { return w.Name == table.Name })
		if table.Role == analytics.RoleReader && !replaced && !n.leaving && s.inGrace(table.Prefix, c.options.GracePeriod) {
			continue
		}
		// If this fails and a wanted table needs the same name, adding that table fails too, and is handled like any other failure.
		if err := conn.RemoveTable(ctx, table); analytics.IsServerError(err) {
			result.failed[table], result.drained = c.problemText(err), false
		} else if err != nil {
			return syncResult{}, err
		}
	}
	for _, table := range wanted {
		if !existing[table] {
			err := conn.AddTable(ctx, table, c.bucket.prefixURL(table.Prefix), s.table(table.Prefix).compression)
			if analytics.IsServerError(err) {
				result.failed[table] = c.problemText(err)
				continue
			} else if err != nil {
				return syncResult{}, err
			}
		}
		result.present[table], result.drained = true, false
	}
	return result, nil
}
