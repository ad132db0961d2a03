package ledger

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// ChangeWriteRules changes a campaign's lock, standard, date or state, and returns once every shard enforces the change.
// If a shard is down, the call fails and can be repeated. The next write to that shard also updates its rules.
func (l *Ledger) ChangeWriteRules(
	ctx context.Context, caller scope.Scope, id fitness.CampaignID, reason string, change func(*fitness.Campaign) error,
) (fitness.Campaign, error) {
	if err := apperr.First(caller.Require(scope.Administer), fitness.CheckText("reason", reason, fitness.MaxNoteLength)); err != nil {
		return fitness.Campaign{}, err
	}
	campaign, err := l.catalog.ChangeCampaign(ctx, id, fitness.Audit{Actor: caller.Actor(), Reason: reason}, func(c *fitness.Campaign) error {
		if err := c.CheckExists(); err != nil {
			return err
		}
		return change(c)
	})
	l.InvalidateCampaign(id)
	if err != nil {
		return campaign, err
	}
	return campaign, l.putRules(ctx, campaign)
}

// EnforceRules returns once every shard enforces the write rules that the catalog has now.
func (l *Ledger) EnforceRules(ctx context.Context, id fitness.CampaignID) error {
	campaign, err := l.reloadCampaign(ctx, id)
	if err != nil {
		return err
	}
	return l.putRules(ctx, campaign)
}

func (l *Ledger) putRules(ctx context.Context, campaign fitness.Campaign) error {
	// A shard that is added after this reload gets the new rules from the catalog, on its first write.
	m, err := l.router.Reload(ctx)
	if err != nil {
		return err
	}
	var shards errgroup.Group
	for _, shard := range m.AllShards() {
		shards.Go(func() error { return shard.PutGate(ctx, campaign.ID, campaign.WriteRules) })
	}
	return shards.Wait()
}

// EnforceRegions returns once every shard enforces the catalog's current regions for a campaign. Afterwards, no write
// that used the earlier regions can commit.
func (l *Ledger) EnforceRegions(ctx context.Context, caller scope.Scope, id fitness.CampaignID) error {
	_, err := l.ChangeWriteRules(ctx, caller, id, "", func(*fitness.Campaign) error { return nil })
	return err
}

// CheckOpen returns an error if the campaign is locked, hidden or deleted.
func CheckOpen(campaign fitness.Campaign) error {
	if err := campaign.CheckActive(); err != nil {
		return err
	}
	if campaign.Locked {
		return apperr.Errorf(apperr.Precondition, fitness.ReasonCampaignLocked, "campaign %d is locked; an admin can reopen it", campaign.ID)
	}
	return nil
}
