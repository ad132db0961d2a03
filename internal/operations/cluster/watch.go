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
	// probesPerFailover is how many times a node is probed, and its tables synced, in each Options.FailoverAfter.
	probesPerFailover = 5
	// badWriterPenalty is how long the planner avoids a node that has failed as a writer. Restarting the node ends the penalty.
	badWriterPenalty = time.Hour
	maxRetryWait     = 30 * time.Second
)

// nodeHealth is what the master has observed about a node.
type nodeHealth struct {
	// probed is set after the first probe. up and disk are the result of the latest probe.
	probed, up bool
	disk       string
	// stable is set once the node has stayed down, or has stayed up with the same disk, for Options.FailoverAfter.
	stable bool

	// syncResult is the result of the latest sync.
	syncResult
	// stuck is the subset of failed that has lasted for Options.FailoverAfter. A brief failure is ignored, because a
	// merge that has just deleted a part can cause one.
	stuck map[analytics.NodeTable]string
	// badWriterUntil is set when the node has been unable to open or close a writer table.
	badWriterUntil time.Time
}

func (h nodeHealth) isBadWriter() bool { return time.Now().Before(h.badWriterUntil) }

// A watcher probes one node, and keeps the node's tables in sync with the log.
type watcher struct {
	*Cluster
	node node
	// wakeMaster tells the master that the node's health may have changed.
	wakeMaster func()

	mu     sync.Mutex
	health nodeHealth
	// since is when the node last came up, went down or changed its disk. probes counts the probes since then.
	since  time.Time
	probes int
	// cancelSync cancels the sync that is in progress.
	cancelSync context.CancelFunc
}

func (w *watcher) run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { w.probeLoop(ctx) })
	loops.Go(func() { w.syncLoop(ctx) })
	loops.Wait()
}

func (w *watcher) interval() time.Duration { return w.options.FailoverAfter / probesPerFailover }

func (w *watcher) currentHealth() nodeHealth {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.health
}

func (w *watcher) probeLoop(ctx context.Context) {
	wait.NowAndEvery(ctx, w.interval(), func() {
		started := time.Now()
		disk, err := w.probeOnce(ctx)
		if ctx.Err() != nil {
			return
		}
		if changed := w.recordProbe(started, disk, err == nil); changed && err != nil {
			slog.WarnContext(ctx, "an analytics node is down", "node", w.node.name, "problem", w.problemText(err))
		} else if changed {
			slog.InfoContext(ctx, "an analytics node is up", "node", w.node.name)
		}
		w.wakeMaster()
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

// recordProbe updates the node's health. disk is empty for a node that is down, so comparing it also
// detects a node going up or down.
func (w *watcher) recordProbe(started time.Time, disk string, up bool) (changed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	changed = !w.health.probed || disk != w.health.disk
	if changed {
		w.health, w.since, w.probes = nodeHealth{probed: true, up: up, disk: disk}, started, 0
		if !up && w.cancelSync != nil {
			w.cancelSync()
		}
	}
	// Require two probes. A single long failure may mean that this process was paused, not that the node was down.
	w.probes++
	w.health.stable = w.probes > 1 && time.Since(w.since) >= w.options.FailoverAfter
	return changed
}

func (w *watcher) syncLoop(ctx context.Context) {
	var failingSince map[analytics.NodeTable]time.Time
	delays := wait.Backoff(w.interval(), maxRetryWait)
	for {
		_, logChanged := w.log.latest()
		result, err := w.syncOnce(ctx)
		warnIfFailed(ctx, "bring node "+w.node.name+" up to date", err)
		if len(result.failed) == 0 {
			delays.Reset()
		}
		failingSince = w.recordSync(ctx, result, failingSince)
		w.wakeMaster()
		select {
		case <-ctx.Done():
			return
		case <-logChanged:
		case <-time.After(delays.NextBackOff()):
		}
	}
}

// recordSync updates the node's health after a sync. earlier says when each table began to fail, and
// recordSync returns the updated times.
func (w *watcher) recordSync(ctx context.Context, result syncResult, earlier map[analytics.NodeTable]time.Time) map[analytics.NodeTable]time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	failingSince, stuck := map[analytics.NodeTable]time.Time{}, map[analytics.NodeTable]string{}
	for table, problem := range result.failed {
		failingSince[table] = cmp.Or(earlier[table], time.Now())
		if time.Since(failingSince[table]) < w.options.FailoverAfter {
			continue
		}
		if w.health.stuck[table] == "" {
			slog.WarnContext(ctx, "an analytics node cannot open or close a table", "node", w.node.name, "table", table.Name, "problem", problem)
		}
		stuck[table] = problem
		if table.Role != analytics.RoleReader {
			w.health.badWriterUntil = time.Now().Add(badWriterPenalty)
		}
	}
	w.health.syncResult, w.health.stuck = result, stuck
	return failingSince
}

// syncOnce syncs the node's tables, unless the node is down.
func (w *watcher) syncOnce(ctx context.Context) (syncResult, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w.mu.Lock()
	up := w.health.up
	w.cancelSync = cancel
	w.mu.Unlock()
	client, err := w.clients.get(w.node)
	if err != nil || !up {
		return syncResult{}, err
	}
	return w.syncNode(ctx, client, w.node.name)
}
