package main

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const pageSize = 100

// page reads one full page of scorecards, and returns the next page's token.
func (d *deployment) page(ctx context.Context, c *campaign, token string) (string, error) {
	page, err := pb.NewScorecardServiceClient(d.Admin).ListScorecards(ctx, &pb.ListScorecardsRequest{CampaignId: c.id, PageSize: pageSize, PageToken: token})
	if err != nil {
		return "", err
	}
	if err := expect("the page's length", len(page.GetScorecards()), pageSize); err != nil {
		return "", err
	}
	return page.GetNextPageToken(), expect("a scorecard's results, with BMI and total", len(page.GetScorecards()[0].GetResults()), resultsPerStudent+2)
}

// walkPages returns a measurement of the mean time to read a page. After the campaign's last page it starts again from
// the first.
func (d *deployment) walkPages(ctx context.Context, c *campaign, pages int) func() (float64, error) {
	token := ""
	return meanTime(pages, func(int) (err error) {
		token, err = d.page(ctx, c, token)
		return err
	})
}

func (b *bench) pages(ctx context.Context) error {
	const years = 6
	return withDeployment(ctx, b.mysql, func(d *deployment) (err error) {
		school := d.newRosters(1, b.size(50)*pageSize)[0]
		var c *campaign
		for range years {
			if c, err = d.newCampaign(ctx); err != nil {
				return err
			}
			if _, err := d.load(ctx, c, school); err != nil {
				return err
			}
		}
		return apperr.First(b.scorecardPages(ctx, d, c), b.histories(ctx, d, school.count, years), b.pagesDuringImports(ctx, d, c))
	})
}

func (b *bench) scorecardPages(ctx context.Context, d *deployment, c *campaign) error {
	defer b.profile(ctx, d, "pages")()
	calls := b.size(1000)
	samples, err := measureInTurns(d.walkPages(ctx, c, calls), meanTime(calls, func(i int) error {
		_, end := fitness.CampaignID(c.id).CardRange()
		after := fitness.NewCardID(fitness.CampaignID(c.id), fitness.StudentID(i*pageSize%c.students))
		return d.bareBodies(ctx, pageSize, "SELECT body FROM campaign_view WHERE id > ? AND id < ? AND completion > 0 ORDER BY id LIMIT 100", after, end)
	}))
	if err == nil {
		b.table.compare("A page of 100 scorecards, against the bare query", "ms", samples[0], samples[1], faster(0.4))
	}
	return err
}

func (b *bench) histories(ctx context.Context, d *deployment, students, years int) error {
	defer b.profile(ctx, d, "histories")()
	calls := b.size(4000)
	samples, err := measureInTurns(meanTime(calls, func(i int) error {
		history, err := pb.NewStudentServiceClient(d.Admin).GetStudentHistory(ctx, &pb.GetStudentHistoryRequest{StudentId: strconv.Itoa(1 + i%students)})
		return apperr.First(err, expect("the history's length", len(history.GetEntries()), years))
	}), meanTime(calls, func(i int) error {
		return d.bareBodies(ctx, years,
			"SELECT body FROM student_view WHERE student_id = ? AND completion > 0 ORDER BY campaign_date DESC, id DESC LIMIT 100", 1+i%students)
	}))
	if err == nil {
		b.table.compare("A history of six years, against the bare query", "ms", samples[0], samples[1], faster(0.4))
	}
	return err
}

// bareBodies is the baseline for reads. It fetches rows from a view without decoding them.
func (d *deployment) bareBodies(ctx context.Context, want int, query string, args ...any) error {
	count, err := eachRow(ctx, d.shard, []any{new(sql.RawBytes)}, func() {}, query, args...)
	return apperr.First(err, expect("the bare query's rows", count, want))
}

func (b *bench) pagesDuringImports(ctx context.Context, d *deployment, c *campaign) error {
	other, err := d.newCampaign(ctx)
	if err != nil {
		return err
	}
	var done atomic.Bool
	var imports errgroup.Group
	imports.Go(func() error {
		defer done.Store(true)
		_, err := d.load(ctx, other, d.newRosters(4, b.size(15_000))...)
		return err
	})
	var times sample
	for next := d.walkPages(ctx, c, 1); err == nil && !done.Load(); time.Sleep(10 * time.Millisecond) {
		var took float64
		took, err = next()
		times = append(times, took)
	}
	if err := errors.Join(err, imports.Wait()); err != nil {
		return err
	}
	b.table.figure("A page of 100 scorecards during four imports", "median %s ms, p99 %s ms", formatNumber(times.median()), formatNumber(times.quantile(0.99)))
	return nil
}
