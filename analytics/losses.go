package analytics

import (
	"context"
	"errors"
	"time"
)

// The marker is a row of the scorecards table that belongs to no campaign. A table without it is new, or has been emptied.
const (
	insertMarker = "INSERT INTO scorecards (campaign) SELECT 0"
	findMarker   = "SELECT toBool(count()) FROM scorecards WHERE campaign = 0"
)

// A loss is recorded whenever the marker is missing, because ClickHouse cannot tell a new deployment from one that has lost
// everything. It stays open until it is acknowledged.
const createLosses = `CREATE TABLE IF NOT EXISTS losses (id String, acknowledged UInt8)
ENGINE = ReplacingMergeTree(acknowledged) ORDER BY id SETTINGS fsync_after_insert = 1, fsync_part_directory = 1`

const selectNextLossID = "SELECT toString(max(toUInt64OrZero(id)) + 1) FROM losses WHERE acknowledged = 1"

// ClickHouse detaches the parts that it cannot load, and serves the table without them.
const selectBrokenTables = `SELECT DISTINCT table FROM system.detached_parts
WHERE database = currentDatabase() AND has(?, table) AND startsWith(reason, 'broken')`

// ownTables are the tables that are not a snapshot's. They are dropped in this order, so that the new loss is kept.
var ownTables = []string{"losses", "scorecards", "schema_versions"}

// keyConditions match every row of each own table. They name its sort key, because ClickHouse reads a part's index only then.
var keyConditions = map[string]string{"losses": "id != ''", "scorecards": "campaign != -1", "schema_versions": "version != 0"}

// minDropInterval keeps a failing disk from being emptied and refilled over and over.
const minDropInterval = 10 * time.Minute

var errDamagedAgain = errors.New("ClickHouse's files are damaged again; check its disk")

func (db *DB) ensureScorecards(ctx context.Context) error {
	// An earlier release made neither the marker nor the table of losses. Its scorecards need no refill.
	var hasScorecards, hasLosses uint8
	if err := db.conn.QueryRow(ctx, "EXISTS TABLE scorecards").Scan(&hasScorecards); err != nil {
		return err
	}
	if err := db.conn.QueryRow(ctx, "EXISTS TABLE losses").Scan(&hasLosses); err != nil {
		return err
	}
	if hasScorecards == 1 && hasLosses == 0 {
		if err := db.conn.Exec(ctx, insertMarker); err != nil {
			return err
		}
	}
	if err := db.conn.Exec(ctx, createLosses); err != nil {
		return err
	}
	return db.conn.Exec(ctx, createScorecards)
}

// Losses returns an id for each time that ClickHouse was found without its scorecards, except the acknowledged ones.
func (db *DB) Losses(ctx context.Context) (ids []string, err error) {
	err = db.run(ctx, callTimeout, func(ctx context.Context) error {
		if err := db.recordLossIfEmptied(ctx); err != nil {
			return err
		}
		ids, err = queryColumn[string](ctx, db, "SELECT id FROM losses GROUP BY id HAVING max(acknowledged) = 0")
		return err
	})
	return ids, err
}

// recordLossIfEmptied puts the marker back last, so that no crash leaves it there without the loss.
func (db *DB) recordLossIfEmptied(ctx context.Context) error {
	// The id is chosen before looking, so that all who find the same emptying record the same loss. A second loss could arrive
	// after the rebuild has acknowledged the first, and would withhold the reports until another rebuild.
	var id string
	if err := db.conn.QueryRow(ctx, selectNextLossID).Scan(&id); err != nil {
		return err
	}
	var marked bool
	if err := db.conn.QueryRow(ctx, findMarker).Scan(&marked); err != nil || marked {
		return err
	}
	if err := db.conn.Exec(ctx, "INSERT INTO losses SELECT ?, 0", id); err != nil {
		return err
	}
	return db.conn.Exec(ctx, insertMarker)
}

// AcknowledgeLosses records that nothing more needs to be known of some losses.
func (db *DB) AcknowledgeLosses(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return db.run(ctx, callTimeout, func(ctx context.Context) error {
		return db.conn.Exec(ctx, "INSERT INTO losses SELECT arrayJoin(?), 1", ids)
	})
}

// Intact reports whether ClickHouse has no open loss, and no damage that [DB.DropIfDamaged] has yet to deal with.
func (db *DB) Intact(ctx context.Context) (intact bool, err error) {
	err = db.run(ctx, callTimeout, func(ctx context.Context) error {
		broken, err := db.hasBrokenParts(ctx)
		intact = !broken && !db.damaged.Load()
		return err
	})
	if err != nil || !intact {
		return false, err
	}
	// The losses are read last, because dropping damaged tables turns the damage into a loss.
	losses, err := db.Losses(ctx)
	return err == nil && len(losses) == 0, err
}

func (db *DB) hasBrokenParts(ctx context.Context) (bool, error) {
	tables, err := queryColumn[string](ctx, db, selectBrokenTables, ownTables)
	if hasCode(err, codeAccessDenied) { // the sums of revisions still show what is missing
		return false, nil
	}
	return len(tables) > 0, err
}

// DropIfDamaged drops the scorecards if some of their files cannot be read, which opens a loss. That also deletes the damaged
// files, which an erasure could not rewrite. It reads the whole table only after a call has met damage. Calls must not overlap.
func (db *DB) DropIfDamaged(ctx context.Context) (dropped bool, err error) {
	tooSoon := time.Since(db.lastDrop) < minDropInterval
	if tooSoon && db.damaged.Load() {
		return false, errDamagedAgain
	}
	ctx, cancel := context.WithTimeout(ctx, BuildTimeout)
	defer cancel()
	// This does not use run, because the tables that the schema's check reads may be the damaged ones.
	damaged, err := db.hasBrokenParts(ctx)
	if err == nil && !damaged && (db.suspect.Swap(false) || db.damaged.Load()) {
		if damaged, err = db.hasUnreadableRows(ctx); err != nil {
			db.suspect.Store(true)
		}
	}
	if err != nil {
		return false, err
	}
	db.damaged.Store(damaged)
	if !damaged || tooSoon {
		return false, nil
	}
	for _, table := range ownTables {
		if err := db.conn.Exec(ctx, "DROP TABLE IF EXISTS "+table+" SYNC"); err != nil {
			return false, err
		}
	}
	db.lastDrop = time.Now()
	db.schemaReady.Store(false)
	db.damaged.Store(false)
	return true, db.ensureSchema(ctx)
}

func (db *DB) hasUnreadableRows(ctx context.Context) (bool, error) {
	for _, table := range ownTables {
		err := db.conn.Exec(ctx, "SELECT count() FROM "+table+" WHERE "+keyConditions[table]+" AND NOT ignore(*) SETTINGS max_threads = 1")
		if isDamage(err) {
			return true, nil
		} else if err != nil && !hasCode(err, codeUnknownTable) {
			return false, err
		}
	}
	return false, nil
}
