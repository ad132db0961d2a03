package outbox

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const deliveryTimeout = time.Minute

// DeliverOnce delivers one batch of a lane's events, parks what is bad in it,
// and reports whether more is pending.
func (r *Relay) DeliverOnce(ctx context.Context, shard *store.Shard, lane store.Lane) (more bool, err error) {
	sink := r.Sinks[lane.Destination()]
	events, more, err := shard.Pending(ctx, lane, sink.BatchCards)
	if err != nil {
		return false, err
	}
	b := newBatch(events)
	if err := b.deliver(ctx, sink, 0, len(b.cards)); err != nil {
		return false, err
	}

	delivered := make([]int64, 0, len(events))
	for i := range events {
		if bad := b.bad[&events[i]]; bad == nil {
			delivered = append(delivered, events[i].ID)
		} else if err := r.park(ctx, shard, &events[i], bad); err != nil {
			return false, err
		}
	}
	return more, shard.Acknowledge(ctx, delivered...)
}

func (r *Relay) park(ctx context.Context, shard *store.Shard, event *store.Event, bad []store.ParkedEvent) error {
	slog.ErrorContext(ctx, "parking an event", "shard", shard.Name(), "destination", event.Lane.Destination().String(),
		"campaign", event.Campaign, "problem", bad[0].Problem)
	if r.Parked == nil {
		return shard.Park(ctx, event.ID, bad)
	}
	// Once the event is parked nothing is tried again, so a crash just then must find the campaign already due.
	if err := r.Parked(ctx, event.Campaign); err != nil {
		return err
	}
	if err := shard.Park(ctx, event.ID, bad); err != nil {
		return err
	}
	return r.Parked(ctx, event.Campaign)
}

// batch is the scorecards of several events.
type batch struct {
	cards []fitness.Scorecard
	// from holds each scorecard's event.
	from []*store.Event
	bad  map[*store.Event][]store.ParkedEvent
}

func newBatch(events []store.Event) *batch {
	b := &batch{bad: map[*store.Event][]store.ParkedEvent{}}
	for i := range events {
		event := &events[i]
		cards, err := fitness.DecodeCards(event.Payload)
		if err == nil && len(cards) != event.Cards {
			cards, err = nil, errors.New("the payload does not hold as many scorecards as were written")
		}
		if err != nil {
			b.bad[event] = []store.ParkedEvent{{Event: *event, Problem: err.Error()}}
		}
		b.cards = append(b.cards, cards...)
		for range cards {
			b.from = append(b.from, event)
		}
	}
	return b
}

// deliver sends cards[from:to]. If the sink blames one of them, it halves the range until it has found which.
func (b *batch) deliver(ctx context.Context, sink Sink, from, to int) error {
	if from == to {
		return nil
	}
	attempt, cancel := context.WithTimeout(ctx, deliveryTimeout)
	err := sink.Deliver(attempt, b.cards[from:to])
	cancel()
	refusal, ok := errors.AsType[*apperr.Error](err)
	if !ok || refusal.Kind != apperr.Invalid {
		return err
	}
	if middle := (from + to) / 2; middle > from {
		if err := b.deliver(ctx, sink, from, middle); err != nil {
			return err
		}
		return b.deliver(ctx, sink, middle, to)
	}
	event := b.from[from]
	// Only the message is kept: the engine's own text may quote the student's data.
	part := store.ParkedEvent{Event: *event, Problem: refusal.Message}
	part.Cards, part.Payload = 1, fitness.AppendCard(nil, &b.cards[from])
	b.bad[event] = append(b.bad[event], part)
	return nil
}
