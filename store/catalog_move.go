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

// A catalog's standing is empty while it serves. The old one goes from leaving to left, and the new one from
// arriving to empty. Left and arriving are followed by a token that says which copy was complete.
const (
	standingLeaving  = "leaving"
	standingLeft     = "left "
	standingArriving = "arriving "

	// movedPrefix renames the old catalog's tables, which stops a server that is still running on it too.
	movedPrefix = "moved_"
)

func checkStanding(standing string) error {
	switch {
	case standing == "":
		return nil
	case strings.HasPrefix(standing, standingLeft):
		return apperr.Errorf(apperr.Precondition, "CATALOG_MOVED", "this catalog has moved to another database; set `catalog` to the new DSN")
	default:
		return apperr.Errorf(apperr.Precondition, "CATALOG_MOVING", "the catalog's move was interrupted; run `fitledger catalog move` again")
	}
}

// catalogEnd is one end of a catalog's move. Its deployment is empty if it has none.
type catalogEnd struct {
	*database
	deployment, standing string
}

func openCatalogEnd(ctx context.Context, name, dsn string) (_ *catalogEnd, err error) {
	end := &catalogEnd{}
	end.database, err = openDatabase(name, catalogRole, dsn, func(ctx context.Context, tx session) error {
		_, err := tx.row(ctx, []any{&end.deployment, &end.standing}, "SELECT id, standing FROM deployment WHERE singleton = 1")
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := end.Prepare(ctx); err != nil {
		_ = end.Close()
		return nil, err
	}
	return end, nil
}

func (e *catalogEnd) setStanding(ctx context.Context, standing string) error {
	changed, err := e.write().exec(ctx, "UPDATE deployment SET standing = ? WHERE singleton = 1 AND standing = ?", standing, e.standing)
	if err == nil && changed == 0 {
		err = fmt.Errorf("another command is moving %s", e.name)
	}
	e.standing = standing
	return err
}

// MoveCatalog copies the catalog to an empty database of any engine, and leaves the old one refusing to serve.
// No server may be running. If it is interrupted neither serves, until it is run again with any empty database.
func MoveCatalog(ctx context.Context, fromDSN, toDSN string, copied func(table string, rows int64)) error {
	from, err := openCatalogEnd(ctx, "the catalog", fromDSN)
	if err != nil {
		return err
	}
	defer from.Close()
	if from.deployment == "" || strings.HasPrefix(from.standing, standingArriving) {
		return fmt.Errorf("%s holds no catalog to move", locationOf(fromDSN))
	}
	if err := CheckVacant(ctx, toDSN, from.deployment); err != nil {
		return err
	}
	to, err := openCatalogEnd(ctx, "the new catalog", toDSN)
	if err != nil {
		return err
	}
	defer to.Close()

	token, arriving := strings.CutPrefix(to.standing, standingArriving)
	switch {
	case arriving && from.standing == standingLeft+token:
		return to.setStanding(ctx, "")
	case strings.HasPrefix(from.standing, standingLeft):
		return checkStanding(from.standing)
	case to.deployment != "" && !arriving:
		return notEmpty(toDSN, "it has held this catalog")
	}
	if err := from.stopServing(ctx); err != nil {
		return err
	}
	token = rand.Text()
	if err := copyCatalog(ctx, from, to, standingArriving+token, copied); err != nil {
		return err
	}
	if err := from.setStanding(ctx, standingLeft+token); err != nil {
		return err
	}
	return to.setStanding(ctx, "")
}

// movingTables returns every table of the catalog but the one that records its standing.
func movingTables() []string {
	return slices.DeleteFunc(tablesOf(catalogRole), func(name string) bool { return name == "deployment" })
}

func (e *catalogEnd) stopServing(ctx context.Context) error {
	if e.standing == "" {
		var holder string
		running, err := e.read().row(ctx, []any{&holder}, "SELECT holder FROM leases WHERE expires_at > ? LIMIT 1", micros(time.Now()))
		if err != nil {
			return err
		}
		if running {
			return apperr.Errorf(apperr.Precondition, "SERVER_RUNNING",
				"server %s is using the catalog; stop every server, and let the leases of any that was killed run out", holder)
		}
		if err := e.setStanding(ctx, standingLeaving); err != nil {
			return err
		}
	}
	present, err := collect(ctx, e.read(), itself[string], e.listTables)
	for _, name := range movingTables() {
		if err == nil && slices.Contains(present, name) {
			err = e.write().run(ctx, "ALTER TABLE "+name+" RENAME TO "+movedPrefix+name)
		}
	}
	return err
}

func copyCatalog(ctx context.Context, from, to *catalogEnd, standing string, copied func(string, int64)) error {
	var version int64
	var shardMap []byte
	if _, err := from.read().row(ctx, []any{&version, &shardMap}, "SELECT map_version, shard_map FROM deployment WHERE singleton = 1"); err != nil {
		return err
	}
	to.standing = standing
	if err := to.write().upsert(ctx, deploymentTable, "", []any{1, from.deployment, version, shardMap, standing}); err != nil {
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

// copyTable streams a renamed table into its namesake, and checks the count.
func copyTable(ctx context.Context, from, to *database, name string) (count int64, err error) {
	const batchBytes = 1 << 20
	l, err := to.layoutOf(ctx, name)
	if err != nil {
		return 0, err
	}
	// These statements take as long as the table is large, so they go without the usual deadline.
	source, target := session{database: from, runner: from.reader, inTransaction: true}, session{database: to, runner: to.writer, inTransaction: true}
	if err := target.run(ctx, "DELETE FROM "+name); err != nil { // what an interrupted move left
		return 0, err
	}
	var batch [][]any
	var bytes int
	flush := func() error {
		defer func() { batch, bytes = nil, 0 }()
		return to.write().insert(ctx, l.table, batch...)
	}
	err = l.eachRow(ctx, source, func(row []any, size int) error {
		count++
		if batch, bytes = append(batch, row), bytes+size; bytes < batchBytes {
			return nil
		}
		return flush()
	}, "SELECT "+l.list()+" FROM "+movedPrefix+name)
	if err == nil {
		err = flush()
	}
	var arrived int64
	if err == nil {
		_, err = target.row(ctx, []any{&arrived}, "SELECT COUNT(*) FROM "+name)
	}
	if err == nil && arrived != count {
		err = fmt.Errorf("%d rows were read, and %d arrived", count, arrived)
	}
	return count, err
}
