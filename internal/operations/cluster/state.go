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

// state is what the commit log adds up to. One that has been handed out never changes.
type state struct {
	// seq and written are the last entry's.
	seq     int64
	written time.Time
	nodes   []node
	// pins name the node that an operator wants to write a shard.
	pins map[int]string
	// current serves, and next is the unfinished schema job's. Either may be empty.
	current, next []table
	// jobs are the latest schema jobs, oldest first.
	jobs []schemaJob
	// retired says when each prefix that once served stopped doing so.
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

// A table is one analytics shard's scorecards, in one prefix of the bucket.
type table struct {
	// job is the id of the schema job that made the shard.
	job           int64
	shard, shards int
	compression   string
	prefix        string

	// writer is a node's name. disk tells that node from a later one at the same address, which cannot vouch that it has stopped.
	writer, disk string
	// epoch is the position of the entry that named the writer.
	epoch int64
	// releasing is set while the writer is asked to close the table, for a handover.
	releasing bool

	// filled is the last campaign that has been copied in, and whole is set once all have.
	filled fitness.CampaignID
	whole  bool
}

type schemaJob struct {
	id             int64
	shards         int
	compression    string
	creator        string
	created, ended time.Time
	// problem is set if it was rolled back.
	problem string
}

// newPrefix is random, so that not even a catalog that was restored from a backup uses one twice.
func newPrefix(shard int) string {
	return fmt.Sprintf("%d_%s", shard, strings.ToLower(rand.Text()[:12]))
}

// readerName is the read-only table that every node has.
func (t table) readerName() string { return fmt.Sprintf("scorecards_%d_%d", t.job, t.shard) }

// writerName is used for one epoch only, so a write that was meant for an earlier one finds no table.
func (t table) writerName() string { return fmt.Sprintf("writer_%s_%d", t.prefix, t.epoch) }

// readerTable is the read-only table that every node should have.
func (t table) readerTable() analytics.NodeTable {
	return analytics.NodeTable{Name: t.readerName(), Role: analytics.RoleReader, Prefix: t.prefix}
}

// writerTable is the table that the writer should have. It is closed while the writer releases the prefix.
func (t table) writerTable() analytics.NodeTable {
	role := analytics.RoleWriter
	if t.releasing {
		role = analytics.RoleClosed
	}
	return analytics.NodeTable{Name: t.writerName(), Role: role, Prefix: t.prefix}
}

func (t table) writable() bool { return t.writer != "" && !t.releasing }

func shardOf(campaign fitness.CampaignID, shards int) int { return int(campaign) % shards }

func (t table) holds(campaign fitness.CampaignID) bool { return shardOf(campaign, t.shards) == t.shard }

func (s *state) clone() *state {
	c := *s
	c.nodes, c.jobs = slices.Clone(s.nodes), slices.Clone(s.jobs)
	c.current, c.next = slices.Clone(s.current), slices.Clone(s.next)
	c.pins, c.retired = maps.Clone(s.pins), maps.Clone(s.retired)
	return &c
}

func (s *state) tables() []table { return slices.Concat(s.current, s.next) }

// table returns the live table in a prefix, or nil.
func (s *state) table(prefix string) *table {
	for _, tables := range [][]table{s.current, s.next} {
		if i := slices.IndexFunc(tables, func(t table) bool { return t.prefix == prefix }); i >= 0 {
			return &tables[i]
		}
	}
	return nil
}

// node returns the member with that name, or nil.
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

// stillWrites reports whether a table has kept its writer since it was read from an earlier state.
func (s *state) stillWrites(earlier table) bool {
	now := s.table(earlier.prefix)
	return now != nil && now.epoch == earlier.epoch && now.writable()
}

func (s *state) writesAny(name string) bool {
	return slices.ContainsFunc(s.tables(), func(t table) bool { return t.writer == name })
}

// inGrace reports whether a prefix was retired so lately that it is kept.
func (s *state) inGrace(prefix string, grace time.Duration) bool {
	since, retired := s.retired[prefix]
	return retired && time.Since(since) < grace
}

func allWhole(tables []table) bool {
	return !slices.ContainsFunc(tables, func(t table) bool { return !t.whole })
}
