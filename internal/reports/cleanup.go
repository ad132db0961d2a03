package reports

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

const (
	// gracePeriod is how long a snapshot outlives its replacement, for those who are paging through it.
	gracePeriod = 2 * time.Minute
	// orphanAge is when nobody can still be building a snapshot that was never published.
	orphanAge = 2 * analytics.BuildTimeout
)

// tidy drops the snapshots that nobody can read any more, and has those rebuilt that ClickHouse lost.
func (s *Service) tidy(ctx context.Context, now time.Time) error {
	records, err := s.catalog.ReportSnapshots(ctx)
	if err != nil {
		return err
	}
	held, err := s.warehouse.Snapshots(ctx)
	if err != nil {
		return err
	}
	kept := map[analytics.SnapshotID]bool{}
	published, expired := map[fitness.CampaignID]int64{}, map[fitness.CampaignID]int64{}
	for _, record := range records {
		switch {
		case record.Retired.IsZero():
			published[record.Campaign] = record.Serial
		case now.Sub(record.Retired) > gracePeriod:
			expired[record.Campaign] = max(expired[record.Campaign], record.Serial)
			continue
		}
		kept[analytics.SnapshotID{Campaign: record.Campaign, Serial: record.Serial}] = true
	}
	for campaign, through := range expired {
		if err := s.catalog.ForgetReportSnapshots(ctx, campaign, through); err != nil {
			return err
		}
	}
	for _, id := range held {
		// One that is older than the published snapshot can never be published itself.
		if !kept[id] && (id.Serial < published[id.Campaign] || now.Sub(time.UnixMicro(id.Serial)) > orphanAge) {
			if err := s.warehouse.DropSnapshot(ctx, id); err != nil {
				return err
			}
		}
		delete(kept, id)
	}
	for missing := range kept {
		if missing.Serial == published[missing.Campaign] {
			if err := s.ensureDue(ctx, missing.Campaign); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Service) ensureDue(ctx context.Context, campaign fitness.CampaignID) error {
	state, err := s.catalog.ReportState(ctx, campaign)
	if err != nil || state.Due() {
		return err
	}
	return s.MarkDue(ctx, campaign)
}

// Forget removes an erased student's values from ClickHouse's disk: the earlier versions of their
// scorecards, and every snapshot that counted them. Their tombstones must have been delivered.
// It can be called again after a failure.
func (s *Service) Forget(ctx context.Context, caller scope.Scope, student fitness.StudentID) error {
	if err := caller.Require(scope.Administer); err != nil {
		return err
	}
	campaigns, err := s.warehouse.Purge(ctx, student)
	if err != nil {
		return err
	}
	clean := map[fitness.CampaignID]int64{}
	for _, campaign := range campaigns {
		snapshot, err := s.Refresh(ctx, caller, campaign)
		if err != nil {
			return err
		}
		clean[campaign] = snapshot.Serial
		if err := s.catalog.ForgetReportSnapshots(ctx, campaign, snapshot.Serial-1); err != nil {
			return err
		}
	}
	held, err := s.warehouse.Snapshots(ctx)
	for i := 0; i < len(held) && err == nil; i++ {
		if held[i].Serial < clean[held[i].Campaign] {
			err = s.warehouse.DropSnapshot(ctx, held[i])
		}
	}
	return err
}
