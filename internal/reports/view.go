package reports

import (
	"cmp"
	"context"
	"encoding/json"
	"hash/crc32"
	"slices"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// view is a report's filter, as it applies to one caller under the current tree of regions.
type view struct {
	caller  scope.Scope
	regions *fitness.RegionTree
	// filter has its region in the stored spelling.
	filter fitness.Placement
	// query selects the scorecards that match the filter and are in the caller's scope, and leaves out hidden schools.
	query analytics.Query
}

// viewOf refuses a filter for a region, school or class that is outside the caller's scope.
func (s *Service) viewOf(ctx context.Context, caller scope.Scope, filter fitness.Placement) (_ *view, err error) {
	if filter.Region, err = s.catalog.RegionSpelling(ctx, filter.Region); err != nil {
		return nil, err
	}
	v := &view{filter: filter, query: analytics.Query{Filter: filter}}
	if v.regions, err = s.catalog.RegionTree(ctx); err != nil {
		return nil, err
	}
	v.caller = caller.WithRegions(v.regions)
	if v.query.Within, err = v.caller.Areas(scope.ReadReports, filter); err != nil {
		return nil, err
	}
	if filter.Region != "" {
		v.query.Filter.Region, v.query.Regions = "", v.regions.Subtree(filter.Region)
	}
	v.query.WithoutSchools, err = s.catalog.HiddenSchools(ctx)
	return v, err
}

// minGroupSizeFor returns the fewest students that a group must have for the caller to see it. It returns 0 if the caller
// may list every scorecard in their scope that matches the filter anyway.
func (s *Service) minGroupSizeFor(v *view, filter fitness.Placement) int64 {
	if v.caller.HasWherever(scope.ListRecords, scope.ReadReports, filter, v.regions) {
		return 0
	}
	return s.minGroupSize
}

// subregionRows maps each region to the region whose row includes it, in a report of one level of the tree. It leaves out
// the regions that have their own row. No row is named after a region that the caller sees only part of, unless the
// caller's schools are directly in it.
func (v *view) subregionRows() map[string]string {
	top, rows := cmp.Or(v.filter.Region, v.caller.Limit().Region), map[string]string{}
	for name := range v.regions.Parents {
		if top != "" && (name == top || !v.regions.Contains(top, name)) {
			continue
		}
		for _, outer := range v.regions.Path(name)[1:] {
			if outer == top || v.caller.Check(scope.ReadReports, scope.Owner{Region: outer}) != nil {
				break
			}
			rows[name] = outer
		}
	}
	return rows
}

// limitedToClasses reports whether the caller sees only some classes of a school.
func (v *view) limitedToClasses() bool {
	return slices.ContainsFunc(v.query.Within, func(area fitness.Area) bool { return area.Grade != 0 })
}

// checksum changes when the caller's grants or the nesting of regions change, since a page's offset then points at other
// rows. It is 0 for one grant without nesting, which the page token itself describes.
func (v *view) checksum() (uint32, error) {
	grants := v.caller.Grants()
	if len(v.regions.Parents) == 0 && len(grants) == 1 && !v.limitedToClasses() {
		return 0, nil
	}
	text, err := json.Marshal([]any{grants, v.regions.Parents})
	return crc32.ChecksumIEEE(text), err
}
