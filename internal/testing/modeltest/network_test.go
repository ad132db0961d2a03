package modeltest_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/store"
)

// network carries events from the outboxes to the real sinks, as badly as delivery is allowed to.
type network struct {
	*apptest.Server
	t      *testing.T
	random *rand.Rand
	// delayed have left their outbox and not yet arrived. past is every event there has been.
	delayed, past []store.Event
}

// collect empties the outboxes. The real relay takes some lanes, and so overtakes what is delayed.
func (n *network) collect() {
	const everything = 100_000
	ctx := n.t.Context()
	for _, shard := range n.Router.Map().AllShards() {
		lanes, err := shard.PendingLanes(ctx)
		require.NoError(n.t, err)
		for _, lane := range lanes {
			events, _, err := shard.Pending(ctx, lane, everything)
			require.NoError(n.t, err)
			n.past = append(n.past, events...)
			if oneIn(n.random, 4) {
				_, err := n.Relay.DeliverOnce(ctx, shard, lane)
				require.NoError(n.t, err)
				continue
			}
			ids := make([]int64, len(events))
			for i := range events {
				ids[i] = events[i].ID
			}
			require.NoError(n.t, shard.Acknowledge(ctx, ids...))
			n.delayed = append(n.delayed, events...)
		}
	}
}

// misdeliver delivers half of what is on its way, mixed with events that may have arrived long ago.
func (n *network) misdeliver() {
	n.collect()
	n.shuffle(n.delayed)
	half := len(n.delayed) / 2
	arriving := slices.Clone(n.delayed[half:])
	n.delayed = n.delayed[:half]
	for range half {
		arriving = append(arriving, pick(n.random, n.past...))
	}
	n.deliver(arriving)
}

func (n *network) deliverTheRest() {
	n.collect()
	n.deliver(n.delayed)
}

// replayThePast delivers the older half of all events once more.
func (n *network) replayThePast() { n.deliver(n.past[:len(n.past)/2]) }

func (n *network) deliver(events []store.Event) {
	n.shuffle(events)
	var cards [store.Destinations + 1][]fitness.Scorecard
	for _, event := range events {
		held, err := fitness.DecodeCards(event.Payload)
		require.NoError(n.t, err)
		cards[event.Lane.Destination()] = append(cards[event.Lane.Destination()], held...)
	}
	for d := store.CampaignView; d <= store.Analytics; d++ {
		size := 1 + n.random.IntN(20)
		if d == store.Analytics {
			size = len(cards[d]) + 1 // its inserts are paced
		}
		for batch := range slices.Chunk(cards[d], size) {
			require.NoError(n.t, n.Relay.Sinks[d].Deliver(n.t.Context(), batch))
		}
	}
}

func (n *network) shuffle(events []store.Event) {
	n.random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
}
