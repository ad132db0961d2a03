package derive

import (
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
)

// Promotes reports whether a job is a promotion that fills a campaign's rosters. A school that submitted before it had ended
// would be left with part of its roster. A dry run has no campaign.
func Promotes(job jobs.Job, _ fitness.SchoolID) bool {
	return job.Kind == promotionKind && job.Campaign != 0
}
