package reports

import (
	"context"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// attempt is the start of one try at publishing a snapshot. The snapshot must include every change that from counts.
type attempt struct {
	from    store.ReportState
	started time.Time
	// published is the record of from.Published.
	published store.ReportSnapshot
	progress  deliveryProgress
}

// newAttempt finds the cutoff first, and then reads the counter. Every write before the cutoff has been counted by then.
// If a shard is unavailable or its events are held, the cutoff stays that of the published snapshot.
func (s *Service) newAttempt(ctx context.Context, campaign fitness.CampaignID) (a attempt, err error) {
	a.started = time.Now()
	a.progress, err = s.deliveryProgress(ctx, campaign)
	shardIsDown := err != nil
	if a.from, err = s.catalog.ReportState(ctx, campaign); err != nil {
		return a, err
	}
	a.published, _, err = s.catalog.ReportSnapshot(ctx, campaign, a.from.Published)
	if shardIsDown {
		a.progress = deliveryProgress{cutoff: a.published.Cutoff, parked: a.published.Parked}
	} else if a.progress.cutoff.IsZero() {
		a.progress.cutoff = a.published.Cutoff
	}
	return a, err
}

// newSerial returns a timestamp, so that clean-up can tell an unpublished base's age. It increases even if the clock goes back.
func (a *attempt) newSerial() int64 { return max(time.Now().UnixMicro(), a.from.Published+1) }

func isExtensible(state store.ReportState) bool {
	return state.Extended != state.Published && !state.Short()
}

// extendPublished publishes a snapshot that adds the logged changes to the published one. It returns nil if the campaign
// needs a new base instead.
func (s *Service) extendPublished(ctx context.Context, state store.ReportState) (*analytics.Snapshot, error) {
	if !isExtensible(state) {
		return nil, nil
	}
	if claimed, err := s.catalog.ClaimReportExtension(ctx, state); err != nil || !claimed {
		return nil, err
	}
	a, err := s.newAttempt(ctx, state.Campaign)
	if err != nil || a.from.Published != state.Published {
		return nil, err
	}
	published := Snapshot{a.published, a.from}
	return s.extendAndPublish(ctx, &a, published.inWarehouse(), a.from.Covered)
}

// extendAndPublish adds to a snapshot the changes that were counted after covered. It returns nil if it cannot publish the result.
func (s *Service) extendAndPublish(ctx context.Context, a *attempt, snapshot analytics.Snapshot, covered int64) (*analytics.Snapshot, error) {
	extended, err := s.extend(ctx, snapshot, covered, a.from.Changes)
	if err != nil || extended == nil {
		return nil, err
	}
	if published, err := s.publish(ctx, a, a.newSerial(), *extended); err != nil || !published {
		return nil, err
	}
	return extended, nil
}

// extend adds to a snapshot the changes that took the counter from covered to changes. It returns nil if they need a new base.
func (s *Service) extend(ctx context.Context, snapshot analytics.Snapshot, covered, changes int64) (*analytics.Snapshot, error) {
	if !snapshot.CanExtend(changes - covered) {
		return nil, nil
	}
	changed, complete, err := s.catalog.LoggedReportChanges(ctx, snapshot.Campaign, covered, changes)
	if err != nil || !complete {
		return nil, err
	}
	extended, err := s.warehouse.ExtendSnapshot(ctx, snapshot, changed)
	if apperr.ReasonOf(err) == analytics.ReasonSnapshotLost {
		slog.WarnContext(ctx, "a report's snapshot is damaged; building a new one", "campaign", snapshot.Campaign, "error", err)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &extended, nil
}

// publish makes a snapshot the campaign's current one, unless another was published since the attempt started, or the snapshot
// shows that ClickHouse has lost scorecards.
func (s *Service) publish(ctx context.Context, a *attempt, serial int64, snapshot analytics.Snapshot) (published bool, err error) {
	if snapshot.Revisions < a.from.Revisions {
		if a.from.Held() {
			return false, nil
		}
		if !a.from.Short() {
			slog.ErrorContext(ctx, "ClickHouse has lost scorecards; the report waits until it is refilled", "campaign", a.from.Campaign)
		}
		return false, s.catalog.MarkReportShort(ctx, a.from)
	}
	record := store.ReportSnapshot{
		Serial: serial, Base: snapshot.Serial, Schema: snapshot.Schema, Layout: snapshot.Layout, Cells: snapshot.Cells,
		Standards: snapshot.Standards, Bands: snapshot.Bands, Cutoff: a.progress.cutoff, Parked: a.progress.parked, Refreshed: time.Now(),
	}
	return s.catalog.PublishReport(ctx, a.from, a.started, record, snapshot.Revisions)
}
