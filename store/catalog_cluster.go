package store

import (
	"context"
	"errors"
	"time"
)

// ClusterEntry is one change in the analytics cluster's commit log.
type ClusterEntry struct {
	Seq     int64
	Written time.Time
	Change  []byte
}

var clusterLogTable = newTable("cluster_log", 1, "seq, written_at, entry")

// ClusterLog returns the entries whose sequence number is above after, in order.
func (c *Catalog) ClusterLog(ctx context.Context, after int64) ([]ClusterEntry, error) {
	return queryAll(ctx, c.read(), func(e *ClusterEntry) []any { return []any{&e.Seq, timeScanner{&e.Written}, &e.Change} },
		"SELECT "+clusterLogTable.columnList()+" FROM cluster_log WHERE seq > ? ORDER BY seq", after)
}

// AppendClusterLog writes an entry, and reports false if its sequence number has been used, even by an entry that is now
// deleted. A writer reads the previous entry first, so when two writers decide from the same state, only one succeeds.
func (c *Catalog) AppendClusterLog(ctx context.Context, e ClusterEntry) (kept bool, err error) {
	err = c.transact(ctx, func(ctx context.Context, tx session) error {
		if err := tx.insert(ctx, clusterLogTable, []any{e.Seq, toMicros(e.Written), e.Change}); err != nil {
			return err
		}
		// Truncation frees a number only once a later entry is committed. So a check after the insert cannot miss that entry.
		var last int64
		if _, err := tx.queryRow(ctx, []any{&last}, "SELECT MAX(seq) FROM cluster_log"); err != nil || last == e.Seq {
			return err
		}
		return errDuplicate
	})
	if errors.Is(err, errDuplicate) {
		return false, nil
	}
	return err == nil, err
}

// TruncateClusterLog deletes the entries before the one whose sequence number is first. That entry must exist.
func (c *Catalog) TruncateClusterLog(ctx context.Context, first int64) error {
	return c.write().run(ctx, "DELETE FROM cluster_log WHERE seq < ?", first)
}
