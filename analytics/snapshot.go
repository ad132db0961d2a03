package analytics

import (
	"context"
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// SnapshotID names a snapshot.
type SnapshotID struct {
	Campaign fitness.CampaignID
	// Serial tells the snapshots of one campaign apart. It is never used twice.
	Serial int64
}

// Snapshot describes a campaign's aggregates at one moment. It never changes, and queries need all of it.
type Snapshot struct {
	SnapshotID
	// Cells is the number of rows, by which a query knows that the snapshot is whole.
	Cells int64
	// Revisions is the sum of the revisions of the scorecards, tombstones included. Revisions only
	// rise and rows never leave, so it falls from one snapshot to the next only if ClickHouse lost data.
	Revisions int64
	// Standards are the references of the standards that scored the live scorecards, sorted.
	Standards []string
	// Bands are the names of the bands that results may be in, sorted.
	Bands []string
}

// A snapshot is a table of its own, so that it can be dropped whole on storage that refuses ALTER.
const snapshotTable = "snapshot_%d_%d"

func (id SnapshotID) table() string { return fmt.Sprintf(snapshotTable, id.Campaign, id.Serial) }

// source names a snapshot in a query. In shared storage it is one file, which every node sees whole or not at all.
func (db *DB) source(id SnapshotID) string {
	if db.shared != nil {
		return db.shared.bucket.snapshotFile(id)
	}
	return id.table()
}

// A cell adds up results of one item in one placement, in columns that need only sum, min and max,
// since planning is half of a report's time. Cells with the same key may repeat. Item 0 counts the
// scorecards themselves, by completion.
const cellColumns = `
	item       UInt8,
	region     LowCardinality(String),
	school     Int32,
	grade      UInt8,
	class      LowCardinality(String),
	sex        UInt8,
	standard   LowCardinality(String),
	completion UInt8,
	scorecards Int32,
	revisions  Int64,
	measured   Int32,
	absent     Int32,
	exempt     Int32,
	value_sum  Int64,
	square_sum Int128,
	value_min  Int32,
	value_max  Int32,
	score_sum  Int64,
	fail       Int32,
	pass       Int32,
	good       Int32,
	excellent  Int32,
	scores     Array(Int32),
	bands      Array(UInt16)`

// The table is not synced: a damaged one is found and rebuilt.
const createSnapshot = `CREATE TABLE %s (` + cellColumns + `)
ENGINE = MergeTree ORDER BY (item, school)
SETTINGS index_granularity = 4096, min_bytes_for_wide_part = 1000000000`

// FINAL picks each scorecard's latest version, and only then does anything look at a correctable
// column. Classmates nearly always have the same items and statuses, so their arrays are gathered
// position by position and unfolded afterwards: one grouping per scorecard, not one per result.
// A band becomes its position in $2, counted from 1. The other numbers are those of package fitness.
const selectCells = `SELECT item, region, school, grade, class, sex, standard,
	if(item = 0 AND live, completion, 0), if(item = 0, size, 0), if(item = 0, revision_sum, 0),
	if(status = 1, size, 0), if(status = 2, size, 0), if(status = 3, size, 0),
	arraySum(v), arraySum(x -> toInt128(toInt64(x) * x), v),
	if(status = 1, arrayMin(v), 2147483647), if(status = 1, arrayMax(v), -2147483648),
	arraySum(s), countEqual(l, 1), countEqual(l, 2), countEqual(l, 3), countEqual(l, 4),
	arrayFilter((score, level) -> level > 0, s, l), arrayFilter((band, level) -> level > 0, b, l)
FROM (
	SELECT region, school, grade, class, sex, standard, presence = 1 AS live, completion,
		results.item AS items, results.status AS statuses,
		count() AS size,
		sum(least(revision, 0xFFFFFFFF)) AS revision_sum,
		groupArrayForEach(results.value) AS all_values,
		groupArrayForEach(results.score) AS all_scores,
		groupArrayForEach(results.level) AS all_levels,
		groupArrayForEach(arrayMap(x -> toUInt16(transform(x, $2, arrayEnumerate($2), 0)), results.band)) AS all_bands
	FROM %s FINAL
	WHERE campaign = $1
	GROUP BY region, school, grade, class, sex, standard, live, completion, items, statuses
)
ARRAY JOIN arrayPushBack(items, 0) AS item, arrayPushBack(statuses, 0) AS status,
	arrayPushBack(all_values, []) AS v, arrayPushBack(all_scores, []) AS s,
	arrayPushBack(all_levels, []) AS l, arrayPushBack(all_bands, []) AS b
WHERE item = 0 OR (live AND status != 4)`

const describeSnapshot = `SELECT toInt64(count()), sum(revisions),
	arraySort(groupUniqArrayIf(toString(standard), completion != 0)), max(has(bands, 0))
FROM %s`

// BuildSnapshot aggregates the latest version of every scorecard of the campaign that was inserted
// before the call. After a failure, part of the snapshot may be left for [DB.DropSnapshot].
func (db *DB) BuildSnapshot(ctx context.Context, id SnapshotID) (Snapshot, error) {
	snapshot := Snapshot{SnapshotID: id}
	err := db.run(ctx, BuildTimeout, func(ctx context.Context) error {
		for {
			unnamedBand, err := db.build(ctx, &snapshot)
			if err != nil {
				return err
			}
			if !unnamedBand {
				return db.buildRollup(ctx, id)
			}
			// A band got its first result after the names were read. A file is simply written over.
			if db.shared == nil {
				if err := db.drop(ctx, id); err != nil {
					return err
				}
			}
		}
	})
	return snapshot, err
}

func (db *DB) build(ctx context.Context, s *Snapshot) (unnamedBand bool, err error) {
	// The empty name keeps the list from being empty, which ClickHouse could not give a type.
	const bandNames = `SELECT DISTINCT band FROM (
		SELECT DISTINCT arrayJoin(results.band) AS band FROM %s WHERE campaign = ? UNION ALL SELECT '') ORDER BY band`
	bands, err := column[string](ctx, db, fmt.Sprintf(bandNames, db.scorecards()), int32(s.Campaign))
	if err != nil {
		return false, err
	}
	s.Bands = bands[1:]
	if err := db.store(ctx, s.SnapshotID, fmt.Sprintf(selectCells, db.scorecards()), int32(s.Campaign), append(s.Bands, "")); err != nil {
		return false, err
	}
	err = db.conn.QueryRow(ctx, fmt.Sprintf(describeSnapshot, db.source(s.SnapshotID))).Scan(&s.Cells, &s.Revisions, &s.Standards, &unnamedBand)
	return unnamedBand, err
}

// store makes a query's rows the snapshot's.
func (db *DB) store(ctx context.Context, id SnapshotID, cells string, args ...any) error {
	if db.shared != nil {
		// Sorted and in small groups, so that a report fetches only its own item's rows.
		const insert = "INSERT INTO FUNCTION %s %s ORDER BY item, school SETTINGS s3_truncate_on_insert = 1, output_format_parquet_row_group_size = 16384"
		return db.conn.Exec(ctx, fmt.Sprintf(insert, db.source(id), cells), args...)
	}
	if err := db.conn.Exec(ctx, fmt.Sprintf(createSnapshot, id.table())); err != nil {
		return err
	}
	return db.conn.Exec(ctx, "INSERT INTO "+id.table()+" "+cells, args...)
}

// Snapshots lists every snapshot that ClickHouse holds, finished or not.
func (db *DB) Snapshots(ctx context.Context) ([]SnapshotID, error) {
	var ids []SnapshotID
	err := db.run(ctx, callTimeout, func(ctx context.Context) error {
		tables, err := column[string](ctx, db, "SHOW TABLES")
		for _, table := range tables {
			var id SnapshotID
			if _, err := fmt.Sscanf(table, snapshotTable, &id.Campaign, &id.Serial); err == nil && (table == id.table() || table == id.rollup()) {
				ids = append(ids, id)
			}
		}
		return err
	})
	return slices.Compact(ids), err // the names come sorted
}

// DropSnapshot deletes a snapshot's files, if it has any.
func (db *DB) DropSnapshot(ctx context.Context, id SnapshotID) error {
	return db.run(ctx, callTimeout, func(ctx context.Context) error { return db.drop(ctx, id) })
}

func (db *DB) drop(ctx context.Context, id SnapshotID) error {
	return db.conn.Exec(ctx, "DROP TABLE IF EXISTS "+id.rollup()+", "+id.table()+" SYNC")
}
