package board

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// schoolsOf returns, in order, the active schools that match the query's school and region, and that the caller may list the
// whole of.
func (s *Service) schoolsOf(ctx context.Context, caller scope.Scope, q Query) ([]fitness.SchoolID, error) {
	reach, err := caller.Reach(scope.ListRecords, q.School)
	schools := reach.WholeSchools()
	switch {
	case err != nil:
	case len(schools) == 0 && len(reach.Schools) > 0:
		err = caller.Check(scope.ListRecords, scope.Owner{School: reach.Schools[0]})
	case reach.All:
		schools, err = s.Catalog.ActiveSchools(ctx)
	case q.School != 0:
		_, err = s.Catalog.School(ctx, q.School)
	}
	if err != nil {
		return nil, err
	}
	region, err := s.regionOf(ctx, caller, q.Region)
	if err != nil {
		return nil, err
	}
	tree, err := s.Catalog.RegionTree(ctx)
	if err != nil {
		return nil, err
	}
	hidden, err := s.Catalog.HiddenSchools(ctx)
	return slices.DeleteFunc(schools, func(id fitness.SchoolID) bool {
		_, isHidden := slices.BinarySearch(hidden, id)
		return isHidden || region != "" && !tree.Contains(region, tree.RegionOf(id))
	}), err
}

// regionOf returns a region's stored spelling. It refuses one that is outside the caller's scope, or that does not exist.
func (s *Service) regionOf(ctx context.Context, caller scope.Scope, name string) (string, error) {
	region, err := s.Catalog.RegionSpelling(ctx, name)
	if err != nil || region == "" {
		return "", err
	}
	if _, err := caller.Areas(scope.ListRecords, fitness.Placement{Region: region}); err != nil {
		return "", err
	}
	exists, err := s.Catalog.RegionExists(ctx, region)
	if err == nil && !exists {
		err = apperr.Errorf(apperr.NotFound, "REGION_NOT_FOUND", "there is no region %q", region)
	}
	return region, err
}
