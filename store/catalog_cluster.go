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

// ClusterLog returns the entries after a position, in order.
func (c *Catalog) ClusterLog(ctx context.Context, after int64) ([]ClusterEntry, error) {
	return collect(ctx, c.read(), func(e *ClusterEntry) []any { return []any{&e.Seq, intoTime{&e.Written}, &e.Change} },
		"SELECT "+clusterLogTable.list()+" FROM cluster_log WHERE seq > ? ORDER BY seq", after)
}

// AppendClusterLog writes an entry unless its position is taken. Its writer has read the entry
// before it, so of two changes that were decided from the same state only one is kept.
func (c *Catalog) AppendClusterLog(ctx context.Context, e ClusterEntry) (kept bool, err error) {
	err = c.write().insert(ctx, clusterLogTable, []any{e.Seq, micros(e.Written), e.Change})
	if errors.Is(err, errDuplicate) {
		return false, nil
	}
	return err == nil, err
}
