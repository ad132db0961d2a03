package main

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const correctors = 32

// jumps tracks the standing long jump of a campaign's students, so that each can be corrected again and again.
type jumps struct {
	ids      []int64
	versions []int64
	values   []float64
}

// jumpsOf reads the first of a campaign's jumps.
func (d *deployment) jumpsOf(ctx context.Context, c *campaign, count int) (*jumps, error) {
	j := &jumps{}
	req := &pb.ListResultsRequest{CampaignId: c.id, Item: jumpItem, PageSize: 1000}
	for len(j.ids) < min(count, c.students) {
		page, err := pb.NewResultServiceClient(d.Admin).ListResults(ctx, req)
		if err != nil {
			return nil, err
		}
		for _, r := range page.GetResults() {
			j.ids, j.versions, j.values = append(j.ids, r.GetDataId()), append(j.versions, r.GetVersion()), append(j.values, r.GetValue())
		}
		req.PageToken = page.GetNextPageToken()
	}
	return j, nil
}

// lengthen corrects a jump to one centimetre more.
func (d *deployment) lengthen(ctx context.Context, j *jumps, i int) error {
	j.values[i]++
	corrected, err := pb.NewResultServiceClient(d.Admin).CorrectResult(ctx,
		&pb.CorrectResultRequest{DataId: j.ids[i], Version: j.versions[i], Value: &j.values[i], Reason: "retake"})
	if err != nil {
		return err
	}
	j.versions[i]++
	return expect("the new version", corrected.GetVersion(), j.versions[i])
}

// hammer has the correctors, each with rows of its own, correct for a while. It returns how many corrections were made.
func hammer(rows int, duration time.Duration, correct func(row int) error) (int64, error) {
	var count atomic.Int64
	var clients errgroup.Group
	end := time.Now().Add(duration)
	for client := range correctors {
		clients.Go(func() error {
			for turn := 0; time.Now().Before(end); turn++ {
				if err := correct(client*(rows/correctors) + turn%(rows/correctors)); err != nil {
					return err
				}
				count.Add(1)
			}
			return nil
		})
	}
	err := clients.Wait()
	return count.Load(), err
}

func (b *bench) corrections(ctx context.Context) error {
	return withDeployment(ctx, b.mysql, func(d *deployment) error {
		students, duration := b.size(20_000), time.Duration(b.size(5000))*time.Millisecond
		c, _, err := d.loadNew(ctx, 1, students)
		if err != nil {
			return err
		}
		j, err := d.jumpsOf(ctx, c, students)
		if err != nil {
			return err
		}
		bare, err := d.newBareOutbox(ctx, roll{1, students})
		if err != nil {
			return err
		}
		samples, err := takeTurns(
			func() (float64, error) {
				defer b.profile(ctx, d, "correct")()
				start := time.Now()
				count, err := hammer(students, duration, func(row int) error { return d.lengthen(ctx, j, row) })
				// The clock runs until the relays have delivered everything.
				err = apperr.First(err, d.awaitEmptyOutbox(ctx))
				rate := float64(count) / time.Since(start).Seconds()
				c.jumpSum += count * 100
				_, refreshErr := d.refresh(ctx, c)
				return rate, apperr.First(err, refreshErr, d.checkReport(ctx, c))
			},
			func() (float64, error) {
				start := time.Now()
				count, err := hammer(students, duration, func(row int) error { return bare.correct(ctx, bareID(1, row+1, jumpColumn)) })
				return float64(count) / time.Since(start).Seconds(), err
			},
		)
		if err == nil {
			b.table.compare("Corrections by 32 clients, against a bare UPDATE and outbox INSERT", "/s", samples[0], samples[1], atLeast(0.4))
		}
		return err
	})
}

func (d *deployment) awaitEmptyOutbox(ctx context.Context) error {
	return poll(ctx, func() (empty bool, err error) {
		err = d.shard.QueryRowContext(ctx, "SELECT MIN(id) IS NULL FROM outbox").Scan(&empty)
		return empty, err
	})
}

func poll(ctx context.Context, done func() (bool, error)) error {
	for ctx.Err() == nil {
		if finished, err := done(); finished || err != nil {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
	return ctx.Err()
}

func (d *deployment) newBareOutbox(ctx context.Context, r roll) (bareTable, error) {
	bare, err := d.newBareTable(ctx)
	if err != nil {
		return bare, err
	}
	_, err = bare.ExecContext(ctx, "CREATE TABLE outbox (id BIGINT PRIMARY KEY AUTO_INCREMENT, data_id BIGINT NOT NULL)")
	_, insertErr := bare.insert(ctx, 1, r)
	return bare, errors.Join(err, insertErr)
}

func (t bareTable) correct(ctx context.Context, id int64) error {
	tx, err := t.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	result, err := tx.ExecContext(ctx, "UPDATE results SET value = value + 100, version = version + 1 WHERE data_id = ?", id)
	if err != nil {
		return err
	}
	updated, err := result.RowsAffected()
	_, insertErr := tx.ExecContext(ctx, "INSERT INTO outbox (data_id) VALUES (?)", id)
	return errors.Join(err, insertErr, expect("the number of rows updated", updated, 1), tx.Commit())
}
