package ledger

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
)

// campaignContext is what every scorecard takes from its campaign when it is written. All of it belongs to one
// RulesVersion, which the shard checks. So a write that races a correction of the date or of a region cannot store the
// old value after the correction has reached the shard.
type campaignContext struct {
	campaign fitness.Campaign
	std      *fitness.Standard
	// regions overrides the region of these schools' scorecards, so that no school is split between two regions.
	regions map[fitness.SchoolID]string
	// closed is true for the schools that have submitted.
	closed map[fitness.SchoolID]bool
}

type cachedRegions struct {
	rulesVersion int64
	regions      map[fitness.SchoolID]string
}

// loadContext returns the context of a campaign, which may be as old as Campaign allows.
func (l *Ledger) loadContext(ctx context.Context, id fitness.CampaignID) (campaignContext, error) {
	campaign, _, err := l.Campaign(ctx, id)
	if err != nil {
		return campaignContext{}, err
	}
	return l.contextOf(ctx, campaign)
}

func (l *Ledger) contextOf(ctx context.Context, campaign fitness.Campaign) (campaignContext, error) {
	std, err := l.catalog.Standard(ctx, campaign.Standard)
	if err != nil {
		return campaignContext{}, err
	}
	regions, err := l.regionsOf(ctx, campaign)
	if err != nil {
		return campaignContext{}, err
	}
	closed, err := l.closedSchoolsOf(ctx, campaign)
	return campaignContext{campaign, std, regions, closed}, err
}

// regionsOf reads a campaign's regions from the catalog only when its RulesVersion has changed.
func (l *Ledger) regionsOf(ctx context.Context, campaign fitness.Campaign) (map[fitness.SchoolID]string, error) {
	entry, _ := l.regions.Load(campaign.ID)
	if cached, ok := entry.(cachedRegions); ok && cached.rulesVersion == campaign.RulesVersion {
		return cached.regions, nil
	}
	regions, err := l.catalog.CampaignRegions(ctx, campaign.ID)
	if err == nil {
		l.regions.Store(campaign.ID, cachedRegions{campaign.RulesVersion, regions})
	}
	return regions, err
}

// blankCard returns a scorecard that has never been written.
func (c *campaignContext) blankCard(id fitness.CardID) *fitness.Scorecard {
	return &fitness.Scorecard{ID: id, Date: c.campaign.Date, FirstDate: c.campaign.FirstDate}
}

// applyTo gives an edited scorecard the campaign's date, and the region that its school has in the campaign.
func (c *campaignContext) applyTo(card *fitness.Scorecard) {
	card.SetDate(c.campaign.Date)
	if region, recorded := c.regions[card.School]; recorded {
		card.Region = region
	}
}
