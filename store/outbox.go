package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Destination is one kind of copy that events keep up to date.
type Destination int32

// The destinations. Their numbers are stored.
const (
	CampaignView Destination = iota + 1
	StudentView
	Analytics

	// Destinations is how many there are.
	Destinations = 3
)

// String returns the destination's name in metrics and logs.
func (d Destination) String() string {
	return map[Destination]string{CampaignView: "campaign_view", StudentView: "student_view", Analytics: "analytics"}[d]
}

// Lane is a queue of the outbox: one for each destination and view shard, so
// that a database that is down holds up only its own events. The view shard is
// the one that the writer expected; delivery routes each scorecard afresh.
type Lane int32

const lanesPerDestination = 1_000_000

// NewLane returns the lane for a destination and view shard. Analytics has one lane, for view 0.
func NewLane(d Destination, view ShardID) Lane { return Lane(d)*lanesPerDestination + Lane(view) }

// Destination returns where the lane's events go.
func (l Lane) Destination() Destination { return Destination(l / lanesPerDestination) }

// Event holds the scorecards of one campaign that one transaction published to one lane.
type Event struct {
	ID       int64
	Lane     Lane
	Campaign fitness.CampaignID
	// Cards is the number of scorecards in the payload.
	Cards int
	// Created is shortly before the commit, by the writing server's clock.
	Created time.Time
	// Payload is read with fitness.DecodeCards.
	Payload []byte
}

var outboxTable = newTable("outbox", 0, "lane, campaign_id, cards, created_at, payload")

func (e *Event) fields() []any {
	return []any{&e.ID, &e.Lane, &e.Campaign, &e.Cards, intoTime{&e.Created}, &e.Payload}
}

func (e *Event) row() []any { return []any{e.Lane, e.Campaign, e.Cards, micros(e.Created), e.Payload} }

// eventBuilder gathers scorecards, given in key order, into an event for each lane and campaign.
type eventBuilder struct {
	events []Event
	open   map[Lane]int
}

func (b *eventBuilder) add(lane Lane, campaign fitness.CampaignID, body []byte, now time.Time) {
	at, found := b.open[lane]
	if !found || b.events[at].Campaign != campaign {
		if b.open == nil {
			b.open = map[Lane]int{}
		}
		at, b.open[lane] = len(b.events), len(b.events)
		b.events = append(b.events, Event{Lane: lane, Campaign: campaign, Created: now})
	}
	b.events[at].Cards++
	b.events[at].Payload = append(b.events[at].Payload, body...)
}

func insertEvents(ctx context.Context, tx session, events []Event) error {
	rows := make([][]any, len(events))
	for i := range events {
		rows[i] = events[i].row()
	}
	return tx.insert(ctx, outboxTable, rows...)
}

// OnPending sets the function that hears of each lane that this process has committed an event to.
// It must not block.
func (s *Shard) OnPending(listener func(Lane)) { s.onPending.Store(&listener) }

func (s *Shard) announce(events []Event) {
	if listener := s.onPending.Load(); listener != nil {
		for i := range events {
			(*listener)(events[i].Lane)
		}
	}
}

// PendingLanes returns the lanes that hold events. It costs one index probe for each, however long they are.
func (s *Shard) PendingLanes(ctx context.Context) ([]Lane, error) {
	var lanes []Lane
	var next sql.Null[Lane]
	for {
		_, err := s.read().row(ctx, []any{&next}, "SELECT MIN(lane) FROM outbox WHERE lane > ?", next.V)
		if err != nil || !next.Valid {
			return lanes, err
		}
		lanes = append(lanes, next.V)
	}
}

// Pending returns a lane's oldest events, with about maxCards scorecards in all, and whether there are more.
func (s *Shard) Pending(ctx context.Context, lane Lane, maxCards int) (events []Event, more bool, err error) {
	// Sizes come first, from the index alone: events differ in size a thousandfold.
	source := s.using("outbox", "outbox_by_lane")
	var id, last int64
	var cards, sum int
	err = s.read().each(ctx, []any{&id, &cards}, func() error {
		if sum < maxCards {
			last, sum = id, sum+max(cards, 1)
		}
		return nil
	}, "SELECT id, cards FROM "+source+" WHERE lane = ? ORDER BY id LIMIT ?", lane, maxCards)
	if err != nil || sum == 0 {
		return nil, false, err
	}
	events, err = collect(ctx, s.read(), (*Event).fields,
		"SELECT id, "+outboxTable.list()+" FROM "+source+" WHERE lane = ? AND id <= ? ORDER BY id", lane, last)
	return events, sum >= maxCards, err
}

// Acknowledge deletes exactly these delivered events.
func (s *Shard) Acknowledge(ctx context.Context, ids ...int64) error {
	if len(ids) == 0 {
		return nil
	}
	return s.transact(ctx, func(ctx context.Context, tx session) error {
		keys := among(tx, "id", ids)
		return tx.run(ctx, s.deleteFrom("outbox")+keys.String(), keys.args...)
	})
}

// Backlog sums up a lane's pending events.
type Backlog struct {
	lane          Lane
	Events, Cards int64
	// Oldest is the earliest creation time among them. Every write that committed before it has been delivered or parked.
	Oldest time.Time
}

// Backlog returns the lanes of a destination that hold events, of one campaign or, for 0, of any.
func (s *Shard) Backlog(ctx context.Context, d Destination, campaign fitness.CampaignID) ([]Backlog, error) {
	pending := where("lane >= ? AND lane < ?", NewLane(d, 0), NewLane(d+1, 0)).andIf(campaign != 0, "campaign_id = ?", campaign)
	return collect(ctx, s.read(), func(b *Backlog) []any { return []any{&b.lane, &b.Events, &b.Cards, intoTime{&b.Oldest}} },
		"SELECT lane, COUNT(*), SUM(cards), MIN(created_at) FROM "+s.using("outbox", "outbox_by_lane")+pending.String()+" GROUP BY lane",
		pending.args...)
}
