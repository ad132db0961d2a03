package store

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Destination is a copy of the scorecards that events keep up to date.
type Destination int32

// The destinations. Their numbers are stored.
const (
	CampaignView Destination = iota + 1
	StudentView
	Analytics

	// Destinations is the number of destinations.
	Destinations = 3
)

// String returns the destination's name in metrics and logs.
func (d Destination) String() string {
	return map[Destination]string{CampaignView: "campaign_view", StudentView: "student_view", Analytics: "analytics"}[d]
}

// Lane is one queue in the outbox. Each destination has a lane for each view shard, so a database that is down delays
// only its own events. The writer chooses the lane from its shard map, and the relay routes each scorecard again when
// it delivers. Lane numbers are stored.
type Lane int32

const lanesPerDestination = 1_000_000

// NewLane returns the lane for a destination and view shard. Events for analytics are written to view 0.
func NewLane(d Destination, view ShardID) Lane { return Lane(d)*lanesPerDestination + Lane(view) }

// Destination returns where the lane's events go.
func (l Lane) Destination() Destination { return Destination(l / lanesPerDestination) }

// Event contains the scorecards of one campaign that one transaction published to one lane.
type Event struct {
	ID       int64
	Lane     Lane
	Campaign fitness.CampaignID
	// Cards is the number of scorecards in the payload.
	Cards int
	// Created is shortly before the commit, by the writing server's clock.
	Created time.Time
	// Payload is the records of fitness.AppendCard, concatenated. fitness.DecodeCards reads it.
	Payload []byte
}

var outboxTable = newTable("outbox", 0, "lane, campaign_id, cards, created_at, payload")

func (e *Event) fields() []any {
	return []any{&e.ID, &e.Lane, &e.Campaign, &e.Cards, timeScanner{&e.Created}, payloadScanner{&e.Payload}}
}

func (e *Event) row() []any {
	return []any{e.Lane, e.Campaign, e.Cards, toMicros(e.Created), e.Payload}
}

// eventBuilder groups scorecards into one event for each lane and campaign. Scorecards must be added in key order.
type eventBuilder struct {
	events []Event
	// bodies[i] has the encoded scorecards of events[i].
	bodies       [][][]byte
	latestByLane map[Lane]int
}

func (b *eventBuilder) add(lane Lane, campaign fitness.CampaignID, body []byte, now time.Time) {
	i, found := b.latestByLane[lane]
	if !found || b.events[i].Campaign != campaign {
		if b.latestByLane == nil {
			b.latestByLane = map[Lane]int{}
		}
		i, b.latestByLane[lane] = len(b.events), len(b.events)
		b.events = append(b.events, Event{Lane: lane, Campaign: campaign, Created: now})
		b.bodies = append(b.bodies, nil)
	}
	b.bodies[i] = append(b.bodies[i], body)
}

func (b *eventBuilder) build() []Event {
	for i, bodies := range b.bodies {
		b.events[i].Cards, b.events[i].Payload = len(bodies), bytes.Join(bodies, nil)
	}
	return b.events
}

func insertEvents(ctx context.Context, tx session, events []Event) error {
	rows := make([][]any, len(events))
	var previous, stored []byte
	for i, event := range events {
		if !bytes.Equal(event.Payload, previous) {
			previous, stored = event.Payload, storedPayload(event.Payload)
		}
		event.Payload = stored
		rows[i] = event.row()
	}
	return tx.insert(ctx, outboxTable, rows...)
}

// OnPending sets a listener that is called with the lane of each event that this process commits. The listener must not
// block.
func (s *Shard) OnPending(listener func(Lane)) { s.onPending.Store(&listener) }

func (s *Shard) notifyPending(events []Event) {
	if listener := s.onPending.Load(); listener != nil {
		for i := range events {
			(*listener)(events[i].Lane)
		}
	}
}

// PendingLanes returns the lanes that have events. It costs one index lookup for each lane, however many events are
// waiting.
func (s *Shard) PendingLanes(ctx context.Context) ([]Lane, error) { return s.pendingLanesAfter(ctx, 0) }

