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
// scorecards, and every snapshot that counted them. The student's tombstones must already have been delivered. It is
// safe to call again after a failure.
func (s *Service) PurgeStudent(ctx context.Context, caller scope.Scope, student fitness.StudentID) error {
	if err := caller.Require(scope.Administer); err != nil {
		return err
	}
	campaigns, err := s.purgeVersions(ctx, student)
	if err != nil {
		return err
	}
	firstCleanSerial := map[fitness.CampaignID]int64{}
	for _, campaign := range campaigns {
		snapshot, err := s.RefreshFully(ctx, caller, campaign)
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			// A rebuild that has begun since may hold the report for longer than a refresh waits. That must not fail the erasure.
			return &apperr.Error{Kind: apperr.Unavailable, Reason: apperr.ReasonDatabaseDown, Message: "the report database is unavailable", Cause: err}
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
// a rebuild may bring a version back, or if ClickHouse may have lost the tombstones that name the campaigns.
func (s *Service) purgeVersions(ctx context.Context, student fitness.StudentID) ([]fitness.CampaignID, error) {
	// A rebuild holds a campaign's report from before its first read until after its last insert. So if the report is not held
	// now, the purge finds every version that was read before the tombstones were written.
	due, err := s.catalog.DueReports(ctx)
	if err != nil {
		return nil, err
	}
	campaigns, err := s.warehouse.Purge(ctx, student)
	if err != nil {
		return nil, err
	}
	for _, state := range due {
		if state.Held() && slices.Contains(campaigns, state.Campaign) {
			return nil, dataLostError(state.Campaign)
		}
	}
	if intact, err := s.isIntact(ctx); err != nil || !intact {
		return nil, apperr.First(err, notIntactError())
	}
	return campaigns, nil
}
