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

// network delivers events from the outboxes to the real sinks. It delays, reorders and duplicates them as much as the
// delivery guarantees allow.
type network struct {
	*apptest.Server
	t      *testing.T
	random *rand.Rand
	// delayed events have left their outbox but have not been delivered. allEvents is every event so far.
	delayed, allEvents []store.Event
}

// collect empties the outboxes. It lets the real relay deliver some lanes at once, so those events overtake the
// delayed ones.
func (n *network) collect() {
	const noLimit = 100_000
	ctx := n.t.Context()
	for _, shard := range n.Router.Map().AllShards() {
		lanes, err := shard.PendingLanes(ctx)
		require.NoError(n.t, err)
		for _, lane := range lanes {
			events, _, err := shard.Pending(ctx, lane, noLimit)
			require.NoError(n.t, err)
			n.allEvents = append(n.allEvents, events...)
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

// deliverOutOfOrder delivers a random half of the delayed events, mixed with repeats of random earlier events.
func (n *network) deliverOutOfOrder() {
	n.collect()
	n.shuffle(n.delayed)
	half := len(n.delayed) / 2
	arriving := slices.Clone(n.delayed[half:])
	n.delayed = n.delayed[:half]
	for range half {
		arriving = append(arriving, pick(n.random, n.allEvents...))
	}
	n.deliver(arriving)
}

func (n *network) deliverRemaining() {
	n.collect()
	n.deliver(n.delayed)
}

// replayOldEvents delivers the older half of all events again.
func (n *network) replayOldEvents() { n.deliver(n.allEvents[:len(n.allEvents)/2]) }

func (n *network) deliver(events []store.Event) {
	n.shuffle(events)
	var cards [store.Destinations + 1][]fitness.Scorecard
	for _, event := range events {
		decoded, err := fitness.DecodeCards(event.Payload)
		require.NoError(n.t, err)
		cards[event.Lane.Destination()] = append(cards[event.Lane.Destination()], decoded...)
	}
	for d := store.CampaignView; d <= store.Analytics; d++ {
		size := 1 + n.random.IntN(20)
		if d == store.Analytics {
			size = len(cards[d]) + 1 // use one batch, because this sink waits between inserts
		}
		for batch := range slices.Chunk(cards[d], size) {
			require.NoError(n.t, n.Relay.Sinks[d].Deliver(n.t.Context(), batch))
		}
	}
}

func (n *network) shuffle(events []store.Event) {
	n.random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
}
