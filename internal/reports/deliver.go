package reports

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/outbox"
	"github.com/fitledger/fitledger/store"
)

// Every insert creates a part that ClickHouse has to merge. Deliveries of fewer than largeInsertCards scorecards are
// therefore combined, with a minimum interval between their inserts.
const (
	defaultInsertInterval = 250 * time.Millisecond
	largeInsertCards      = 1000
	batchCards            = 5000
)

// insertBatcher combines the small deliveries of all shards into one insert.
type insertBatcher struct {
	interval time.Duration

	sync.Mutex
	open   *sharedInsert
	nextAt time.Time
}

// sharedInsert is one insert for several deliveries. err is set before done is closed.
type sharedInsert struct {
	cards []fitness.Scorecard
	done  chan struct{}
	err   error
}

// Sink returns the outbox's analytics destination.
func (s *Service) Sink() outbox.Sink {
	return outbox.Sink{Deliver: s.Deliver, DeliverHeld: s.insert, BatchCards: batchCards, Pace: s.inserts.interval}
}

// Deliver stores scorecards durably in ClickHouse, and then marks their campaigns as due. An error of kind Invalid
// means that ClickHouse rejected one of these scorecards.
func (s *Service) Deliver(ctx context.Context, cards []fitness.Scorecard) error {
	if len(cards) >= largeInsertCards {
		return s.insert(ctx, cards)
	}
	shared, first := s.inserts.join(cards)
	if first {
		s.sendShared(ctx, shared)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-shared.done:
	}
	if shared.err != nil && len(shared.cards) > len(cards) && !apperr.IsKind(shared.err, apperr.Unavailable) {
		return s.insert(ctx, cards) // the rejected scorecard may belong to another delivery
	}
	return shared.err
}

// sendShared sends the open insert once the interval has passed, and wakes the deliveries that joined it.
func (s *Service) sendShared(ctx context.Context, shared *sharedInsert) {
	s.inserts.waitAndClose(ctx)
	shared.err = s.insert(ctx, shared.cards)
	close(shared.done)
}

// insert writes scorecards to ClickHouse, and then counts and logs them as changes of their campaigns.
func (s *Service) insert(ctx context.Context, cards []fitness.Scorecard) error {
	err := s.warehouse.Insert(ctx, cards)
	if held, ok := errors.AsType[*store.HeldError](err); ok {
		if cards = held.Stored(cards); len(cards) == 0 {
			return err
		}
	} else if err != nil {
		// The relay now halves its batch repeatedly to find the bad scorecard. Those retries should not wait.
		if apperr.IsKind(err, apperr.Invalid) {
			s.inserts.skipWait()
		}
		return err
	}
	defer s.wakeRefresher()
	return apperr.First(s.catalog.LogReportChanges(ctx, cards), err)
}

// join adds cards to the next insert. The first caller to join must send the insert.
func (q *insertBatcher) join(cards []fitness.Scorecard) (shared *sharedInsert, first bool) {
	q.Lock()
	defer q.Unlock()
	if first = q.open == nil; first {
		q.open = &sharedInsert{done: make(chan struct{})}
	}
	q.open.cards = append(q.open.cards, cards...)
	return q.open, first
}

// waitAndClose waits for the insert interval to pass, and then closes the open insert to further deliveries.
func (q *insertBatcher) waitAndClose(ctx context.Context) {
	q.Lock()
	delay := time.Until(q.nextAt)
	q.Unlock()
	_ = wait.Sleep(ctx, delay) // if ctx has ended, the insert reports that
	q.Lock()
	defer q.Unlock()
	q.open, q.nextAt = nil, time.Now().Add(q.interval)
}

func (q *insertBatcher) skipWait() {
	q.Lock()
	defer q.Unlock()
	q.nextAt = time.Time{}
}
