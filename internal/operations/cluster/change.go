package cluster

import (
	"maps"
	"slices"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	keptJobs       = 20
	reasonConflict = "CLUSTER_CONFLICT"
)

// A change is one entry of the commit log. Its JSON is a storage format.
type change struct {
	Kind kind `json:"kind"`
	// Actor is empty for what the master decides.
	Actor string `json:"actor,omitempty"`

	Node  string `json:"node,omitempty"`
	DSN   string `json:"dsn,omitempty"`
	Group string `json:"group,omitempty"`
	Disk  string `json:"disk,omitempty"`
	Shard int    `json:"shard,omitempty"`

	Prefix    string             `json:"prefix,omitempty"`
	NewPrefix string             `json:"new_prefix,omitempty"`
	Campaign  fitness.CampaignID `json:"campaign,omitempty"`

	Schema      int      `json:"schema,omitempty"`
	Compression string   `json:"compression,omitempty"`
	Prefixes    []string `json:"prefixes,omitempty"`
	Problem     string   `json:"problem,omitempty"`
}

type kind string

// The kinds of change, with the fields that each uses.
const (
	addNode    kind = "add_node"    // Node, DSN, Group
	removeNode kind = "remove_node" // Node is to leave
	forgetNode kind = "forget_node" // Node has left
	pinWriter  kind = "pin_writer"  // Shard, Node

	release    kind = "release"     // the writer of Prefix is to close it
	grant      kind = "grant"       // Node, on Disk, writes Prefix, which nobody has open
	takeOver   kind = "take_over"   // Node, on Disk, writes NewPrefix in place of Prefix
	markFilled kind = "mark_filled" // Prefix holds the campaigns up to Campaign
	markWhole  kind = "mark_whole"  // Prefix holds every campaign

	endGrace kind = "end_grace" // every retired prefix may be deleted at once

	startJob  kind = "start_job"  // Schema, Compression, and Prefixes for the shards
	finishJob kind = "finish_job" // its tables serve
	rollBack  kind = "roll_back"  // Problem
)

func refuse(format string, args ...any) error {
	return apperr.Errorf(apperr.Precondition, reasonConflict, format, args...)
}

func errNoNode(name string) error {
	return apperr.Errorf(apperr.NotFound, "NODE_NOT_FOUND", "the cluster has no node %q", name)
}

func errNewerRelease() error {
	return apperr.Errorf(apperr.Precondition, analytics.ReasonNewerSchema, "a later release has changed the analytics cluster; run a newer Fitledger")
}

// apply makes the next change, or refuses one that does not fit the state. The state is of no use after a refusal.
func (s *state) apply(c change, at time.Time) error {
	s.seq, s.written = s.seq+1, at
	switch c.Kind {
	case addNode, removeNode, forgetNode, pinWriter:
		return s.changeNode(c)
	case release, grant, takeOver, markFilled, markWhole:
		return s.changeTable(c, at)
	case endGrace:
		clear(s.retired)
		return nil
	case startJob:
		return s.startJob(c, at)
	case finishJob, rollBack:
		return s.endJob(c, at)
	}
	return errNewerRelease()
}

func (s *state) changeNode(c change) error {
	n := s.node(c.Node)
	switch {
	case c.Kind == addNode && n != nil:
		return apperr.Errorf(apperr.Exists, "NODE_EXISTS", "the cluster already has a node %q", c.Node)
	case c.Kind == addNode:
		s.nodes = append(s.nodes, node{name: c.Node, dsn: c.DSN, group: c.Group})
	case c.Kind == pinWriter && c.Node == "":
		delete(s.pins, c.Shard)
	case n == nil:
		return errNoNode(c.Node)
	case c.Kind == pinWriter && n.leaving:
		return refuse("node %s is leaving", c.Node)
	case c.Kind == pinWriter:
		s.pins[c.Shard] = c.Node
	case c.Kind == removeNode:
		n.leaving = true
		maps.DeleteFunc(s.pins, func(_ int, pinned string) bool { return pinned == c.Node })
		if !slices.ContainsFunc(s.nodes, func(n node) bool { return !n.leaving }) {
			return refuse("%s is the last node; add another first", c.Node)
		}
	case s.writesAny(c.Node):
		return refuse("node %s still writes a shard", c.Node)
	default:
		s.nodes = slices.DeleteFunc(s.nodes, func(n node) bool { return n.name == c.Node })
	}
	return nil
}

func (s *state) changeTable(c change, at time.Time) error {
	t := s.table(c.Prefix)
	switch {
	case t == nil:
		return refuse("prefix %s is no longer live", c.Prefix)
	case c.Kind == markFilled:
		t.filled = max(t.filled, c.Campaign)
	case c.Kind == markWhole:
		t.whole = true
	case c.Kind == release:
		t.releasing = true
	case s.node(c.Node) == nil:
		return errNoNode(c.Node)
	case c.Kind == grant && t.writable():
		return refuse("node %s has not been asked to release prefix %s", t.writer, t.prefix)
	default:
		if c.Kind == takeOver {
			s.retired[t.prefix] = at
			t.prefix, t.filled, t.whole = c.NewPrefix, 0, false
			s.takeovers++
		}
		t.writer, t.disk, t.epoch, t.releasing = c.Node, c.Disk, s.seq, false
	}
	return nil
}

func (s *state) startJob(c change, at time.Time) error {
	if c.Schema > analytics.SchemaVersion {
		return errNewerRelease()
	}
	if open := s.openJob(); open != nil {
		return refuse("schema job %d has not ended", open.id)
	}
	for shard, prefix := range c.Prefixes {
		s.next = append(s.next, table{job: s.seq, shard: shard, shards: len(c.Prefixes), compression: c.Compression, prefix: prefix})
	}
	s.jobs = append(s.jobs, schemaJob{id: s.seq, shards: len(s.next), compression: c.Compression, creator: c.Actor, created: at})
	s.jobs = s.jobs[max(0, len(s.jobs)-keptJobs):]
	return nil
}

func (s *state) endJob(c change, at time.Time) error {
	job := s.openJob()
	if job == nil {
		return refuse("no schema job is under way")
	}
	if c.Kind == finishJob {
		if !allWhole(s.next) {
			return refuse("the tables of schema job %d are not whole", job.id)
		}
		for _, t := range s.current {
			s.retired[t.prefix] = at
		}
		s.current = s.next
		maps.DeleteFunc(s.pins, func(shard int, _ string) bool { return shard >= len(s.current) })
	}
	job.ended, job.problem, s.next = at, c.Problem, nil
	return nil
}
