package export

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// RegionCatalog is what WithinRegion needs from the catalog.
type RegionCatalog interface {
	RegionExists(ctx context.Context, name string) (bool, error)
	RegionSpelling(ctx context.Context, name string) (string, error)
	RegionTree(ctx context.Context) (*fitness.RegionTree, error)
}

// WithinRegion limits a caller to the schools that are in a region today, at any depth. An export under the result reads
// only those schools, and the audit records them. A blank name limits nothing. school is the export's school, or 0.
func WithinRegion(ctx context.Context, catalog RegionCatalog, caller scope.Scope, name string, school fitness.SchoolID) (scope.Scope, error) {
	region, err := catalog.RegionSpelling(ctx, name)
	if err != nil || region == "" {
		return caller, err
	}
	tree, err := catalog.RegionTree(ctx)
	if err != nil {
		return scope.Scope{}, err
	}
	within, err := caller.Within(scope.ListRecords, region, tree)
	if err != nil {
		return scope.Scope{}, err
	}
	exists, err := catalog.RegionExists(ctx, region)
	switch {
	case err != nil:
		return scope.Scope{}, err
	case !exists:
		return scope.Scope{}, apperr.Errorf(apperr.NotFound, "REGION_NOT_FOUND", "there is no region %q", region)
	case school != 0 && caller.PrecheckSchool(scope.ListRecords, school) == nil && !tree.Contains(region, tree.RegionOf(school)):
		return scope.Scope{}, apperr.InvalidField("school_id", "is not in the region %q", region)
	}
	return within, nil
}
