package ledger

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// campaignCacheTTL is how long a cached campaign is used. A stale entry cannot admit a wrong write, because each
// transaction checks the write rules on its shard.
const campaignCacheTTL = 2 * time.Second

type cachedCampaign struct {
	campaign fitness.Campaign
	loadedAt time.Time
}

// Campaign returns a campaign and its standard. The campaign may be two seconds old, or older while the catalog is
// down.
func (l *Ledger) Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, *fitness.Standard, error) {
	entry, _ := l.campaigns.Load(id)
	cached, isCached := entry.(cachedCampaign)
	if time.Since(cached.loadedAt) > campaignCacheTTL {
		fresh, err := l.reloadCampaign(ctx, id)
		if err == nil {
			cached.campaign = fresh
		} else if !isCached || !apperr.IsKind(err, apperr.Unavailable) {
			return fitness.Campaign{}, nil, err
		}
	}
	std, err := l.catalog.Standard(ctx, cached.campaign.Standard)
	return cached.campaign, std, err
}

func (l *Ledger) reloadCampaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error) {
	campaign, err := l.catalog.Campaign(ctx, id)
	if err == nil {
		// The rest of the context is cached now, so that writes can go on while the catalog is down.
		_, err = l.contextOf(ctx, campaign)
	}
	if err == nil {
		l.campaigns.Store(id, cachedCampaign{campaign, time.Now()})
	}
	return campaign, err
}

// InvalidateCampaign makes this server read a campaign from the catalog again.
func (l *Ledger) InvalidateCampaign(id fitness.CampaignID) { l.campaigns.Delete(id) }

// InvalidateCampaigns makes this server read every campaign from the catalog again.
func (l *Ledger) InvalidateCampaigns() { l.campaigns.Clear() }

// ItemID returns the id of the item with that code. It also finds items outside the campaign's standard, because a
// scorecard keeps the results that it got under an earlier standard.
func (l *Ledger) ItemID(ctx context.Context, campaign fitness.CampaignID, code string) (fitness.ItemID, error) {
	_, std, err := l.Campaign(ctx, campaign)
	if err != nil {
		return 0, err
	}
	if item := std.ItemByCode(code); item != nil {
		return item.ID, nil
	}
	items, err := l.catalog.Items(ctx)
	for id, item := range items {
		if item.Code == code {
			return id, nil
		}
	}
	return 0, apperr.First(err, apperr.InvalidField("item", "%.64q is not an item of standard %s", code, std.Ref))
}
