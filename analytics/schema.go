package analytics

import (
	"context"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// SchemaVersion is the version of the tables and snapshots that this release creates. It rises whenever they change.
//
// Version 2 added the retakeColumns to snapshots, and version 3 added steps.
const SchemaVersion = 3

// scorecardsDefinition is the part of the scorecards table's definition that a single ClickHouse and a
// cluster have in common. Each appends settings of its own.
//
// The sort key and the partition use no column that a correction can change: date is the campaign's first date.
// Tombstones are ordinary rows, and are never removed. ClickHouse deletes merged parts every second or two, because an
// erasure waits for that.
const scorecardsDefinition = `(
	campaign       Int32,
	student        Int32,
	revision       UInt64,
	date           Date,
	school         Int32,
	region         LowCardinality(String),
	grade          UInt8,
	class          LowCardinality(String),
	sex            UInt8,
	placed_by_hand Bool,
	standard       LowCardinality(String),
	presence       UInt8,
	completion     UInt8,
	"results.item"    Array(UInt8),
	"results.version" Array(Int64),
	"results.status"  Array(UInt8),
	"results.source"  Array(UInt8),
	"results.value"   Array(Int32),
	"results.score"   Array(Int32),
	"results.bonus"   Array(Int32),
	"results.level"   Array(UInt8),
	"results.band"    Array(LowCardinality(String))
)
ENGINE = ReplacingMergeTree(revision)
PARTITION BY toYYYYMM(date)
ORDER BY (campaign, student)
SETTINGS index_granularity = 2048, cleanup_delay_period = 1, max_cleanup_delay_period = 2, cleanup_delay_period_random_add = 0`

const createVersions = `CREATE TABLE IF NOT EXISTS schema_versions (version UInt32)
ENGINE = ReplacingMergeTree ORDER BY version SETTINGS fsync_after_insert = 1, fsync_part_directory = 1`

// The relay deletes an event as soon as its insert returns, so inserts and merges are synced to disk. Syncing merges
// also makes it safe to delete the merged parts at once.
const createScorecards = "CREATE TABLE IF NOT EXISTS scorecards " + scorecardsDefinition + `,
	fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, old_parts_lifetime = 0`

// ensureSchema creates any table that is missing. Every step is idempotent, and several servers may run it at once.
func (db *DB) ensureSchema(ctx context.Context) error {
	if db.shared != nil || db.schemaReady.Load() {
		return nil
	}
	if err := db.conn.Exec(ctx, createVersions); err != nil {
		return err
	}
	if err := db.checkVersion(ctx); err != nil {
		return err
	}
	if err := db.ensureScorecards(ctx); err != nil {
		return err
	}
	const recordVersion = "INSERT INTO schema_versions SELECT ? WHERE ? NOT IN (SELECT version FROM schema_versions)"
	if err := db.conn.Exec(ctx, recordVersion, SchemaVersion, SchemaVersion); err != nil {
		return err
	}
	db.schemaReady.Store(true)
	return nil
}

func (db *DB) checkVersion(ctx context.Context) error {
	var found uint32
	if err := db.conn.QueryRow(ctx, "SELECT max(version) FROM schema_versions").Scan(&found); err != nil {
		return err
	}
	if found > SchemaVersion {
		db.schemaReady.Store(false)
		return apperr.Errorf(apperr.Precondition, ReasonNewerSchema,
			"the ClickHouse schema is version %d, and this release knows only up to %d; run a newer Fitledger", found, SchemaVersion)
	}
	return nil
}

// createDatabase opens a separate connection, because ClickHouse refuses a connection to a database that does not exist.
func (db *DB) createDatabase(ctx context.Context) error {
	options := db.options
	options.Auth.Database = "system"
	conn, err := clickhouse.Open(&options)
	if err != nil {
		return err
	}
	defer conn.Close()
	name := strings.NewReplacer(`\`, `\\`, "`", "\\`").Replace(db.options.Auth.Database)
	return conn.Exec(ctx, "CREATE DATABASE IF NOT EXISTS `"+name+"`")
}
