package store

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Catalog is the small unsharded database: schools, students, campaigns,
// standards, tokens, jobs, leases and the shard map.
type Catalog struct {
	*database
	deployment string
	// standards caches *fitness.Standard by reference. A stored version never changes.
	standards sync.Map
	// regionTree caches the tree that RegionTree last loaded.
	regionTree atomic.Pointer[versionedRegionTree]
}

// OpenCatalog connects to the catalog, creates its tables if it is new, and adds the built-in standards.
func OpenCatalog(ctx context.Context, dsn string) (*Catalog, error) {
	c := &Catalog{}
	var err error
	if c.database, err = openDatabase("the catalog", catalogRole, dsn, c.loadOrCreateDeployment); err != nil {
		return nil, err
	}
	if err = c.prepareFile(ctx); err == nil {
		err = c.Prepare(ctx)
	}
	if err == nil {
		err = c.addBuiltInStandards(ctx)
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// Deployment returns the random id that ties shards and views to this catalog.
func (c *Catalog) Deployment() string { return c.deployment }

var deploymentTable = newTable("deployment", 1, "singleton, id, map_version, shard_map, standing")

func (c *Catalog) loadOrCreateDeployment(ctx context.Context, tx session) error {
	var moveState string
	found, err := tx.queryRow(ctx, []any{&c.deployment, &moveState}, "SELECT id, standing FROM deployment WHERE singleton = 1")
	if err != nil || found {
		return apperr.First(err, checkMoveState(moveState))
	}
	c.deployment = rand.Text()
	return retryOnDuplicate(tx.insert(ctx, deploymentTable, []any{1, c.deployment, 0, []byte("{}"), ""}))
}

// nextIDs reserves n consecutive ids, none above limit, and returns the first. It locks the sequence until the
// transaction ends, so ids commit in order. It refuses if the sequence has gone back.
func nextIDs[T ~int32 | ~int64 | ~uint8](ctx context.Context, tx session, sequence string, n int, limit T) (T, error) {
	if n > 0 && (sequence == "schools" || sequence == "students" || sequence == "campaigns") {
		if err := tx.askShards(ctx); err != nil {
			return 0, err
		}
	}
	reached := tx.reached.get()[sequence]
	var last int64
	found, err := tx.queryRow(ctx, []any{&last}, "SELECT last_id FROM sequences WHERE name = ?"+tx.forUpdate, sequence)
	switch {
	case err != nil:
		return 0, err
	case last < reached:
		cause := compareSequences(marks{sequence: last}, marks{sequence: reached})
		tx.setBehind(ctx, cause)
		return 0, tx.tooOld(cause)
	case int64(n) > int64(limit)-last:
		return 0, apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "a deployment can hold at most %d %s", limit, sequence)
	case found:
		err = tx.run(ctx, "UPDATE sequences SET last_id = ? WHERE name = ?", last+int64(n), sequence)
	default:
		err = retryOnDuplicate(tx.run(ctx, "INSERT INTO sequences (name, last_id) VALUES (?, ?)", sequence, n))
	}
	if err == nil && n > 0 {
		tx.afterCommit(func() {
			tx.reached.raise(marks{sequence: last + int64(n)})
			tx.changed.Store(true)
		})
	}
	return T(last + 1), err
}
