package ledger

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

// Backlog adds up the events that are pending for the destinations. Campaign 0 means every campaign.
func (l *Ledger) Backlog(ctx context.Context, campaign fitness.CampaignID, destinations ...store.Destination) (store.Backlog, error) {
	var sum store.Backlog
	for _, shard := range l.router.Map().AllShards() {
		for _, d := range destinations {
			lanes, err := shard.Backlog(ctx, d, campaign)
			if err != nil {
				return sum, err
			}
			for _, lane := range lanes {
				sum.Events, sum.Cards = sum.Events+lane.Events, sum.Cards+lane.Cards
				if sum.Oldest.IsZero() || lane.Oldest.Before(sum.Oldest) {
					sum.Oldest = lane.Oldest
				}
			}
		}
	}
	return sum, nil
}

// AwaitDelivery waits until the events of all earlier writes to a campaign have reached the destinations or been
// parked. Campaign 0 means every campaign.
func (l *Ledger) AwaitDelivery(ctx context.Context, campaign fitness.CampaignID, destinations ...store.Destination) error {
	start := time.Now()
	if _, err := l.router.Reload(ctx); err != nil { // another server may have added a shard and written to it
		return err
	}
	return wait.Until(ctx, 5*time.Millisecond, 250*time.Millisecond, func() (bool, error) {
		backlog, err := l.Backlog(ctx, campaign, destinations...)
		return backlog.Events == 0 || backlog.Oldest.After(start), err
	})
}
