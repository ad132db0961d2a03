package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prometheus/procfs"
)

const megabyte = 1e6

// peakMemory restarts the server and loads a campaign. It returns the peak resident memory of the server and of its
// ClickHouse, in MB.
func (d *deployment) peakMemory(ctx context.Context, uploads, studentsEach int) (server, clickHouse float64, err error) {
	if err := errors.Join(d.Terminate(), d.Restart(ctx)); err != nil {
		return 0, 0, err
	}
	if _, _, err := d.loadNew(ctx, uploads, studentsEach); err != nil {
		return 0, 0, err
	}
	return d.readProcessStats(ctx, peakResidentMemory)
}

func peakResidentMemory(p procfs.Proc) (float64, error) {
	status, err := p.NewStatus()
	return float64(status.VmHWM) / megabyte, err
}

func (d *deployment) readProcessStats(ctx context.Context, read func(procfs.Proc) (float64, error)) (server, clickHouse float64, err error) {
	child, _ := d.ClickHousePid(ctx)
	var values [2]float64
	for i, pid := range []int{d.Pid(), child} {
		process, err := procfs.NewProc(pid)
		if err == nil {
			values[i], err = read(process)
		}
		if err != nil {
			return 0, 0, err
		}
	}
	return values[0], values[1], nil
}

func (b *bench) memory(ctx context.Context, d *deployment) error {
	const limit = 400
	twoUploads, _, err := d.peakMemory(ctx, 2, b.size(50_000))
	if err != nil {
		return err
	}
	twentyUploads, clickHouse, err := d.peakMemory(ctx, 20, b.size(50_000))
	if err != nil {
		return err
	}
	goal := target{fmt.Sprintf("≤ 1.25, and under %d MB", limit), quotient, func(ratio float64) bool { return ratio <= 1.25 && twentyUploads < limit }}
	b.table.compare("Peak memory for 20 uploads of 50,000 students, against 2", "MB", sample{twentyUploads}, sample{twoUploads}, goal)
	b.table.figure("Peak memory of the embedded ClickHouse, a process of its own, during those 20", "%s MB", formatNumber(clickHouse))
	largeFile, _, err := d.peakMemory(ctx, 1, b.size(500_000))
	if err == nil {
		b.table.figure("Peak memory for one file of 500,000 students", "%s MB", formatNumber(largeFile))
	}
	return err
}

func (b *bench) idle(ctx context.Context, d *deployment) error {
	const warmUp, window = 5 * time.Second, 10 * time.Second
	var readings [2]struct{ server, clickHouse, queries float64 }
	for i, wait := range []time.Duration{warmUp, window} {
		time.Sleep(wait / time.Duration(b.shrink))
		r := &readings[i]
		var err error
		r.server, r.clickHouse, err = d.readProcessStats(ctx, func(p procfs.Proc) (float64, error) {
			stat, err := p.Stat()
			return stat.CPUTime(), err
		})
		if err := errors.Join(err, d.shard.QueryRowContext(ctx, "SHOW GLOBAL STATUS LIKE 'Questions'").Scan(new(string), &r.queries)); err != nil {
			return err
		}
	}
	before, after, seconds := readings[0], readings[1], window.Seconds()/float64(b.shrink)
	b.table.figure("An idle server", "%.1f%% of a core, %.1f%% more for ClickHouse, and %.1f SQL statements/s",
		(after.server-before.server)/seconds*100, (after.clickHouse-before.clickHouse)/seconds*100, (after.queries-before.queries)/seconds)
	return nil
}

func (b *bench) disk(ctx context.Context, d *deployment) error {
	clickHouse, err := d.clickHouse()
	if err != nil {
		return err
	}
	var shard, views, analytics float64
	err = errors.Join(
		d.shard.QueryRowContext(ctx, `SELECT SUM(IF(name LIKE '%\_view', 0, file_size)), SUM(IF(name LIKE '%\_view', file_size, 0))
			FROM information_schema.innodb_tablespaces WHERE name LIKE CONCAT(DATABASE(), '/%')`).Scan(&shard, &views),
		clickHouse.QueryRowContext(ctx, "SELECT toFloat64(sum(bytes_on_disk)) FROM system.parts WHERE active AND table = 'scorecards'").Scan(&analytics),
	)
	results := float64(d.students * resultsPerStudent)
	b.table.figure("Bytes on disk for each measured result", "%s on the shard, with history and a week's request ids; %s in the two views; %s in ClickHouse, without snapshots",
		formatNumber(shard/results), formatNumber(views/results), formatNumber(analytics/results))
	return err
}
