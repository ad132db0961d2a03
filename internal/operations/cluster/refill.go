package cluster

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	// fillBatch is large, since every insert is a dozen objects in the bucket.
	fillBatch = 20_000
	// concurrentFills bounds the load on the SQL shards.
	concurrentFills = 2
	fillRetry       = 250 * time.Millisecond
	quietTries      = 5
)

// A filler copies scorecards from the SQL shards into tables that are not whole.
//
// It starts after the table has got its writer. So a scorecard is either committed before that, and
// found here, or delivered after it, by a relay that knows of the table.
type filler struct {
	*Cluster
	source Source
	turns  *semaphore.Weighted
}

func newFiller(c *Cluster, source Source) *filler {
	return &filler{Cluster: c, source: source, turns: semaphore.NewWeighted(concurrentFills)}
}

// run fills one prefix, until it is whole or ctx ends.
func (f *filler) run(ctx context.Context, prefix string) {
	var copied fitness.CardID
	delays := wait.Backoff(fillRetry, maxRetryWait)
	for tries := 1; ; tries++ {
		err := f.fill(ctx, prefix, &copied)
		if err == nil || apperr.ReasonOf(err) == reasonConflict || wait.Sleep(ctx, delays.NextBackOff()) != nil {
			return
		}
		if tries > quietTries { // at first the writer has yet to open the table
			warnIfFailed(ctx, "fill prefix "+prefix, err)
		}
	}
}

// fill goes on after the last scorecard that was copied. The log keeps only the last campaign, for the next master.
func (f *filler) fill(ctx context.Context, prefix string, copied *fitness.CardID) error {
	t, err := f.onPrefix(ctx, prefix, func(db *analytics.DB) error {
		_, err := db.Empty(ctx) // so that no campaign is read for a writer that cannot take it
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
		if campaign <= t.filled || !t.holds(campaign) {
			continue
		}
		if copied.Campaign() != campaign {
			*copied = 0
		}
		if err := f.fillCampaign(ctx, prefix, campaign, copied); err != nil {
			return err
		}
		if err := f.log.record(ctx, change{Kind: markFilled, Prefix: prefix, Campaign: campaign}); err != nil {
			return err
		}
	}
	return f.log.record(ctx, change{Kind: markWhole, Prefix: prefix})
}

func (f *filler) fillCampaign(ctx context.Context, prefix string, campaign fitness.CampaignID, copied *fitness.CardID) error {
	if err := f.turns.Acquire(ctx, 1); err != nil {
		return err
	}
	defer f.turns.Release(1)
	var batch []fitness.Scorecard
	flush := func() error {
		if len(batch) == 0 {
			return nil
		}
		if _, err := f.onPrefix(ctx, prefix, func(db *analytics.DB) error { return insertStorable(ctx, db, batch) }); err != nil {
			return err
		}
		*copied, batch = batch[len(batch)-1].ID, batch[:0]
		return nil
	}
	for page, err := range f.source.Scan(ctx, campaign, *copied) {
		if batch = append(batch, page...); err == nil && len(batch) >= fillBatch {
			err = flush()
		}
		if err != nil {
			return err
		}
	}
	return flush()
}

// onPrefix runs work on whichever node writes a prefix now.
func (f *filler) onPrefix(ctx context.Context, prefix string, work func(*analytics.DB) error) (table, error) {
	s, err := f.log.reload(ctx)
	if err != nil {
		return table{}, err
	}
	t := s.table(prefix)
	if t == nil || t.whole { // an erasure may have followed, which an old page would undo
		return table{}, refuse("prefix %s needs no more filling", prefix)
	}
	return *t, f.onWriter(ctx, s, *t, work)
}

// insertStorable leaves out any scorecard that ClickHouse refuses, as the relay that parked its event did.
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
