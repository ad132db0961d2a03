package cluster

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
)

// state is the result of applying the commit log's entries in order. A state is never modified after commitLog returns it.
type state struct {
	// seq and written are the position and the time of the last entry.
	seq     int64
	written time.Time
	// checkpointSeq is the position of the last checkpoint, or 0.
	checkpointSeq int64
	// schema is the highest schema version of any schema job.
	schema int
	nodes  []node
	// pins maps a shard to the node that an operator has chosen as its writer.
	pins map[int]string
	// current are the tables in use, and next are the tables of the unfinished schema job. Either may be empty.
	current, next []shardTable
	// jobs are the latest schema jobs, oldest first.
	jobs []schemaJob
	// retired records when each former prefix went out of use.
	retired   map[string]time.Time
	takeovers int64
}

type node struct {
	name, dsn, group string
	leaving          bool
}

func (n node) address() string {
	address, _ := url.Parse(n.dsn) // AddNode has checked the DSN
	return address.Host
}

// A shardTable is the scorecards table of one analytics shard. It is stored under one prefix of the bucket.
type shardTable struct {
	// job is the id of the schema job that created the table.
	job           int64
	shard, shards int
	compression   string
	prefix        string

	// writer is a node's name, and disk is the id of that node's disk. A server with another disk at the same address is
	// a different node, and cannot confirm that the writer has stopped.
	writer, disk string
	// epoch is the position of the log entry that assigned the writer.
	epoch int64
	// releasing is set during a handover, from when the writer is asked to close the table until it is replaced.
	releasing bool

	// refilledThrough is the last campaign that the refill has copied. complete is set once it has copied them all.
	refilledThrough fitness.CampaignID
	complete        bool
}

// A schemaJob replaces every table with a new one, to change the number of shards or the compression.
type schemaJob struct {
	id             int64
	shards         int
	compression    string
	creator        string
	created, ended time.Time
	// problem is the reason for a rollback, and is empty if the job was not rolled back.
	problem string
}

// newPrefix returns a random prefix, so that no prefix is used twice, even after the catalog is restored from a backup.
func newPrefix(shard int) string {
	return fmt.Sprintf("%d_%s", shard, strings.ToLower(rand.Text()[:12]))
}

// readerName is the name of the read-only table on every node.
func (t shardTable) readerName() string { return fmt.Sprintf("scorecards_%d_%d", t.job, t.shard) }

// writerName is the name of the table on the writer. It includes the epoch, so that an insert meant for an
// earlier writer finds no table.
func (t shardTable) writerName() string { return fmt.Sprintf("writer_%s_%d", t.prefix, t.epoch) }

// readerTable is the read-only table that every node should have.
func (t shardTable) readerTable() analytics.NodeTable {
	return analytics.NodeTable{Name: t.readerName(), Role: analytics.RoleReader, Prefix: t.prefix}
}

// writerTable is the table that the writer should have. It is closed while the writer releases the prefix.
func (t shardTable) writerTable() analytics.NodeTable {
	role := analytics.RoleWriter
	if t.releasing {
		role = analytics.RoleClosed
	}
	return analytics.NodeTable{Name: t.writerName(), Role: role, Prefix: t.prefix}
}

func (t shardTable) writable() bool { return t.writer != "" && !t.releasing }

func shardOf(campaign fitness.CampaignID, shards int) int { return int(campaign) % shards }

func (t shardTable) storesCampaign(id fitness.CampaignID) bool {
	return shardOf(id, t.shards) == t.shard
}

func (s *state) clone() *state {
	c := *s
	c.nodes, c.jobs = slices.Clone(s.nodes), slices.Clone(s.jobs)
	c.current, c.next = slices.Clone(s.current), slices.Clone(s.next)
	c.pins, c.retired = maps.Clone(s.pins), maps.Clone(s.retired)
	return &c
}

func (s *state) tables() []shardTable { return slices.Concat(s.current, s.next) }

// table returns the current or next table that is stored under a prefix, or nil.
func (s *state) table(prefix string) *shardTable {
	for _, tables := range [][]shardTable{s.current, s.next} {
		if i := slices.IndexFunc(tables, func(t shardTable) bool { return t.prefix == prefix }); i >= 0 {
			return &tables[i]
		}
	}
	return nil
}

// node returns the node with that name, or nil.
func (s *state) node(name string) *node {
	if i := slices.IndexFunc(s.nodes, func(n node) bool { return n.name == name }); i >= 0 {
		return &s.nodes[i]
	}
	return nil
}

// wantedOn returns the tables that a node should have. Writer tables come first, because inserts wait for them.
func (s *state) wantedOn(n node, disk string) (wanted []analytics.NodeTable) {
	for _, t := range s.tables() {
		if t.writer == n.name && t.disk == disk {
			wanted = append(wanted, t.writerTable())
		}
	}
	for _, t := range s.tables() {
		if !n.leaving {
			wanted = append(wanted, t.readerTable())
		}
	}
	return wanted
}

// openJob returns the unfinished schema job, or nil.
func (s *state) openJob() *schemaJob {
	if len(s.next) == 0 {
		return nil
	}
	return &s.jobs[len(s.jobs)-1]
}

// stillWrites reports whether a table from an earlier state is still writable, by the same writer.
func (s *state) stillWrites(earlier shardTable) bool {
	now := s.table(earlier.prefix)
	return now != nil && now.epoch == earlier.epoch && now.writable()
}

func (s *state) writesAny(name string) bool {
	return slices.ContainsFunc(s.tables(), func(t shardTable) bool { return t.writer == name })
}

// inGrace reports whether a prefix is retired and still within its grace period.
func (s *state) inGrace(prefix string, grace time.Duration) bool {
	since, retired := s.retired[prefix]
	return retired && time.Since(since) < grace
}

func allComplete(tables []shardTable) bool {
	return !slices.ContainsFunc(tables, func(t shardTable) bool { return !t.complete })
}
