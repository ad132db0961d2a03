package fitness

import (
	"slices"
	"strings"
)

// Region is a group of schools.
type Region struct {
	Name string
	// Schools counts the schools that are in the region now. Tokens counts the valid tokens of its analysts.
	Schools, Tokens int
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
