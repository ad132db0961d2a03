package cluster

import (
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/analytics"
)

// The settings of a new cluster's first schema job.
const (
	defaultShards      = 4
	defaultCompression = "lz4"
)

// A planner chooses the master's next change from the log's state and the nodes' health. It does no I/O.
type planner struct {
	*state
	health     map[string]nodeHealth
	writeGroup string
}

// plan returns the most urgent change. It returns nil if no change is needed, or if a node has not been probed yet.
func (p planner) plan() *change {
	if len(p.nodes) == 0 || slices.ContainsFunc(p.nodes, func(n node) bool { return !p.health[n.name].probed }) {
		return nil
	}
	for _, step := range []func() *change{p.replaceWriter, p.advanceJob, p.forgetLeavingNode, p.startHandover} {
		if c := step(); c != nil {
			return c
		}
	}
	return nil
}

// replaceWriter assigns a new writer to a table whose writer has closed it or has failed.
func (p planner) replaceWriter() *change {
	for _, t := range p.tables() {
		writer := p.health[t.writer]
		var c *change
		switch {
		case t.writer == "":
		case t.releasing && writer.present[t.writerTable()]:
			c = p.assignWriter(grant, t, false)
		case p.writerFailed(t):
			// The replacement must have stayed up while the writer was down. Otherwise the fault may be in the bucket,
			// or in the master's own network.
			// If the writer is still up, do not replace it with a node that has also failed as a writer. That node would
			// only lose the next prefix too.
			c = p.assignWriter(takeOver, t, true)
			if c == nil || (writer.up && p.health[c.Node].isBadWriter()) {
				continue
			}
			c.NewPrefix = newPrefix(t.shard)
		}
		if c != nil {
			return c
		}
	}
	return nil
}

// writerFailed reports whether a table's writer has stayed down, has come back with another disk, or
// cannot open or close the table.
func (p planner) writerFailed(t shardTable) bool {
	writer := p.health[t.writer]
	if !writer.up {
		return writer.stable
	}
	return writer.disk != t.disk || writer.stuck[t.writerTable()] != ""
}

// advanceJob returns the next step of the schema job. Each step waits for every node that is up.
func (p planner) advanceJob() *change {
	if len(p.tables()) == 0 {
		return newJob("", defaultShards, defaultCompression)
	}
	// The first job has no earlier tables to roll back to, so it ignores a node that cannot create its tables.
	isFirstJob, readersReady := len(p.current) == 0, true
	for _, n := range p.nodes {
		health := p.health[n.name]
		if isFirstJob || !health.up {
			continue
		}
		for _, wanted := range p.wantedOn(n, health.disk) {
			if !slices.ContainsFunc(p.next, func(t shardTable) bool { return t.prefix == wanted.Prefix }) {
				continue
			}
			if health.stuck[wanted] != "" {
				return &change{Kind: rollBack, Problem: fmt.Sprintf("node %s cannot create %s: %s", n.name, wanted.Name, health.stuck[wanted])}
			}
			readersReady = readersReady && (health.present[wanted] || wanted.Role != analytics.RoleReader)
		}
	}
	if len(p.next) == 0 || !readersReady {
		return nil
	}
	if i := slices.IndexFunc(p.next, func(t shardTable) bool { return t.writer == "" }); i >= 0 {
		return p.assignWriter(grant, p.next[i], false)
	}
	if allComplete(p.next) && !slices.ContainsFunc(p.next, func(t shardTable) bool { return !p.writerIsReady(t) }) {
		return &change{Kind: finishJob}
	}
	return nil
}

// newJob returns the change that starts a schema job, with a new prefix for each shard.
func newJob(actor string, shards int, compression string) *change {
	c := &change{Kind: startJob, Actor: actor, Schema: analytics.SchemaVersion, Compression: compression}
	for shard := range shards {
		c.Prefixes = append(c.Prefixes, newPrefix(shard))
	}
	return c
}

// writerIsReady reports whether a table's writer has opened it, and has not been asked to release it.
func (p planner) writerIsReady(t shardTable) bool {
	return t.writable() && p.health[t.writer].present[t.writerTable()]
}

// forgetLeavingNode removes a leaving node that writes no shard, once it has dropped its tables or has failed to.
func (p planner) forgetLeavingNode() *change {
	for _, n := range p.nodes {
		if health := p.health[n.name]; n.leaving && !p.writesAny(n.name) && (health.drained || len(health.stuck) > 0 || !health.up) {
			return &change{Kind: forgetNode, Node: n.name}
		}
	}
	return nil
}

// startHandover asks a writer to release a table if a better node is available. Only one handover runs at a time.
func (p planner) startHandover() *change {
	if slices.ContainsFunc(p.tables(), func(t shardTable) bool { return t.releasing }) {
		return nil
	}
	for _, t := range p.tables() {
		if best := p.bestWriter(t, true); best != nil && p.writerIsReady(t) && slices.Compare(p.rank(*best, t), p.rank(*p.node(t.writer), t)) < 0 {
			return &change{Kind: release, Prefix: t.prefix}
		}
	}
	return nil
}

// assignWriter returns a change that gives a table to the best node, or nil if no node qualifies.
func (p planner) assignWriter(changeKind kind, t shardTable, mustBeStable bool) *change {
	best := p.bestWriter(t, mustBeStable)
	if best == nil {
		return nil
	}
	return &change{Kind: changeKind, Prefix: t.prefix, Node: best.name, Disk: p.health[best.name].disk}
}

func (p planner) bestWriter(t shardTable, mustBeStable bool) (best *node) {
	for i, n := range p.nodes {
		health := p.health[n.name]
		if health.up && (health.stable || !mustBeStable) && (best == nil || slices.Compare(p.rank(n, t), p.rank(*best, t)) < 0) {
			best = &p.nodes[i]
		}
	}
	return best
}

// rank scores a node as the writer of a table. Ranks compare element by element, and lower is better.
func (p planner) rank(n node, t shardTable) []int {
	var otherShardsWritten int
	for _, other := range p.tables() {
		otherShardsWritten += oneIf(other.job == t.job && other.shard != t.shard && other.writer == n.name)
	}
	health := p.health[n.name]
	return []int{
		oneIf(health.isBadWriter()),
		oneIf(n.leaving),
		oneIf(health.stuck[t.readerTable()] != ""),
		oneIf(p.pins[t.shard] != n.name),
		oneIf(n.group != p.writeGroup),
		otherShardsWritten,
	}
}
