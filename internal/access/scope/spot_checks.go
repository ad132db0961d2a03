package scope

import (
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var errSpotCheckReadOnly = apperr.Errorf(apperr.Denied, "SPOT_CHECK_READ_ONLY", "only an officer or an administrator may change a spot check")

// WriterIn returns the scope in which the caller writes to a campaign. In a spot check that is only the grants that have
// WriteSpotChecks, so an officer who also teaches in another region cannot change the check of their own school.
func (s Scope) WriterIn(campaign fitness.Campaign) (Scope, error) {
	if !campaign.IsSpotCheck() {
		return s, nil
	}
	if s.grants = s.GrantsWith(WriteSpotChecks); len(s.grants) == 0 {
		return s, errSpotCheckReadOnly
	}
	return s, nil
}
