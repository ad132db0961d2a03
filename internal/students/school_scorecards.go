package students

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const (
	schoolPageSize = 500
	// viewTimeout is how long to wait for the campaign view to show earlier writes.
	viewTimeout = 20 * time.Second
)

// SchoolCampaign counts a school's scorecards in one campaign.
type SchoolCampaign struct {
	fitness.Campaign
	Scorecards int64
	ByRegion   map[string]int64
}

func (c *SchoolCampaign) mainRegion() string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(c.ByRegion)), func(a, b string) int { return cmp.Compare(c.ByRegion[a], c.ByRegion[b]) })
}

// SchoolCampaigns returns the campaigns in which a school has scorecards, newest first, including hidden campaigns.
func (s *Service) SchoolCampaigns(ctx context.Context, caller scope.Scope, id fitness.SchoolID) ([]SchoolCampaign, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return nil, err
	}
	campaigns, err := s.catalog.CampaignsWithHidden(ctx, fitness.Campaign{}, int(fitness.MaxCampaignID))
	if err != nil {
		return nil, err
	}
	var found []SchoolCampaign
	for _, campaign := range campaigns {
		counts := SchoolCampaign{Campaign: campaign, ByRegion: map[string]int64{}}
		err := s.ForEachSchoolPage(ctx, caller, campaign.ID, id, func(cards []fitness.Scorecard) error {
			for i := range cards {
				counts.Scorecards++
				counts.ByRegion[cards[i].Region]++
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if counts.Scorecards > 0 {
			found = append(found, counts)
		}
	}
	return found, nil
}

// ForEachSchoolPage calls visit with each page of a school's live scorecards in a campaign. It reads the campaign view's
// index of schools, after waiting for the view to show all earlier writes.
func (s *Service) ForEachSchoolPage(
	ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, school fitness.SchoolID, visit func([]fitness.Scorecard) error,
) error {
	if err := s.awaitCampaignView(ctx, campaign); err != nil {
		return err
	}
	query := ledger.CampaignQuery{CampaignFilter: store.CampaignFilter{Campaign: campaign, School: school}, Limit: schoolPageSize}
	for after := fitness.CardID(0); ; {
		cards, err := s.ledger.Scorecards(ctx, caller, query, after)
		if err != nil || len(cards) == 0 {
			return err
		}
		if err := visit(cards); err != nil || len(cards) < schoolPageSize {
			return err
		}
		after = cards[len(cards)-1].ID
	}
}

func (s *Service) awaitCampaignView(ctx context.Context, campaign fitness.CampaignID) error {
	bounded, cancel := context.WithTimeout(ctx, viewTimeout)
	defer cancel()
	err := s.ledger.AwaitDelivery(bounded, campaign, store.CampaignView)
	if err != nil && bounded.Err() != nil && ctx.Err() == nil {
		return apperr.Errorf(apperr.Unavailable, "VIEW_BEHIND", "the school's scorecards cannot be counted until the campaign view has caught up; try again later")
	}
	return err
}
