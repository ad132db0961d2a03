package cluster

import (
	"context"
	"iter"
	"log/slog"
	"sync"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Source is where tables are filled from: the SQL shards.
type Source interface {
	Scan(ctx context.Context, campaign fitness.CampaignID, after fitness.CardID) iter.Seq2[[]fitness.Scorecard, error]
}

// RunMaster does the master's work until ctx ends. One server at a time should call it, but two do no harm.
func (c *Cluster) RunMaster(ctx context.Context, source Source) {
	slog.InfoContext(ctx, "this server is now the analytics cluster's master")
	m := &master{Cluster: c, filler: newFiller(c, source), news: make(chan struct{}, 1), watchers: map[node]*watcher{}, tasks: map[any]context.CancelFunc{}}
	defer m.running.Wait()
	m.running.Go(func() { c.keepSweeping(ctx) })
	for {
		s, advanced := c.log.latest()
		m.delegate(ctx, s)
		warnIfFailed(ctx, "record its decision", m.decide(ctx))
		select {
		case <-ctx.Done():
			return
		case <-advanced:
		case <-m.news:
		}
	}
}

type master struct {
	*Cluster
	filler *filler
	news   chan struct{}

	watchers map[node]*watcher
	// tasks are the goroutines, by the node that they watch or the prefix that they fill.
	tasks   map[any]context.CancelFunc
	running sync.WaitGroup
}

// delegate has a goroutine for each node and each table that is not whole, and no others.
func (m *master) delegate(ctx context.Context, s *state) {
	needed := map[any]func(context.Context){}
	watchers := map[node]*watcher{}
	for _, n := range s.nodes {
		n.leaving = false // it stays the same node
		if watchers[n] = m.watchers[n]; watchers[n] == nil {
			watchers[n] = &watcher{Cluster: m.Cluster, node: n, news: m.wake}
		}
		needed[n] = watchers[n].run
	}
	m.watchers = watchers
	for _, t := range s.tables() {
		if t.writer != "" && !t.whole {
			needed[t.prefix] = func(ctx context.Context) { m.filler.run(ctx, t.prefix) }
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
			m.start(ctx, key, work)
		}
	}
}

func (m *master) start(ctx context.Context, key any, work func(context.Context)) {
	ctx, stop := context.WithCancel(ctx)
	m.tasks[key] = stop
	m.running.Go(func() {
		defer stop()
		work(ctx)
	})
}

func (m *master) wake() {
	select {
	case m.news <- struct{}{}:
	default:
	}
}

// decide records the next change, if one is due.
func (m *master) decide(ctx context.Context) error {
	plan := func(s *state) (*change, error) {
		p := planner{state: s, sights: map[string]sight{}, writeGroup: m.options.WriteGroup}
		for n, w := range m.watchers {
			p.sights[n.name] = w.look()
		}
		return p.plan(), nil
	}
	s, _ := m.log.latest()
	if due, _ := plan(s); due == nil {
		return nil // and the catalog is spared
	}
	made, s, err := m.log.commit(ctx, plan)
	if made != nil {
		slog.InfoContext(ctx, "changed the analytics cluster",
			"position", s.seq, "change", made.Kind, "node", made.Node, "prefix", made.Prefix, "problem", made.Problem)
	}
	return err
}

// warnIfFailed logs a step that has failed and will be retried.
func warnIfFailed(ctx context.Context, step string, err error) {
	if err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "the analytics cluster's master is held up; retrying", "cannot", step, "error", err)
	}
}
