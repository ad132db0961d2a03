package fitness

import "slices"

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
