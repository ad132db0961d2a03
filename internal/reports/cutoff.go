package reports

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const (
	// shardTimeout is how long a shard that does not answer may delay a rebuild.
	shardTimeout = 2 * time.Second
	awaitPoll    = 20 * time.Millisecond
)

// delivery says how far the relays have come with a campaign.
type delivery struct {
	// cutoff is a time before which every committed write has reached ClickHouse, or been parked.
	cutoff time.Time
	parked int64
}

// delivered asks every shard. An event is created before it commits and deleted after it is
// delivered, so a write that committed before the oldest pending event was created is delivered.
func (s *Service) delivered(ctx context.Context, campaign fitness.CampaignID) (delivery, error) {
	all := delivery{cutoff: time.Now()}
	shardMap, err := s.router.Reload(ctx) // a shard that was added before the cutoff has to be asked
	if err != nil {
		return delivery{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, shardTimeout)
	defer cancel()
	shards := shardMap.AllShards()
	answers := make([]delivery, len(shards))
	asking, ctx := errgroup.WithContext(ctx)
	for i, shard := range shards {
		asking.Go(func() (err error) {
			answers[i], err = deliveredBy(ctx, shard, campaign, all.cutoff)
			return err
		})
	}
	if err := asking.Wait(); err != nil {
		return delivery{}, &apperr.Error{
			Kind: apperr.Unavailable, Reason: apperr.ReasonDatabaseDown, Message: "a shard is unavailable, so the report's cutoff cannot advance", Cause: err,
		}
	}
	for _, answer := range answers {
		all.cutoff, all.parked = earlier(all.cutoff, answer.cutoff), all.parked+answer.parked
	}
	return all, nil
}

// deliveredBy counts parked events on both sides of reading the outbox, so that it misses neither
// one that is being replayed nor one that is being parked.
func deliveredBy(ctx context.Context, shard *store.Shard, campaign fitness.CampaignID, now time.Time) (delivery, error) {
	before, err := shard.ParkedCounts(ctx)
	if err != nil {
		return delivery{}, err
	}
	lanes, err := shard.Backlog(ctx, store.Analytics, campaign)
	if err != nil {
		return delivery{}, err
	}
	after, err := shard.ParkedCounts(ctx)
	d := delivery{cutoff: now, parked: max(before[campaign], after[campaign])}
	for _, lane := range lanes {
		d.cutoff = earlier(d.cutoff, lane.Oldest)
	}
	return d, err
}

// settle advances the cutoffs of campaigns that are not due, and reports whether all have reached
// their refresh time. A rebuild can start between a counter's rise and its event's deletion, and
// then holds a write that its cutoff does not admit to. Only a shard out of reach makes this fail,
// which the relays report.
func (s *Service) settle(ctx context.Context) (settled bool) {
	snapshots, err := s.catalog.UnsettledReports(ctx)
	settled = true
	for i := 0; i < len(snapshots) && err == nil; i++ {
		snapshot := snapshots[i]
		// The cutoff comes first: whatever it vouches for has raised the counter by then.
		var d delivery
		switch d, err = s.delivered(ctx, snapshot.Campaign); {
		case err != nil:
		case d.parked != snapshot.Parked:
			err = s.MarkDue(ctx, snapshot.Campaign)
		case d.cutoff.After(snapshot.Cutoff):
			err = s.catalog.AdvanceReportCutoff(ctx, snapshot, earlier(d.cutoff, snapshot.Refreshed))
		}
		settled = settled && !d.cutoff.Before(snapshot.Refreshed)
	}
	return settled && err == nil
}

// Refresh has a campaign's snapshot rebuilt without delay, and returns one whose cutoff is past the call.
// It fails at once if a shard or ClickHouse is down, and otherwise waits for as long as ctx allows.
func (s *Service) Refresh(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID) (Snapshot, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return Snapshot{}, err
	}
	called := time.Now().Truncate(time.Microsecond) // as the catalog stores times
	ctx, cancel := context.WithTimeout(ctx, analytics.BuildTimeout)
	defer cancel()
	if _, err := s.catalog.Campaign(ctx, campaign); err != nil {
		return Snapshot{}, err
	}
	// Rebuilding before the relays have caught up would only have to be done again.
	err := wait.Until(ctx, awaitPoll, idlePoll, func() (bool, error) {
		if err := s.warehouse.Ping(ctx); err != nil {
			return false, err
		}
		d, err := s.delivered(ctx, campaign)
		return !d.cutoff.Before(called), err
	})
	if err != nil {
		return Snapshot{}, err
	}
	awaited, err := s.catalog.AwaitReport(ctx, campaign)
	if err != nil {
		return Snapshot{}, err
	}
	s.wakeRefresher()
	var snapshot Snapshot
	err = wait.Until(ctx, awaitPoll, idlePoll, func() (_ bool, err error) {
		switch snapshot, err = s.snapshot(ctx, campaign, 0); {
		case err != nil:
			return false, err
		case snapshot.Changes >= awaited && !snapshot.Cutoff.Before(called):
			return true, nil
		case snapshot.state.Short() && snapshot.state.ShortAt >= awaited:
			return false, errShort(campaign)
		}
		return false, s.warehouse.Ping(ctx)
	})
	return snapshot, err
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
