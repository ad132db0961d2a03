// Package outbox relays each shard's pending events to the destinations.
//
// Delivery is at least once, in any order. A relay reads pending events, delivers them, and deletes them by id. It
// keeps no cursor, so it cannot skip a transaction that commits late. Destinations keep the highest revision that they
// have seen, so a duplicate or delayed delivery is harmless.
package outbox

import (
	"context"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lease"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// Sink delivers events to one destination.
type Sink struct {
	// Deliver stores scorecards durably, and must not change their results, which other sinks share. An error of kind
	// apperr.Invalid means that it rejected a scorecard, which the relay then finds and parks. The relay retries any
	// other error without limit. After a [store.HeldError], it retries only the events that the error names.
	Deliver func(context.Context, []fitness.Scorecard) error
	// DeliverHeld, if set, replaces Deliver for the events of a holding lane. It must not delay a call of Deliver.
	DeliverHeld func(context.Context, []fitness.Scorecard) error
	// BatchCards is the approximate maximum number of scorecards in one delivery.
	BatchCards int
	// Pace is the minimum interval between deliveries, so that batches form under load. It does not apply after a full
	// batch.
	Pace time.Duration
}

// ViewSink returns the sink of the campaign view or the student view.
func ViewSink(router *shardrouter.Router, d store.Destination) Sink {
	return Sink{
		Deliver:    func(ctx context.Context, cards []fitness.Scorecard) error { return router.PutInView(ctx, d, cards) },
		BatchCards: 1000,
		Pace:       25 * time.Millisecond,
	}
}

// Relay delivers events to sinks.
type Relay struct {
	// Sinks has a sink for each destination to serve. Events for other destinations stay pending.
	Sinks map[store.Destination]Sink
	// Parked, if set, is called with an event's campaign both before and after the event is parked.
	Parked func(context.Context, fitness.CampaignID) error

	decoder sharedDecoder
	stalled stalledLanes
}

// Run relays each shard whose lease this server holds, until ctx ends. It starts and stops relaying as shards join and
// leave the map.
func (r *Relay) Run(ctx context.Context, router *shardrouter.Router, leases lease.Holder) {
	var running sync.WaitGroup
	defer running.Wait()
	previous := map[*store.Shard]context.CancelFunc{}
	for {
		m := router.Map()
		current := map[*store.Shard]context.CancelFunc{}
		for _, shard := range m.AllShards() {
			current[shard] = previous[shard]
			if current[shard] == nil {
				current[shard] = r.start(ctx, shard, leases, &running)
			}
			delete(previous, shard)
		}
		for _, stop := range previous { // these shards have left the map
			stop()
		}
		previous = current
		select {
		case <-m.Superseded():
		case <-ctx.Done():
			return
		}
	}
}

func (r *Relay) start(ctx context.Context, shard *store.Shard, leases lease.Holder, running *sync.WaitGroup) context.CancelFunc {
	ctx, stop := context.WithCancel(ctx)
	running.Go(func() {
		leases.Run(ctx, "relay/"+shard.Name(), func(ctx context.Context) { r.RunShard(ctx, shard) })
	})
	return stop
}
