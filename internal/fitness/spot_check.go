package fitness

import "github.com/fitledger/fitledger/internal/platform/apperr"

// ErrNotInCheckedCampaign refuses to enrol in a spot check a student who has nothing to be compared with.
var ErrNotInCheckedCampaign = apperr.Errorf(apperr.Precondition, "NOT_IN_CHECKED_CAMPAIGN",
	"a spot check takes only students who are on their school's roster in the checked campaign; check the number and the school")

// IsSpotCheck reports whether the campaign retests a sample of another. Such a campaign is no part of a student's record.
func (c Campaign) IsSpotCheck() bool { return c.SpotCheckOf != 0 }

// CheckNotSpotCheck returns an error if the campaign is a spot check.
func (c Campaign) CheckNotSpotCheck() error {
	if !c.IsSpotCheck() {
		return nil
	}
	return apperr.Errorf(apperr.Precondition, "CAMPAIGN_IS_SPOT_CHECK", "campaign %d is a spot check; use campaign %d, which it checks", c.ID, c.SpotCheckOf)
}
