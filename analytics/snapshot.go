package analytics

import (
	"context"
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// SnapshotID identifies a snapshot.
type SnapshotID struct {
	Campaign fitness.CampaignID
	// Serial distinguishes the snapshots of one campaign. A serial is never reused.
	Serial int64
}

// Snapshot describes a campaign's aggregates at one moment. It never changes. Pass it to queries with every field intact.
type Snapshot struct {
	SnapshotID
	// Schema is the [SchemaVersion] of the release that built the snapshot.
	Schema int
	// Cells is the number of rows in the snapshot. A query compares it with the rows that it finds, to detect lost data.
	Cells int64
	// Revisions is the sum of the scorecards' revisions, including tombstones. Revisions only rise and rows are never
	// deleted, so a lower sum than in the previous snapshot means that ClickHouse has lost data.
	Revisions int64
	// Standards are the references of the standards that scored the live scorecards, in sorted order.
	Standards []string
	// Bands are the names of the bands that the results can have, in sorted order.
	Bands []string
}

// Each snapshot has its own table, so that DROP can remove it on storage that does not support ALTER.
const snapshotTable = "snapshot_%d_%d"

func (id SnapshotID) table() string { return fmt.Sprintf(snapshotTable, id.Campaign, id.Serial) }

// snapshotSource returns the table or table function that a query reads a snapshot from. In a cluster, a snapshot is one
// file, so every node sees either all of it or none of it.
func (db *DB) snapshotSource(s Snapshot) string {
	if db.shared != nil {
		return db.shared.bucket.snapshotFile(s)
	}
	return s.table()
}

// A cell is one row of a snapshot. It aggregates the results of one item in one placement. Several cells may have the
// same key. Cells with item 0 count the scorecards themselves, by completion.
//
// Queries need only sum, min and max over these columns. That matters because planning takes half of a report's time.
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

// retakeColumns follow cellColumns. A snapshot of schema 1 lacks them. Its release could neither defer nor retake a test,
// and had no item for which zeros matter, so their sums are read as 0.
const retakeColumns = `,
	deferred      Int32,
	retaken       Int32,
	passes_gained Int32,
	zeros         Int32`

func (s Snapshot) hasRetakeColumns() bool { return s.Schema >= 2 }

func (s Snapshot) columns() string {
	if s.hasRetakeColumns() {
		return cellColumns + retakeColumns
	}
	return cellColumns
}

// The table is not synced to disk, because queries detect a damaged snapshot and it is then rebuilt.
const createSnapshot = `CREATE TABLE %s (%s)
ENGINE = MergeTree ORDER BY (item, school)
SETTINGS index_granularity = 4096, min_bytes_for_wide_part = 1000000000`

// selectCells aggregates a campaign's scorecards into cells.
//
// FINAL picks each scorecard's latest version before the query looks at any column that a correction can change.
// Classmates nearly always have the same items and statuses. The inner query therefore groups whole scorecards, and
// collects their arrays position by position. The outer query then expands each group into one row for each item. This
// does one grouping step for each scorecard instead of one for each result.
//
// A band is stored as its position in $2, counted from 1. The numbers compared with status, presence and level are
// constants of package fitness.
//
// Few scorecards have a retake, so only those contribute to the arrays that compare first and present levels. A source
// above 15 has a first level: see firstLevelShift.
const selectCells = `SELECT item, region, school, grade, class, sex, standard,
	if(item = 0 AND live, completion, 0), if(item = 0, size, 0), if(item = 0, revision_sum, 0),
	if(status = 1, size, 0), if(status = 2, size, 0), if(status = 3, size, 0),
	arraySum(v), arraySum(x -> toInt128(toInt64(x) * x), v),
	if(status = 1, arrayMin(v), 2147483647), if(status = 1, arrayMax(v), -2147483648),
	arraySum(s), countEqual(l, 1), countEqual(l, 2), countEqual(l, 3), countEqual(l, 4),
	arrayFilter((score, level) -> level > 0, s, l), arrayFilter((band, level) -> level > 0, b, l),
	if(status = 5, size, 0),
	arrayCount((source, level) -> source > 15 AND level > 0, rs, rl),
	arraySum((source, level) -> if(source > 15 AND level > 0, (bitShiftRight(source, 4) = 1) - (level = 1), 0), rs, rl),
	if(status = 1, countEqual(v, 0), 0)
FROM (
	SELECT region, school, grade, class, sex, standard, presence = 1 AS live, completion,
		results.item AS items, results.status AS statuses,
		count() AS size,
		sum(least(revision, 0xFFFFFFFF)) AS revision_sum,
		groupArrayForEach(results.value) AS all_values,
		groupArrayForEach(results.score) AS all_scores,
		groupArrayForEach(results.level) AS all_levels,
		groupArrayForEach(arrayMap(x -> toUInt16(transform(x, $2, arrayEnumerate($2), 0)), results.band)) AS all_bands,
		groupArrayForEachIf(results.source, (arrayMax(results.source) > 15) AS has_retake) AS retake_sources,
		groupArrayForEachIf(results.level, has_retake) AS retake_levels
	FROM %s FINAL
	WHERE campaign = $1
	GROUP BY region, school, grade, class, sex, standard, live, completion, items, statuses
)
ARRAY JOIN arrayPushBack(items, 0) AS item, arrayPushBack(statuses, 0) AS status,
	arrayPushBack(all_values, []) AS v, arrayPushBack(all_scores, []) AS s,
	arrayPushBack(all_levels, []) AS l, arrayPushBack(all_bands, []) AS b,
	arrayResize(retake_sources, length(items) + 1) AS rs, arrayResize(retake_levels, length(items) + 1) AS rl
WHERE item = 0 OR (live AND status != 4)`

const describeSnapshot = `SELECT toInt64(count()), sum(revisions),
	arraySort(groupUniqArrayIf(toString(standard), completion != 0)), max(has(bands, 0))
FROM %s`

// BuildSnapshot aggregates the latest versions of a campaign's scorecards. It includes every insert that finished before
// the call. After a failure, call [DB.DropSnapshot] to remove any partial snapshot.
func (db *DB) BuildSnapshot(ctx context.Context, id SnapshotID) (Snapshot, error) {
	snapshot := Snapshot{SnapshotID: id, Schema: SchemaVersion}
	err := db.run(ctx, BuildTimeout, func(ctx context.Context) error {
		for {
			unknownBand, err := db.build(ctx, &snapshot)
			if err != nil {
				return err
			}
			if !unknownBand {
				return db.buildRollup(ctx, snapshot)
			}
			// A result with a new band was inserted after the band names were read, so build again. In a cluster, the
			// next attempt overwrites the file.
			if db.shared == nil {
				if err := db.drop(ctx, id); err != nil {
					return err
				}
			}
		}
	})
	return snapshot, err
}

// build stores a snapshot's cells, and fills in s. It reports whether a cell has a band that is not in s.Bands.
func (db *DB) build(ctx context.Context, s *Snapshot) (unknownBand bool, err error) {
	// The query adds an empty name because ClickHouse cannot infer the type of an empty list.
	const bandNames = `SELECT DISTINCT band FROM (
		SELECT DISTINCT arrayJoin(results.band) AS band FROM %s WHERE campaign = ? UNION ALL SELECT '') ORDER BY band`
	bands, err := queryColumn[string](ctx, db, fmt.Sprintf(bandNames, db.scorecardsTable()), int32(s.Campaign))
	if err != nil {
		return false, err
	}
	s.Bands = bands[1:]
	if err := db.writeCells(ctx, *s, fmt.Sprintf(selectCells, db.scorecardsTable()), int32(s.Campaign), append(s.Bands, "")); err != nil {
		return false, err
	}
	err = db.conn.QueryRow(ctx, fmt.Sprintf(describeSnapshot, db.snapshotSource(*s))).Scan(&s.Cells, &s.Revisions, &s.Standards, &unknownBand)
	return unknownBand, err
}

// writeCells stores the rows of a query as a snapshot.
func (db *DB) writeCells(ctx context.Context, s Snapshot, cells string, args ...any) error {
	if db.shared != nil {
		// The rows are sorted and written in small row groups, so that a report fetches only the rows of its item.
		const insert = "INSERT INTO FUNCTION %s %s ORDER BY item, school SETTINGS s3_truncate_on_insert = 1, output_format_parquet_row_group_size = 16384"
		return db.conn.Exec(ctx, fmt.Sprintf(insert, db.snapshotSource(s), cells), args...)
	}
	if err := db.conn.Exec(ctx, fmt.Sprintf(createSnapshot, s.table(), s.columns())); err != nil {
		return err
	}
	return db.conn.Exec(ctx, "INSERT INTO "+s.table()+" "+cells, args...)
}

// Snapshots lists every snapshot in ClickHouse, including unfinished ones.
func (db *DB) Snapshots(ctx context.Context) ([]SnapshotID, error) {
	var ids []SnapshotID
	err := db.run(ctx, callTimeout, func(ctx context.Context) error {
		tables, err := queryColumn[string](ctx, db, "SHOW TABLES")
		for _, table := range tables {
			var id SnapshotID
			if _, err := fmt.Sscanf(table, snapshotTable, &id.Campaign, &id.Serial); err == nil && (table == id.table() || table == id.rollup()) {
				ids = append(ids, id)
			}
		}
		return err
	})
	return slices.Compact(ids), err // the names are sorted, so a rollup is next to its snapshot
}

// DropSnapshot deletes a snapshot, if it exists.
func (db *DB) DropSnapshot(ctx context.Context, id SnapshotID) error {
	return db.run(ctx, callTimeout, func(ctx context.Context) error { return db.drop(ctx, id) })
}

func (db *DB) drop(ctx context.Context, id SnapshotID) error {
	return db.conn.Exec(ctx, "DROP TABLE IF EXISTS "+id.rollup()+", "+id.table()+" SYNC")
}
