package analytics

import (
	"context"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

const purgePoll = 50 * time.Millisecond

// Purge removes from disk every earlier version of an erased student's scorecards, and returns the
// campaigns that the student was in. The tombstones must have been inserted, and they stay.
// Snapshots that were built before the tombstones still hold the student's values, unnamed.
func (db *DB) Purge(ctx context.Context, student fitness.StudentID) ([]fitness.CampaignID, error) {
	var campaigns []fitness.CampaignID
	err := db.run(ctx, BuildTimeout, func(ctx context.Context) error {
		if err := db.mergeAway(ctx, student); err != nil {
			return err
		}
		if err := db.awaitOldParts(ctx); err != nil {
			return err
		}
		ids, err := column[int32](ctx, db, "SELECT DISTINCT campaign FROM "+db.scorecards()+" WHERE student = ? ORDER BY campaign", int32(student))
		for _, id := range ids {
			campaigns = append(campaigns, fitness.CampaignID(id))
		}
		return err
	})
	return campaigns, err
}

// mergeAway merges each month that holds a readable version, which leaves only the latest.
func (db *DB) mergeAway(ctx context.Context, student fitness.StudentID) error {
	readableMonths := func(table string) ([]uint32, error) {
		query := "SELECT DISTINCT toYYYYMM(date) FROM " + table + " WHERE student = ? AND presence NOT IN (?, ?)"
		return column[uint32](ctx, db, query, int32(student), uint8(fitness.Erased), uint8(fitness.Voided))
	}
	notErased := apperr.Errorf(apperr.Precondition, "TOMBSTONE_MISSING", "ClickHouse holds a scorecard of student %d that has no tombstone yet", student)
	if months, err := readableMonths(db.scorecards() + " FINAL"); err != nil || len(months) > 0 {
		return apperr.First(err, notErased)
	}
	months, err := readableMonths(db.scorecards())
	if err != nil {
		return err
	}
	merging := clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"optimize_throw_if_noop": 1}))
	for _, month := range months {
		if err := db.conn.Exec(merging, fmt.Sprintf("OPTIMIZE TABLE %s PARTITION %d FINAL", db.scorecards(), month)); err != nil {
			return err
		}
	}
	if months, err := readableMonths(db.scorecards()); err != nil || len(months) > 0 {
		return apperr.First(err, notErased)
	}
	return nil
}

// awaitOldParts returns once ClickHouse has deleted the files of every part that was merged before the call.
func (db *DB) awaitOldParts(ctx context.Context) error {
	ofTable := "database = currentDatabase() AND table = 'scorecards'"
	if db.shared != nil {
		ofTable = fmt.Sprintf("database = '%s' AND table = '%s'", NodeDatabase, db.shared.table)
		// A new writer finds its predecessor's merged parts in the background.
		if err := db.conn.Exec(ctx, "SYSTEM WAIT LOADING PARTS "+db.scorecards()); err != nil {
			return err
		}
	}
	// Naming _state makes the table list the parts that are being deleted, too.
	oldParts := "SELECT name FROM system.parts WHERE " + ofTable + " AND _state NOT IN ('Active', 'PreActive', 'Temporary')"
	parts, err := column[string](ctx, db, oldParts)
	for err == nil && len(parts) > 0 {
		if err := wait.Sleep(ctx, purgePoll); err != nil {
			return err
		}
		parts, err = column[string](ctx, db, oldParts+" AND has(?, name)", parts)
	}
	return err
}
