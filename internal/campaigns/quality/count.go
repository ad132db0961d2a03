package quality

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/panics"
	"github.com/fitledger/fitledger/store"
)

const (
	maxCachedCounts = 20_000
	// checksPerCall is below maxChecks, so that one call leaves room for others.
	checksPerCall = 2
)

type countKey struct {
	campaign fitness.CampaignID
	school   fitness.SchoolID
}

type cachedCount struct {
	inputs   countInputs
	findings int
}

// countInputs changes whenever a school's findings may have.
type countInputs struct {
	// round names the standard and last year's campaigns.
	round string
	cards store.SchoolStamp
}

// CountFindings returns how many findings Findings lists for each of the schools. It checks a school again only if one of
// its scorecards has changed, on any server, since the last count.
func (s *Service) CountFindings(
	ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, schools []fitness.SchoolID,
) (map[fitness.SchoolID]int, error) {
	for _, school := range schools {
		if err := caller.PrecheckSchool(scope.ListRecords, school); err != nil {
			return nil, err
		}
	}
	r, err := s.loadRound(ctx, campaign)
	if err != nil {
		return nil, err
	}
	// The stamps are read before the scorecards, so a write in between makes the next call check again.
	stamps, err := s.ledger.SchoolStamps(ctx, system, append([]fitness.CampaignID{campaign}, r.lastYear...), schools)
	if err != nil {
		return nil, err
	}
	counts := make([]int, len(schools))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(checksPerCall)
	for i, school := range schools {
		stamp, isStamped := stamps[school]
		key, inputs := countKey{campaign, school}, countInputs{fmt.Sprint(r.std.Ref, r.lastYear), stamp}
		isCacheable := isStamped && !caller.HasOnlyClasses(scope.ListRecords, school)
		if cached, ok := s.counts.Get(key); ok && isCacheable && cached.inputs == inputs {
			counts[i] = cached.findings
			continue
		}
		group.Go(panics.Recovering(func() error {
			found, err := s.checkSchool(ctx, caller, r, school, &Draft{})
			if counts[i] = len(found.findings); err == nil && isCacheable {
				s.counts.Add(key, cachedCount{inputs, counts[i]})
			}
			return err
		}))
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	bySchool := make(map[fitness.SchoolID]int, len(schools))
	for i, school := range schools {
		bySchool[school] = counts[i]
	}
	return bySchool, nil
}
