package campaigns

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// A date further from today than this is probably mistyped. More is allowed in the past, where results are backfilled.
const (
	maxYearsAhead = 1
	maxYearsAgo   = 2
)

// Warning says that a campaign may have been entered wrongly.
type Warning struct {
	// Reason is a stable name that programs can switch on.
	Reason, Message string
}

// DateWarnings returns a warning if a campaign's date is so far from today that it is probably mistyped.
func DateWarnings(date, today fitness.Date) []Warning {
	switch {
	case date > fitness.DateOf(today.Time().AddDate(maxYearsAhead, 0, 0)):
		return []Warning{{"DATE_FAR_AHEAD", fmt.Sprintf("%s is more than a year after today", date)}}
	case date < fitness.DateOf(today.Time().AddDate(-maxYearsAgo, 0, 0)):
		return []Warning{{"DATE_LONG_AGO", fmt.Sprintf("%s is more than two years before today", date)}}
	}
	return nil
}

// Default returns the id of the open campaign whose date is nearest to today, or of the nearest locked one if none is
// open. On a tie it takes the earlier date. It returns 0 if there is no active campaign. A spot check is never the default.
func (s *Service) Default(ctx context.Context, caller scope.Scope, today fitness.Date) (fitness.CampaignID, error) {
	if err := caller.Require(scope.ReadCampaigns); err != nil {
		return 0, err
	}
	for _, locked := range []bool{false, true} {
		candidates, err := s.catalog.CampaignsAround(ctx, today, locked)
		if err != nil {
			return 0, err
		}
		if len(candidates) > 0 {
			return slices.MinFunc(candidates, func(a, b fitness.Campaign) int {
				return cmp.Compare(a.Date.Time().Sub(today.Time()).Abs(), b.Date.Time().Sub(today.Time()).Abs())
			}).ID, nil
		}
	}
	return 0, nil
}
