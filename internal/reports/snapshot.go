package reports

import (
	"context"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Snapshot describes the snapshot that a report was read from. Serial is 0 if the campaign has no snapshot yet.
type Snapshot struct {
	store.ReportSnapshot
	state store.ReportState
}

// Ready reports whether the campaign has a snapshot.
func (s *Snapshot) Ready() bool { return s.Serial != 0 }

// Due reports whether changes have arrived since the snapshot was built.
func (s *Snapshot) Due() bool { return s.state.Changes > s.Changes }

func (s *Snapshot) inWarehouse() analytics.Snapshot {
	return analytics.Snapshot{
		SnapshotID: baseOf(&s.ReportSnapshot), Schema: s.Schema, Layout: s.Layout, Cells: s.Cells, Bands: s.Bands, Revisions: s.state.Revisions,
	}
}

func baseOf(record *store.ReportSnapshot) analytics.SnapshotID {
	return analytics.SnapshotID{Campaign: record.Campaign, Serial: record.BaseSerial()}
}

// snapshot returns the campaign's snapshot with the given serial number. Serial 0 selects the published snapshot.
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
		err = snapshotExpiredError()
	}
	return Snapshot{record, state}, err
}

// readResults calls visit for each group of results in a snapshot. It reads nothing if the snapshot is not ready.
func (s *Service) readResults(ctx context.Context, snapshot *Snapshot, q analytics.ResultQuery, visit func(analytics.ResultGroup)) error {
	if !snapshot.Ready() {
		return nil
	}
	var zeroBelowMin [int(fitness.TotalItem) + 1]bool
	for _, ref := range snapshot.Standards {
		std, err := s.catalog.Standard(ctx, ref)
		if apperr.IsKind(err, apperr.NotFound) { // a catalog that was restored from a backup may lack it
			continue
		} else if err != nil {
			return err
		}
		for i := range std.Items {
			zeroBelowMin[std.Items[i].ID] = zeroBelowMin[std.Items[i].ID] || std.Items[i].ZeroBelowMin
		}
	}
	return s.handleLostSnapshot(ctx, snapshot, s.sharedResults(ctx, snapshot, q, func(group analytics.ResultGroup) {
		// From here on, Zeros counts only the zeros that are not values, and Measured leaves those out.
		if zeroBelowMin[group.Item] {
			group.Measured -= group.Zeros
		} else {
			group.Zeros = 0
		}
		visit(group)
	}))
}

// readCompletion calls visit for each group of scorecard counts in a snapshot. It reads nothing if the snapshot is not
// ready.
func (s *Service) readCompletion(ctx context.Context, snapshot *Snapshot, q analytics.Query, visit func(analytics.CompletionGroup)) error {
	if !snapshot.Ready() {
		return nil
	}
	return s.handleLostSnapshot(ctx, snapshot, s.sharedCompletion(ctx, snapshot, q, visit))
}

// handleLostSnapshot handles a read error which says that ClickHouse has lost the snapshot. It schedules a rebuild if
// that can help, and returns an error that tells the client what to do. It returns any other error unchanged.
func (s *Service) handleLostSnapshot(ctx context.Context, snapshot *Snapshot, err error) error {
	switch {
	case apperr.ReasonOf(err) != analytics.ReasonSnapshotLost:
		return err
	case snapshot.Serial != snapshot.state.Published:
		return snapshotExpiredError()
	case snapshot.state.Short() || snapshot.state.Held():
		return dataLostError(snapshot.Campaign)
	}
	if err := s.ensureBuild(ctx, snapshot.Campaign); err != nil {
		return err
	}
	return &apperr.Error{
		Kind: apperr.Unavailable, Reason: analytics.ReasonSnapshotLost, Cause: err,
		Message: "ClickHouse no longer holds the whole of this report's snapshot; it is being rebuilt, so try again shortly",
	}
}

func snapshotExpiredError() error {
	return apperr.Errorf(apperr.Conflict, "SNAPSHOT_EXPIRED", "the snapshot that this report began with has been replaced; start again from the first page")
}

func dataLostError(campaign fitness.CampaignID) error {
	return apperr.Errorf(apperr.Unavailable, reasonDataLost,
		"ClickHouse has lost scorecards of campaign %d; it is being refilled, and the report will then return", campaign)
}
