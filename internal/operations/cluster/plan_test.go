package cluster

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// simulation runs a planner against simulated nodes and refills.
type simulation struct {
	planner
	t *testing.T
}

// newSimulation returns a balanced cluster of four shards. Nodes a and b are in the write group, and node r answers reports.
func newSimulation(t *testing.T) *simulation {
	sim := &simulation{planner{emptyState(), map[string]nodeHealth{}, "ingest"}, t}
	sim.join("a", "ingest")
	sim.join("b", "ingest")
	sim.join("r", "reports")
	sim.runUntilIdle()
	return sim
}

func (sim *simulation) join(name, group string) {
	sim.mustApply(change{Kind: addNode, Node: name, Group: group})
	sim.health[name] = nodeHealth{probed: true, up: true, stable: true, disk: name}
}

func (sim *simulation) mustApply(c change) { require.NoError(sim.t, sim.apply(c, time.Now())) }

// syncNodes gives every node that is up the tables that it should have.
func (sim *simulation) syncNodes() {
	for _, n := range sim.nodes {
		if health := sim.health[n.name]; health.up {
			health.syncResult = syncResult{present: map[analytics.NodeTable]bool{}}
			for _, wanted := range sim.wantedOn(n, health.disk) {
				health.present[wanted] = true
			}
			health.drained = n.leaving && len(health.present) == 0
			sim.health[n.name] = health
		}
	}
}

// step applies the planner's next change, and returns it. Every table that has a writer is refilled instantly.
func (sim *simulation) step() *change {
	sim.syncNodes()
	for _, t := range sim.tables() {
		sim.table(t.prefix).complete = t.writer != ""
	}
	c := sim.plan()
	if c == nil {
		return nil
	}
	if t := sim.table(c.Prefix); c.Kind == grant && t.writer != "" {
		require.True(sim.t, sim.health[t.writer].present[analytics.NodeTable{Name: t.writerName(), Role: analytics.RoleClosed, Prefix: t.prefix}], "a prefix has two writers")
	}
	sim.mustApply(*c)
	return c
}

// runUntilIdle applies changes until the planner has no more, and returns their kinds.
func (sim *simulation) runUntilIdle() (kinds []kind) {
	for c := sim.step(); c != nil; c = sim.step() {
		kinds = append(kinds, c.Kind)
		require.Less(sim.t, len(kinds), 200, "the planner never stops making changes")
	}
	return kinds
}

func (sim *simulation) shardsByWriter() map[string]int {
	counts := map[string]int{}
	for _, t := range sim.current {
		counts[t.writer]++
	}
	return counts
}

func TestAWriterIsReplacedOnlyByANodeThatStayedUp(t *testing.T) {
	sim := newSimulation(t)
	require.Equal(t, map[string]int{"a": 2, "b": 2}, sim.shardsByWriter())
	sim.health["a"] = nodeHealth{probed: true}
	assert.Empty(t, sim.runUntilIdle(), "node a has only just gone down")

	// This is what the master sees after an outage of the bucket, if node b is the first to come back.
	sim.health["a"], sim.health["r"] = nodeHealth{probed: true, stable: true}, nodeHealth{probed: true, stable: true}
	sim.health["b"] = nodeHealth{probed: true, up: true, disk: "b"}
	assert.Empty(t, sim.runUntilIdle())

	sim.health["b"] = nodeHealth{probed: true, up: true, disk: "b", stable: true}
	assert.Equal(t, []kind{takeOver, takeOver}, sim.runUntilIdle())
	assert.Equal(t, map[string]int{"b": 4}, sim.shardsByWriter())
}

func TestAWriterThatRestartsOnItsDiskKeepsItsPrefix(t *testing.T) {
	sim := newSimulation(t)
	sim.health["a"] = nodeHealth{probed: true, up: true, disk: "a"}
	assert.Empty(t, sim.runUntilIdle())
	sim.health["a"] = nodeHealth{probed: true, up: true, disk: "another"}
	assert.Equal(t, []kind{takeOver, takeOver}, sim.runUntilIdle())
}

