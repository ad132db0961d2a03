package cluster

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	// refillBatch is large because every insert creates about a dozen objects in the bucket.
	refillBatch = 20_000
	// concurrentRefills limits the load on the SQL shards.
	concurrentRefills = 2
	firstRefillRetry  = 250 * time.Millisecond
	// unloggedTries is how many attempts may fail before one is logged. The first attempts fail until the writer has opened the table.
	unloggedTries = 5
)

// A refiller copies scorecards from the SQL shards into tables that are not complete.
//
// A refill starts after the log has named the table's writer. The refill finds every scorecard that was committed before
// that entry. The relay knows of the table from then on, and delivers every later scorecard.
type refiller struct {
	*Cluster
	source Source
	slots  *semaphore.Weighted
}

func newRefiller(c *Cluster, source Source) *refiller {
	return &refiller{Cluster: c, source: source, slots: semaphore.NewWeighted(concurrentRefills)}
}

// run refills one prefix, and retries until the prefix is complete or ctx ends.
func (f *refiller) run(ctx context.Context, prefix string) {
	var lastCopied fitness.CardID
	delays := wait.Backoff(firstRefillRetry, maxRetryWait)
	for tries := 1; ; tries++ {
		err := f.refill(ctx, prefix, &lastCopied)
		if err == nil || apperr.ReasonOf(err) == reasonConflict || wait.Sleep(ctx, delays.NextBackOff()) != nil {
			return
		}
		if tries > unloggedTries {
			warnIfFailed(ctx, "fill prefix "+prefix, err)
		}
	}
}

// refill resumes after lastCopied, and advances it. The log records only finished campaigns, so a new
// master starts the current campaign again.
func (f *refiller) refill(ctx context.Context, prefix string, lastCopied *fitness.CardID) error {
	t, err := f.onPrefix(ctx, prefix, func(db *analytics.DB) error {
		// Check that the writer has opened the table before reading any campaign from the SQL shards.
		_, err := db.Empty(ctx)
		return err
	})
	if err != nil {
		return err
	}
	campaigns, err := f.catalog.CampaignIDs(ctx)
	if err != nil {
		return err
	}
	for _, campaign := range campaigns {
		if campaign <= t.refilledThrough || !t.storesCampaign(campaign) {
			continue
		}
		if lastCopied.Campaign() != campaign {
			*lastCopied = 0
		}
		if err := f.refillCampaign(ctx, prefix, campaign, lastCopied); err != nil {
			return err
		}
		if err := f.log.record(ctx, change{Kind: markRefilled, Prefix: prefix, Campaign: campaign}); err != nil {
			return err
		}
	}
	return f.log.record(ctx, change{Kind: markComplete, Prefix: prefix})
}

func (f *refiller) refillCampaign(ctx context.Context, prefix string, campaign fitness.CampaignID, lastCopied *fitness.CardID) error {
	if err := f.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer f.slots.Release(1)
	var batch []fitness.Scorecard
	flush := func() error {
		if len(batch) == 0 {
			return nil
		}
		if _, err := f.onPrefix(ctx, prefix, func(db *analytics.DB) error { return insertStorable(ctx, db, batch) }); err != nil {
			return err
		}
		*lastCopied, batch = batch[len(batch)-1].ID, batch[:0]
		return nil
	}
	for page, err := range f.source.Scan(ctx, scope.System("cluster master"), campaign, *lastCopied) {
		batch = append(batch, page...)
		if err == nil && len(batch) >= refillBatch {
			err = flush()
		}
		if err != nil {
			return err
		}
	}
	return flush()
}

// onPrefix runs work on the prefix's current writer. It fails if the prefix is complete or retired.
func (f *refiller) onPrefix(ctx context.Context, prefix string, work func(*analytics.DB) error) (shardTable, error) {
	s, err := f.log.reload(ctx)
	if err != nil {
		return shardTable{}, err
	}
	t := s.table(prefix)
	// Once a table is complete, a student may be erased from it. Inserting a page that was read earlier would undo that.
	if t == nil || t.complete {
		return shardTable{}, errConflict("prefix %s needs no more filling", prefix)
	}
	return *t, f.onWriter(ctx, s, *t, work)
}

// insertStorable inserts cards, except those that ClickHouse refuses. The relay has parked the events for those.
func insertStorable(ctx context.Context, db *analytics.DB, cards []fitness.Scorecard) error {
	err := db.Insert(ctx, cards)
	if !apperr.IsKind(err, apperr.Invalid) {
		return err
	}
	if len(cards) == 1 {
		return nil
	}
	if err := insertStorable(ctx, db, cards[:len(cards)/2]); err != nil {
		return err
	}
	return insertStorable(ctx, db, cards[len(cards)/2:])
}
