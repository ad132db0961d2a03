package outbox

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const deliveryTimeout = time.Minute

// DeliverOnce delivers one batch of a lane's events, and parks the events that are corrupt or rejected. It moves
// the events of an unavailable analytics shard to a holding lane. It reports whether more events may be pending.
func (r *Relay) DeliverOnce(ctx context.Context, shard *store.Shard, lane store.Lane) (more bool, err error) {
	sink := r.Sinks[lane.Destination()]
	events, more, err := shard.Pending(ctx, lane, sink.BatchCards)
	if err == nil && lane == store.NewLane(store.Analytics, 0) {
		events, err = hold(ctx, shard, events, r.stalled.list())
	}
	if err != nil || len(events) == 0 {
		return more, err
	}
	if lane.IsHolding() && sink.DeliverHeld != nil {
		sink.Deliver = sink.DeliverHeld
	}
	b := r.newBatch(events)
	if err := b.deliver(ctx, sink, 0, len(b.cards)); err != nil {
		return false, err
	}

	r.stalled.add(b.held.Lanes)
	if !slices.Contains(b.held.Lanes, lane) {
		r.stalled.remove(lane)
	}

	delivered := make([]int64, 0, len(events))
	for i := range events {
		if _, held := holdingLaneOf(b.held.Lanes, events[i].Campaign); held {
			continue
		}
		if undeliverable := b.toPark[&events[i]]; undeliverable == nil {
			delivered = append(delivered, events[i].ID)
		} else if err := r.park(ctx, shard, &events[i], undeliverable); err != nil {
			return false, err
		}
	}
	if err := shard.Acknowledge(ctx, delivered...); err != nil {
		return false, err
	}
	if lane.IsHolding() {
		return more, b.held.Cause
	}
	_, err = hold(ctx, shard, events, b.held.Lanes)
	return more, err
}

func (r *Relay) park(ctx context.Context, shard *store.Shard, event *store.Event, undeliverable []store.ParkedEvent) error {
	slog.ErrorContext(ctx, "parking an event", "shard", shard.Name(), "destination", event.Lane.Destination().String(),
		"campaign", event.Campaign, "problem", undeliverable[0].Problem)
	if r.Parked == nil {
		return shard.Park(ctx, event.ID, undeliverable)
	}
	// A parked event is never retried, so a crash right after Park would lose the notification. Notify first as well.
	if err := r.Parked(ctx, event.Campaign); err != nil {
		return err
	}
	if err := shard.Park(ctx, event.ID, undeliverable); err != nil {
		return err
	}
	return r.Parked(ctx, event.Campaign)
}

// batch is the decoded scorecards of several events.
type batch struct {
	cards []fitness.Scorecard
	// eventOf[i] is the event that cards[i] came from.
	eventOf []*store.Event
	toPark  map[*store.Event][]store.ParkedEvent
	// held names the analytics shards that could not take their scorecards.
	held store.HeldError
}

func (r *Relay) newBatch(events []store.Event) *batch {
	b := &batch{toPark: map[*store.Event][]store.ParkedEvent{}}
	decoded := make([][]fitness.Scorecard, len(events))
	for i := range events {
		event := &events[i]
		cards, err := r.decoder.decode(event)
		if err != nil {
			b.toPark[event] = []store.ParkedEvent{{Event: *event, Problem: err.Error()}}
		}
		decoded[i] = cards
		for range cards {
			b.eventOf = append(b.eventOf, event)
		}
	}
	b.cards = slices.Concat(decoded...)
	return b
}

// deliver sends cards[from:to]. If the sink rejects them, deliver bisects the range to find the rejected scorecards,
// and adds those to toPark.
func (b *batch) deliver(ctx context.Context, sink Sink, from, to int) error {
	if from == to {
		return nil
	}
	deliveryCtx, cancel := context.WithTimeout(ctx, deliveryTimeout)
	err := sink.Deliver(deliveryCtx, b.cards[from:to])
	cancel()
	if held, ok := errors.AsType[*store.HeldError](err); ok {
		b.held = store.HeldError{Lanes: append(b.held.Lanes, held.Lanes...), Cause: held.Cause}
		return nil
	}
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
	event := b.eventOf[from]
	// Store only the message, because the error's cause may contain the student's data.
	part := store.ParkedEvent{Event: *event, Problem: refusal.Message}
	part.Cards, part.Payload = 1, fitness.AppendCard(nil, &b.cards[from])
	b.toPark[event] = append(b.toPark[event], part)
	return nil
}
