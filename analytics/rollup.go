package analytics

import (
	"context"
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// A snapshot's rollup is a second table, with the results summed over classes. Most reports need nothing more. Planning
// takes most of a small query's time, and grows with each column, so the Int64 sums share one array column.
//
// The rollup is written as a single part, and ClickHouse keeps either all of a part or none of it. Any answer from the
// rollup is therefore complete, and needs no check of the row count.
const createRollup = `CREATE TABLE %s ENGINE = MergeTree ORDER BY (item, school)
SETTINGS index_granularity = 1024, min_bytes_for_wide_part = 1000000000
AS SELECT item, region, school, grade, sex, %s AS sums,
	sum(square_sum) AS square_sum, min(value_min) AS value_min, max(value_max) AS value_max
FROM %s WHERE item != 0 GROUP BY item, region, school, grade, sex
SETTINGS max_insert_threads = 1, min_insert_block_size_rows = 4000000000, min_insert_block_size_bytes = 0`

// cellSums returns an array of the snapshot's sums, in the order in which [Sums.decodeArray] reads them.
func (s Snapshot) cellSums() string {
	const sums = "sum(measured), sum(absent), sum(exempt), sum(value_sum), sum(score_sum), sum(fail), sum(pass), sum(good), sum(excellent)"
	if s.hasRetakeColumns() {
		return "[" + sums + ", sum(deferred), sum(retaken), sum(passes_gained), sum(zeros)]"
	}
	return "[" + sums + "]"
}

// decodeArray reads cellSums in the RowBinary format, because the driver would use reflection to read an array. The sums
// that an older snapshot lacks are read as 0.
func (s *Sums) decodeArray(sums string) {
	r := rowReader{rest: sums}
	r.length()
	for _, field := range []*int64{
		&s.Measured, &s.Absent, &s.Exempt, &s.Values, &s.Points, &s.Fail, &s.Pass, &s.Good, &s.Excellent, &s.Deferred, &s.Retaken, &s.PassesGained,
		&s.Zeros,
	} {
		*field = r.integer(8)
	}
}

func (id SnapshotID) rollup() string { return id.table() + "_rollup" }

// buildRollup does nothing in a cluster, where a report spends most of its time fetching the snapshot's file.
func (db *DB) buildRollup(ctx context.Context, s Snapshot) error {
	if db.shared != nil {
		return nil
	}
	if err := db.conn.Exec(ctx, fmt.Sprintf(createRollup, s.rollup(), s.cellSums(), s.table())); err != nil {
		return err
	}
	var parts uint64
	if err := db.conn.QueryRow(ctx, "SELECT uniqExact(_part) FROM "+s.rollup()).Scan(&parts); err != nil || parts <= 1 {
		return err
	}
	// The server's settings have split the rollup into several parts. Drop it, so that queries use the cells.
	return db.conn.Exec(ctx, "DROP TABLE "+s.rollup()+" SYNC")
}

func (db *DB) canUseRollup(q ResultQuery) bool {
	hasClass := func(area fitness.Area) bool { return area.Grade != 0 }
	return db.shared == nil && !q.Distribution && q.GroupBy&ByClass == 0 && q.Filter.Class == "" && !slices.ContainsFunc(q.Within, hasClass)
}
