package reports

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// shardTimeout is the longest that an unresponsive shard can delay a rebuild.
const shardTimeout = 2 * time.Second

// deliveryProgress describes how much of a campaign the relays have delivered to ClickHouse.
type deliveryProgress struct {
	// Every write that committed before cutoff has reached ClickHouse or has been parked. It is zero while the campaign's
	// analytics shard has events in a holding lane, or an event from a fast clock is pending.
	cutoff time.Time
	parked int64
}

// deliveryProgress returns a campaign's progress over all shards. The cutoff is the creation time of the oldest pending
// event. That is safe because an event is created before its write commits, and deleted only after delivery.
func (s *Service) deliveryProgress(ctx context.Context, campaign fitness.CampaignID) (deliveryProgress, error) {
	overall := deliveryProgress{cutoff: time.Now()}
	shardMap, err := s.router.Reload(ctx) // the map must include every shard added before the cutoff
	if err != nil {
		return deliveryProgress{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, shardTimeout)
	defer cancel()
	shards := shardMap.AllShards()
	perShard := make([]deliveryProgress, len(shards))
	group, ctx := errgroup.WithContext(ctx)
	for i, shard := range shards {
		group.Go(func() (err error) {
			perShard[i], err = shardProgress(ctx, shard, campaign, overall.cutoff)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return deliveryProgress{}, &apperr.Error{
			Kind: apperr.Unavailable, Reason: apperr.ReasonDatabaseDown, Message: "a shard is unavailable, so the report's cutoff cannot advance", Cause: err,
		}
	}
	for _, progress := range perShard {
		overall.cutoff, overall.parked = earlier(overall.cutoff, progress.cutoff), overall.parked+progress.parked
	}
	return overall, nil
}

// shardProgress returns a campaign's progress on one shard. It counts parked events both before and after it reads the
// outbox, so that it cannot miss an event that is being parked or replayed.
func shardProgress(ctx context.Context, shard *store.Shard, campaign fitness.CampaignID, now time.Time) (deliveryProgress, error) {
	before, err := shard.ParkedCounts(ctx)
	if err != nil {
		return deliveryProgress{}, err
	}
	cutoff, err := shard.AnalyticsCutoff(ctx, campaign, now)
	if err != nil {
		return deliveryProgress{}, err
	}
	after, err := shard.ParkedCounts(ctx)
	return deliveryProgress{cutoff: cutoff, parked: max(before[campaign], after[campaign])}, err
}

// advanceCutoffs advances the cutoffs of campaigns that are not due. It reports whether every cutoff has reached its
// snapshot's refresh time.
//
// A cutoff can be too early, because a rebuild may start after a delivery has been counted and before its event has
// been deleted. Errors are not returned: their cause is an unavailable shard, which the relays already log.
func (s *Service) advanceCutoffs(ctx context.Context) (caughtUp bool) {
	snapshots, err := s.catalog.UnsettledReports(ctx)
	caughtUp = true
	for i := 0; i < len(snapshots) && err == nil; i++ {
		snapshot := snapshots[i]
		// Read the cutoff before the catalog checks the counter. Every write before the cutoff has been counted by
		// then.
		var progress deliveryProgress
		switch progress, err = s.deliveryProgress(ctx, snapshot.Campaign); {
		case err != nil:
		case progress.parked != snapshot.Parked:
			err = s.MarkDue(ctx, snapshot.Campaign)
		case progress.cutoff.After(snapshot.Cutoff):
			err = s.catalog.AdvanceReportCutoff(ctx, snapshot, earlier(progress.cutoff, snapshot.Refreshed))
		}
		caughtUp = caughtUp && !progress.cutoff.Before(snapshot.Refreshed)
	}
	return caughtUp && err == nil
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
