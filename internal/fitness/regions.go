package fitness

import (
	"slices"
	"strings"
)

// Region is a group of schools and of other regions.
type Region struct {
	Name string
	// Parent is empty for a region at the top.
	Parent string
	// Schools counts the schools that are directly in the region.
	Schools int
	Grants  RegionGrants
}

// Area is either some regions, or one school, or one class of a school. Grade is 0 unless it is a class.
type Area struct {
	Regions []string
	School  SchoolID
	Grade   Grade
	Class   string
}

// RegionSpelling returns the existing region that name refers to: the one with that exact name, or else the first that
// differs only in case. If there is none, it returns name.
func RegionSpelling(existing []string, name string) string {
	name = strings.TrimSpace(name)
	if i := slices.IndexFunc(existing, func(region string) bool { return strings.EqualFold(region, name) }); i >= 0 && !slices.Contains(existing, name) {
		return existing[i]
	}
	return name
}
