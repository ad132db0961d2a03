package jobs

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

type deliveryWaiter interface {
	AwaitDelivery(ctx context.Context, campaign fitness.CampaignID, destinations ...store.Destination) error
}

// AwaitViews makes a job wait, as Await does, until both views show a campaign's writes. Campaign 0 means every campaign.
func AwaitViews(ctx context.Context, ledger deliveryWaiter, campaign fitness.CampaignID) error {
	return Await(ctx, "the views", func(ctx context.Context) error {
		return ledger.AwaitDelivery(ctx, campaign, store.CampaignView, store.StudentView)
	})
}

const (
	// MaxViewBacklog is the backlog at which a campaign's bulk writes pause. It counts the undelivered scorecards of both
	// views together.
	MaxViewBacklog = 20_000

	backlogPollInterval = 25 * time.Millisecond
)

type backlogReader interface {
	Backlog(ctx context.Context, campaign fitness.CampaignID, destinations ...store.Destination) (store.Backlog, error)
}

// AwaitViewBacklog makes a job wait while a campaign's views are too far behind. It ignores ClickHouse, which may delay
// only reports.
func AwaitViewBacklog(ctx context.Context, ledger backlogReader, campaign fitness.CampaignID) error {
	return Await(ctx, "the views", func(ctx context.Context) error {
		return wait.Until(ctx, backlogPollInterval, backlogPollInterval, func() (bool, error) {
			backlog, err := ledger.Backlog(ctx, campaign, store.CampaignView, store.StudentView)
			return backlog.Cards < MaxViewBacklog, err
		})
	})
}
