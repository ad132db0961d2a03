package cluster

import (
	"context"
	"iter"
	"log/slog"
	"sync"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Source reads scorecards from the SQL shards, to refill tables.
type Source interface {
	Scan(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, after fitness.CardID) iter.Seq2[[]fitness.Scorecard, error]
}

// RunMaster does the master's work until ctx ends. Only one server should run it at a time, but a second master does no harm.
func (c *Cluster) RunMaster(ctx context.Context, source Source) {
	slog.InfoContext(ctx, "this server is now the analytics cluster's master")
	m := &master{
		Cluster: c, refiller: newRefiller(c, source), wakeups: make(chan struct{}, 1),
		watchers: map[node]*watcher{}, tasks: map[any]context.CancelFunc{},
	}
	defer m.running.Wait()
	m.running.Go(func() { c.maintainBucket(ctx) })
	m.running.Go(func() { c.maintainLog(ctx) })
	for {
		s, logChanged := c.log.latest()
		m.updateTasks(ctx, s)
		warnIfFailed(ctx, "record its decision", m.commitNextChange(ctx))
		select {
		case <-ctx.Done():
			return
		case <-logChanged:
		case <-m.wakeups:
		}
	}
}

// master is the state of one call of RunMaster.
type master struct {
	*Cluster
	refiller *refiller
	// wakeups signals that a watcher has new information about its node.
	wakeups chan struct{}

	watchers map[node]*watcher
	// tasks stops each background goroutine. The key is the node that the goroutine watches, or the prefix that it refills.
	tasks   map[any]context.CancelFunc
	running sync.WaitGroup
}

// updateTasks starts and stops goroutines, so that there is one for each node and one for each table that needs a refill.
func (m *master) updateTasks(ctx context.Context, s *state) {
	needed := map[any]func(context.Context){}
	watchers := map[node]*watcher{}
	for _, n := range s.nodes {
		n.leaving = false // a node keeps its watcher when it starts to leave
		watchers[n] = m.watchers[n]
		if watchers[n] == nil {
			watchers[n] = &watcher{Cluster: m.Cluster, node: n, wakeMaster: m.wake}
		}
		needed[n] = watchers[n].run
	}
	m.watchers = watchers
	for _, t := range s.tables() {
		if t.writer != "" && !t.complete {
			needed[t.prefix] = func(ctx context.Context) { m.refiller.run(ctx, t.prefix) }
		}
	}
	for key, stop := range m.tasks {
		if needed[key] == nil {
			stop()
			delete(m.tasks, key)
		}
	}
	for key, work := range needed {
		if m.tasks[key] == nil {
			m.startTask(ctx, key, work)
		}
	}
}

func (m *master) startTask(ctx context.Context, key any, work func(context.Context)) {
	ctx, stop := context.WithCancel(ctx)
	m.tasks[key] = stop
	m.running.Go(func() {
		defer stop()
		work(ctx)
	})
}

func (m *master) wake() {
	select {
	case m.wakeups <- struct{}{}:
	default:
	}
}

// commitNextChange asks the planner for the next change, and appends it to the log.
func (m *master) commitNextChange(ctx context.Context) error {
	plan := func(s *state) (*change, error) {
		p := planner{state: s, health: map[string]nodeHealth{}, writeGroup: m.options.WriteGroup}
		for n, w := range m.watchers {
			p.health[n.name] = w.currentHealth()
		}
		return p.plan(), nil
	}
	s, _ := m.log.latest()
	if due, _ := plan(s); due == nil {
		return nil // the cached state needs no change, so skip reading the catalog
	}
	committed, s, err := m.log.commit(ctx, plan)
	if committed != nil {
		slog.InfoContext(ctx, "changed the analytics cluster",
			"position", s.seq, "change", committed.Kind, "node", committed.Node, "prefix", committed.Prefix, "problem", committed.Problem)
	}
	return err
}

// warnIfFailed logs the failure of a step that will be retried.
func warnIfFailed(ctx context.Context, step string, err error) {
	if err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "the analytics cluster's master is held up; retrying", "cannot", step, "error", err)
	}
}
