package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// The standing column of the deployment table records the state of a catalog move. It is empty while the catalog is in
// service. The old catalog goes from "leaving" to "left TOKEN", and the new catalog from "arriving TOKEN" to empty. The
// token is random for each attempt, so matching tokens show that the copy is complete.
const (
	moveStateLeaving  = "leaving"
	moveStateLeft     = "left "
	moveStateArriving = "arriving "

	// movedPrefix is added to the names of the old catalog's tables, so that a server left running cannot use them.
	movedPrefix = "moved_"
)

func checkMoveState(moveState string) error {
	switch {
	case moveState == "":
		return nil
	case strings.HasPrefix(moveState, moveStateLeft):
		return apperr.Errorf(apperr.Precondition, "CATALOG_MOVED", "this catalog has moved to another database; set `catalog` to the new DSN")
	default:
		return apperr.Errorf(apperr.Precondition, "CATALOG_MOVING", "the catalog's move was interrupted; run `fitledger catalog move` again")
	}
}

// movingCatalog is the source or the target of a catalog move. Its deployment is empty if the database is new.
type movingCatalog struct {
	*database
	deployment, moveState string
}

func openMovingCatalog(ctx context.Context, name, dsn string) (_ *movingCatalog, err error) {
	catalog := &movingCatalog{}
	catalog.database, err = openDatabase(name, catalogRole, dsn, func(ctx context.Context, tx session) error {
		_, err := tx.queryRow(ctx, []any{&catalog.deployment, &catalog.moveState}, "SELECT id, standing FROM deployment WHERE singleton = 1")
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := catalog.Prepare(ctx); err != nil {
		_ = catalog.Close()
		return nil, err
	}
	return catalog, nil
}

func (c *movingCatalog) setMoveState(ctx context.Context, moveState string) error {
	changed, err := c.write().exec(ctx, "UPDATE deployment SET standing = ? WHERE singleton = 1 AND standing = ?", moveState, c.moveState)
	if err == nil && changed == 0 {
		err = fmt.Errorf("another command is moving %s", c.name)
	}
	c.moveState = moveState
	return err
}

// MoveCatalog copies the catalog to an empty database of any engine, and takes the old catalog out of service. All
// servers must be stopped first.
//
// If the move is interrupted, neither catalog can be used until MoveCatalog is run again. The second run may have a
// different target.
func MoveCatalog(ctx context.Context, fromDSN, toDSN string, copied func(table string, rows int64)) error {
	from, err := openMovingCatalog(ctx, "the catalog", fromDSN)
	if err != nil {
		return err
	}
	defer from.Close()
	if from.deployment == "" || strings.HasPrefix(from.moveState, moveStateArriving) {
		return fmt.Errorf("%s holds no catalog to move", locationOf(fromDSN))
	}
	if err := CheckVacant(ctx, toDSN, from.deployment); err != nil {
		return err
	}
	to, err := openMovingCatalog(ctx, "the new catalog", toDSN)
	if err != nil {
		return err
	}
	defer to.Close()

	token, arriving := strings.CutPrefix(to.moveState, moveStateArriving)
	switch {
	case arriving && from.moveState == moveStateLeft+token: // an earlier run finished the copy
		return to.setMoveState(ctx, "")
	case strings.HasPrefix(from.moveState, moveStateLeft):
		return checkMoveState(from.moveState)
	case to.deployment != "" && !arriving:
		return notEmpty(toDSN, "it has held this catalog")
	}
	if err := from.stopServing(ctx); err != nil {
		return err
	}
	token = rand.Text()
	if err := copyCatalog(ctx, from, to, moveStateArriving+token, copied); err != nil {
		return err
	}
	if err := from.setMoveState(ctx, moveStateLeft+token); err != nil {
		return err
	}
	return to.setMoveState(ctx, "")
}

// movingTables returns every catalog table except deployment, which records the state of the move.
func movingTables() []string {
	return slices.DeleteFunc(tablesOf(catalogRole), func(name string) bool { return name == "deployment" })
}

// stopServing marks the old catalog as leaving, and renames its tables. It refuses if a server still has a lease.
func (c *movingCatalog) stopServing(ctx context.Context) error {
	if c.moveState == "" {
		if err := c.checkNoLease(ctx, where("expires_at > ?", toMicros(time.Now()))); err != nil {
			return err
		}
		if err := c.setMoveState(ctx, moveStateLeaving); err != nil {
			return err
		}
	}
	present, err := queryAll(ctx, c.read(), singleColumn[string], c.listTables)
	for _, name := range movingTables() {
		if err == nil && slices.Contains(present, name) {
			err = c.write().run(ctx, "ALTER TABLE "+name+" RENAME TO "+movedPrefix+name)
		}
	}
	return err
}

func copyCatalog(ctx context.Context, from, to *movingCatalog, moveState string, copied func(string, int64)) error {
	var version int64
	var shardMap []byte
	if _, err := from.read().queryRow(ctx, []any{&version, &shardMap}, "SELECT map_version, shard_map FROM deployment WHERE singleton = 1"); err != nil {
		return err
	}
	to.moveState = moveState
	if err := to.write().upsert(ctx, deploymentTable, "", []any{1, from.deployment, version, shardMap, moveState}); err != nil {
		return err
	}
	for _, name := range movingTables() {
		rows, err := copyTable(ctx, from.database, to.database, name)
		if err != nil {
			return fmt.Errorf("copy %s: %w", name, err)
		}
		copied(name, rows)
	}
	return nil
}

// copyTable streams a renamed table of the old catalog into the new catalog, and checks the row count.
func copyTable(ctx context.Context, from, to *database, name string) (count int64, err error) {
	const batchBytes = 1 << 20
	schema, err := to.readSchema(ctx, name)
	if err != nil {
		return 0, err
	}
	// These statements can take long on a large table. Setting inTransaction turns off the timeout for each statement.
	source := session{database: from, runner: from.reader, inTransaction: true}
	target := session{database: to, runner: to.writer, inTransaction: true}
	if err := target.run(ctx, "DELETE FROM "+name); err != nil { // an interrupted move may have left rows
		return 0, err
	}
	var batch [][]any
	var bytes int
	flush := func() error {
		defer func() { batch, bytes = nil, 0 }()
		return to.write().insert(ctx, schema.table, batch...)
	}
	err = schema.scanRows(ctx, source, func(row []any, size int) error {
		count++
		batch, bytes = append(batch, row), bytes+size
		if bytes < batchBytes {
			return nil
		}
		return flush()
	}, "SELECT "+schema.columnList()+" FROM "+movedPrefix+name)
	if err == nil {
		err = flush()
	}
	var arrived int64
	if err == nil {
		_, err = target.queryRow(ctx, []any{&arrived}, "SELECT COUNT(*) FROM "+name)
	}
	if err == nil && arrived != count {
		err = fmt.Errorf("%d rows were read, and %d arrived", count, arrived)
	}
	return count, err
}
