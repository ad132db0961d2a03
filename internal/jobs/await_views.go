package jobs

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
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
