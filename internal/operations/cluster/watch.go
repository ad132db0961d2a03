package cluster

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	// probesPerFailover spaces the probes, and the passes over a node's tables.
	probesPerFailover = 5
	// unfitFor is how long a node that has failed as a writer is passed over, unless it is restarted.
	unfitFor     = time.Hour
	maxRetryWait = 30 * time.Second
)

// A sight is what the master knows of a node.
type sight struct {
	probed, up bool
	disk       string
	// steady is set once it has been up on this disk, or down, for long enough to act on that.
	steady bool

	syncResult
	// stuck has the failures that have lasted. One that passes may come of a merge that has just deleted a part.
	stuck map[analytics.NodeTable]string
	// unfitUntil is set when it has failed to open or close a table for writing.
	unfitUntil time.Time
}

func (s sight) unfit() bool { return time.Now().Before(s.unfitUntil) }

// A watcher probes one node, and keeps its tables in line with the log.
type watcher struct {
	*Cluster
	node node
	// news tells the master that there may be something to decide.
	news func()

	mu    sync.Mutex
	sight sight
	// since is when the node came to be as it is, and probes counts those that have found it so.
	since  time.Time
	probes int
	// abandon ends the pass that is under way.
	abandon context.CancelFunc
}

func (w *watcher) run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { w.keepProbing(ctx) })
	loops.Go(func() { w.keepConverging(ctx) })
	loops.Wait()
}

func (w *watcher) interval() time.Duration { return w.options.FailoverAfter / probesPerFailover }

func (w *watcher) look() sight {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.sight
}

func (w *watcher) keepProbing(ctx context.Context) {
	wait.NowAndEvery(ctx, w.interval(), func() {
		started := time.Now()
		disk, err := w.probeOnce(ctx)
		if ctx.Err() != nil {
			return
		}
		if changed := w.noteProbe(started, disk, err == nil); changed && err != nil {
			slog.WarnContext(ctx, "an analytics node is down", "node", w.node.name, "problem", w.problemText(err))
		} else if changed {
			slog.InfoContext(ctx, "an analytics node is up", "node", w.node.name)
		}
		w.news()
	})
}

func (w *watcher) probeOnce(ctx context.Context) (disk string, err error) {
	ctx, cancel := context.WithTimeout(ctx, w.options.FailoverAfter/2)
	defer cancel()
	client, err := w.clients.get(w.node)
	if err != nil {
		return "", err
	}
	return w.probe(ctx, client.Node, w.node.name)
}

func (w *watcher) noteProbe(started time.Time, disk string, up bool) (changed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if changed = !w.sight.probed || disk != w.sight.disk; changed {
		w.sight, w.since, w.probes = sight{probed: true, up: up, disk: disk}, started, 0
		if !up && w.abandon != nil {
			w.abandon()
		}
	}
	// One probe alone may have spanned a pause of this process, and not of the node.
	w.probes++
	w.sight.steady = w.probes > 1 && time.Since(w.since) >= w.options.FailoverAfter
	return changed
}

func (w *watcher) keepConverging(ctx context.Context) {
	var failingSince map[analytics.NodeTable]time.Time
	delays := wait.Backoff(w.interval(), maxRetryWait)
	for {
		_, advanced := w.log.latest()
		result, err := w.convergeOnce(ctx)
		warnIfFailed(ctx, "bring node "+w.node.name+" up to date", err)
		if len(result.failed) == 0 {
			delays.Reset()
		}
		failingSince = w.noteOutcome(ctx, result, failingSince)
		w.news()
		select {
		case <-ctx.Done():
			return
		case <-advanced:
		case <-time.After(delays.NextBackOff()):
		}
	}
}

// noteOutcome takes and returns when each failure began.
func (w *watcher) noteOutcome(ctx context.Context, result syncResult, earlier map[analytics.NodeTable]time.Time) map[analytics.NodeTable]time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	since, stuck := map[analytics.NodeTable]time.Time{}, map[analytics.NodeTable]string{}
	for h, problem := range result.failed {
		if since[h] = cmp.Or(earlier[h], time.Now()); time.Since(since[h]) < w.options.FailoverAfter {
			continue
		}
		if w.sight.stuck[h] == "" {
			slog.WarnContext(ctx, "an analytics node cannot open or close a table", "node", w.node.name, "table", h.Name, "problem", problem)
		}
		if stuck[h] = problem; h.Role != analytics.RoleReader {
			w.sight.unfitUntil = time.Now().Add(unfitFor)
		}
	}
	w.sight.syncResult, w.sight.stuck = result, stuck
	return since
}

// convergeOnce does nothing for a node that is down.
func (w *watcher) convergeOnce(ctx context.Context) (syncResult, error) {
	pass, abandon := context.WithCancel(ctx)
	defer abandon()
	w.mu.Lock()
	up := w.sight.up
	w.abandon = abandon
	w.mu.Unlock()
	client, err := w.clients.get(w.node)
	if err != nil || !up {
		return syncResult{}, err
	}
	return w.syncNode(pass, client, w.node.name)
}
