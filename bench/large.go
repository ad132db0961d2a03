package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// large loads one campaign of 5 million results, as 125 schools. With -full the same deployment then grows to 20 million.
func (b *bench) large(ctx context.Context) error {
	return withDeployment(ctx, b.mysql, func(d *deployment) error {
		const schools, atTwoMillion = 125, 50
		c, err := d.newCampaign(ctx)
		if err != nil {
			return err
		}
		rolls := d.newRolls(schools, b.size(50)*pageSize)
		if _, err := d.load(ctx, c, rolls[:atTwoMillion]...); err != nil {
			return err
		}
		var early []sample
		if b.full {
			if early, err = b.pace(ctx, d); err != nil {
				return err
			}
		}
		if _, err := d.load(ctx, c, rolls[atTwoMillion:]...); err != nil {
			return err
		}
		err = apperr.First(b.lastPage(ctx, d, c), b.reports(ctx, d, c, rolls), b.disk(ctx, d))
		if err != nil || !b.full {
			return err
		}
		return apperr.First(b.memory(ctx, d), b.growth(ctx, d, early))
	})
}

func (b *bench) lastPage(ctx context.Context, d *deployment, c *campaign) error {
	last, pages := "", 0
	for next := ""; pages == 0 || next != ""; pages++ {
		var err error
		last = next
		if next, err = d.page(ctx, c, last); err != nil {
			return err
		}
	}
	reading := func(token string) func() (float64, error) {
		return meanTime(b.size(500), func(int) error {
			_, err := d.page(ctx, c, token)
			return err
		})
	}
	samples, err := takeTurns(reading(last), reading(""))
	if err := errors.Join(err, expect("the number of pages", pages, c.students/pageSize)); err != nil {
		return err
	}
	b.table.compare("Last page of 5 million results, against the first", "ms", samples[0], samples[1], atMost(1.2))
	return nil
}

func (b *bench) reports(ctx context.Context, d *deployment, c *campaign, rolls []roll) error {
	bare, err := d.newBareTable(ctx)
	if err != nil {
		return err
	}
	if _, err := bare.insert(ctx, c.id, rolls...); err != nil {
		return err
	}
	// groupBy checks that the jumps of all groups add up.
	groupBy := func(filter, groups string) func() (float64, error) {
		return meanTime(1, func(int) error {
			var item, sum, jumpSum int64
			from, to := fitness.CampaignID(c.id).CardRange()
			_, err := eachRow(ctx, bare.DB, []any{&item, new(int64), &sum}, func() {
				if item == jumpColumn+1 {
					jumpSum += sum
				}
			}, "SELECT MIN(item), COUNT(*), SUM(value) FROM results WHERE data_id > ? AND data_id < ?"+filter+" GROUP BY "+groups, from, to)
			return apperr.First(err, expect("MySQL's sum", jumpSum, c.jumpSum))
		})
	}
	bySchool := func(int) error { return d.checkReport(ctx, c, pb.ReportDimension_REPORT_DIMENSION_SCHOOL) }
	if b.profiles != "" { // apart, since the turns below are mostly MySQL's
		wait := b.profile(ctx, d, "report")
		_, err := meanTime(500, bySchool)()
		if wait(); err != nil {
			return err
		}
	}
	var lastSnapshot int64
	samples, err := takeTurns(
		meanTime(50, bySchool),
		groupBy(fmt.Sprint(" AND item = ", jumpColumn+1), "school"),
		meanTime(1, func(int) error {
			snapshot, err := d.refresh(ctx, c)
			rebuilt := snapshot.GetSnapshotId() != lastSnapshot
			lastSnapshot = snapshot.GetSnapshotId()
			return apperr.First(err, expect("whether the snapshot is new", rebuilt, true))
		}),
		groupBy("", "school, grade, item"),
	)
	if err == nil {
		b.table.compare("Report by school for one item of 5 million results, against MySQL's GROUP BY", "ms", samples[0], samples[1], faster(200))
		b.table.compare("Rebuilding that whole snapshot, against one GROUP BY school, grade and item", "ms", samples[2], samples[3], faster(3))
	}
	return err
}

// pace measures the import rate and the page time at the deployment's present size.
func (b *bench) pace(ctx context.Context, d *deployment) ([]sample, error) {
	students := b.size(200) * pageSize
	var c *campaign
	return takeTurns(
		func() (_ float64, err error) {
			var took time.Duration
			c, took, err = d.loadNew(ctx, 1, students)
			return milliseconds(took), err
		},
		func() (float64, error) { return d.walkPages(ctx, c, b.size(600))() },
	)
}

func (b *bench) growth(ctx context.Context, d *deployment, early []sample) error {
	const fill = 4
	if missing := b.size(20_000_000/resultsEach) - d.students; missing > 0 {
		if _, _, err := d.loadNew(ctx, fill, missing/fill+1); err != nil {
			return err
		}
	}
	late, err := b.pace(ctx, d)
	if err == nil {
		b.table.compare("Importing 20,000 students at 20 million results, against 2 million", "ms", late[0], early[0], atMost(1.5))
		b.table.compare("A page at 20 million results, against 2 million", "ms", late[1], early[1], atMost(1.5))
	}
	return err
}