func (s *Shard) pendingLanesAfter(ctx context.Context, after Lane) ([]Lane, error) {
	var lanes []Lane
	next := sql.Null[Lane]{V: after}
	for {
		_, err := s.readPrepared().queryRow(ctx, []any{&next}, "SELECT MIN(lane) FROM outbox WHERE lane > ?", next.V)
		if err != nil || !next.Valid {
			return lanes, err
		}
		lanes = append(lanes, next.V)
	}
}

// Pending returns a lane's oldest events, stopping once they total maxCards scorecards. It also reports whether more
// events may be waiting.
func (s *Shard) Pending(ctx context.Context, lane Lane, maxCards int) (events []Event, more bool, err error) {
	// One event can be a thousand times larger than another, so read the sizes from the index before fetching payloads.
	source := s.withIndex("outbox", "outbox_by_lane")
	var id, first, last int64
	var cards, sum int
	err = s.readPrepared().eachRow(ctx, []any{&id, &cards}, func() error {
		if sum < maxCards {
			first, last, sum = cmp.Or(first, id), id, sum+max(cards, 1)
		}
		return nil
	}, "SELECT id, cards FROM "+source+" WHERE lane = ? ORDER BY id LIMIT ?", lane, maxCards)
	if err != nil || sum == 0 {
		return nil, false, err
	}
	// The lower bound skips the index entries of delivered events, which the engine removes only later.
	events, err = queryAll(ctx, s.readPrepared(), (*Event).fields,
		"SELECT id, "+outboxTable.columnList()+" FROM "+source+" WHERE lane = ? AND id >= ? AND id <= ? ORDER BY id", lane, first, last)
	return events, sum >= maxCards, err
}

// Acknowledge deletes the delivered events with these ids.
func (s *Shard) Acknowledge(ctx context.Context, ids ...int64) error {
	if len(ids) == 0 {
		return nil
	}
	keys := whereIn(s.write(), "id", ids)
	return s.write().run(ctx, s.deleteFrom("outbox")+keys.String(), keys.args...)
}

// Backlog summarises a lane's pending events.
type Backlog struct {
	lane          Lane
	Events, Cards int64
	// Oldest is the earliest creation time of these events. Every write that committed earlier has been delivered or
	// parked.
	Oldest time.Time
	// Newest is the latest. If it is in the future, a fast clock gave it, and Oldest proves nothing.
	Newest time.Time
}

// Backlog returns a summary of each of the destination's lanes that has events. If campaign is not zero, it counts only
// that campaign's events.
func (s *Shard) Backlog(ctx context.Context, d Destination, campaign fitness.CampaignID) ([]Backlog, error) {
	return s.BacklogOf(ctx, campaign, d)
}

// BacklogOf is Backlog for several destinations. It reads consecutive ones, such as both views, with one query.
func (s *Shard) BacklogOf(ctx context.Context, campaign fitness.CampaignID, destinations ...Destination) (all []Backlog, _ error) {
	for len(destinations) > 0 {
		n := 1
		for n < len(destinations) && destinations[n] == destinations[n-1]+1 {
			n++
		}
		lanes, err := s.backlogBetween(ctx, campaign, destinations[0], destinations[n-1])
		if err != nil {
			return nil, err
		}
		all, destinations = append(all, lanes...), destinations[n:]
	}
	return all, nil
}

func (s *Shard) backlogBetween(ctx context.Context, campaign fitness.CampaignID, first, last Destination) ([]Backlog, error) {
	pending := where("lane >= ? AND lane < ?", NewLane(first, 0), NewLane(last+1, 0)).andIf(campaign != 0, "campaign_id = ?", campaign)
	fields := func(b *Backlog) []any {
		return []any{&b.lane, &b.Events, &b.Cards, timeScanner{&b.Oldest}, timeScanner{&b.Newest}}
	}
	return queryAll(ctx, s.read(), fields,
		"SELECT lane, COUNT(*), SUM(cards), MIN(created_at), MAX(created_at) FROM "+s.withIndex("outbox", "outbox_by_lane")+pending.String()+" GROUP BY lane",
		pending.args...)
}
