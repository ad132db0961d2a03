package outbox

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

// A commit in this process wakes the relay, and polling finds other servers' commits. The poll interval grows from
// busyPoll to idlePoll while the outbox is empty.
const (
	busyPoll = 50 * time.Millisecond
	idlePoll = time.Second

	maxRetryDelay = 3 * time.Second
)

// RunShard relays one shard until ctx ends, with a worker for each lane.
func (r *Relay) RunShard(ctx context.Context, shard *store.Shard) {
	workers := laneWorkers{wakes: map[store.Lane]chan struct{}{}, work: func(lane store.Lane, wake <-chan struct{}) {
		r.runLane(ctx, shard, lane, wake)
	}}
	defer workers.shutDown()
	shard.OnPending(workers.wake)

	for ctx.Err() == nil {
		// Polling slows down while it finds nothing, and starts at full speed again once it has found work.
		err := wait.Until(ctx, busyPoll, idlePoll, func() (bool, error) {
			lanes, err := shard.PendingLanes(ctx)
			for _, lane := range lanes {
				workers.wake(lane)
			}
			return len(lanes) > 0, err
		})
		delay := busyPoll
		if err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot read the outbox", "shard", shard.Name(), "error", err)
			delay = maxRetryDelay
		}
		_ = wait.Sleep(ctx, delay)
	}
}

// laneWorkers starts a lane's worker when the lane is first woken.
type laneWorkers struct {
	work    func(store.Lane, <-chan struct{})
	running sync.WaitGroup

	mu sync.Mutex
	// wakes is nil once the relay has stopped.
	wakes map[store.Lane]chan struct{}
}

func (w *laneWorkers) wake(lane store.Lane) {
	w.mu.Lock()
	defer w.mu.Unlock()
	wake, started := w.wakes[lane]
	if !started && w.wakes != nil {
		wake = make(chan struct{}, 1)
		w.wakes[lane] = wake
		w.running.Go(func() { w.work(lane, wake) })
	}
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (w *laneWorkers) shutDown() {
	w.mu.Lock()
	w.wakes = nil
	w.mu.Unlock()
	w.running.Wait()
}

func (r *Relay) runLane(ctx context.Context, shard *store.Shard, lane store.Lane, wake <-chan struct{}) {
	sink, served := r.Sinks[lane.Destination()]
	if !served {
		return
	}
	retry := wait.Backoff(busyPoll, maxRetryDelay)
	for {
		started := time.Now()
		more, err := r.DeliverOnce(ctx, shard, lane)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			slog.WarnContext(ctx, "cannot deliver events, and will try again",
				"shard", shard.Name(), "destination", lane.Destination().String(), "error", err)
			_ = wait.Sleep(ctx, retry.NextBackOff())
			continue
		}
		retry.Reset()
		if !more {
			_ = wait.Sleep(ctx, sink.Pace-time.Since(started))
			select {
			case <-wake:
			case <-ctx.Done():
				return
			}
		}
	}
}
