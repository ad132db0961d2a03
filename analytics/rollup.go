package analytics

import (
	"context"
	"fmt"
)

// A snapshot's rollup is its results summed over classes, which is all that most reports need. Planning
// is most of a small query's time and grows with each column, so the plain sums share an array.
//
// It is written as one part, and ClickHouse has all of a part or none. So if it gives any answer it
// gives the whole, with no count to check.
const createRollup = `CREATE TABLE %s ENGINE = MergeTree ORDER BY (item, school)
SETTINGS index_granularity = 1024, min_bytes_for_wide_part = 1000000000
AS SELECT item, region, school, grade, sex, ` + cellSums + ` AS sums,
	sum(square_sum) AS square_sum, min(value_min) AS value_min, max(value_max) AS value_max
FROM %s WHERE item != 0 GROUP BY item, region, school, grade, sex
SETTINGS max_insert_threads = 1, min_insert_block_size_rows = 4000000000, min_insert_block_size_bytes = 0`

// cellSums is in the order in which [Sums.setPlain] reads.
const cellSums = `[sum(measured), sum(absent), sum(exempt), sum(value_sum), sum(score_sum), sum(fail), sum(pass), sum(good), sum(excellent)]`

// setPlain reads the array as RowBinary, since the driver would read it by reflection.
func (s *Sums) setPlain(sums string) {
	r := rowReader{rest: sums}
	r.length()
	for _, field := range []*int64{&s.Measured, &s.Absent, &s.Exempt, &s.Values, &s.Points, &s.Fail, &s.Pass, &s.Good, &s.Excellent} {
		*field = r.fixed(8)
	}
}

func (id SnapshotID) rollup() string { return id.table() + "_rollup" }

// buildRollup does nothing in shared storage, where a report's time goes to fetching a file.
func (db *DB) buildRollup(ctx context.Context, id SnapshotID) error {
	if db.shared != nil {
		return nil
	}
	if err := db.conn.Exec(ctx, fmt.Sprintf(createRollup, id.rollup(), id.table())); err != nil {
		return err
	}
	var parts uint64
	if err := db.conn.QueryRow(ctx, "SELECT uniqExact(_part) FROM "+id.rollup()).Scan(&parts); err != nil || parts <= 1 {
		return err
	}
	return db.conn.Exec(ctx, "DROP TABLE "+id.rollup()+" SYNC") // a server's own settings have split it, so the cells serve
}

func (db *DB) rollupServes(q ResultQuery) bool {
	return db.shared == nil && !q.Distribution && q.GroupBy&ByClass == 0 && q.Filter.Class == ""
}
