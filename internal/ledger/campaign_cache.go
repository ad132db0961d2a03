package ledger

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// campaignCacheAge can be generous: what must be exact is checked on the shard.
const campaignCacheAge = 2 * time.Second

type cachedCampaign struct {
	campaign fitness.Campaign
	loaded   time.Time
}

// Campaign returns a campaign and its standard, as they were at most a moment ago.
func (l *Ledger) Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, *fitness.Standard, error) {
	entry, _ := l.campaigns.Load(id)
	cached, known := entry.(cachedCampaign)
	if time.Since(cached.loaded) > campaignCacheAge {
		fresh, err := l.reloadCampaign(ctx, id)
		if err == nil {
			cached.campaign = fresh
		} else if !known || !apperr.IsKind(err, apperr.Unavailable) {
			return fitness.Campaign{}, nil, err
		}
	}
	std, err := l.catalog.Standard(ctx, cached.campaign.Standard)
	return cached.campaign, std, err
}

func (l *Ledger) reloadCampaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error) {
	campaign, err := l.catalog.Campaign(ctx, id)
	if err == nil {
		l.campaigns.Store(id, cachedCampaign{campaign, time.Now()})
	}
	return campaign, err
}

// InvalidateCampaign makes this server read a campaign from the catalog again.
func (l *Ledger) InvalidateCampaign(id fitness.CampaignID) { l.campaigns.Delete(id) }

// ChangeWriteRules changes a campaign's lock or standard, and returns once every shard enforces the change.
// If a shard is down, the call fails and can be repeated. That shard's next write also brings it up to date.
func (l *Ledger) ChangeWriteRules(
	ctx context.Context, caller scope.Scope, id fitness.CampaignID, reason string, change func(*fitness.Campaign) error,
) (fitness.Campaign, error) {
	if err := apperr.First(caller.Require(scope.Administer), fitness.CheckText("reason", reason, fitness.MaxNoteLength)); err != nil {
		return fitness.Campaign{}, err
	}
	campaign, err := l.catalog.ChangeCampaign(ctx, id, fitness.Audit{Actor: caller.Actor(), Reason: reason}, change)
	l.InvalidateCampaign(id)
	if err != nil {
		return campaign, err
	}
	// A shard that joins after this reload takes its first gate from the catalog.
	m, err := l.router.Reload(ctx)
	if err != nil {
		return campaign, err
	}
	var shards errgroup.Group
	for _, shard := range m.AllShards() {
		shards.Go(func() error { return shard.PutGate(ctx, id, campaign.WriteRules) })
	}
	return campaign, shards.Wait()
}

// CheckOpen refuses a locked campaign.
func CheckOpen(campaign fitness.Campaign) error {
	if campaign.Locked {
		return apperr.Errorf(apperr.Precondition, fitness.ReasonCampaignLocked, "campaign %d is locked; an admin can reopen it", campaign.ID)
	}
	return nil
}

// ItemID returns the id of an item of a campaign's standard, or of one that an earlier standard left in it.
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
