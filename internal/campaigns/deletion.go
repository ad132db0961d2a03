package campaigns

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// maxCounted is about how many scorecards Contents counts before it stops.
const maxCounted = 100_000

// Contents is what a campaign contains.
type Contents struct {
	Campaign fitness.Campaign
	// Results does not count derived results, such as totals.
	Scorecards, Results int64
	Schools             int
	// Truncated is set if counting stopped early, so that the counts are lower bounds.
	Truncated bool
}

// Contents counts a campaign's live scorecards on the shards. It is the preview of Delete, so it too refuses a campaign
// in which a school has submitted.
func (s *Service) Contents(ctx context.Context, caller scope.Scope, id fitness.CampaignID) (contents Contents, err error) {
	if err := caller.Require(scope.Administer); err != nil {
		return contents, err
	}
	if contents.Campaign, err = s.Get(ctx, caller, id); err != nil {
		return contents, err
	}
	if err := s.catalog.CheckNoSchoolClosed(ctx, id); err != nil {
		return contents, err
	}
	schools := map[fitness.SchoolID]bool{}
	for page, err := range s.ledger.Scan(ctx, caller, id, 0) {
		if err != nil {
			return contents, err
		}
		if contents.Truncated = contents.Scorecards >= maxCounted; contents.Truncated {
			break
		}
		for i := range page {
			if card := &page[i]; card.Live() {
				schools[card.School] = true
				contents.Scorecards++
				contents.Results += enteredResults(card)
			}
		}
	}
	contents.Schools = len(schools)
	return contents, nil
}

func enteredResults(card *fitness.Scorecard) (count int64) {
	for _, result := range card.Results {
		if result.Live() && result.Source != fitness.FromScoring {
			count++
		}
	}
	return count
}

// Delete deletes a campaign that has no live scorecard, and hides any other. The returned campaign's state says which
// happened.
//
// It hides the campaign on every shard before it counts, so that no write commits after the count. After an error the
// campaign may be hidden, and the call can be repeated.
func (s *Service) Delete(ctx context.Context, caller scope.Scope, id fitness.CampaignID, reason string) (Contents, error) {
	hidden, err := s.setState(ctx, caller, id, fitness.StateHidden, reason)
	if err != nil {
		return Contents{}, err
	}
	contents, err := s.Contents(ctx, caller, id)
	if err != nil || contents.Scorecards > 0 {
		return contents, err
	}
	contents.Campaign, err = s.ledger.ChangeWriteRules(ctx, caller, id, reason, func(c *fitness.Campaign) error {
		if c.RulesVersion != hidden.RulesVersion { // someone may have restored it and written to it
			return apperr.Errorf(apperr.Conflict, "CAMPAIGN_CHANGED", "campaign %d was changed while it was being deleted; try again", id)
		}
		c.State = fitness.StateDeleted
		return nil
	})
	return contents, err
}

// Restore brings back a hidden campaign.
func (s *Service) Restore(ctx context.Context, caller scope.Scope, id fitness.CampaignID, reason string) (fitness.Campaign, error) {
	return s.setState(ctx, caller, id, fitness.StateActive, reason)
}

func (s *Service) setState(ctx context.Context, caller scope.Scope, id fitness.CampaignID, state fitness.State, reason string) (fitness.Campaign, error) {
	return s.ledger.ChangeWriteRules(ctx, caller, id, reason, func(c *fitness.Campaign) error {
		c.State = state
		return nil
	})
}
