package fitness

import (
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// MaxRegions is the number of regions at which no more can be created. A report's query names each region that it covers.
const MaxRegions = 5000

// MaxRegionDepth limits how deeply regions nest. A province, its cities, their districts and their townships take four levels.
const MaxRegionDepth = 8

// RegionTree says which region each region and each school is in. It must not be changed once it is in use. A nil tree
// has no nesting and no schools.
type RegionTree struct {
	// Parents has no entry for a region at the top.
	Parents       map[string]string
	SchoolRegions map[SchoolID]string
}

// Contains reports whether inner is outer, or is within it at any depth. The empty name is no region.
func (t *RegionTree) Contains(outer, inner string) bool {
	for depth := 0; inner != "" && depth < MaxRegionDepth; depth++ {
		if inner == outer || t == nil {
			return inner == outer
		}
		inner = t.Parents[inner]
	}
	return false
}

// Path returns a region, then its parent, and so on up to the top.
func (t *RegionTree) Path(region string) (path []string) {
	for ; region != "" && len(path) <= MaxRegionDepth; region = t.Parents[region] {
		path = append(path, region)
	}
	return path
}

// Moved returns the nesting in which a region has another parent. The result has no schools.
func (t *RegionTree) Moved(region, parent string) (*RegionTree, error) {
	if t.Contains(region, parent) {
		return nil, apperr.Errorf(apperr.Precondition, "REGION_CYCLE", "the region %q cannot be put within itself", region)
	}
	after := &RegionTree{Parents: maps.Clone(t.Parents)}
	after.Parents[region] = parent
	return after.checked()
}

// Renamed returns the nesting in which the region from has the name to. If it joins an existing region, that one keeps its
// place, unless it was within from. The result has no schools.
func (t *RegionTree) Renamed(from, to string, joins bool) (*RegionTree, error) {
	after := &RegionTree{Parents: maps.Clone(t.Parents)}
	for name, parent := range t.Parents {
		if parent == from {
			after.Parents[name] = to
		}
	}
	if !joins || t.Contains(from, to) {
		after.Parents[to] = t.Parents[from]
	}
	delete(after.Parents, from)
	return after.checked()
}

func (t *RegionTree) checked() (*RegionTree, error) {
	maps.DeleteFunc(t.Parents, func(_, parent string) bool { return parent == "" })
	for name := range t.Parents {
		if len(t.Path(name)) > MaxRegionDepth {
			return nil, apperr.Errorf(apperr.Precondition, "REGION_TOO_DEEP", "regions can nest at most %d levels deep", MaxRegionDepth)
		}
	}
	return t, nil
}

// RegionOf returns the region that a school is in, or "" if it is in none.
func (t *RegionTree) RegionOf(school SchoolID) string {
	if t == nil {
		return ""
	}
	return t.SchoolRegions[school]
}

// Subtree returns a region and all the regions within it, in order of name.
func (t *RegionTree) Subtree(region string) []string {
	names := []string{region}
	if t == nil {
		return names
	}
	for name := range t.Parents {
		if name != region && t.Contains(region, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Schools returns the schools within a region at any depth, in order of id.
func (t *RegionTree) Schools(region string) (schools []SchoolID) {
	if t == nil {
		return nil
	}
	for school, name := range t.SchoolRegions {
		if t.Contains(region, name) {
			schools = append(schools, school)
		}
	}
	slices.Sort(schools)
	return schools
}
