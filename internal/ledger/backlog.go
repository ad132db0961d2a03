package ledger

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/clock"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

// Backlog adds up the events that are pending for the destinations. Campaign 0 means every campaign.
func (l *Ledger) Backlog(ctx context.Context, campaign fitness.CampaignID, destinations ...store.Destination) (store.Backlog, error) {
	var sum store.Backlog
	for _, shard := range l.router.Map().AllShards() {
		lanes, err := shard.BacklogOf(ctx, campaign, destinations...)
		if err != nil {
			return sum, err
		}
		for _, lane := range lanes {
			sum.Events, sum.Cards = sum.Events+lane.Events, sum.Cards+lane.Cards
			if sum.Oldest.IsZero() || lane.Oldest.Before(sum.Oldest) {
				sum.Oldest = lane.Oldest
			}
			if lane.Newest.After(sum.Newest) {
				sum.Newest = lane.Newest
			}
		}
	}
	return sum, nil
}

// AwaitDelivery waits until the events of all earlier writes to a campaign have reached the destinations or been
// parked. Campaign 0 means every campaign.
func (l *Ledger) AwaitDelivery(ctx context.Context, campaign fitness.CampaignID, destinations ...store.Destination) error {
	if _, err := l.router.Reload(ctx); err != nil { // another server may have added a shard and written to it
		return err
	}
	start := time.Now()
	return wait.Until(ctx, deliveryCheckInterval, 250*time.Millisecond, func() (bool, error) {
		delivered, err := l.deliveredUntil(ctx, campaign, destinations, start)
		return delivered.After(start), err
	})
}

const (
	deliveryCheckInterval = 5 * time.Millisecond
	// maxClockSkew is how far the clocks of healthy servers may differ.
	maxClockSkew = time.Second
)

type deliveryKey struct {
	campaign fitness.CampaignID
	// destinations has a bit for each.
	destinations uint
}

// deliveryCheck is the latest reading of a backlog. Those who wait for that backlog share it, so that many waiting jobs
// send no more queries than one.
type deliveryCheck struct {
	// lock guards the times. It is a channel so that a caller can stop waiting for it.
	lock             chan struct{}
	ended, delivered time.Time
}

// deliveredUntil returns a time before which every write has been delivered. It reads the backlog only if the last reading is
// not recent, and did not get past wanted.
func (l *Ledger) deliveredUntil(ctx context.Context, campaign fitness.CampaignID, destinations []store.Destination, wanted time.Time) (time.Time, error) {
	key := deliveryKey{campaign: campaign}
	for _, d := range destinations {
		key.destinations |= 1 << d
	}
	entry, found := l.deliveries.Load(key)
	if !found {
		entry, _ = l.deliveries.LoadOrStore(key, &deliveryCheck{lock: make(chan struct{}, 1)})
	}
	check := entry.(*deliveryCheck)
	select {
	case check.lock <- struct{}{}:
		defer func() { <-check.lock }()
	case <-ctx.Done():
		return time.Time{}, ctx.Err()
	}
	if check.delivered.After(wanted) || time.Since(check.ended) < deliveryCheckInterval {
		return check.delivered, nil
	}
	began := time.Now()
	backlog, err := l.Backlog(ctx, campaign, destinations...)
	if err != nil {
		return time.Time{}, err
	}
	switch check.ended = time.Now(); {
	case clock.InFuture(backlog.Newest, check.ended), backlog.Oldest.Sub(check.ended) > maxClockSkew:
		// An event was written while a clock was fast, so it may be older than any caller's write.
	case backlog.Events > 0 && backlog.Oldest.Before(began):
		check.delivered = backlog.Oldest
	default:
		check.delivered = began
	}
	return check.delivered, nil
}
