package scope

import (
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Within returns the part of the scope that is in a region, for a call that asks about that region alone. Whatever takes
// the result then reads only the region's schools. It refuses a caller who has the permission for nothing in the region.
func (s Scope) Within(p Permission, region string, regions *fitness.RegionTree) (Scope, error) {
	if err := s.Require(p); err != nil {
		return Scope{}, err
	}
	var grants []Grant
	for _, g := range s.grants {
		switch {
		case g.Student != 0:
		case g.School != 0:
			if regions.Contains(region, regions.RegionOf(g.School)) {
				grants = append(grants, g)
			}
		case regions.Contains(region, g.Region):
			grants = append(grants, g)
		case g.Role == Admin: // an administrator's grant takes no limit
			grants = append(grants, Grant{Role: Officer, Region: region})
		case g.Region == "" || regions.Contains(g.Region, region):
			grants = append(grants, Grant{Role: g.Role, Region: region})
		}
	}
	if !slices.ContainsFunc(grants, func(g Grant) bool { return g.Role.Has(p) }) {
		return Scope{}, errOtherRegion
	}
	s.grants, s.regions = grants, regions
	return s, nil
}
