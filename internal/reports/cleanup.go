package reports

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
)

const (
	// gracePeriod is how long a replaced snapshot is kept, so that clients can finish paging through it.
	gracePeriod = 2 * time.Minute
	// orphanAge is the age at which the build of an unpublished snapshot must have failed or timed out.
	orphanAge = 2 * analytics.BuildTimeout
)

// cleanUpSnapshots drops expired and orphaned snapshots. If ClickHouse has lost a published snapshot, it marks the
// campaign as due.
func (s *Service) cleanUpSnapshots(ctx context.Context, now time.Time) error {
	records, err := s.catalog.ReportSnapshots(ctx)
	if err != nil {
		return err
	}
	stored, err := s.warehouse.Snapshots(ctx)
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
	for campaign, lastSerial := range expired {
		if err := s.catalog.ForgetReportSnapshots(ctx, campaign, lastSerial); err != nil {
			return err
		}
	}
	for _, id := range stored {
		// A snapshot that is older than the published snapshot can never be published.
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
