package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// VerifyCopies checks SQLite copies of a catalog, its shard and its view shard: that each is intact, that they belong to
// one deployment, and that neither of the first two is older than the others. It returns the catalog's shard map. It
// migrates nothing, so the build that wrote the copies can still read them.
func VerifyCopies(ctx context.Context, catalogPath, shardPath, viewPath string) (*ShardMap, error) {
	var copies []*fileCopy
	for _, file := range []struct{ role, path string }{{catalogRole, catalogPath}, {shardRole, shardPath}, {viewRole, viewPath}} {
		d, err := openDatabase(filepath.Base(file.path), file.role, "sqlite:"+file.path, nil)
		if err != nil {
			return nil, err
		}
		defer d.Close()
		d.ready.Store(true)
		c := &fileCopy{database: d}
		if err := c.load(ctx); err != nil {
			if fault, ok := errors.AsType[*apperr.Error](err); ok && fault.Reason == reasonDamaged {
				return nil, fmt.Errorf("%s is damaged: %w", d.name, fault.Cause) // the fault's advice is for a database in use
			}
			return nil, err
		}
		copies = append(copies, c)
	}
	for _, member := range copies[1:] {
		if err := member.belongsWith(copies[0]); err != nil {
			return nil, err
		}
	}
	return (&Catalog{database: copies[0].database}).ShardMap(ctx, -1)
}

// fileCopy is what VerifyCopies compares of one file. A file from before there were marks has none, and no generations.
type fileCopy struct {
	*database
	deployment string
	shardID    ShardID
	// marks are the catalog's sequences, or a member's marks of them.
	marks marks
	// generations are those that the catalog has recorded, or a shard's own.
	generations map[ShardID]int64
}

func (c *fileCopy) load(ctx context.Context) error {
	s := c.unchecked()
	if err := s.checkIntegrity(ctx, "PRAGMA integrity_check(1)"); err != nil {
		return err
	}
	tables, err := queryAll(ctx, s, singleColumn[string], c.listTables)
	switch {
	case err != nil:
		return err
	case c.role == catalogRole && slices.Contains(tables, deploymentTable.name):
		return c.loadCatalog(ctx, s, tables)
	case slices.Contains(tables, c.role+"_state"):
		return c.loadMember(ctx, s, tables)
	}
	return fmt.Errorf("%s holds no %s", c.name, c.role)
}

func (c *fileCopy) loadCatalog(ctx context.Context, s session, tables []string) (err error) {
	if _, err := s.queryRow(ctx, []any{&c.deployment}, "SELECT id FROM deployment WHERE singleton = 1"); err != nil {
		return err
	}
	if c.marks, err = readSequences(ctx, s); err == nil && slices.Contains(tables, shardGenerationsTable.name) {
		c.generations, err = readShardGenerations(ctx, s)
	}
	return err
}

func (c *fileCopy) loadMember(ctx context.Context, s session, tables []string) error {
	m := &member{database: c.database}
	_, err := s.queryRow(ctx, []any{&c.deployment, &c.shardID}, "SELECT deployment, shard_id FROM "+c.role+"_state WHERE singleton = 1")
	if err != nil {
		return err
	}
	if !slices.Contains(tables, m.marksTable().name) {
		c.marks, err = c.oldIDsInUse(ctx, s)
		return err
	}
	stored, err := m.readMarks(ctx, s)
	if c.marks = stored.highest; err != nil || c.role == viewRole {
		return err
	}
	generation, err := readGeneration(ctx, s)
	c.generations = map[ShardID]int64{c.shardID: generation}
	return err
}

// oldIDsInUse is member.idsInUse for the columns that every version of the schema has.
func (c *fileCopy) oldIDsInUse(ctx context.Context, s session) (marks, error) {
	if c.role == viewRole {
		return marks{}, nil
	}
	return cardIDsInUse(ctx, s, scorecardsTable)
}

func (c *fileCopy) belongsWith(catalog *fileCopy) error {
	if c.deployment != catalog.deployment {
		return fmt.Errorf("%s and %s belong to different deployments", catalog.name, c.name)
	}
	if err := compareSequences(catalog.marks, c.marks); err != nil {
		return fmt.Errorf("%s is older than %s: %w", catalog.name, c.name, err)
	}
	if err := compareGenerations(c.generations[c.shardID], catalog.generations[c.shardID]); err != nil {
		return fmt.Errorf("%s is older than %s: %w", c.name, catalog.name, err)
	}
	return nil
}
