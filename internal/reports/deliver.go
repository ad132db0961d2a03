package reports

import (
	"context"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/outbox"
)

// Every insert makes a part that ClickHouse has to merge, so small ones are spaced out and shared.
const (
	defaultInsertInterval = 250 * time.Millisecond
	largeInsert           = 1000
	batchCards            = 5000
)

// insertQueue gathers the small deliveries of all shards into the next insert.
type insertQueue struct {
	interval time.Duration

	sync.Mutex
	open   *sharedInsert
	nextAt time.Time
}

type sharedInsert struct {
	cards []fitness.Scorecard
	done  chan struct{}
	err   error
}

// Sink returns the outbox's analytics destination.
func (s *Service) Sink() outbox.Sink {
	return outbox.Sink{Deliver: s.Deliver, BatchCards: batchCards, Pace: s.inserts.interval}
}

// Deliver stores scorecards durably in ClickHouse, and then makes their campaigns due.
// An error of kind Invalid was caused by one of them.
func (s *Service) Deliver(ctx context.Context, cards []fitness.Scorecard) error {
	if len(cards) >= largeInsert {
		return s.insert(ctx, cards)
	}
	shared, first := s.inserts.join(cards)
	if first {
		s.inserts.awaitTurn(ctx)
		shared.err = s.insert(ctx, shared.cards)
		close(shared.done)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-shared.done:
	}
	if shared.err != nil && len(shared.cards) > len(cards) && !apperr.IsKind(shared.err, apperr.Unavailable) {
		return s.insert(ctx, cards) // the fault may be another delivery's
	}
	return shared.err
}

func (s *Service) insert(ctx context.Context, cards []fitness.Scorecard) error {
	if err := s.warehouse.Insert(ctx, cards); err != nil {
		// A relay finds a bad scorecard by halving its batch, which need not wait its turn.
		if apperr.IsKind(err, apperr.Invalid) {
			s.inserts.skipWait()
		}
		return err
	}
	changes := map[fitness.CampaignID]int64{}
	for i := range cards {
		changes[cards[i].ID.Campaign()]++
	}
	defer s.wakeRefresher()
	return s.catalog.CountReportChanges(ctx, changes)
}

// join adds cards to the next insert. Whoever is first to join has to send it.
func (q *insertQueue) join(cards []fitness.Scorecard) (shared *sharedInsert, first bool) {
	q.Lock()
	defer q.Unlock()
	if first = q.open == nil; first {
		q.open = &sharedInsert{done: make(chan struct{})}
	}
	q.open.cards = append(q.open.cards, cards...)
	return q.open, first
}

// awaitTurn returns when the open insert may be sent. Nobody joins it after that.
func (q *insertQueue) awaitTurn(ctx context.Context) {
	q.Lock()
	delay := time.Until(q.nextAt)
	q.Unlock()
	_ = wait.Sleep(ctx, delay) // the insert then fails with the same error
	q.Lock()
	defer q.Unlock()
	q.open, q.nextAt = nil, time.Now().Add(q.interval)
}

func (q *insertQueue) skipWait() {
	q.Lock()
	defer q.Unlock()
	q.nextAt = time.Time{}
}
