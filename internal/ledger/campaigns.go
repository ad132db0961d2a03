package ledger

import (
	"cmp"
	"context"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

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

// CreateCampaign adds a campaign. An empty standard means the default one.
func (l *Ledger) CreateCampaign(ctx context.Context, caller Caller, name string, date fitness.Date, standard string) (fitness.Campaign, error) {
	std, err := l.catalog.Standard(ctx, cmp.Or(standard, fitness.DefaultStandard().Name))
	if err != nil {
		return fitness.Campaign{}, err
	}
	campaign := fitness.Campaign{Name: strings.TrimSpace(name), Date: date, WriteRules: fitness.WriteRules{Standard: std.Ref}}
	return l.catalog.AddCampaign(ctx, campaign, fitness.Audit{Actor: caller.Actor})
}

// RenameCampaign changes a campaign's name.
func (l *Ledger) RenameCampaign(ctx context.Context, id fitness.CampaignID, name string) (fitness.Campaign, error) {
	defer l.campaigns.Delete(id)
	return l.catalog.ChangeCampaign(ctx, id, fitness.Audit{}, func(c *fitness.Campaign) error {
		c.Name = strings.TrimSpace(name)
		return nil
	})
}

// SetLocked locks or reopens a campaign.
func (l *Ledger) SetLocked(ctx context.Context, audit fitness.Audit, id fitness.CampaignID, locked bool) (fitness.Campaign, error) {
	return l.changeGate(ctx, audit, id, func(c *fitness.Campaign) error {
		c.Locked = locked
		return nil
	})
}

// SetStandard makes every later write to a campaign score its scorecard under another standard.
func (l *Ledger) SetStandard(ctx context.Context, audit fitness.Audit, id fitness.CampaignID, std *fitness.Standard) (fitness.Campaign, error) {
	return l.changeGate(ctx, audit, id, func(c *fitness.Campaign) error {
		c.Standard = std.Ref
		return CheckOpen(*c)
	})
}

// changeGate returns once every shard enforces the change. If one is down it
// fails, and may be repeated; that shard's next write brings it up to date too.
func (l *Ledger) changeGate(
	ctx context.Context, audit fitness.Audit, id fitness.CampaignID, change func(*fitness.Campaign) error,
) (fitness.Campaign, error) {
	if err := fitness.CheckText("reason", audit.Reason, fitness.MaxNoteLength); err != nil {
		return fitness.Campaign{}, err
	}
	campaign, err := l.catalog.ChangeCampaign(ctx, id, audit, change)
	l.campaigns.Delete(id)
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
