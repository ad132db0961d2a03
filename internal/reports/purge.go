package reports

import (
	"context"
	"errors"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// PurgeStudent removes an erased student's values from ClickHouse's disk. It deletes the earlier versions of their
// scorecards, and every snapshot that counted them. campaigns are those in which the student has a tombstone, which must
// already have been delivered. It is safe to call again after a failure.
func (s *Service) PurgeStudent(ctx context.Context, caller scope.Scope, student fitness.StudentID, campaigns []fitness.CampaignID) error {
	if err := caller.Require(scope.Administer); err != nil {
		return err
	}
	purged, err := s.purgeVersions(ctx, student, campaigns)
	if err != nil {
		return err
	}
	firstCleanSerial := map[fitness.CampaignID]int64{}
	// ClickHouse may have lost a tombstone and kept the campaign's snapshots. A shard that was restored may have lost one too.
	for _, campaign := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(campaigns, purged)))) {
		snapshot, err := s.RefreshFully(ctx, caller, campaign)
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			// A rebuild that has begun since may hold the report for longer than a refresh waits. That must not fail the erasure.
			return dataLostError(campaign)
		} else if err != nil {
			return err
		}
		firstCleanSerial[campaign] = snapshot.BaseSerial()
		if err := s.catalog.ForgetReportSnapshots(ctx, campaign, snapshot.BaseSerial()-1); err != nil {
			return err
		}
	}
	stored, err := s.warehouse.Snapshots(ctx)
	for i := 0; i < len(stored) && err == nil; i++ {
		if stored[i].Serial < firstCleanSerial[stored[i].Campaign] {
			err = s.warehouse.DropSnapshot(ctx, stored[i])
		}
	}
	return err
}

// purgeVersions deletes the earlier versions of a student's scorecards, and returns their campaigns. It fails as unavailable if
// a rebuild of one of campaigns may bring a version back, or if damaged files may have one.
func (s *Service) purgeVersions(ctx context.Context, student fitness.StudentID, campaigns []fitness.CampaignID) ([]fitness.CampaignID, error) {
	// A rebuild holds a campaign's report from before its first read until after its last insert. So if the report is not held
	// now, the purge finds every version that was read before the tombstones were written.
	due, err := s.catalog.DueReports(ctx)
	if err != nil {
		return nil, err
	}
	for _, state := range due {
		if state.Held() && slices.Contains(campaigns, state.Campaign) {
			return nil, dataLostError(state.Campaign)
		}
	}
	purged, err := s.warehouse.Purge(ctx, student)
	if err != nil {
		return nil, err
	}
	if intact, err := s.isIntact(ctx); err != nil || !intact {
		return nil, apperr.First(err, notIntactError())
	}
	return purged, nil
}