func TestAHandoverThatIsNotConfirmedBecomesATakeover(t *testing.T) {
	sim := newSimulation(t)
	sim.mustApply(change{Kind: pinWriter, Shard: 0, Node: "r"})
	require.Equal(t, release, sim.step().Kind)
	writer := sim.current[0].writer
	sim.health[writer] = nodeHealth{probed: true}
	assert.Empty(t, sim.runUntilIdle())
	sim.health[writer] = nodeHealth{probed: true, stable: true}
	assert.Equal(t, []kind{takeOver, takeOver}, sim.runUntilIdle())
	assert.Equal(t, "r", sim.current[0].writer)
}

func TestAWriterThatCannotOpenItsTableIsReplaced(t *testing.T) {
	sim := newSimulation(t)
	shard := sim.current[0]
	health := sim.health[shard.writer]
	health.present[shard.writerTable()], health.failed = false, map[analytics.NodeTable]string{shard.writerTable(): "a part is broken"}
	sim.health[shard.writer] = health
	require.Nil(t, sim.plan(), "the failure may be temporary")
	health.stuck, health.badWriterUntil = health.failed, time.Now().Add(badWriterPenalty)
	sim.health[shard.writer] = health
	assert.Equal(t, []kind{takeOver, release, grant}, sim.runUntilIdle())
	assert.Zero(t, sim.shardsByWriter()[shard.writer], "the failed writer does not get a shard back")
}

func TestTakeoversEndWhenNoNodeCanOpenATable(t *testing.T) {
	sim := newSimulation(t)
	for tries := 0; ; tries++ {
		require.Less(t, tries, len(sim.nodes), "each node gets one try")
		shard := sim.current[0]
		health := sim.health[shard.writer]
		health.stuck, health.badWriterUntil = map[analytics.NodeTable]string{shard.writerTable(): "not enough privileges"}, time.Now().Add(badWriterPenalty)
		sim.health[shard.writer] = health
		c := sim.replaceWriter()
		if c == nil {
			break
		}
		sim.mustApply(*c)
	}
}

func TestTheClusterEndsBalancedAfterRandomEvents(t *testing.T) {
	random := rand.New(rand.NewPCG(testenv.Seed(t, 1, "./internal/operations/cluster"), 0))
	for range 200 {
		sim := newSimulation(t)
		for i := range 30 {
			name := sim.nodes[random.IntN(len(sim.nodes))].name
			switch random.IntN(7) {
			case 0:
				sim.join(fmt.Sprint("n", i), []string{"ingest", "reports"}[random.IntN(2)])
			case 1:
				if name != "a" {
					sim.mustApply(change{Kind: removeNode, Node: name})
				}
			case 2:
				sim.health[name] = nodeHealth{probed: true, stable: random.IntN(2) == 0}
			case 3:
				sim.health[name] = nodeHealth{probed: true, up: true, disk: fmt.Sprint(name, random.IntN(2)), stable: random.IntN(2) == 0}
			case 4:
				if sim.openJob() == nil {
					sim.mustApply(*newJob("admin", 1+random.IntN(8), "zstd"))
				}
			}
			for range random.IntN(6) {
				sim.step()
			}
		}
		for name, health := range sim.health {
			sim.health[name] = nodeHealth{probed: true, up: true, stable: true, disk: cmp.Or(health.disk, name)}
		}
		sim.runUntilIdle()
		require.Empty(t, sim.next)
		var loads []int
		for _, n := range sim.nodes {
			require.False(t, n.leaving)
			if n.group == "ingest" {
				loads = append(loads, sim.shardsByWriter()[n.name])
			} else {
				require.Zero(t, sim.shardsByWriter()[n.name])
			}
		}
		require.LessOrEqual(t, slices.Max(loads)-slices.Min(loads), 1)
		for _, shard := range sim.current {
			require.True(t, sim.writerIsReady(shard))
		}
	}
}
