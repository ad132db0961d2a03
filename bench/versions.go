package main

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func (d *deployment) clickHouse() (*sql.DB, error) {
	dsn, err := os.ReadFile(filepath.Join(d.Config.Data, datadir.ClickHouseDirectory, "dsn"))
	if err != nil {
		return nil, err
	}
	db, err := testenv.Open(strings.TrimSpace(string(dsn)))
	if err == nil {
		d.closers = append(d.closers, db.Close)
	}
	return db, err
}

// latestVersion compares two ways to select each scorecard's latest revision, on a copy of the table with merges
// stopped.
func (b *bench) latestVersion(ctx context.Context, d *deployment, c *campaign) error {
	db, err := d.clickHouse()
	if err != nil {
		return err
	}
	for _, statement := range []string{"CREATE TABLE unmerged AS scorecards", "SYSTEM STOP MERGES unmerged"} {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	sumJumps := func(source string) func() (float64, error) {
		//nolint:gosec // the query has no outside input
		query := fmt.Sprintf("SELECT sum(vals[indexOf(items, %d)]) FROM (%s)", fitness.DefaultStandard().ItemByCode(jumpItem).ID, source)
		return meanTime(3, func(int) error {
			var sum int64
			err := db.QueryRowContext(ctx, query).Scan(&sum)
			return apperr.First(err, expect("the sum of the latest jumps", sum, c.jumpSum))
		})
	}
	for versions := 1; versions <= 10; versions++ {
		if _, err := db.ExecContext(ctx, "INSERT INTO unmerged SELECT * REPLACE (revision + ? AS revision) FROM scorecards FINAL", versions); err != nil {
			return err
		}
		if versions > 2 && versions < 10 {
			continue
		}
		samples, err := measureInTurns(
			sumJumps("SELECT results.item AS items, results.value AS vals FROM unmerged FINAL"),
			sumJumps("SELECT argMax(results.item, revision) AS items, argMax(results.value, revision) AS vals FROM unmerged GROUP BY campaign, student"),
		)
		if err != nil {
			return err
		}
		b.table.figure(fmt.Sprintf("Latest of %d unmerged versions, 1 million results", versions),
			"`FINAL` %s, `argMax` %s", samples[0].describe("ms"), samples[1].describe("ms"))
	}
	return nil
}
