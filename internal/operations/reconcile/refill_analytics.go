package reconcile

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const (
	analyticsRefillActor   = "refill"
	analyticsCheckInterval = 2 * time.Second
	// A refill that has not helped is repeated after a delay that grows from the first to the longest.
	firstRefillDelay, longestRefillDelay = 5 * time.Second, time.Hour
)

// LossLog is how a single ClickHouse tells that it has lost its scorecards. analytics.DB implements it, and documents each method.
// No new snapshot is published while a loss is open.
type LossLog interface {
	Losses(ctx context.Context) ([]string, error)
	AcknowledgeLosses(ctx context.Context, ids []string) error
	DropIfDamaged(ctx context.Context) (bool, error)
}

// RunAnalyticsRefill queues a rebuild whenever ClickHouse lacks scorecards, until ctx ends. Every server runs it, because each
// knows only of the damage that its own calls have met.
func (s *Service) RunAnalyticsRefill(ctx context.Context) {
	delay := wait.Backoff(firstRefillDelay, longestRefillDelay)
	var notBefore time.Time
	wait.NowAndEvery(ctx, analyticsCheckInterval, func() {
		dropErr := s.dropDamagedScorecards(ctx)
		_, needed, err := s.neededRefill(ctx)
		switch {
		case err != nil:
		case !needed:
			delay.Reset()
			notBefore = time.Time{}
		case time.Now().After(notBefore):
			var queued bool
			if queued, err = s.queueRefill(ctx); queued {
				notBefore = time.Now().Add(delay.NextBackOff())
			}
		}
		// The refresher and the relays already log an outage.
		if apperr.IsKind(err, apperr.Unavailable) || ctx.Err() != nil {
			return
		}
		if err := errors.Join(dropErr, err); err != nil {
			slog.WarnContext(ctx, "cannot refill ClickHouse", "error", err)
		}
	})
}

func (s *Service) dropDamagedScorecards(ctx context.Context) error {
	if s.Losses == nil {
		return nil
	}
	dropped, err := s.Losses.DropIfDamaged(ctx)
	if dropped {
		slog.ErrorContext(ctx, "ClickHouse's scorecards were damaged, and have been dropped")
	}
	return err
}

// neededRefill returns the campaign that ClickHouse lacks scorecards of, or 0 if there are several.
func (s *Service) neededRefill(ctx context.Context) (_ fitness.CampaignID, needed bool, _ error) {
	if s.Losses != nil {
		if losses, err := s.Losses.Losses(ctx); err != nil || len(losses) > 0 {
			return 0, true, err
		}
	}
	due, err := s.Catalog.DueReports(ctx)
	waiting := slices.DeleteFunc(due, func(state store.ReportState) bool { return !state.Short() && !state.Held() })
	if len(waiting) == 1 {
		return waiting[0].Campaign, true, err
	}
	return 0, len(waiting) > 0, err
}

// queueRefill waits for any other rebuild or comparison, which may leave nothing to do.
func (s *Service) queueRefill(ctx context.Context) (queued bool, _ error) {
	open, err := s.Catalog.OpenJobs(ctx)
	if err != nil || slices.ContainsFunc(open, func(job store.Job) bool { return job.Line == queueKey }) {
		return false, err
	}
	if err := AcknowledgeFirstStart(ctx, s.Catalog, s.Losses); err != nil {
		return false, err
	}
	campaign, needed, err := s.neededRefill(ctx)
	if err != nil || !needed {
		return false, err
	}
	spec := rebuildSpec(analyticsRefillActor, campaign, &pb.RebuildDetails{Destinations: []pb.Destination{pb.Destination_DESTINATION_ANALYTICS}})
	spec.Unique = true
	job, err := s.Queue.Submit(ctx, spec)
	if apperr.IsKind(err, apperr.Exists) { // another server was first
		return false, nil
	} else if err != nil {
		return false, err
	}
	slog.WarnContext(ctx, "ClickHouse lacks scorecards; refilling it from the shards", "job", job.ID)
	return true, nil
}

// AcknowledgeFirstStart accepts an empty ClickHouse as complete if the deployment has no campaign yet.
func AcknowledgeFirstStart(ctx context.Context, catalog Catalog, log LossLog) error {
	if log == nil {
		return nil
	}
	losses, err := log.Losses(ctx)
	if err != nil || len(losses) == 0 {
		return err
	}
	// The campaigns are read second, so that they include any that the losses could affect.
	if campaigns, err := catalog.CampaignIDs(ctx); err != nil || len(campaigns) > 0 {
		return err
	}
	return log.AcknowledgeLosses(ctx, losses)
}

// takeOverLosses replaces ClickHouse's open losses with a hold on every report. Only a rebuild of all campaigns that has copied
// nothing yet may call it. A later loss stays open, and so leads to another rebuild.
func (s *Service) takeOverLosses(ctx context.Context) error {
	if s.Losses == nil {
		return nil
	}
	losses, err := s.Losses.Losses(ctx)
	if err != nil || len(losses) == 0 {
		return err
	}
	campaigns, err := s.Catalog.CampaignIDs(ctx)
	if err == nil {
		err = holdReports(ctx, s.Catalog, campaigns)
	}
	if err != nil {
		return err
	}
	return s.Losses.AcknowledgeLosses(ctx, losses)
}
