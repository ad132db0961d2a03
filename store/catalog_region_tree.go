package store

import (
	"context"
	"math"

	"github.com/fitledger/fitledger/internal/fitness"
)

// regionTreeSequence counts the changes to the region tree, so that a server can tell whether its copy is current.
const regionTreeSequence = "region_tree"

type versionedRegionTree struct {
	version int64
	tree    *fitness.RegionTree
}

// advanceRegionTree must be called in each transaction that adds or removes a school, or changes where a school or a
// region is.
func advanceRegionTree(ctx context.Context, tx session) error {
	_, err := nextIDs[int64](ctx, tx, regionTreeSequence, 1, math.MaxInt64)
	return err
}

// RegionTree returns the current arrangement of regions and schools. It costs one small query unless the tree has changed.
func (c *Catalog) RegionTree(ctx context.Context) (*fitness.RegionTree, error) {
	// The version is read first, so a change during the load only causes another load.
	var version int64
	if _, err := c.read().queryRow(ctx, []any{&version}, "SELECT last_id FROM sequences WHERE name = ?", regionTreeSequence); err != nil {
		return nil, err
	}
	if cached := c.regionTree.Load(); cached != nil && cached.version == version {
		return cached.tree, nil
	}
	tree, err := loadRegionTree(ctx, c.read())
	if err != nil {
		return nil, err
	}
	c.regionTree.Store(&versionedRegionTree{version, tree})
	return tree, nil
}

// RegionExists reports whether a region has been created, or a school is in it. Pass the name that RegionSpelling returns.
func (c *Catalog) RegionExists(ctx context.Context, name string) (bool, error) {
	return regionExists(ctx, c.read(), name)
}

func regionExists(ctx context.Context, s session, name string) (bool, error) {
	if name == "" {
		return false, nil
	}
	if found, err := s.queryRow(ctx, []any{new(string)}, "SELECT name FROM regions WHERE name = ?", name); err != nil || found {
		return found, err
	}
	return s.queryRow(ctx, []any{new(int64)}, "SELECT id FROM schools WHERE region = ? AND state <> ? LIMIT 1", name, fitness.StateDeleted)
}

func loadRegionTree(ctx context.Context, s session) (*fitness.RegionTree, error) {
	tree := &fitness.RegionTree{Parents: map[string]string{}, SchoolRegions: map[fitness.SchoolID]string{}}
	var name, parent string
	err := s.eachRow(ctx, []any{&name, &parent}, func() error { tree.Parents[name] = parent; return nil },
		"SELECT name, parent FROM regions WHERE parent <> ''")
	if err != nil {
		return nil, err
	}
	var school fitness.SchoolID
	return tree, s.eachRow(ctx, []any{&school, &name}, func() error { tree.SchoolRegions[school] = name; return nil },
		"SELECT id, region FROM schools WHERE region <> '' AND state <> ?", fitness.StateDeleted)
}
