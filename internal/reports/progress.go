package reports

import (
	"context"
	"slices"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// maxNamedSchools is the most schools that one query names. A query for more reads the whole campaign.
const maxNamedSchools = 1000

// Published returns a campaign's published snapshot.
func (s *Service) Published(ctx context.Context, campaign fitness.CampaignID) (Snapshot, error) {
	return s.snapshot(ctx, campaign, 0)
}

// AwaitSnapshot waits until the published snapshot includes every write committed before the call. Unlike Refresh, it causes
// no rebuild and shortens no cooldown, so anyone may ask for it.
func (s *Service) AwaitSnapshot(ctx context.Context, campaign fitness.CampaignID) error {
	callTime := time.Now()
	err := wait.Until(ctx, firstPollInterval, idlePollInterval, func() (bool, error) {
		if _, err := s.pings.get(ctx, nil, func(ctx context.Context) (any, error) { return nil, s.warehouse.Ping(ctx) }); err != nil {
			return false, err
		}
		progress, err := s.deliveryProgress(ctx, campaign)
		return !progress.cutoff.Before(callTime), err
	})
	if err != nil {
		return err
	}
	delivered, err := s.catalog.ReportState(ctx, campaign)
	if err != nil {
		return err
	}
	return wait.Until(ctx, firstPollInterval, idlePollInterval, func() (bool, error) {
		snapshot, err := s.snapshot(ctx, campaign, 0)
		return snapshot.Changes >= delivered.Changes, err
	})
}

// schoolsQuery returns a query that includes the schools, in whichever region their scorecards are. No figure of it is withheld,
// so the caller must be allowed to list the schools' scorecards.
func schoolsQuery(caller scope.Scope, schools []fitness.SchoolID, groupBy analytics.Dimensions) (analytics.Query, error) {
	query := analytics.Query{GroupBy: groupBy}
	for _, school := range schools {
		if err := caller.Check(scope.ListRecords, scope.Owner{School: school}); err != nil {
			return query, err
		}
	}
	if len(schools) <= maxNamedSchools {
		query.Within = areasOf(schools)
	}
	return query, nil
}

func areasOf(schools []fitness.SchoolID) []fitness.Area {
	return lists.Map(schools, func(school fitness.SchoolID) fitness.Area { return fitness.Area{School: school} })
}

// StartedSchools reports, for each of the schools, whether it has any result in the snapshot.
func (s *Service) StartedSchools(ctx context.Context, caller scope.Scope, snapshot *Snapshot, schools []fitness.SchoolID) (map[fitness.SchoolID]bool, error) {
	ctx, done, err := s.Admit(ctx, caller)
	if err != nil {
		return nil, err
	}
	defer done()
	started := make(map[fitness.SchoolID]bool, len(schools))
	query, err := schoolsQuery(caller, schools, analytics.BySchool)
	if err != nil || len(schools) == 0 || !snapshot.Ready() {
		return started, err
	}
	for _, school := range schools {
		started[school] = false
	}
	err = s.InTurn(ctx, func(ctx context.Context) error {
		return s.warehouse.GroupsWithResults(ctx, snapshot.inWarehouse(), query, func(group fitness.Placement) {
			if _, wanted := started[group.School]; wanted {
				started[group.School] = true
			}
		})
	})
	return started, s.handleLostSnapshot(ctx, snapshot, err)
}

// SchoolProgress returns the progress of each of the schools in the snapshot, by the items that std expects.
func (s *Service) SchoolProgress(
	ctx context.Context, caller scope.Scope, snapshot *Snapshot, std *fitness.Standard, schools []fitness.SchoolID,
) (map[fitness.SchoolID]fitness.Progress, error) {
	ctx, done, err := s.Admit(ctx, caller)
	if err != nil {
		return nil, err
	}
	defer done()
	progress, expected := make(map[fitness.SchoolID]fitness.Progress, len(schools)), fitness.NewExpectedItems(std)
	for chunk := range slices.Chunk(schools, maxNamedSchools) {
		query, err := schoolsQuery(caller, chunk, analytics.BySchool|analytics.ByGrade|analytics.BySex)
		if err != nil {
			return nil, err
		}
		counters := make(map[fitness.SchoolID]*fitness.ProgressCounter, len(chunk))
		for _, school := range chunk {
			counters[school] = &fitness.ProgressCounter{}
		}
		err = s.readCompletion(ctx, snapshot, query, func(group analytics.CompletionGroup) {
			counter, enrolled := counters[group.School], (&CompletionRow{CompletionGroup: group}).Enrolled()
			counter.Enrolled += enrolled
			counter.Finished += group.Complete + group.Absent + group.Exempt
			for _, item := range expected.Of(group.Sex, group.Grade) {
				counter.Expected[item.ID] += enrolled
			}
		})
		if err != nil {
			return nil, err
		}
		err = s.readResults(ctx, snapshot, analytics.ResultQuery{Query: query}, func(group analytics.ResultGroup) {
			if slices.Contains(expected.Of(group.Sex, group.Grade), std.Item(group.Item)) {
				counters[group.School].Recorded[group.Item] += group.Measured + group.Zeros + group.Absent + group.Exempt
			}
		})
		if err != nil {
			return nil, err
		}
		for school, counter := range counters {
			progress[school] = counter.Progress(std)
		}
	}
	return progress, nil
}
