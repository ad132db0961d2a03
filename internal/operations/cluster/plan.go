package cluster

import (
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/analytics"
)

// What a cluster starts with.
const (
	defaultShards      = 4
	defaultCompression = "lz4"
)

// A planner decides the master's next change from the log's state and what it sees of the nodes. It does no I/O.
type planner struct {
	*state
	sights     map[string]sight
	writeGroup string
}

// plan returns the most urgent change, or nil.
func (p planner) plan() *change {
	if len(p.nodes) == 0 || slices.ContainsFunc(p.nodes, func(n node) bool { return !p.sights[n.name].probed }) {
		return nil
	}
	for _, step := range []func() *change{p.fillVacancy, p.advanceJob, p.forgetLeaver, p.handOver} {
		if c := step(); c != nil {
			return c
		}
	}
	return nil
}

// fillVacancy finds a writer for a table whose own has closed it or has failed.
func (p planner) fillVacancy() *change {
	for _, t := range p.tables() {
		writer := p.sights[t.writer]
		var c *change
		switch {
		case t.writer == "":
		case t.releasing && writer.present[t.writerTable()]:
			c = p.appoint(grant, t, false)
		case p.hasFailed(t):
			// Only a node that stayed up meanwhile shows that the fault is not the bucket's, or the master's own.
			// One that has itself failed as a writer would only lose the next prefix as well.
			if c = p.appoint(takeOver, t, true); c == nil || (writer.up && p.sights[c.Node].unfit()) {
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

func (p planner) hasFailed(t table) bool {
	writer := p.sights[t.writer]
	if !writer.up {
		return writer.steady
	}
	return writer.disk != t.disk || writer.stuck[t.writerTable()] != ""
}

// advanceJob takes the schema job one step further. Each step waits for every node that is up.
func (p planner) advanceJob() *change {
	if len(p.tables()) == 0 {
		return newJob("", defaultShards, defaultCompression)
	}
	// The first job has nothing to go back to, so it goes on without a node that fails.
	first, everywhere := len(p.current) == 0, true
	for _, n := range p.nodes {
		seen := p.sights[n.name]
		if first || !seen.up {
			continue
		}
		for _, h := range p.wantedOn(n, seen.disk) {
			if !slices.ContainsFunc(p.next, func(t table) bool { return t.prefix == h.Prefix }) {
				continue
			}
			if seen.stuck[h] != "" {
				return &change{Kind: rollBack, Problem: fmt.Sprintf("node %s cannot create %s: %s", n.name, h.Name, seen.stuck[h])}
			}
			everywhere = everywhere && (seen.present[h] || h.Role != analytics.RoleReader)
		}
	}
	if len(p.next) == 0 || !everywhere {
		return nil
	}
	if i := slices.IndexFunc(p.next, func(t table) bool { return t.writer == "" }); i >= 0 {
		return p.appoint(grant, p.next[i], false)
	}
	if allWhole(p.next) && !slices.ContainsFunc(p.next, func(t table) bool { return !p.isServed(t) }) {
		return &change{Kind: finishJob}
	}
	return nil
}

func newJob(actor string, shards int, compression string) *change {
	c := &change{Kind: startJob, Actor: actor, Schema: analytics.SchemaVersion, Compression: compression}
	for shard := range shards {
		c.Prefixes = append(c.Prefixes, newPrefix(shard))
	}
	return c
}

func (p planner) isServed(t table) bool {
	return t.writable() && p.sights[t.writer].present[t.writerTable()]
}

func (p planner) forgetLeaver() *change {
	for _, n := range p.nodes {
		if seen := p.sights[n.name]; n.leaving && !p.writesAny(n.name) && (seen.drained || len(seen.stuck) > 0 || !seen.up) {
			return &change{Kind: forgetNode, Node: n.name}
		}
	}
	return nil
}

// handOver asks a writer to release a table that another node should have, one table at a time.
func (p planner) handOver() *change {
	if slices.ContainsFunc(p.tables(), func(t table) bool { return t.releasing }) {
		return nil
	}
	for _, t := range p.tables() {
		if best := p.best(t, true); best != nil && p.isServed(t) && slices.Compare(p.rank(*best, t), p.rank(*p.node(t.writer), t)) < 0 {
			return &change{Kind: release, Prefix: t.prefix}
		}
	}
	return nil
}

// appoint gives a table to the best node, if there is any.
func (p planner) appoint(how kind, t table, mustBeSteady bool) *change {
	best := p.best(t, mustBeSteady)
	if best == nil {
		return nil
	}
	return &change{Kind: how, Prefix: t.prefix, Node: best.name, Disk: p.sights[best.name].disk}
}

func (p planner) best(t table, mustBeSteady bool) (best *node) {
	for i, n := range p.nodes {
		seen := p.sights[n.name]
		if seen.up && (seen.steady || !mustBeSteady) && (best == nil || slices.Compare(p.rank(n, t), p.rank(*best, t)) < 0) {
			best = &p.nodes[i]
		}
	}
	return best
}

// rank is lower for a node that is better suited to write a table.
func (p planner) rank(n node, t table) []int {
	var others int
	for _, other := range p.tables() {
		others += oneIf(other.job == t.job && other.shard != t.shard && other.writer == n.name)
	}
	seen := p.sights[n.name]
	return []int{oneIf(seen.unfit()), oneIf(n.leaving), oneIf(seen.stuck[t.readerTable()] != ""), oneIf(p.pins[t.shard] != n.name), oneIf(n.group != p.writeGroup), others}
}
