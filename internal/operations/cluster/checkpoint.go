package cluster

import (
	"context"
	"maps"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	// checkpointAfter is how many entries may follow a checkpoint before the master writes the next.
	checkpointAfter    = 1000
	checkpointInterval = time.Minute
)

// maintainLog periodically compacts the commit log, until ctx ends.
func (c *Cluster) maintainLog(ctx context.Context) {
	wait.NowAndEvery(ctx, checkpointInterval, func() {
		warnIfFailed(ctx, "compact its log", c.log.compact(ctx, checkpointAfter, c.options.GracePeriod))
	})
}

// compact appends a checkpoint if at least limit entries follow the last one, and deletes every entry before the newest
// checkpoint. The checkpoint leaves out the retired prefixes whose grace period is over.
func (l *commitLog) compact(ctx context.Context, limit int64, grace time.Duration) error {
	_, s, err := l.commit(ctx, func(s *state) (*change, error) {
		if s.seq-s.checkpointSeq < limit {
			return nil, nil
		}
		s = s.clone()
		maps.DeleteFunc(s.retired, func(prefix string, _ time.Time) bool { return !s.inGrace(prefix, grace) })
		return &change{Kind: checkpoint, Schema: s.schema, State: s.stored()}, nil
	})
	if err != nil || s.checkpointSeq == 0 {
		return err
	}
	return l.catalog.TruncateClusterLog(ctx, s.checkpointSeq)
}

// storedState is the state in a checkpoint. Its JSON is a stored format, with times in microseconds since 1970.
type storedState struct {
	Nodes     []storedNode     `json:"nodes,omitempty"`
	Pins      map[int]string   `json:"pins,omitempty"`
	Current   []storedTable    `json:"current,omitempty"`
	Next      []storedTable    `json:"next,omitempty"`
	Jobs      []storedJob      `json:"jobs,omitempty"`
	Retired   map[string]int64 `json:"retired,omitempty"`
	Takeovers int64            `json:"takeovers,omitempty"`
}

type storedNode struct {
	Name    string `json:"name"`
	DSN     string `json:"dsn"`
	Group   string `json:"group"`
	Leaving bool   `json:"leaving,omitempty"`
}

type storedTable struct {
	Job             int64              `json:"job"`
	Shard           int                `json:"shard"`
	Shards          int                `json:"shards"`
	Compression     string             `json:"compression"`
	Prefix          string             `json:"prefix"`
	Writer          string             `json:"writer,omitempty"`
	Disk            string             `json:"disk,omitempty"`
	Epoch           int64              `json:"epoch,omitempty"`
	Releasing       bool               `json:"releasing,omitempty"`
	RefilledThrough fitness.CampaignID `json:"refilled_through,omitempty"`
	Complete        bool               `json:"complete,omitempty"`
}

type storedJob struct {
	ID          int64  `json:"id"`
	Shards      int    `json:"shards"`
	Compression string `json:"compression"`
	Creator     string `json:"creator,omitempty"`
	Created     int64  `json:"created"`
	Ended       int64  `json:"ended,omitempty"`
	Problem     string `json:"problem,omitempty"`
}

func (s *state) stored() *storedState {
	stored := &storedState{
		Pins: s.pins, Current: lists.Map(s.current, shardTable.stored), Next: lists.Map(s.next, shardTable.stored),
		Jobs: lists.Map(s.jobs, schemaJob.stored), Retired: map[string]int64{}, Takeovers: s.takeovers,
	}
	for _, n := range s.nodes {
		stored.Nodes = append(stored.Nodes, storedNode{Name: n.name, DSN: n.dsn, Group: n.group, Leaving: n.leaving})
	}
	for prefix, since := range s.retired {
		stored.Retired[prefix] = since.UnixMicro()
	}
	return stored
}

// restore replaces the state with that of the checkpoint at the state's position.
func (s *state) restore(c change) error {
	if c.Schema > analytics.SchemaVersion || c.State == nil {
		return errNewerRelease()
	}
	restored := emptyState()
	restored.seq, restored.written, restored.checkpointSeq = s.seq, s.written, s.seq
	restored.schema, restored.takeovers = c.Schema, c.State.Takeovers
	maps.Copy(restored.pins, c.State.Pins)
	for _, n := range c.State.Nodes {
		restored.nodes = append(restored.nodes, node{name: n.Name, dsn: n.DSN, group: n.Group, leaving: n.Leaving})
	}
	for _, t := range c.State.Current {
		restored.current = append(restored.current, t.restored())
	}
	for _, t := range c.State.Next {
		restored.next = append(restored.next, t.restored())
	}
	for _, job := range c.State.Jobs {
		restored.jobs = append(restored.jobs, job.restored())
	}
	for prefix, since := range c.State.Retired {
		restored.retired[prefix] = time.UnixMicro(since).UTC()
	}
	*s = *restored
	return nil
}

func (t shardTable) stored() storedTable {
	return storedTable{
		Job: t.job, Shard: t.shard, Shards: t.shards, Compression: t.compression, Prefix: t.prefix,
		Writer: t.writer, Disk: t.disk, Epoch: t.epoch, Releasing: t.releasing, RefilledThrough: t.refilledThrough, Complete: t.complete,
	}
}

func (t storedTable) restored() shardTable {
	return shardTable{
		job: t.Job, shard: t.Shard, shards: t.Shards, compression: t.Compression, prefix: t.Prefix,
		writer: t.Writer, disk: t.Disk, epoch: t.Epoch, releasing: t.Releasing, refilledThrough: t.RefilledThrough, complete: t.Complete,
	}
}

func (j schemaJob) stored() storedJob {
	job := storedJob{ID: j.id, Shards: j.shards, Compression: j.compression, Creator: j.creator, Created: j.created.UnixMicro(), Problem: j.problem}
	if !j.ended.IsZero() {
		job.Ended = j.ended.UnixMicro()
	}
	return job
}

func (j storedJob) restored() schemaJob {
	job := schemaJob{id: j.ID, shards: j.Shards, compression: j.Compression, creator: j.Creator, created: time.UnixMicro(j.Created).UTC(), problem: j.Problem}
	if j.Ended != 0 {
		job.ended = time.UnixMicro(j.Ended).UTC()
	}
	return job
}
