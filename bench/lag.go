package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func (b *bench) lag(ctx context.Context) error {
	return withDeployment(ctx, b.mysql, func(d *deployment) error {
		c, _, err := d.loadNew(ctx, 25, b.size(5000))
		if err != nil {
			return err
		}
		return apperr.First(b.lagUnderCorrections(ctx, d, c), b.idle(ctx, d), b.latestVersion(ctx, d, c))
	})
}

// acknowledged lists the corrections that the server has acknowledged, in order.
type acknowledged struct {
	sync.Mutex
	cards []fitness.CardID
	times []time.Time
}

func (a *acknowledged) snapshot() ([]fitness.CardID, []time.Time) {
	a.Lock()
	defer a.Unlock()
	return a.cards, a.times
}

func (b *bench) lagUnderCorrections(ctx context.Context, d *deployment, c *campaign) error {
	const interval = time.Second / 200
	count := b.size(3000)
	j, err := d.listJumps(ctx, c, count)
	if err != nil {
		return err
	}
	var acks acknowledged
	var toViews, toReport sample
	group, running := errgroup.WithContext(ctx)
	group.Go(func() (err error) { toViews, err = d.watchViews(running, &acks, count); return err })
	group.Go(func() (err error) { toReport, err = d.watchReport(running, c, &acks, count); return err })
	start := time.Now()
	for i := range count {
		time.Sleep(time.Until(start.Add(time.Duration(i) * interval)))
		group.Go(func() error {
			err := d.correctJump(running, j, i)
			acks.Lock()
			defer acks.Unlock()
			acks.cards, acks.times = append(acks.cards, fitness.DataID(j.ids[i]).Card()), append(acks.times, time.Now())
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	c.jumpSum += int64(count) * 100
	const load = ", at 200 corrections/s on 1 million results"
	b.table.figure("Commit to both views"+load, "median %s ms, p99 %s ms", formatNumber(toViews.median()), formatNumber(toViews.quantile(0.99)))
	b.table.figure("Commit to report"+load, "median %s ms, p99 %s ms", formatNumber(toReport.median()), formatNumber(toReport.quantile(0.99)))
	return d.checkReport(ctx, c)
}

// watchViews returns the time from each correction's response until both views had it. It polls every 5 ms.
func (d *deployment) watchViews(ctx context.Context, acks *acknowledged, count int) (lags sample, err error) {
	waiting, taken := map[fitness.CardID]time.Time{}, 0
	err = poll(ctx, func() (bool, error) {
		cards, times := acks.snapshot()
		for ; taken < len(cards); taken++ {
			waiting[cards[taken]] = times[taken]
		}
		ids := []byte("0")
		for id := range waiting {
			ids = fmt.Appendf(ids, ",%d", id)
		}
		var id fitness.CardID
		_, err := eachRow(ctx, d.shard, []any{&id}, func() {
			lags = append(lags, milliseconds(time.Since(waiting[id])))
			delete(waiting, id)
		}, "SELECT id FROM campaign_view c JOIN student_view s USING (id) WHERE id IN ("+string(ids)+") AND c.revision > 1 AND s.revision > 1")
		return len(lags) == count, err
	})
	return lags, err
}

// watchReport is like watchViews for the report, and polls every 50 ms. Each correction adds a centimetre, so the
// report's sum shows how many corrections it includes.
func (d *deployment) watchReport(ctx context.Context, c *campaign, acks *acknowledged, count int) (lags sample, err error) {
	for ; len(lags) < count; time.Sleep(50 * time.Millisecond) {
		_, sum, err := d.reportedJumps(ctx, c)
		if err != nil {
			return nil, err
		}
		_, times := acks.snapshot()
		for len(lags) < min(int(sum-c.jumpSum)/100, len(times)) {
			lags = append(lags, milliseconds(time.Since(times[len(lags)])))
		}
	}
	return lags, nil
}
