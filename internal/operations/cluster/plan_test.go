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

// world plays the nodes and the filler for a planner.
type world struct {
	planner
	t *testing.T
}

// newWorld has a settled cluster of four shards, ingest nodes a and b, and r for reports.
func newWorld(t *testing.T) *world {
	w := &world{planner{emptyState(), map[string]sight{}, "ingest"}, t}
	w.add("a", "ingest")
	w.add("b", "ingest")
	w.add("r", "reports")
	w.settle()
	return w
}

func (w *world) add(name, group string) {
	w.do(change{Kind: addNode, Node: name, Group: group})
	w.sights[name] = sight{probed: true, up: true, steady: true, disk: name}
}

func (w *world) do(c change) { require.NoError(w.t, w.apply(c, time.Now())) }

// obey has every node that is up get its tables.
func (w *world) obey() {
	for _, n := range w.nodes {
		if seen := w.sights[n.name]; seen.up {
			seen.syncResult = syncResult{present: map[analytics.NodeTable]bool{}}
			for _, h := range w.wantedOn(n, seen.disk) {
				seen.present[h] = true
			}
			seen.drained = n.leaving && len(seen.present) == 0
			w.sights[n.name] = seen
		}
	}
}

// step makes the planner's next change. Every table that has a writer fills at once.
func (w *world) step() *change {
	w.obey()
	for _, t := range w.tables() {
		w.table(t.prefix).whole = t.writer != ""
	}
	c := w.plan()
	if c == nil {
		return nil
	}
	if t := w.table(c.Prefix); c.Kind == grant && t.writer != "" {
		require.True(w.t, w.sights[t.writer].present[analytics.NodeTable{Name: t.writerName(), Role: analytics.RoleClosed, Prefix: t.prefix}], "a prefix has two writers")
	}
	w.do(*c)
	return c
}

func (w *world) settle() (kinds []kind) {
	for c := w.step(); c != nil; c = w.step() {
		kinds = append(kinds, c.Kind)
		require.Less(w.t, len(kinds), 200, "the master never rests")
	}
	return kinds
}

func (w *world) writers() map[string]int {
	counts := map[string]int{}
	for _, t := range w.current {
		counts[t.writer]++
	}
	return counts
}

func TestAWriterIsReplacedOnlyWhenItAloneHasBeenDown(t *testing.T) {
	w := newWorld(t)
	require.Equal(t, map[string]int{"a": 2, "b": 2}, w.writers())
	w.sights["a"] = sight{probed: true}
	assert.Empty(t, w.settle(), "it has only just gone")

	// So it looks after an outage of the bucket, to a master that sees b return first.
	w.sights["a"], w.sights["r"] = sight{probed: true, steady: true}, sight{probed: true, steady: true}
	w.sights["b"] = sight{probed: true, up: true, disk: "b"}
	assert.Empty(t, w.settle())

	w.sights["b"] = sight{probed: true, up: true, disk: "b", steady: true}
	assert.Equal(t, []kind{takeOver, takeOver}, w.settle())
	assert.Equal(t, map[string]int{"b": 4}, w.writers())
}

func TestAWriterThatRestartsOnItsDiskKeepsItsPrefix(t *testing.T) {
	w := newWorld(t)
	w.sights["a"] = sight{probed: true, up: true, disk: "a"}
	assert.Empty(t, w.settle())
	w.sights["a"] = sight{probed: true, up: true, disk: "another"}
	assert.Equal(t, []kind{takeOver, takeOver}, w.settle())
}

func TestAHandoverThatIsNotConfirmedBecomesATakeover(t *testing.T) {
	w := newWorld(t)
	w.do(change{Kind: pinWriter, Shard: 0, Node: "r"})
	require.Equal(t, release, w.step().Kind)
	writer := w.current[0].writer
	w.sights[writer] = sight{probed: true}
	assert.Empty(t, w.settle())
	w.sights[writer] = sight{probed: true, steady: true}
	assert.Equal(t, []kind{takeOver, takeOver}, w.settle())
	assert.Equal(t, "r", w.current[0].writer)
}

func TestAWriterThatCannotOpenItsTableIsReplaced(t *testing.T) {
	w := newWorld(t)
	shard := w.current[0]
	seen := w.sights[shard.writer]
	seen.present[shard.writerTable()], seen.failed = false, map[analytics.NodeTable]string{shard.writerTable(): "a part is broken"}
	w.sights[shard.writer] = seen
	require.Nil(t, w.plan(), "it may be an accident")
	seen.stuck, seen.unfitUntil = seen.failed, time.Now().Add(unfitFor)
	w.sights[shard.writer] = seen
	assert.Equal(t, []kind{takeOver, release, grant}, w.settle())
	assert.Zero(t, w.writers()[shard.writer], "it is not given the shard back")
}

func TestTakeoversEndWhenNoNodeCanOpenATable(t *testing.T) {
	w := newWorld(t)
	for tries := 0; ; tries++ {
		require.Less(t, tries, len(w.nodes), "each node gets one try")
		shard := w.current[0]
		seen := w.sights[shard.writer]
		seen.stuck, seen.unfitUntil = map[analytics.NodeTable]string{shard.writerTable(): "not enough privileges"}, time.Now().Add(unfitFor)
		w.sights[shard.writer] = seen
		c := w.fillVacancy()
		if c == nil {
			break
		}
		w.do(*c)
	}
}

func TestWhateverHappensTheMasterEndsWithAnEvenCluster(t *testing.T) {
	random := rand.New(rand.NewPCG(testenv.Seed(t, 1, "./internal/operations/cluster"), 0))
	for range 200 {
		w := newWorld(t)
		for i := range 30 {
			name := w.nodes[random.IntN(len(w.nodes))].name
			switch random.IntN(7) {
			case 0:
				w.add(fmt.Sprint("n", i), []string{"ingest", "reports"}[random.IntN(2)])
			case 1:
				if name != "a" {
					w.do(change{Kind: removeNode, Node: name})
				}
			case 2:
				w.sights[name] = sight{probed: true, steady: random.IntN(2) == 0}
			case 3:
				w.sights[name] = sight{probed: true, up: true, disk: fmt.Sprint(name, random.IntN(2)), steady: random.IntN(2) == 0}
			case 4:
				if w.openJob() == nil {
					w.do(*newJob("admin", 1+random.IntN(8), "zstd"))
				}
			}
			for range random.IntN(6) {
				w.step()
			}
		}
		for name, seen := range w.sights {
			w.sights[name] = sight{probed: true, up: true, steady: true, disk: cmp.Or(seen.disk, name)}
		}
		w.settle()
		require.Empty(t, w.next)
		var loads []int
		for _, n := range w.nodes {
			require.False(t, n.leaving)
			if n.group == "ingest" {
				loads = append(loads, w.writers()[n.name])
			} else {
				require.Zero(t, w.writers()[n.name])
			}
		}
		require.LessOrEqual(t, slices.Max(loads)-slices.Min(loads), 1)
		for _, shard := range w.current {
			require.True(t, w.isServed(shard))
		}
	}
}
