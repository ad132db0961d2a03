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

// A change is one entry of the commit log. Its JSON is a stored format.
type change struct {
	Kind kind `json:"kind"`
	// Actor is who asked for the change. It is empty for the master's own decisions.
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

	State *storedState `json:"state,omitempty"`
}

type kind string

// The kinds of change. Each comment names the fields that the kind uses.
const (
	addNode    kind = "add_node"    // Node joins Group, and is reached at DSN
	removeNode kind = "remove_node" // Node starts to leave
	forgetNode kind = "forget_node" // Node has left
	pinWriter  kind = "pin_writer"  // Node should write Shard; an empty Node removes the pin

	release      kind = "release"     // the writer of Prefix must close it
	grant        kind = "grant"       // Node, on Disk, becomes the writer of Prefix, which no node has open
	takeOver     kind = "take_over"   // Node, on Disk, becomes the writer of NewPrefix, which replaces Prefix
	markRefilled kind = "mark_filled" // Prefix contains the campaigns up to Campaign
	markComplete kind = "mark_whole"  // Prefix contains every campaign

	endGrace kind = "end_grace" // every retired prefix may be deleted at once

	startJob  kind = "start_job"  // a schema job starts, with Schema, Compression and one of Prefixes for each shard
	finishJob kind = "finish_job" // the job's tables replace the current tables
	rollBack  kind = "roll_back"  // the job is abandoned because of Problem

	checkpoint kind = "checkpoint" // State and Schema are the whole state, so earlier entries are not needed
)

func errConflict(format string, args ...any) error {
	return apperr.Errorf(apperr.Precondition, reasonConflict, format, args...)
}

func errNoNode(name string) error {
	return apperr.Errorf(apperr.NotFound, "NODE_NOT_FOUND", "the cluster has no node %q", name)
}

func errNewerRelease() error {
	return apperr.Errorf(apperr.Precondition, analytics.ReasonNewerSchema, "a later release has changed the analytics cluster; run a newer Fitledger")
}

// apply changes the state, or returns an error if the change conflicts with it. After an error, discard the state.
func (s *state) apply(c change, written time.Time) error {
	s.seq, s.written = s.seq+1, written
	switch c.Kind {
	case addNode, removeNode, forgetNode, pinWriter:
		return s.changeNode(c)
	case release, grant, takeOver, markRefilled, markComplete:
		return s.changeTable(c, written)
	case endGrace:
		clear(s.retired)
		return nil
	case startJob:
		return s.startJob(c, written)
	case finishJob, rollBack:
		return s.endJob(c, written)
	case checkpoint:
		return s.restore(c)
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
		return errConflict("node %s is leaving", c.Node)
	case c.Kind == pinWriter:
		s.pins[c.Shard] = c.Node
	case c.Kind == removeNode:
		n.leaving = true
		maps.DeleteFunc(s.pins, func(_ int, pinned string) bool { return pinned == c.Node })
		if !slices.ContainsFunc(s.nodes, func(n node) bool { return !n.leaving }) {
			return errConflict("%s is the last node; add another first", c.Node)
		}
	// The remaining cases handle forgetNode.
	case s.writesAny(c.Node):
		return errConflict("node %s still writes a shard", c.Node)
	default:
		s.nodes = slices.DeleteFunc(s.nodes, func(n node) bool { return n.name == c.Node })
	}
	return nil
}

func (s *state) changeTable(c change, written time.Time) error {
	t := s.table(c.Prefix)
	switch {
	case t == nil:
		return errConflict("prefix %s is no longer live", c.Prefix)
	case c.Kind == markRefilled:
		t.refilledThrough = max(t.refilledThrough, c.Campaign)
	case c.Kind == markComplete:
		t.complete = true
	case c.Kind == release:
		t.releasing = true
	case s.node(c.Node) == nil:
		return errNoNode(c.Node)
	case c.Kind == grant && t.writable():
		return errConflict("node %s has not been asked to release prefix %s", t.writer, t.prefix)
	default:
		if c.Kind == takeOver {
			s.retired[t.prefix] = written
			t.prefix, t.refilledThrough, t.complete = c.NewPrefix, 0, false
			s.takeovers++
		}
		t.writer, t.disk, t.epoch, t.releasing = c.Node, c.Disk, s.seq, false
	}
	return nil
}

func (s *state) startJob(c change, written time.Time) error {
	if c.Schema > analytics.SchemaVersion {
		return errNewerRelease()
	}
	if open := s.openJob(); open != nil {
		return errConflict("schema job %d has not ended", open.id)
	}
	s.schema = max(s.schema, c.Schema)
	for shard, prefix := range c.Prefixes {
		s.next = append(s.next, shardTable{job: s.seq, shard: shard, shards: len(c.Prefixes), compression: c.Compression, prefix: prefix})
	}
	s.jobs = append(s.jobs, schemaJob{id: s.seq, shards: len(s.next), compression: c.Compression, creator: c.Actor, created: written})
	s.jobs = s.jobs[max(0, len(s.jobs)-keptJobs):]
	return nil
}

func (s *state) endJob(c change, written time.Time) error {
	job := s.openJob()
	if job == nil {
		return errConflict("no schema job is under way")
	}
	if c.Kind == finishJob {
		if !allComplete(s.next) {
			return errConflict("the tables of schema job %d are not whole", job.id)
		}
		for _, t := range s.current {
			s.retired[t.prefix] = written
		}
		s.current = s.next
		maps.DeleteFunc(s.pins, func(shard int, _ string) bool { return shard >= len(s.current) })
	}
	job.ended, job.problem, s.next = written, c.Problem, nil
	return nil
}
