// Package outbox relays each shard's pending events to the destinations.
//
// Delivery is at least once, and in no promised order: a relay reads what is
// pending, delivers it, and deletes exactly that. It keeps no cursor, so a
// transaction that commits late is not skipped. Destinations keep the highest
// revision that they have seen, so a second or a paused relay does no harm.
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

// Sink is how events reach one destination.
type Sink struct {
	// Deliver stores scorecards durably. An error of kind apperr.Invalid blames one
	// of them, which is then found and parked. Any other is retried without limit.
	Deliver func(context.Context, []fitness.Scorecard) error
	// BatchCards is about how many scorecards one delivery holds, at most.
	BatchCards int
	// Pace is the least time between deliveries that are not full, so that batches form under load.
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
	// Sinks has one for each destination to serve. The events of any other stay pending.
	Sinks map[store.Destination]Sink
	// Parked, if set, hears of an event's campaign both before and after the event is parked.
	Parked func(context.Context, fitness.CampaignID) error
}

// Run relays every shard that this server holds the lease of, until ctx ends. It follows the shard map.
func (r *Relay) Run(ctx context.Context, router *shardrouter.Router, leases lease.Holder) {
	var running sync.WaitGroup
	defer running.Wait()
	stops := map[*store.Shard]context.CancelFunc{}
	for {
		m := router.Map()
		kept := map[*store.Shard]context.CancelFunc{}
		for _, shard := range m.AllShards() {
			if kept[shard] = stops[shard]; kept[shard] == nil {
				kept[shard] = r.start(ctx, shard, leases, &running)
			}
			delete(stops, shard)
		}
		for _, stop := range stops {
			stop()
		}
		stops = kept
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
