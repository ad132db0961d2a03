package reports

import (
	"context"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Snapshot is the snapshot behind a report. Before a campaign's first, its Serial is 0.
type Snapshot struct {
	store.ReportSnapshot
	state store.ReportState
}

// Ready reports whether the campaign has a snapshot at all.
func (s *Snapshot) Ready() bool { return s.Serial != 0 }

// Due reports whether changes have arrived since the snapshot was built.
func (s *Snapshot) Due() bool { return s.state.Changes > s.Changes }

func (s *Snapshot) stored() analytics.Snapshot {
	return analytics.Snapshot{SnapshotID: analytics.SnapshotID{Campaign: s.Campaign, Serial: s.Serial}, Cells: s.Cells, Bands: s.Bands}
}

// snapshot returns the campaign's snapshot with that serial or, for 0, the published one.
func (s *Service) snapshot(ctx context.Context, campaign fitness.CampaignID, serial int64) (Snapshot, error) {
	state, err := s.catalog.ReportState(ctx, campaign)
	if err != nil {
		return Snapshot{}, err
	}
	if serial == 0 {
		serial = state.Published
	}
	if serial == 0 {
		_, err := s.catalog.Campaign(ctx, campaign)
		return Snapshot{store.ReportSnapshot{Campaign: campaign}, state}, err
	}
	record, found, err := s.catalog.ReportSnapshot(ctx, campaign, serial)
	if err == nil && !found {
		err = errExpired()
	}
	return Snapshot{record, state}, err
}

// results reads a snapshot's results. One that is not ready has none.
func (s *Service) results(ctx context.Context, snapshot *Snapshot, q analytics.ResultQuery, visit func(analytics.ResultGroup)) error {
	if !snapshot.Ready() {
		return nil
	}
	return s.explainLoss(ctx, snapshot, s.warehouse.Results(ctx, snapshot.stored(), q, visit))
}

// completion reads a snapshot's scorecard counts. One that is not ready has none.
func (s *Service) completion(ctx context.Context, snapshot *Snapshot, q analytics.Query, visit func(analytics.CompletionGroup)) error {
	if !snapshot.Ready() {
		return nil
	}
	return s.explainLoss(ctx, snapshot, s.warehouse.Completion(ctx, snapshot.stored(), q, visit))
}

// explainLoss has a snapshot that turned out to be lost rebuilt, and says what the caller can do.
func (s *Service) explainLoss(ctx context.Context, snapshot *Snapshot, err error) error {
	switch {
	case apperr.ReasonOf(err) != analytics.ReasonSnapshotLost:
		return err
	case snapshot.Serial != snapshot.state.Published:
		return errExpired()
	case snapshot.state.Short():
		return errShort(snapshot.Campaign)
	}
	if err := s.ensureDue(ctx, snapshot.Campaign); err != nil {
		return err
	}
	return &apperr.Error{
		Kind: apperr.Unavailable, Reason: analytics.ReasonSnapshotLost, Cause: err,
		Message: "ClickHouse no longer holds the whole of this report's snapshot; it is being rebuilt, so try again shortly",
	}
}

func errExpired() error {
	return apperr.Errorf(apperr.Conflict, "SNAPSHOT_EXPIRED", "the snapshot that this report began with has been replaced; start again from the first page")
}

func errShort(campaign fitness.CampaignID) error {
	return apperr.Errorf(apperr.Unavailable, "ANALYTICS_DATA_LOST",
		"ClickHouse has lost scorecards of campaign %d; its report returns once `fitledger rebuild` has refilled it", campaign)
}
