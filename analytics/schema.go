package analytics

import (
	"context"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/operations/chlayout"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const createVersions = `CREATE TABLE IF NOT EXISTS schema_versions (version UInt32)
ENGINE = ReplacingMergeTree ORDER BY version SETTINGS fsync_after_insert = 1, fsync_part_directory = 1`

// An event is deleted once its insert returns, so inserts and merges are synced to disk. That also
// makes it safe to delete merged parts at once.
const createScorecards = "CREATE TABLE IF NOT EXISTS scorecards " + chlayout.Scorecards + `,
	fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, old_parts_lifetime = 0`

// prepare creates whatever is missing. Every step can be repeated, by several servers at once.
func (db *DB) prepare(ctx context.Context) error {
	if db.shared != nil || db.prepared.Load() {
		return nil
	}
	if err := db.conn.Exec(ctx, createVersions); err != nil {
		return err
	}
	if err := db.checkVersion(ctx); err != nil {
		return err
	}
	if err := db.conn.Exec(ctx, createScorecards); err != nil {
		return err
	}
	const record = "INSERT INTO schema_versions SELECT ? WHERE ? NOT IN (SELECT version FROM schema_versions)"
	if err := db.conn.Exec(ctx, record, chlayout.Version, chlayout.Version); err != nil {
		return err
	}
	db.prepared.Store(true)
	return nil
}

func (db *DB) checkVersion(ctx context.Context) error {
	var found uint32
	if err := db.conn.QueryRow(ctx, "SELECT max(version) FROM schema_versions").Scan(&found); err != nil {
		return err
	}
	if found > chlayout.Version {
		db.prepared.Store(false)
		return apperr.Errorf(apperr.Precondition, ReasonNewerSchema,
			"the ClickHouse schema is version %d, and this release knows only up to %d; run a newer Fitledger", found, chlayout.Version)
	}
	return nil
}

// createDatabase needs a connection of its own, since one that names a missing database is refused.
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
